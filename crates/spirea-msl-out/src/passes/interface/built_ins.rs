//! The built-in variables that MSL has.

use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{BuiltIn, Io, Module, Name, Scalar, Stage, Type};

/// An attribute, and the type of what has it.
pub(super) type Native = (&'static str, Type);

const IDS: Type = Scalar::U32.times(3);
const WEIGHTS: Type = Scalar::F32.times(3);
pub(super) const POSITION: Native = ("position", Scalar::F32.times(4));
pub(crate) const CLIP_DISTANCE: &str = "clip_distance";

pub(super) fn input(stage: Stage, built_in: BuiltIn) -> Option<Native> {
    use {BuiltIn::*, Stage::*};
    Some(match (stage, built_in) {
        (Vertex, VertexIndex) => ("vertex_id", Type::U32),
        (Vertex, InstanceIndex) => ("instance_id", Type::U32),
        (Vertex, BaseVertex) => ("base_vertex", Type::U32),
        (Vertex, BaseInstance) => ("base_instance", Type::U32),
        (Fragment, FragCoord) => POSITION,
        (Fragment, FrontFacing) => ("front_facing", Type::BOOL),
        (Fragment, PointCoord) => ("point_coord", Scalar::F32.times(2)),
        (Fragment, PrimitiveId) => ("primitive_id", Type::U32),
        (Fragment, SampleId) => ("sample_id", Type::U32),
        (Fragment, SampleMask) => ("sample_mask", Type::U32),
        (Fragment, Layer) => ("render_target_array_index", Type::U32),
        (Fragment, ViewportIndex) => ("viewport_array_index", Type::U32),
        (Fragment, BaryCoordKHR) => ("barycentric_coord", WEIGHTS),
        (Fragment, BaryCoordNoPerspKHR) => ("barycentric_coord, center_no_perspective", WEIGHTS),
        (Compute, LocalInvocationId) => ("thread_position_in_threadgroup", IDS),
        (Compute, LocalInvocationIndex) => ("thread_index_in_threadgroup", Type::U32),
        (Compute, GlobalInvocationId) => ("thread_position_in_grid", IDS),
        (Compute, WorkgroupId) => ("threadgroup_position_in_grid", IDS),
        (Compute, NumWorkgroups) => ("threadgroups_per_grid", IDS),
        (Compute, WorkgroupSize) => ("threads_per_threadgroup", IDS),
        (Compute, SubgroupId) => ("simdgroup_index_in_threadgroup", Type::U32),
        (Compute, NumSubgroups) => ("simdgroups_per_threadgroup", Type::U32),
        (Fragment | Compute, SubgroupLocalInvocationId) => ("thread_index_in_simdgroup", Type::U32),
        (Fragment | Compute, SubgroupSize) => ("threads_per_simdgroup", Type::U32),
        _ => return None,
    })
}

/// That of an array is for each element.
pub(super) fn output(stage: Stage, built_in: BuiltIn) -> Option<Native> {
    use {BuiltIn::*, Stage::*};
    Some(match (stage, built_in) {
        (Vertex, Position) => POSITION,
        (Vertex, PointSize) => ("point_size", Type::F32),
        (Vertex, ClipDistance) => (CLIP_DISTANCE, Type::F32),
        (Vertex, Layer) => ("render_target_array_index", Type::U32),
        (Vertex, ViewportIndex) => ("viewport_array_index", Type::U32),
        (Fragment, FragDepth) => ("depth(any)", Type::F32),
        (Fragment, FragStencilRefEXT) => ("stencil", Type::U32),
        (Fragment, SampleMask) => ("sample_mask", Type::U32),
        _ => return None,
    })
}

/// Whether a variable of type `ty` can be a built-in whose values are `native`. Only Vulkan's rules make sure of that.
pub(super) fn fits(m: &Module, built_in: BuiltIn, mut ty: Type, native: Type) -> bool {
    if matches!(built_in, BuiltIn::SampleMask | BuiltIn::ClipDistance) {
        ty = m.types.as_array(ty).map_or(Type::Void, |array| array.element);
    }
    ty.is_scalar_or_vector() && ty.components() == native.components() && ty.is_integer() == native.is_integer()
}

pub(super) fn varying(m: &mut Module, (attribute, ty): Native, name: Name) -> Varying {
    let first_word = attribute.split(['(', ',']).next().unwrap_or(attribute);
    let name = if name == Name::NONE { m.add_name(first_word) } else { name };
    Varying { name, ty, built_in: Some(attribute), io: Io::default(), is_blend_source: false, origin: m.origin }
}

pub(super) fn refuse(m: &Module, built_in: BuiltIn) -> Diagnostic {
    let help = match built_in {
        BuiltIn::CullDistance => "use a clip distance, or pass the distance as a varying and discard by it",
        BuiltIn::PrimitiveShadingRateKHR => "leave it out, and give the render pass a rasterization rate map",
        _ => "build a variant of the shader that does without it",
    };
    m.refuse(UNSUPPORTED_INTERFACE, format_args!("MSL has no {built_in} built-in of this type in this stage"))
        .help(help)
}
