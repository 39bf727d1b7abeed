//! Where Vulkan needs types to be laid out explicitly, and where it forbids that.
//!
//! A type is declared after its parts. So one pass forwards measures every type, and one pass backwards carries each
//! buffer's rules down to the structs inside it. Each struct is checked once for each set of rules that reaches it.

mod measure;
pub(super) mod packing;

use smallvec::SmallVec;
use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::Version;
use spirea_spirv::analysis::{Applied, Contains, Form, Type, Variable};
use spirea_spirv::grammar::{Capability, Decoration, Op, StorageClass};

use self::measure::{Alignment, Measures, Phases, Placement, Rules};
use crate::MAX_ERRORS;
use crate::rules::Uses;
use crate::rules::prelude::*;

codes! {
    /// A type with layout decorations is in a storage class that has no layout.
    ///
    /// `Offset`, `ArrayStride`, `MatrixStride`, `RowMajor`, `ColMajor` and `Block` describe memory that the host can
    /// see. Vulkan forbids them in arrays of descriptors, in Workgroup variables that are not blocks and, from SPIR-V
    /// 1.5 on, in Private and Function variables. Declare a second type without them, and convert with `OpCopyLogical`.
    UNEXPECTED_LAYOUT = "unexpected-layout";
}

/// A use of a type that needs it to be laid out.
#[derive(Clone, Copy)]
struct Root<'v> {
    ty: Type<'v>,
    class: StorageClass,
    instruction: u32,
}

pub(super) fn check_explicit_layout<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    if !cx.is_vulkan() {
        return;
    }
    check_unexpected_layouts(cx, errors);
    if cx.options.skip_block_layout {
        return;
    }
    let roots = roots(cx);
    let is_relaxed = cx.options.relax_block_layout || cx.env().api_version() >= (1, 1);
    for alignment in Alignment::ALL {
        if roots.iter().any(|it| it.1 == alignment) {
            check_roots(&Measures::new(cx, Rules { alignment, is_relaxed }), &roots, errors);
        }
    }
}

fn roots<'v>(cx: &'v Context<'v>) -> SmallVec<[(Root<'v>, Alignment); 8]> {
    use {Capability::*, StorageClass::*};
    let mut roots = SmallVec::new();
    let mut add = |root: Root<'v>| {
        if root.ty.is_array() || root.ty.form() == Form::Struct {
            roots.push((root, alignment_of(cx, root)));
        }
    };
    let may_have_layout = |class| matches!(class, Uniform | StorageBuffer | PushConstant | Workgroup);
    for Variable { inst, class, ty, .. } in cx.program.global_variables_in(may_have_layout) {
        if class != Workgroup || is_workgroup_block(cx, class, ty) {
            add(Root { ty, class, instruction: inst.index() });
        }
    }
    if cx.features.has_any(&[PhysicalStorageBufferAddresses, UntypedPointersKHR, DescriptorHeapEXT]) {
        cx.program.instructions().for_each(|inst| viewed_types(cx, inst, &mut add));
    }
    roots
}

fn is_workgroup_block(cx: &Context<'_>, class: StorageClass, ty: Type<'_>) -> bool {
    class == StorageClass::Workgroup && cx.decorations.has(ty.id(), Decoration::Block)
}

/// Finds the types through which `inst` sees memory that no variable gives a type to.
fn viewed_types<'v>(cx: &Context<'v>, inst: spirea_spirv::Inst<'_>, add: &mut impl FnMut(Root<'v>)) {
    use {Op::*, StorageClass::*};
    let program = cx.program;
    let instruction = inst.index();
    let result = program.ty(inst.type_id());
    if let Some(class) =
        result.storage_class().filter(|&it| it == PhysicalStorageBuffer || inst.op() == BufferPointerEXT)
    {
        add(Root { ty: result.pointee(), class, instruction });
    }
    let (pointer, ty) = match inst.op() {
        UntypedAccessChainKHR
        | UntypedInBoundsAccessChainKHR
        | UntypedPtrAccessChainKHR
        | UntypedInBoundsPtrAccessChainKHR => (result, program.ty(inst.id(0))),
        UntypedArrayLengthKHR => (program.type_of(inst.id(1)), program.ty(inst.id(0))),
        Load => (program.type_of(inst.id(0)), result),
        Store => (program.type_of(inst.id(0)), program.type_of(inst.id(1))),
        _ => return,
    };
    let class = match pointer.storage_class().filter(|_| pointer.op() == TypeUntypedPointerKHR) {
        Some(class @ (Uniform | StorageBuffer | PhysicalStorageBuffer | PushConstant | Workgroup)) => class,
        Some(UniformConstant) if cx.has(self::Capability::DescriptorHeapEXT) => UniformConstant,
        _ => return,
    };
    add(Root { ty, class, instruction });
}

fn alignment_of(cx: &Context<'_>, Root { ty, class, .. }: Root<'_>) -> Alignment {
    let options = cx.options;
    let is_storage_buffer = || cx.decorations.has(ty.without_arrays().id(), Decoration::BufferBlock);
    match class {
        StorageClass::Workgroup if options.workgroup_scalar_block_layout => Alignment::Scalar,
        StorageClass::Workgroup => Alignment::Base,
        _ if options.scalar_block_layout => Alignment::Scalar,
        StorageClass::Uniform if !options.uniform_buffer_standard_layout && !is_storage_buffer() => Alignment::Extended,
        _ => Alignment::Base,
    }
}

/// Checks the roots that the rules of `measures` apply to.
fn check_roots<'v>(measures: &Measures<'v>, roots: &[(Root<'v>, Alignment)], errors: &mut Errors<'v>) {
    let cx = measures.cx;
    // For each type, where it starts, and a root that holds it.
    let mut reached = SmallVec::<[(Phases, u32); 64]>::from_elem((Phases::default(), 0), cx.types().len() + 1);
    let reach = |reached: &mut [(Phases, u32)], ty: Type<'v>, phases: Phases, root: u32| {
        let slot = &mut reached[measures.innermost(ty).ordinal()];
        *slot = (slot.0.or(phases.plus(measures.of(ty).phases)), if slot.0.is_empty() { root } else { slot.1 });
    };
    // Explaining a fault measures every type again, so only as many are explained as can be shown.
    let mut faults = 0;
    let mut check = |root: Root<'v>, rule: &dyn Fn(&Measures<'v>) -> Result| {
        if faults < MAX_ERRORS
            && let Err(error) = rule(measures)
        {
            faults += 1;
            errors.push(explain(error, measures, root, rule));
        }
    };
    for (number, &(root, _)) in (0..).zip(roots).filter(|it| it.1.1 == measures.rules.alignment) {
        // The blocks of an array are separate buffers.
        if root.ty.is_array() && !cx.is_block(measures.innermost(root.ty)) {
            check(root, &|measures| measures.check_arrays(root.ty, Placement::default()));
        }
        reach(&mut reached, root.ty, Phases::ZERO, number);
    }
    for ty in cx.program.types().rev().filter(|ty| ty.form() == Form::Struct) {
        let (phases, root) = reached[ty.ordinal()];
        if phases.is_empty() {
            continue;
        }
        check(roots[root as usize].0, &|measures| measures.check_struct(ty, phases));
        if ty.struct_depth() > 1 {
            for (member, placement) in measures.members(ty) {
                reach(&mut reached, member, phases.shifted(placement.offset.known().unwrap_or(0)), root);
            }
        }
    }
}

/// Says whose rules were broken, and finds the least that would have to be switched on for `rule` to hold.
#[cold]
fn explain<'v>(
    error: Diagnostic,
    &Measures { cx, rules, .. }: &Measures<'v>,
    Root { class, instruction, .. }: Root<'v>,
    rule: &dyn Fn(&Measures<'v>) -> Result,
) -> Diagnostic {
    let scalar = match class {
        StorageClass::Workgroup => {
            ("--workgroup-scalar-block-layout", "the `workgroupMemoryExplicitLayoutScalarBlockLayout` feature")
        }
        _ => ("--scalar-block-layout", "the `scalarBlockLayout` feature"),
    };
    let standard = ("--uniform-buffer-standard-layout", "the `uniformBufferStandardLayout` feature");
    let remedies = [
        (Rules { is_relaxed: true, ..rules }, ("--relax-block-layout", "Vulkan 1.1 or `VK_KHR_relaxed_block_layout`")),
        (Rules { alignment: rules.alignment.min(Alignment::Base), ..rules }, standard),
        (Rules { alignment: Alignment::Scalar, ..rules }, scalar),
    ];
    let name = ["scalar", "std430", "std140"][rules.alignment as usize];
    let error = error.related(cx.inst(instruction), format_args!("this needs {name} layout in {class}"));
    match remedies.into_iter().find(|it| rule(&Measures::new(cx, it.0)).is_ok()) {
        Some((_, (option, feature))) => {
            error.help(format_args!("`{option}` allows this; the device then needs {feature}"))
        }
        None => error,
    }
}

fn check_unexpected_layouts<'v>(cx: &'v Context<'v>, errors: &mut Errors<'v>) {
    let forbids_layout = |class, ty: Type<'_>| {
        ty.contains(Contains::STRUCT | Contains::ARRAY | Contains::RUNTIME_ARRAY)
            && match class {
                StorageClass::Function | StorageClass::Private => cx.version() >= Version::V1_5,
                StorageClass::Workgroup => !is_workgroup_block(cx, class, ty),
                StorageClass::UniformConstant => true,
                _ => false,
            }
    };
    let may_forbid_layout =
        |class| !matches!(class, StorageClass::Input | StorageClass::Output | StorageClass::Uniform);
    // The types show whether any variable can be at fault, which spares most modules a search of their functions.
    let has_untyped = cx.has(Capability::UntypedPointersKHR);
    let suspects = || {
        cx.types().filter(|ty| {
            ty.storage_class().is_some_and(|class| may_forbid_layout(class) && forbids_layout(class, ty.pointee()))
        })
    };
    if !has_untyped && suspects().next().is_none() {
        return;
    }
    let layouts = first_layout_decorations(cx);
    if !has_untyped && suspects().all(|pointer| layouts[pointer.pointee().ordinal()].is_none()) {
        return;
    }
    for Variable { id, inst, class, ty } in cx.instructions().filter_map(|inst| cx.variable(inst.result())) {
        if let Some(applied) = layouts[ty.ordinal()].filter(|_| forbids_layout(class, ty) && !errors.is_full()) {
            let target = cx.target_label(applied);
            let kind = applied.kind;
            let message = format_args!("the {class} variable {id} cannot have a layout, but {target} has `{kind}`");
            let error = error(inst.place_of_result(), UNEXPECTED_LAYOUT, message).vuid("StandaloneSpirv-None-10684");
            let error = error.related(cx.inst(applied.instruction), "decorated here");
            errors.push(error.help("give the variable a copy of the type without layout decorations"));
        }
    }
}

/// For each type, a decoration that lays out it or one of its parts.
fn first_layout_decorations<'v>(cx: &'v Context<'v>) -> SmallVec<[Option<&'v Applied>; 64]> {
    use Decoration::*;
    let is_layout = |it: &&Applied| {
        matches!(
            it.kind,
            Block
                | BufferBlock
                | Offset
                | OffsetIdEXT
                | ArrayStride
                | ArrayStrideIdEXT
                | MatrixStride
                | RowMajor
                | ColMajor
        )
    };
    let mut found = SmallVec::from_elem(None, cx.types().len() + 1);
    for ty in cx.types().filter(|ty| ty.is_array() || ty.form() == Form::Struct) {
        let inherited = || ty.members().chain([ty.element()]).find_map(|part| found[part.ordinal()]);
        found[ty.ordinal()] = cx.decorations.with_members(ty.id()).iter().find(is_layout).or_else(inherited);
    }
    found
}
