//! What a stage asks of the variables in its interface, apart from their locations.

use smallvec::SmallVec;
use spirea_diagnostic::codes;
use spirea_spirv::Id;
use spirea_spirv::analysis::{Applied, Contains, Form, Variable};
use spirea_spirv::grammar::{BuiltIn, Capability, Decoration, ExecutionModel, Op, StorageClass};

use super::{EXTRA_INTERFACE_VARIABLE, Interface};
use crate::rules::decorations::MISSING_BLOCK;
use crate::rules::prelude::*;

codes! {
    /// An input or an output has a decoration that its stage does not allow there.
    ///
    /// Vertex inputs and fragment outputs are not interpolated, so they cannot be `Flat`, `NoPerspective`, `Centroid`
    /// or `Sample`. `PerVertexKHR` is for arrays of fragment inputs, `Index` for fragment outputs, `PerPrimitiveEXT`
    /// for mesh outputs and fragment inputs, and `Offset` for outputs that transform feedback captures.
    INTERFACE_DECORATION = "interface-decoration";
    /// A fragment input of integers or 64-bit floats is not `Flat`.
    ///
    /// Such values cannot be interpolated. In GLSL, declare the input `flat`; in HLSL, `nointerpolation`.
    MISSING_FLAT = "missing-flat";
    /// An input or an output has a type that cannot pass between stages.
    ///
    /// They hold numbers, and vectors, matrices, arrays and structs of them. To pass a buffer's address, convert it to
    /// a 64-bit integer or to a vector of two 32-bit ones. The outputs of a mesh shader are arrays.
    INTERFACE_TYPE = "interface-type";
    /// The inputs or the outputs of an entry point have the same built-in twice.
    DUPLICATE_BUILT_IN = "duplicate-built-in";
    /// The Workgroup blocks of an entry point break the rules of explicit workgroup layout.
    ///
    /// A Workgroup variable can be a `Block` only with the `WorkgroupMemoryExplicitLayoutKHR` capability. All such
    /// blocks share the same memory, so unless the module has `UntypedPointersKHR`, every Workgroup variable of the
    /// entry point must be one, and if there are several, each must be `Aliased`.
    WORKGROUP_BLOCK = "workgroup-block";
}

/// The storage classes of which an entry point may list one variable. Where Vulkan has the rule, only Vulkan has it.
const SINGLE: [(StorageClass, Option<&str>); 5] = [
    (StorageClass::PushConstant, Some("StandaloneSpirv-OpVariable-06673")),
    (StorageClass::IncomingRayPayloadKHR, Some("StandaloneSpirv-IncomingRayPayloadKHR-04700")),
    (StorageClass::HitAttributeKHR, Some("StandaloneSpirv-HitAttributeKHR-04702")),
    (StorageClass::IncomingCallableDataKHR, Some("StandaloneSpirv-IncomingCallableDataKHR-04706")),
    (StorageClass::TaskPayloadWorkgroupEXT, None),
];

/// The built-ins of the inputs, or of the outputs.
#[derive(Default)]
struct BuiltIns {
    block: Option<Id>,
    /// Each built-in's number, and the variable that holds it.
    found: SmallVec<[(u32, Id); 8]>,
}

pub(super) fn check<'v>(interface: &Interface<'v>, errors: &mut Errors<'v>) {
    let mut inputs = BuiltIns::default();
    let mut outputs = BuiltIns::default();
    let mut singles = [None; SINGLE.len()];
    let mut has_workgroup_block = false;
    let results = interface.variables.iter().chain(&interface.repeats).map(|&variable| match variable.class {
        StorageClass::Input => check_varying(interface, variable, &mut inputs),
        StorageClass::Output => check_varying(interface, variable, &mut outputs),
        StorageClass::Workgroup => {
            let is_block = interface.cx.decorations.has(variable.ty.id(), Decoration::Block);
            has_workgroup_block |= is_block;
            if is_block { Ok(()) } else { check_typed(interface.cx, variable) }
        }
        _ => check_single(interface, variable, &mut singles),
    });
    errors.check_each(results.map(|result| result.refine(|error| interface.mention(error))));
    if interface.entry.model == ExecutionModel::MeshEXT && interface.cx.is_vulkan() {
        errors.check(check_one_cull_flag(interface).refine(|error| interface.mention(error)));
    }
    if has_workgroup_block {
        errors.check(check_workgroup_blocks(interface).refine(|error| interface.mention(error)));
    }
}

fn check_single(interface: &Interface<'_>, variable: Variable<'_>, singles: &mut [Option<Id>]) -> Result {
    let (cx, Variable { id, class, .. }) = (interface.cx, variable);
    let has_banks = class == StorageClass::PushConstant && cx.has(Capability::PushConstantBanksNV);
    let Some(index) = SINGLE.iter().position(|it| it.0 == class) else { return Ok(()) };
    let Some(other) = singles[index].replace(id) else { return Ok(()) };
    let message = format_args!("an entry point may have one {class} variable, but this one has {other} and {id}");
    match SINGLE[index].1 {
        None => Err(error(interface.place_of(id), EXTRA_INTERFACE_VARIABLE, message)),
        Some(vuid) if cx.is_vulkan() && !has_banks => {
            Err(error(interface.place_of(id), EXTRA_INTERFACE_VARIABLE, message).vuid(vuid))
        }
        Some(_) => Ok(()),
    }
}

/// Checks an input or an output.
fn check_varying(interface: &Interface<'_>, variable: Variable<'_>, built_ins: &mut BuiltIns) -> Result {
    let (cx, Variable { id, inst, class, ty }) = (interface.cx, variable);
    for applied in cx.decorations.of(id) {
        check_decoration(interface, variable, applied, built_ins)
            .refine(|error| error.related(cx.inst(applied.instruction), "decorated here"))?;
    }
    if ty.form() == Form::Struct {
        check_members(interface, variable, built_ins)?;
    }
    if (interface.entry.model, class) == (ExecutionModel::MeshEXT, StorageClass::Output) {
        ensure!(
            ty.form() == Form::Array || cx.decorations.has(id, Decoration::BuiltIn),
            inst.place_of_result(),
            INTERFACE_TYPE,
            "the mesh output {id} must be an array with an element for each vertex or primitive, but it is {ty}"
        );
    }
    if cx.is_vulkan() {
        ensure!(!ty.contains(Contains::PHYSICAL_POINTER), inst.place_of_result(), INTERFACE_TYPE,
            "the {class} variable {id} holds a PhysicalStorageBuffer pointer";
            .vuid("StandaloneSpirv-Input-09557").help("pass the address as a 64-bit integer, or as two 32-bit ones"));
        for (floats, name, number) in
            [(Contains::BFLOAT16, "a bfloat16", 10370), (Contains::SMALL_FLOAT, "a float of 8 bits or fewer", 10823)]
        {
            ensure!(!ty.contains(floats), inst.place_of_result(), INTERFACE_TYPE,
                "the {class} variable {id} holds {name}, which cannot pass between stages";
                .vuid(format_args!("StandaloneSpirv-OpTypeFloat-{number}")));
        }
        if (interface.entry.model, class) == (ExecutionModel::Fragment, StorageClass::Input) {
            let is_discrete = INT.or_vector().matches(ty) || FLOAT.bits(64).matches(ty);
            ensure!(!is_discrete || cx.decorations.has(id, Decoration::Flat), inst.place_of_result(), MISSING_FLAT,
                "the fragment input {id} must be `Flat`, because {ty} cannot be interpolated";
                .vuid("StandaloneSpirv-Flat-04744"));
        }
    }
    Ok(())
}

#[inline]
fn check_decoration(
    interface: &Interface<'_>,
    variable: Variable<'_>,
    applied: &Applied,
    built_ins: &mut BuiltIns,
) -> Result {
    use {Decoration::*, ExecutionModel::*, StorageClass::Input, StorageClass::Output};
    let (Variable { id, inst, class, ty }, model, kind) = (variable, interface.entry.model, applied.kind);
    let misplaced = || {
        let message = format_args!("{id} cannot be `{kind}`, because it is an {class} of a {model} shader");
        Err(error(inst.place_of_result(), INTERFACE_DECORATION, message))
    };
    match (kind, model, class) {
        (PerPrimitiveEXT, Fragment, Output) => misplaced(),
        (PerPrimitiveEXT, MeshEXT, Input) => misplaced().vuid("PrimitiveId-PrimitiveId-04336"),
        _ if !interface.cx.is_vulkan() => Ok(()),
        (BuiltIn, ..) => built_ins.add(variable, applied.value),
        (Flat | NoPerspective | Centroid | Sample, Fragment, Output) => misplaced().vuid("StandaloneSpirv-Flat-06201"),
        (Flat | NoPerspective | Centroid | Sample, Vertex, Input) => misplaced().vuid("StandaloneSpirv-Flat-06202"),
        (PerVertexKHR, Fragment, _) => {
            ensure!(ty.is_array(), inst.place_of_result(), INTERFACE_DECORATION,
                "{id} is `PerVertexKHR`, so it must be an array with an element for each vertex, but it is {ty}";
                .vuid("StandaloneSpirv-Input-06778"));
            Ok(())
        }
        (PerVertexKHR, ..) => misplaced().vuid("StandaloneSpirv-PerVertexKHR-06777"),
        (Index, Vertex | TessellationControl | TessellationEvaluation | Geometry, _) => misplaced(),
        _ => Ok(()),
    }
}

fn check_members(interface: &Interface<'_>, variable: Variable<'_>, built_ins: &mut BuiltIns) -> Result {
    let (cx, Variable { id, inst, class, ty }) = (interface.cx, variable);
    if cx.on_any_member(ty, Decoration::BuiltIn).is_some() {
        ensure!(cx.decorations.has(ty.id(), Decoration::Block), cx.place_of(ty.id(), None), MISSING_BLOCK,
            "{ty} must be a `Block`, because it holds the built-ins of {id}"; .vuid("StandaloneSpirv-Location-04919"));
        if cx.is_vulkan() {
            let mut members = cx.decorations.with_members(ty.id()).iter().filter(|it| it.kind == Decoration::BuiltIn);
            members.try_for_each(|applied| built_ins.add(variable, applied.value))?;
        }
        if let Some(other) = built_ins.block.replace(id) {
            let message =
                format_args!("{other} and {id} are both {class} blocks of built-ins, but there may be only one");
            return Err(error(interface.place_of(id), EXTRA_INTERFACE_VARIABLE, message));
        }
    }
    // NVIDIA's task and mesh shaders pass data in laid-out inputs and outputs.
    if let Some(offset) = cx.on_any_member(ty, Decoration::Offset).filter(|_| !cx.has(Capability::MeshShadingNV)) {
        let is_input = class == StorageClass::Input;
        ensure!(!is_input && cx.has(Capability::TransformFeedback), inst.place_of_result(), INTERFACE_DECORATION,
            "{} has an `Offset`, but transform feedback does not capture the {class} variable {id}",
            cx.target_label(offset);
            .vuid(if is_input { "StandaloneSpirv-Offset-12509" } else { "StandaloneSpirv-Offset-04716" })
            .related(cx.inst(offset.instruction), "decorated here").help("use a copy of the struct without offsets"));
    }
    Ok(())
}

impl BuiltIns {
    fn add(&mut self, Variable { id, inst, class, .. }: Variable<'_>, word: u32) -> Result {
        if let (Some(&(_, other)), Some(name)) = (self.found.iter().find(|it| it.0 == word), BuiltIn::from_word(word)) {
            let message = format_args!("{id} holds the {class} built-in `{name}`, which {other} already holds");
            let number = if class == StorageClass::Input { 9658 } else { 9659 };
            return Err(error(inst.place_of_result(), DUPLICATE_BUILT_IN, message))
                .vuid(format_args!("StandaloneSpirv-OpEntryPoint-{number:05}"));
        }
        self.found.push((word, id));
        Ok(())
    }
}

/// Other built-ins may repeat in an array of blocks.
#[cold]
fn check_one_cull_flag(interface: &Interface<'_>) -> Result {
    let cx = interface.cx;
    let holders = interface.variables.iter().flat_map(|it| [it.id, it.ty.without_arrays().id()]);
    let mut flags = holders
        .flat_map(|id| cx.decorations.with_members(id))
        .filter(|it| it.kind == Decoration::BuiltIn && it.value == BuiltIn::CullPrimitiveEXT.word());
    let Some((first, second)) = flags.next().zip(flags.next()) else { return Ok(()) };
    let (one, other) = (cx.target_label(first), cx.target_label(second));
    let message = format_args!("{one} and {other} are both the built-in `CullPrimitiveEXT`");
    Err(error(cx.target_place(second), DUPLICATE_BUILT_IN, message)).vuid("CullPrimitiveEXT-CullPrimitiveEXT-10591")
}

/// Checks a Workgroup variable that is not a block.
fn check_typed(cx: &Context<'_>, Variable { id, inst, ty, .. }: Variable<'_>) -> Result {
    ensure!(
        inst.op() == Op::Variable || !cx.has(Capability::Shader),
        inst.place_of(1),
        MISSING_BLOCK,
        "an untyped Workgroup variable must hold a `Block` struct, but {id} holds {ty}"
    );
    Ok(())
}

#[cold]
fn check_workgroup_blocks(interface: &Interface<'_>) -> Result {
    let cx = interface.cx;
    let shared = interface.variables.iter().filter(|it| it.class == StorageClass::Workgroup);
    let (blocks, others): (Vec<&Variable<'_>>, _) =
        shared.partition(|it| cx.decorations.has(it.ty.id(), Decoration::Block));
    let block = blocks[0].id;
    let subject = format_args!("the Workgroup variable {block} is a `Block`, which");
    needs(cx, cx.place_of(block, None), subject, &[Capability::WorkgroupMemoryExplicitLayoutKHR])?;
    if cx.has(Capability::UntypedPointersKHR) {
        return Ok(());
    }
    if let Some(Variable { id, inst, .. }) = others.first() {
        let message = format_args!("the Workgroup variable {id} must be a `Block`, because {block} is one");
        return Err(error(inst.place_of_result(), WORKGROUP_BLOCK, message));
    }
    for Variable { id, inst, .. } in &blocks {
        ensure!(
            blocks.len() == 1 || cx.decorations.has(*id, Decoration::Aliased),
            inst.place_of_result(),
            WORKGROUP_BLOCK,
            "{id} must be `Aliased`, because it shares its memory with another Workgroup block"
        );
    }
    Ok(())
}
