//! The built-in variables that WGSL has.

use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{BuiltIn, Io, Kind, Module, Name, Scalar, Space, Stage, Type};

use crate::context::{Context, Enable};

pub(super) struct Native {
    pub name: &'static str,
    pub ty: Type,
    pub enable: Option<Enable>,
    /// Whether WGSL knows that it is the same across a workgroup.
    pub is_uniform: bool,
}

const IDS: Type = Scalar::U32.times(3);
const POSITION: Type = Scalar::F32.times(4);

pub(super) fn native(built_in: BuiltIn) -> Option<Native> {
    use BuiltIn::*;
    let subgroups = Some(Enable::Subgroups);
    let (name, ty, enable, is_uniform) = match built_in {
        VertexIndex => ("vertex_index", Type::U32, None, false),
        InstanceIndex => ("instance_index", Type::U32, None, false),
        Position | FragCoord => ("position", POSITION, None, false),
        // Its type is the variable's own.
        ClipDistance => ("clip_distances", Type::Void, Some(Enable::ClipDistances), false),
        FrontFacing => ("front_facing", Type::BOOL, None, false),
        FragDepth => ("frag_depth", Type::F32, None, false),
        PrimitiveId => ("primitive_index", Type::U32, Some(Enable::PrimitiveIndex), false),
        SampleId => ("sample_index", Type::U32, None, false),
        SampleMask => ("sample_mask", Type::U32, None, false),
        LocalInvocationId => ("local_invocation_id", IDS, None, false),
        LocalInvocationIndex => ("local_invocation_index", Type::U32, None, false),
        GlobalInvocationId => ("global_invocation_id", IDS, None, false),
        WorkgroupId => ("workgroup_id", IDS, None, true),
        NumWorkgroups => ("num_workgroups", IDS, None, true),
        SubgroupLocalInvocationId => ("subgroup_invocation_id", Type::U32, subgroups, false),
        SubgroupSize => ("subgroup_size", Type::U32, subgroups, true),
        SubgroupId => ("subgroup_id", Type::U32, subgroups, false),
        NumSubgroups => ("num_subgroups", Type::U32, subgroups, true),
        _ => return None,
    };
    Some(Native { name, ty, enable, is_uniform })
}

/// Whether `stage` has a built-in as a variable of this space and type. Only Vulkan's rules make sure of that.
pub(super) fn fits(m: &Module, built_in: BuiltIn, stage: Stage, space: Space, ty: Type) -> bool {
    use {BuiltIn::*, Space::*, Stage::*};
    let is_here = match built_in {
        VertexIndex | InstanceIndex => (stage, space) == (Vertex, Input),
        Position | ClipDistance => (stage, space) == (Vertex, Output),
        FragCoord | FrontFacing | PrimitiveId | SampleId | SamplePosition | ShadingRateKHR => {
            (stage, space) == (Fragment, Input)
        }
        FragDepth => (stage, space) == (Fragment, Output),
        SampleMask => stage == Fragment,
        SubgroupLocalInvocationId | SubgroupSize => stage != Vertex && space == Input,
        _ => (stage, space) == (Compute, Input),
    };
    let unsigned =
        |ty: Type| if ty.is_integer() && ty.is_scalar_or_vector() { ty.with_kind(Kind::Unsigned) } else { ty };
    let element = m.types.as_array(ty).map(|array| unsigned(array.element));
    match (built_in, native(built_in)) {
        (SamplePosition, _) => is_here && ty == Scalar::F32.times(2),
        (ShadingRateKHR, _) => is_here && unsigned(ty) == Type::U32,
        (_, None) => true,
        (ClipDistance, _) => is_here && element == Some(Type::F32),
        (SampleMask, _) => is_here && element == Some(Type::U32),
        (_, Some(native)) => is_here && unsigned(ty) == native.ty,
    }
}

impl Native {
    pub(super) fn varying(&self, m: &mut Module, cx: &mut Context, name: Name, io: Io) -> Varying {
        self.enable.into_iter().for_each(|enable| cx.enable(enable));
        let name = if name == Name::NONE { m.add_name(self.name) } else { name };
        let io = Io { is_invariant: io.is_invariant && self.ty == POSITION, ..Io::default() };
        Varying { name, ty: self.ty, built_in: Some(self.name), io, is_blend_source: false, origin: m.origin }
    }
}

pub(super) fn refuse(m: &Module, built_in: BuiltIn) -> Diagnostic {
    use BuiltIn::*;
    let help = match built_in {
        PointCoord => "`--point-quads` draws each point as an instanced quad, which has it",
        ClipDistance | CullDistance => "pass the distance as an ordinary varying, and discard by it",
        Layer | ViewportIndex => "draw once for each layer or viewport",
        BaryCoordKHR | BaryCoordNoPerspKHR => "pass each corner's weights as an ordinary varying",
        _ if native(built_in).is_some_and(|it| it.enable != Some(Enable::Subgroups)) => {
            "use it only in the stage, and with the type, that Vulkan gives it"
        }
        _ => "build a variant of the shader that does without it",
    };
    let which = if native(built_in).is_some() { " of this type in this stage" } else { "" };
    m.refuse(UNSUPPORTED_INTERFACE, format_args!("WGSL has no {built_in} built-in{which}")).help(help)
}
