//! Pointer types, and the instructions that ask about a pointer without reading through it.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{AddressingModel, BuiltIn, Capability, Decoration, Op, StorageClass};

use super::require_variable_pointers;
use crate::rules::prelude::*;

codes! {
    /// A pointer type has a storage class that Vulkan does not allow it.
    ///
    /// Vulkan lacks the storage classes of kernels, such as `CrossWorkgroup` and `Generic`, and `AtomicCounter`. An
    /// untyped pointer needs memory with an explicit layout, and a forward pointer `PhysicalStorageBuffer`.
    POINTER_STORAGE_CLASS = "pointer-storage-class";
    /// `OpTypeForwardPointer` does not announce a pointer to a struct, of the storage class that it names.
    FORWARD_POINTER = "forward-pointer";
    /// Two pointers are compared or subtracted in a storage class that does not allow it.
    ///
    /// Under logical addressing they must point into `StorageBuffer`, or with the `VariablePointers` capability into
    /// `Workgroup`. To compare pointers into `PhysicalStorageBuffer`, convert them to integers.
    POINTER_COMPARISON = "pointer-comparison";
    /// A length is asked of something other than the runtime array that ends a storage buffer.
    RUNTIME_ARRAY_LENGTH = "runtime-array-length";
    /// With descriptor heaps, a descriptor comes from neither a bound variable nor the heap of its kind.
    ///
    /// Samplers are in the variable that is the `SamplerHeapEXT` built-in. Images, buffers and acceleration structures
    /// are in `ResourceHeapEXT`.
    DESCRIPTOR_HEAP = "descriptor-heap";
}

const BUFFERS: &[StorageClass] = &[StorageClass::Uniform, StorageClass::StorageBuffer];

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        TypePointer => |inst| inst.type_operand(1).and_then(|_| vulkan_class(inst)),
        TypeUntypedPointerKHR => untyped_pointer,
        TypeForwardPointer => forward_pointer,
        PtrEqual | PtrNotEqual => |inst| comparison(inst, BOOL),
        PtrDiff => |inst| comparison(inst, INT),
        ArrayLength => |inst| array_length(inst.operand(0).pointer()?, inst.operand(0).pointee()),
        UntypedArrayLengthKHR => {
            |inst| array_length(inst.operand(1).declared_by(&[TypeUntypedPointerKHR])?, inst.type_operand(0)?)
        }
        TypeBufferEXT => |inst| {
            ensure!(
                inst.get(0).is_some_and(|class| BUFFERS.contains(&class)),
                inst.place_of(0),
                DESCRIPTOR_HEAP,
                "a buffer descriptor must be for {}",
                any_of(BUFFERS)
            );
            Ok(())
        },
        ConstantSizeOfEXT => |inst| {
            inst.result_type().is(I32.bits(64))?;
            let descriptors = [TypeBufferEXT, TypeImage, TypeSampler, TypeAccelerationStructureKHR, TypeTensorARM];
            inst.type_operand(0)?.declared_by(&descriptors).done()
        },
        BufferPointerEXT => |inst| {
            inst.result_type().pointer_in(BUFFERS)?;
            from_heap(inst.operand(0).declared_by(&[TypeUntypedPointerKHR])?, BuiltIn::ResourceHeapEXT)
        },
        _ => return None,
    })
}

fn vulkan_class(inst: &Inst<'_>) -> Result {
    use StorageClass::*;
    if let Some(
        class @ (CrossWorkgroup | Generic | AtomicCounter | CodeSectionINTEL | DeviceOnlyALTERA | HostOnlyALTERA),
    ) = inst.get(0)
    {
        ensure!(!inst.cx.is_vulkan(), inst.place_of(0), POINTER_STORAGE_CLASS, "Vulkan has no {class} storage class";
            .vuid("StandaloneSpirv-None-04643"));
    }
    Ok(())
}

fn untyped_pointer<'v>(inst: &'v Inst<'v>) -> Result {
    use StorageClass::*;
    let Some(class) = inst.get(0).filter(|_| inst.cx.is_vulkan()) else { return Ok(()) };
    let needed = match class {
        StorageBuffer | PhysicalStorageBuffer | Uniform | PushConstant => return Ok(()),
        Workgroup => Capability::WorkgroupMemoryExplicitLayoutKHR,
        UniformConstant | Image => Capability::DescriptorHeapEXT,
        _ => {
            let message = format_args!("an untyped pointer needs an explicit layout, which {class} lacks");
            let error = error(inst.place_of(0), POINTER_STORAGE_CLASS, message);
            return Err(error.vuid("StandaloneSpirv-OpTypeUntypedPointerKHR-11417"));
        }
    };
    needs(inst.cx, inst.place_of(0), format_args!("in Vulkan, an untyped pointer into {class}"), &[needed])
}

fn forward_pointer<'v>(inst: &'v Inst<'v>) -> Result {
    let class = inst.get(1);
    let pointer = inst.type_operand(0)?.declared_by(&[Op::TypePointer])?;
    let pointee = pointer.pointer_in(class.as_slice()).code(FORWARD_POINTER)?.pointee();
    pointee.must(pointee.form() == Form::Struct, "be a struct").code(FORWARD_POINTER)?;
    if inst.cx.is_vulkan() {
        (pointer.pointer_in(&[StorageClass::PhysicalStorageBuffer]))
            .code(POINTER_STORAGE_CLASS)
            .vuid("StandaloneSpirv-OpTypeForwardPointer-04711")?;
    }
    Ok(())
}

fn comparison<'v>(inst: &'v Inst<'v>, result: Pattern) -> Result {
    use StorageClass::*;
    require_variable_pointers(inst)?;
    inst.result_type().is(result)?;
    let (left, right) = (inst.operand(0).pointer()?, inst.operand(1).pointer()?);
    if inst.op() != Op::PtrDiff && (left.is_untyped_pointer() || right.is_untyped_pointer()) {
        right.like(left, left.storage_class() == right.storage_class(), "the same storage class as")?;
    } else {
        right.same_type_as(left)?;
    }
    let checked = match inst.cx.features.addressing_model {
        Some(AddressingModel::Logical) if inst.cx.has(Capability::VariablePointers) => {
            left.pointer_in(&[StorageBuffer, Workgroup])
        }
        Some(AddressingModel::Logical) => left.pointer_in(&[StorageBuffer]),
        _ => left.must(left.storage_class() != Some(PhysicalStorageBuffer), "not point into PhysicalStorageBuffer"),
    };
    checked.code(POINTER_COMPARISON).done()
}

/// The member's number is the instruction's last word.
fn array_length<'v>(pointer: Subject<'v>, block: Subject<'v>) -> Result {
    let inst = pointer.inst;
    let cx = pointer.inst.cx;
    inst.result_type().is(UINT.bits(32).bits(64))?;
    let last = block.must(block.form() == Form::Struct, "be a struct")?.count().saturating_sub(1);
    ensure!(
        block.member(last).form() == Form::RuntimeArray,
        block,
        RUNTIME_ARRAY_LENGTH,
        "{} does not end in a runtime array, so `{}` has nothing to measure",
        block.ty,
        inst.name()
    );
    let position = inst.args().len() - 1;
    ensure!(
        inst.word(position) == last,
        inst.place_of(position),
        RUNTIME_ARRAY_LENGTH,
        "the runtime array of {} is member {last}, not member {}",
        block.ty,
        inst.word(position)
    );
    let is_uniform_block =
        pointer.storage_class() == Some(StorageClass::Uniform) && cx.decorations.has(block.id(), Decoration::Block);
    ensure!(!is_uniform_block || !cx.is_vulkan(), pointer, RUNTIME_ARRAY_LENGTH,
        "{} is a uniform buffer, and Vulkan gives the length only of an array in a storage buffer", block.ty;
        .vuid("StandaloneSpirv-OpArrayLength-11805"));
    Ok(())
}

/// In a module with heaps, a descriptor is loaded from a bound variable or from the right heap.
#[cold]
pub(super) fn check_descriptor_load(pointer: Subject<'_>, loaded: Type<'_>) -> Result {
    let (heap, vuid) = match loaded.op() {
        Op::TypeSampler => (BuiltIn::SamplerHeapEXT, "StandaloneSpirv-Result-11336"),
        Op::TypeImage => (BuiltIn::ResourceHeapEXT, "StandaloneSpirv-Result-11337"),
        Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, "StandaloneSpirv-Result-11339"),
        _ => return Ok(()),
    };
    let cx = pointer.inst.cx;
    let root = cx.origin(pointer.value()).root;
    let is_bound = [Decoration::DescriptorSet, Decoration::Binding].iter().any(|&it| cx.decorations.has(root, it));
    let is_local = matches!(pointer.storage_class(), Some(StorageClass::Function | StorageClass::Private));
    // A parameter could be from anywhere.
    let is_known = cx.variable(root).is_some();
    if is_known && !is_bound && !is_local && cx.is_vulkan() { from_heap(pointer, heap).vuid(vuid) } else { Ok(()) }
}

fn from_heap(pointer: Subject<'_>, heap: BuiltIn) -> Result {
    let cx = pointer.inst.cx;
    let root = cx.origin(pointer.value()).root;
    ensure!(
        cx.decorations.built_in(root) == Some(heap),
        pointer,
        DESCRIPTOR_HEAP,
        "{pointer} must lead into the {heap} built-in, but it leads into {root}"
    );
    Ok(())
}
