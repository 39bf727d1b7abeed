//! Variables, and what each storage class can hold.

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::analysis::{Contains, Form, Type};
use spirea_spirv::grammar::{Capability, Decoration, Dim, Op, StorageClass};

use super::{data_type, logical, narrow};
use crate::rules::decorations::{DECORATION_STORAGE_CLASS, MISSING_BINDING};
use crate::rules::interface::locations::MISSING_LOCATION;
use crate::rules::prelude::*;

use StorageClass::*;

codes! {
    /// A variable has a storage class that it cannot have.
    ///
    /// The storage class is that of its pointer type. It is `Function` exactly when the variable is inside a function,
    /// and never `Generic` or `PhysicalStorageBuffer`.
    VARIABLE_STORAGE_CLASS = "variable-storage-class";
    /// A variable has an initializer that it cannot have.
    ///
    /// An initializer is a constant or a global variable, of the type that the variable holds. Memory that is filled
    /// from outside the shader takes none, and in Vulkan `Workgroup` takes only `OpConstantNull`.
    VARIABLE_INITIALIZER = "variable-initializer";
    /// A variable holds a type that its storage class is not for.
    ///
    /// In Vulkan, `UniformConstant` holds images, samplers and other handles; `Uniform` and `StorageBuffer` hold a
    /// struct or an array of structs; and `PushConstant` holds one struct. Cooperative matrices and vectors stay in
    /// `Function` and `Private`. In every environment, `TileImageEXT` holds only tile images.
    VARIABLE_TYPE = "variable-type";
    /// A variable holds a Boolean in memory that is seen from outside the shader.
    ///
    /// A Boolean has no size or bit pattern. Keep an integer there, and compare it with 0.
    BOOLEAN_STORAGE = "boolean-storage";
    /// A variable holds a runtime array where Vulkan has no way to size it.
    ///
    /// A runtime array is either the last member of a buffer's block or, with the `RuntimeDescriptorArray` capability,
    /// an array of descriptors.
    RUNTIME_ARRAY_STORAGE = "runtime-array-storage";
    /// An untyped variable does not say what it holds.
    ///
    /// It must in `Function`, `Private` and `Workgroup`. In Vulkan it always must, unless it is a descriptor heap.
    UNTYPED_VARIABLE_DATA = "untyped-variable-data";
}

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    Some(match op {
        Op::Variable => |inst| {
            let pointer = inst.result_type().declared_by(&[Op::TypePointer])?;
            Variable::new(inst, pointer.pointee().ty)?.check(1)
        },
        Op::UntypedVariableKHR => |inst| {
            inst.result_type().declared_by(&[Op::TypeUntypedPointerKHR])?;
            let variable = Variable::new(inst, data_type(inst.cx, inst.result()))?;
            if inst.has(1) { inst.type_operand(1).and_then(|_| variable.check(2)) } else { variable.without_data() }
        },
        _ => return None,
    })
}

#[derive(Clone, Copy)]
struct Variable<'v> {
    inst: &'v Inst<'v>,
    class: StorageClass,
    data: Type<'v>,
}

impl<'v> Variable<'v> {
    #[inline]
    fn new(inst: &'v Inst<'v>, data: Type<'v>) -> Result<Self> {
        let class = inst.get(0).unwrap_or(Generic);
        let id = inst.result();
        let place = || inst.place_of(0);
        ensure!(
            !matches!(class, Generic | PhysicalStorageBuffer),
            place(),
            VARIABLE_STORAGE_CLASS,
            "{class} is only for pointers, so the variable {id} cannot be in it"
        );
        match inst.function {
            Some(_) => ensure!(
                class == Function,
                place(),
                VARIABLE_STORAGE_CLASS,
                "{id} is inside a function, so its storage class must be Function, not {class}"
            ),
            None => ensure!(
                class != Function,
                place(),
                VARIABLE_STORAGE_CLASS,
                "{id} is outside any function, so its storage class cannot be Function"
            ),
        }
        inst.result_type().pointer_in(&[class]).code(VARIABLE_STORAGE_CLASS)?;
        Ok(Self { inst, class, data })
    }

    fn without_data(self) -> Result {
        let Self { inst, class, .. } = self;
        let cx = inst.cx;
        let id = inst.result();
        let (is_allowed, vuid) = match class {
            Function | Private | Workgroup => (false, 11167),
            UniformConstant => (cx.is_heap(id) || !cx.is_vulkan(), 11347),
            _ => (!cx.is_vulkan(), 11167),
        };
        ensure!(is_allowed, inst, UNTYPED_VARIABLE_DATA, "the untyped variable {id} in {class} needs a `Data Type`";
            .vuid(format_args!("StandaloneSpirv-OpUntypedVariableKHR-{vuid}")));
        Ok(())
    }

    #[inline]
    fn check(self, initializer: usize) -> Result {
        use Contains as C;
        let Self { inst, class, data } = self;
        if inst.has(initializer) {
            self.initializer(inst.operand(initializer))?;
        }
        if class != Function && inst.cx.is_vulkan() {
            self.resource()?;
        }
        if inst.cx.decorations.uses(Decoration::Invariant) && inst.cx.is_vulkan() && !matches!(class, Input | Output) {
            self.not_invariant()?;
        }
        if class != Function && data.contains(C::BOOL) {
            self.boolean()?;
        }
        if data.contains(C::LOGICAL_POINTER) {
            logical::check_held_pointer(inst, class, data)?;
        }
        if data.contains(C::RUNTIME_ARRAY) && inst.cx.is_vulkan() {
            self.runtime_array().code(RUNTIME_ARRAY_STORAGE).vuid("StandaloneSpirv-OpTypeRuntimeArray-04680")?;
        }
        if class == TileImageEXT {
            self.tile_image()?;
        }
        if data.contains(C::COOPERATIVE_MATRIX | C::ID_VECTOR | C::LONG_VECTOR) {
            self.wide_numbers()?;
        }
        if data.contains(narrow::NARROW | C::SUB_BYTE_FLOAT) {
            narrow::check_variable(inst, class, data)?;
        }
        Ok(())
    }

    /// `wanted` finishes "a variable in this storage class must".
    #[inline]
    fn must(self, holds: bool, wanted: &str) -> Result {
        if holds { Ok(()) } else { Err(self.misplaced(wanted)) }
    }

    #[cold]
    fn misplaced(self, wanted: &str) -> Diagnostic {
        let Self { inst, class, data } = self;
        let message = format_args!("a variable in {class} must {wanted}, but {} holds {data}", inst.result());
        declared_here(error(inst.place_of_result(), VARIABLE_TYPE, message), data)
    }

    fn initializer(self, value: Subject<'v>) -> Result {
        let cx = self.inst.cx;
        let class = self.class;
        let source = cx.op_of(value.value());
        let is_global = source.is_variable() && value.storage_class() != Some(Function);
        value
            .require_id(source.is_constant() || is_global, "a constant or a global variable")
            .code(VARIABLE_INITIALIZER)?;
        value
            .must(value.ty == self.data, format_args!("be {}, which the variable holds", self.data))
            .code(VARIABLE_INITIALIZER)?;
        let takes_one = match class {
            Output | Private | Function | Workgroup => true,
            Input | TaskPayloadWorkgroupEXT => false,
            _ => !cx.is_vulkan(),
        };
        ensure!(takes_one, value, VARIABLE_INITIALIZER, "a variable in {class} cannot have an initializer";
            .vuid("StandaloneSpirv-OpVariable-04651"));
        ensure!(class != Workgroup || !cx.is_vulkan() || source == Op::ConstantNull, value, VARIABLE_INITIALIZER,
            "Vulkan initializes Workgroup memory only with `OpConstantNull`, but {} is from `{source}`", value.value();
            .vuid("StandaloneSpirv-OpVariable-04734"));
        Ok(())
    }

    /// What Vulkan binds to each storage class.
    fn resource(self) -> Result {
        let element = without_outer_array(self.data);
        match self.class {
            UniformConstant => {
                use Op::*;
                let is_handle = matches!(
                    element.op(),
                    TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR | TypeTensorARM
                );
                self.must(is_handle, "hold an image, a sampler, another handle or an array of them")
                    .vuid("StandaloneSpirv-UniformConstant-04655")
            }
            Uniform | StorageBuffer => self
                .must(element.form() == Form::Struct, "hold a struct or an array of structs")
                .vuid("StandaloneSpirv-Uniform-06807"),
            PushConstant => {
                self.must(self.data.form() == Form::Struct, "hold a struct").vuid("StandaloneSpirv-PushConstant-06808")
            }
            TileAttachmentQCOM => self.tile_attachment(),
            _ => Ok(()),
        }
    }

    /// In Vulkan it needs a location even if no entry point lists it.
    #[cold]
    fn tile_image(self) -> Result {
        let Self { inst, data, .. } = self;
        let is_tile = data.without_arrays().image().is_some_and(|image| image.dim == Dim::TileImageDataEXT);
        self.must(is_tile && !data.contains(Contains::RUNTIME_ARRAY), "hold a tile image, or a sized array of them")
            .vuid("StandaloneSpirv-None-08724")?;
        let id = inst.result();
        let is_placed = !inst.cx.is_vulkan() || inst.cx.decorations.has(id, Decoration::Location);
        ensure!(is_placed, inst.place_of_result(), MISSING_LOCATION,
            "the tile image {id} has no `Location`"; .vuid("StandaloneSpirv-TileImageEXT-08723"));
        Ok(())
    }

    fn tile_attachment(self) -> Result {
        let is_flat = self.data.image().is_none_or(|image| image.dim == Dim::Dim2D);
        self.must(is_flat, "hold only 2D images").vuid("StandaloneSpirv-OpTypeImage-10693")?;
        let id = self.inst.result();
        for kind in [Decoration::DescriptorSet, Decoration::Binding] {
            ensure!(self.inst.cx.decorations.has(id, kind), self.inst.place_of_result(), MISSING_BINDING,
                "the tile attachment {id} needs a `{kind}` decoration";
                .vuid("StandaloneSpirv-TileAttachmentQCOM-10695"));
        }
        Ok(())
    }

    #[cold]
    fn not_invariant(self) -> Result {
        let Self { inst, class, data } = self;
        let is_marked = |id| inst.cx.decorations.has_anywhere(id, Decoration::Invariant);
        ensure!(!is_marked(inst.result()) && !is_marked(data.id()), inst.place_of_result(), DECORATION_STORAGE_CLASS,
            "`Invariant` is for inputs and outputs, but {} is in the {class} storage class", inst.result();
            .vuid("StandaloneSpirv-Invariant-04677"));
        Ok(())
    }

    fn boolean(self) -> Result {
        let decorations = &self.inst.cx.decorations;
        let must_not = |holds| self.must(holds, "not hold a Boolean").code(BOOLEAN_STORAGE);
        match self.class {
            Input | Output => {
                let is_built_in = |id| decorations.has_anywhere(id, Decoration::BuiltIn);
                must_not(is_built_in(self.inst.result()) || is_built_in(self.data.without_arrays().id()))
                    .vuid("StandaloneSpirv-Input-07290")
            }
            Workgroup
            | CrossWorkgroup
            | Private
            | UniformConstant
            | RayPayloadKHR
            | IncomingRayPayloadKHR
            | HitAttributeKHR
            | CallableDataKHR
            | IncomingCallableDataKHR
            | TaskPayloadWorkgroupEXT
            | HitObjectAttributeNV
            | HitObjectAttributeEXT
            | NodePayloadAMDX => Ok(()),
            _ => must_not(false),
        }
    }

    fn runtime_array(self) -> Result {
        let cx = self.inst.cx;
        let class = self.class;
        let mut block = self.data;
        if block.form() == Form::RuntimeArray {
            self.must(matches!(class, StorageBuffer | Uniform | UniformConstant), "not hold a runtime array")?;
            let subject = format_args!("{} is a runtime array of descriptors, which", self.inst.result());
            needs(cx, self.inst.place_of_result(), subject, &[Capability::RuntimeDescriptorArray])?;
            block = block.element();
        }
        if block.form() != Form::Struct || !block.members().any(|member| member.form() == Form::RuntimeArray) {
            return Ok(());
        }
        match class {
            StorageBuffer => {
                self.must(cx.decorations.has(block.id(), Decoration::Block), "keep its runtime array in a Block")
            }
            Uniform => self.must(cx.is_block(block), "keep its runtime array in a Block or a BufferBlock"),
            _ => self.must(false, "not hold a runtime array"),
        }
    }

    /// Cooperative matrices, cooperative vectors and long vectors.
    #[cold]
    fn wide_numbers(self) -> Result {
        let Self { inst, class, data } = self;
        let cx = inst.cx;
        if matches!(class, Function | Private) {
            return Ok(());
        }
        self.must(!data.contains(Contains::COOPERATIVE_MATRIX), "not hold a cooperative matrix")?;
        if !cx.is_vulkan() {
            return Ok(());
        }
        if !cx.has(Capability::LongVectorEXT) {
            return self.must(!data.contains(Contains::ID_VECTOR), "not hold a cooperative vector");
        }
        let is_laid_out = matches!(class, Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR);
        let is_long = data.contains(Contains::LONG_VECTOR);
        self.must(!is_long || is_laid_out || class == Workgroup, "not hold a vector of more than 4 components")
            .vuid("StandaloneSpirv-Type-12297")?;
        let has_layout = is_laid_out || class == Workgroup && cx.is_block(data);
        self.must(!has_layout || !data.contains(Contains::SPEC_VECTOR), "not hold a vector of specialized size")
            .vuid("StandaloneSpirv-Function-12294")
    }
}
