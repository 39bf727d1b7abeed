//! The tables of variables and blocks.

use spirea_spirv::grammar::BuiltIn::{self, *};
use spirea_spirv::grammar::Op;

use super::Overload;
use super::functions::subgroup::NARROW_MASK;
use super::lowering::Lowering;
use super::overload::fixed;
use super::shorthand::{BOOL, FLOAT, INT, IVEC2, MAT4X3, UINT, UINT64, UVEC2, UVEC3, UVEC4, VEC2, VEC3, VEC4};
use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::extensions::Extension::{self, *};
use crate::options::Stage;
use crate::qualifiers::{Flags, Precision, Storage};
use crate::types::{Scalar, Size, Type};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub name: &'static str,
    pub built_in: BuiltIn,
    pub ty: Type,
    /// Makes it an array of `ty`. The checker sizes an unsized one by its use, or by the stage's layout.
    pub array: Option<Size>,
    /// `Input` or `Output`; a member has its block's. The checker makes a fragment's integer inputs `flat`.
    pub storage: Storage,
    pub flags: Flags,
    /// In GLSL ES.
    pub precision: Precision,
    pub availability: Availability,
    /// Set if this is only another way to read a variable, since a module declares each built-in once.
    pub view: Option<View>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    /// The name of the variable that is read.
    pub of: &'static str,
    /// The function that gives the view's value from the variable's, if the two differ.
    pub through: Option<&'static Overload>,
}

/// A block such as `gl_PerVertex`. It has the members that the version or an extension gives.
#[derive(Debug)]
pub(crate) struct Block {
    pub name: &'static str,
    /// Empty, or the name of an array that the checker sizes.
    pub instance: &'static str,
    pub storage: Storage,
    pub flags: Flags,
    pub stages: Stages,
    pub members: &'static [Variable],
}

const fn input(name: &'static str, built_in: BuiltIn, ty: Type, availability: Availability) -> Variable {
    let storage = Storage::Input;
    let flags = Flags::empty();
    let precision = if matches!(ty, BOOL) { Precision::None } else { Precision::High };
    Variable { name, built_in, ty, array: None, storage, flags, precision, availability, view: None }
}

const fn output(name: &'static str, built_in: BuiltIn, ty: Type, availability: Availability) -> Variable {
    Variable { storage: Storage::Output, ..input(name, built_in, ty, availability) }
}

impl Variable {
    const fn array(self, size: u32) -> Self {
        Self { array: Some(Size::new(size)), ..self }
    }

    const fn open_array(self) -> Self {
        Self { array: Some(Size::UNSIZED), ..self }
    }

    const fn per_patch(self) -> Self {
        Self { flags: Flags::PATCH, ..self }
    }

    const fn per_primitive(self) -> Self {
        Self { flags: Flags::PER_PRIMITIVE, ..self }
    }

    const fn medium(self) -> Self {
        Self { precision: Precision::Medium, ..self }
    }

    const fn same_as(self, of: &'static str) -> Self {
        Self { view: Some(View { of, through: None }), ..self }
    }

    const fn computed(self, of: &'static str, through: &'static Overload) -> Self {
        Self { view: Some(View { of, through: Some(through) }), ..self }
    }
}

const MAT3X4: Type = Type::Matrix { scalar: Scalar::F32, columns: 3, rows: 4 };
const TRANSPOSE: Overload = fixed(MAT3X4, &[MAT4X3], Lowering::Core(Op::Transpose));

const VERTEX: Availability = ALWAYS.only_in(Stages::VERTEX);
const CONTROL: Availability = ALWAYS.only_in(Stages::TESSELLATION_CONTROL);
const EVALUATION: Availability = ALWAYS.only_in(Stages::TESSELLATION_EVALUATION);
const GEOMETRY: Availability = ALWAYS.only_in(Stages::GEOMETRY);
const FRAGMENT: Availability = ALWAYS.only_in(Stages::FRAGMENT);
const WORKGROUP: Availability = ALWAYS.only_in(Stages::WORKGROUP);
const MESH: Availability = with(&[EXT_mesh_shader]).only_in(Stages::MESH);

const DRAWING: Stages = Stages::of(&[Stage::Vertex, Stage::Task, Stage::Mesh]);
const DRAW: Availability = since(460, NEVER).only_in(Stages::VERTEX);
const ARB_DRAW: Availability = with(&[ARB_shader_draw_parameters]).only_in(Stages::VERTEX);
const EARLY_LAYER: Availability = with(&[ARB_shader_viewport_layer_array, NV_viewport_array2])
    .only_in(Stages::of(&[Stage::Vertex, Stage::TessellationEvaluation]));
const AFTER_GEOMETRY: Availability =
    since(0, 320).or(&[EXT_geometry_shader, OES_geometry_shader]).only_in(Stages::FRAGMENT);
const SAMPLES: Availability = since(400, 320).or(&[ARB_sample_shading, OES_sample_variables]).only_in(Stages::FRAGMENT);
const SHADING_RATE: Availability = with(&[EXT_fragment_shading_rate]);
const DENSITY: Availability = with(&[EXT_fragment_invocation_density]).only_in(Stages::FRAGMENT);
const BARYCENTRICS: Availability = with(&[EXT_fragment_shader_barycentric]).only_in(Stages::FRAGMENT);
const NV_BARYCENTRICS: Availability = BARYCENTRICS.or(&[NV_fragment_shader_barycentric]);
const GRAPHICS: Stages = Stages::RAY_TRACING.union(Stages::COMPUTE).complement();

const SUBGROUPS: Availability = with(&[KHR_shader_subgroup_basic]);
const BALLOT: Availability = with(&[KHR_shader_subgroup_ballot]);
const ARB_BALLOT: Availability = with(&[ARB_shader_ballot]);

const HITS: Stages = Stages::of(&[Stage::AnyHit, Stage::ClosestHit]);
const LAUNCH: Availability = with(&[EXT_ray_tracing]).only_in(Stages::RAY_TRACING);
const HIT: Availability = LAUNCH.only_in(HITS);
const OBJECT: Availability = LAUNCH.only_in(HITS.union(Stages::INTERSECTION));
const RAY: Availability = LAUNCH.only_in(OBJECT.stages.union(Stages::MISS));

pub(super) static VARIABLES: &[Variable] = &[
    input("gl_VertexIndex", VertexIndex, INT, VERTEX),
    input("gl_InstanceIndex", InstanceIndex, INT, VERTEX),
    input("gl_BaseVertex", BaseVertex, INT, DRAW),
    input("gl_BaseInstance", BaseInstance, INT, DRAW),
    input("gl_DrawID", DrawIndex, INT, DRAW.only_in(DRAWING)),
    input("gl_BaseVertexARB", BaseVertex, INT, ARB_DRAW).same_as("gl_BaseVertex"),
    input("gl_BaseInstanceARB", BaseInstance, INT, ARB_DRAW).same_as("gl_BaseInstance"),
    input("gl_DrawIDARB", DrawIndex, INT, ARB_DRAW.only_in(DRAWING)).same_as("gl_DrawID"),
    input("gl_DeviceIndex", DeviceIndex, INT, with(&[EXT_device_group])),
    input("gl_ViewIndex", ViewIndex, INT, with(&[EXT_multiview]).only_in(GRAPHICS)),
    input("gl_ViewID_OVR", ViewIndex, UINT, with(&[OVR_multiview, OVR_multiview2]).only_in(GRAPHICS)),
    output("gl_Layer", Layer, INT, EARLY_LAYER),
    output("gl_ViewportIndex", ViewportIndex, INT, EARLY_LAYER),
    output(
        "gl_PrimitiveShadingRateEXT",
        PrimitiveShadingRateKHR,
        INT,
        SHADING_RATE.only_in(Stages::VERTEX.union(Stages::GEOMETRY)),
    ),
    // Tessellation and geometry.
    input("gl_PatchVerticesIn", PatchVertices, INT, ALWAYS.only_in(Stages::TESSELLATION)),
    input("gl_PrimitiveID", PrimitiveId, INT, ALWAYS.only_in(Stages::TESSELLATION)),
    input("gl_InvocationID", InvocationId, INT, CONTROL),
    output("gl_TessLevelOuter", TessLevelOuter, FLOAT, CONTROL).array(4).per_patch(),
    output("gl_TessLevelInner", TessLevelInner, FLOAT, CONTROL).array(2).per_patch(),
    input("gl_TessLevelOuter", TessLevelOuter, FLOAT, EVALUATION).array(4).per_patch(),
    input("gl_TessLevelInner", TessLevelInner, FLOAT, EVALUATION).array(2).per_patch(),
    input("gl_TessCoord", TessCoord, VEC3, EVALUATION),
    input("gl_PrimitiveIDIn", PrimitiveId, INT, GEOMETRY),
    input("gl_InvocationID", InvocationId, INT, since(400, 310).or(&[ARB_gpu_shader5]).only_in(Stages::GEOMETRY)),
    output("gl_PrimitiveID", PrimitiveId, INT, GEOMETRY),
    output("gl_Layer", Layer, INT, GEOMETRY),
    output(
        "gl_ViewportIndex",
        ViewportIndex,
        INT,
        since(410, NEVER).or(&[ARB_viewport_array]).only_in(Stages::GEOMETRY),
    ),
    // Fragments.
    input("gl_FragCoord", FragCoord, VEC4, FRAGMENT),
    input("gl_FrontFacing", FrontFacing, BOOL, FRAGMENT),
    input("gl_PointCoord", PointCoord, VEC2, FRAGMENT).medium(),
    input("gl_ClipDistance", ClipDistance, FLOAT, since(0, NEVER).only_in(Stages::FRAGMENT)).open_array(),
    input("gl_CullDistance", CullDistance, FLOAT, since(450, NEVER).only_in(Stages::FRAGMENT)).open_array(),
    input("gl_PrimitiveID", PrimitiveId, INT, AFTER_GEOMETRY),
    input("gl_Layer", Layer, INT, Availability { desktop: 430, ..AFTER_GEOMETRY }),
    input("gl_ViewportIndex", ViewportIndex, INT, since(430, NEVER).only_in(Stages::FRAGMENT)),
    input("gl_HelperInvocation", HelperInvocation, BOOL, since(450, 310).only_in(Stages::FRAGMENT)),
    input("gl_SampleID", SampleId, INT, SAMPLES).medium(),
    input("gl_SamplePosition", SamplePosition, VEC2, SAMPLES).medium(),
    input("gl_SampleMaskIn", SampleMask, INT, SAMPLES).array(1),
    input("gl_ShadingRateEXT", ShadingRateKHR, INT, SHADING_RATE.only_in(Stages::FRAGMENT)),
    input("gl_FragSizeEXT", FragSizeEXT, IVEC2, DENSITY),
    input("gl_FragInvocationCountEXT", FragInvocationCountEXT, INT, DENSITY),
    input("gl_BaryCoordEXT", BaryCoordKHR, VEC3, BARYCENTRICS),
    input("gl_BaryCoordNoPerspEXT", BaryCoordNoPerspKHR, VEC3, BARYCENTRICS),
    input("gl_BaryCoordNV", BaryCoordKHR, VEC3, NV_BARYCENTRICS).same_as("gl_BaryCoordEXT"),
    input("gl_BaryCoordNoPerspNV", BaryCoordNoPerspKHR, VEC3, NV_BARYCENTRICS).same_as("gl_BaryCoordNoPerspEXT"),
    output("gl_FragDepth", FragDepth, FLOAT, FRAGMENT),
    output("gl_SampleMask", SampleMask, INT, SAMPLES).array(1),
    output(
        "gl_FragStencilRefARB",
        FragStencilRefEXT,
        INT,
        with(&[ARB_shader_stencil_export]).only_in(Stages::FRAGMENT),
    ),
    // Workgroups.
    input("gl_NumWorkGroups", NumWorkgroups, UVEC3, WORKGROUP),
    input("gl_WorkGroupID", WorkgroupId, UVEC3, WORKGROUP),
    input("gl_LocalInvocationID", LocalInvocationId, UVEC3, WORKGROUP),
    input("gl_GlobalInvocationID", GlobalInvocationId, UVEC3, WORKGROUP),
    input("gl_LocalInvocationIndex", LocalInvocationIndex, UINT, WORKGROUP),
    output("gl_PrimitivePointIndicesEXT", PrimitivePointIndicesEXT, UINT, MESH).open_array(),
    output("gl_PrimitiveLineIndicesEXT", PrimitiveLineIndicesEXT, UVEC2, MESH).open_array(),
    output("gl_PrimitiveTriangleIndicesEXT", PrimitiveTriangleIndicesEXT, UVEC3, MESH).open_array(),
    // Subgroups.
    input("gl_NumSubgroups", NumSubgroups, UINT, SUBGROUPS.only_in(Stages::WORKGROUP)),
    input("gl_SubgroupID", SubgroupId, UINT, SUBGROUPS.only_in(Stages::WORKGROUP)),
    input("gl_SubgroupSize", SubgroupSize, UINT, SUBGROUPS).medium(),
    input("gl_SubgroupInvocationID", SubgroupLocalInvocationId, UINT, SUBGROUPS).medium(),
    input("gl_SubGroupSizeARB", SubgroupSize, UINT, ARB_BALLOT).same_as("gl_SubgroupSize"),
    input("gl_SubGroupInvocationARB", SubgroupLocalInvocationId, UINT, ARB_BALLOT).same_as("gl_SubgroupInvocationID"),
    input("gl_SubgroupEqMask", SubgroupEqMask, UVEC4, BALLOT),
    input("gl_SubgroupGeMask", SubgroupGeMask, UVEC4, BALLOT),
    input("gl_SubgroupGtMask", SubgroupGtMask, UVEC4, BALLOT),
    input("gl_SubgroupLeMask", SubgroupLeMask, UVEC4, BALLOT),
    input("gl_SubgroupLtMask", SubgroupLtMask, UVEC4, BALLOT),
    input("gl_SubGroupEqMaskARB", SubgroupEqMask, UINT64, ARB_BALLOT).computed("gl_SubgroupEqMask", &NARROW_MASK),
    input("gl_SubGroupGeMaskARB", SubgroupGeMask, UINT64, ARB_BALLOT).computed("gl_SubgroupGeMask", &NARROW_MASK),
    input("gl_SubGroupGtMaskARB", SubgroupGtMask, UINT64, ARB_BALLOT).computed("gl_SubgroupGtMask", &NARROW_MASK),
    input("gl_SubGroupLeMaskARB", SubgroupLeMask, UINT64, ARB_BALLOT).computed("gl_SubgroupLeMask", &NARROW_MASK),
    input("gl_SubGroupLtMaskARB", SubgroupLtMask, UINT64, ARB_BALLOT).computed("gl_SubgroupLtMask", &NARROW_MASK),
    // Rays.
    input("gl_LaunchIDEXT", LaunchIdKHR, UVEC3, LAUNCH),
    input("gl_LaunchSizeEXT", LaunchSizeKHR, UVEC3, LAUNCH),
    input("gl_WorldRayOriginEXT", WorldRayOriginKHR, VEC3, RAY),
    input("gl_WorldRayDirectionEXT", WorldRayDirectionKHR, VEC3, RAY),
    input("gl_RayTminEXT", RayTminKHR, FLOAT, RAY),
    input("gl_RayTmaxEXT", RayTmaxKHR, FLOAT, RAY),
    input("gl_IncomingRayFlagsEXT", IncomingRayFlagsKHR, UINT, RAY),
    input("gl_CullMaskEXT", CullMaskKHR, UINT, with(&[EXT_ray_cull_mask]).only_in(RAY.stages)),
    input("gl_PrimitiveID", PrimitiveId, INT, OBJECT),
    input("gl_InstanceID", InstanceId, INT, OBJECT),
    input("gl_InstanceCustomIndexEXT", InstanceCustomIndexKHR, INT, OBJECT),
    input("gl_GeometryIndexEXT", RayGeometryIndexKHR, INT, OBJECT),
    input("gl_ObjectRayOriginEXT", ObjectRayOriginKHR, VEC3, OBJECT),
    input("gl_ObjectRayDirectionEXT", ObjectRayDirectionKHR, VEC3, OBJECT),
    input("gl_ObjectToWorldEXT", ObjectToWorldKHR, MAT4X3, OBJECT),
    input("gl_WorldToObjectEXT", WorldToObjectKHR, MAT4X3, OBJECT),
    input("gl_ObjectToWorld3x4EXT", ObjectToWorldKHR, MAT3X4, OBJECT).computed("gl_ObjectToWorldEXT", &TRANSPOSE),
    input("gl_WorldToObject3x4EXT", WorldToObjectKHR, MAT3X4, OBJECT).computed("gl_WorldToObjectEXT", &TRANSPOSE),
    input("gl_HitTEXT", RayTmaxKHR, FLOAT, HIT).same_as("gl_RayTmaxEXT"),
    input("gl_HitKindEXT", HitKindKHR, UINT, HIT),
    input(
        "gl_HitTriangleVertexPositionsEXT",
        HitTriangleVertexPositionsKHR,
        VEC3,
        with(&[EXT_ray_tracing_position_fetch]).only_in(HITS),
    )
    .array(3),
];

/// The members of `gl_PerVertex`. In GLSL ES a stage needs one of `point_size` for `gl_PointSize`, if there are any.
const fn vertex_members(point_size: &'static [Extension]) -> [Variable; 4] {
    [
        output("gl_Position", Position, VEC4, ALWAYS),
        output(
            "gl_PointSize",
            PointSize,
            FLOAT,
            if point_size.is_empty() { ALWAYS } else { since(0, NEVER).or(point_size) },
        ),
        output("gl_ClipDistance", ClipDistance, FLOAT, since(0, NEVER)).open_array(),
        output("gl_CullDistance", CullDistance, FLOAT, since(450, NEVER)).open_array(),
    ]
}

const PER_VERTEX: &[Variable] = &vertex_members(&[]);
const PER_PATCH_VERTEX: &[Variable] = &vertex_members(&[EXT_tessellation_point_size, OES_tessellation_point_size]);
const PER_GEOMETRY_VERTEX: &[Variable] = &vertex_members(&[EXT_geometry_point_size, OES_geometry_point_size]);

const PER_PRIMITIVE: &[Variable] = &[
    output("gl_PrimitiveID", PrimitiveId, INT, ALWAYS).per_primitive(),
    output("gl_Layer", Layer, INT, ALWAYS).per_primitive(),
    output("gl_ViewportIndex", ViewportIndex, INT, ALWAYS).per_primitive(),
    output("gl_CullPrimitiveEXT", CullPrimitiveEXT, BOOL, ALWAYS).per_primitive(),
    output("gl_PrimitiveShadingRateEXT", PrimitiveShadingRateKHR, INT, SHADING_RATE).per_primitive(),
];

const fn per_vertex(instance: &'static str, storage: Storage, stages: Stages, members: &'static [Variable]) -> Block {
    Block { name: "gl_PerVertex", instance, storage, flags: Flags::empty(), stages, members }
}

pub(super) static BLOCKS: &[Block] = &[
    per_vertex("", Storage::Output, Stages::VERTEX, PER_VERTEX),
    per_vertex("gl_in", Storage::Input, Stages::TESSELLATION, PER_PATCH_VERTEX),
    per_vertex("gl_out", Storage::Output, Stages::TESSELLATION_CONTROL, PER_PATCH_VERTEX),
    per_vertex("", Storage::Output, Stages::TESSELLATION_EVALUATION, PER_PATCH_VERTEX),
    per_vertex("gl_in", Storage::Input, Stages::GEOMETRY, PER_GEOMETRY_VERTEX),
    per_vertex("", Storage::Output, Stages::GEOMETRY, PER_GEOMETRY_VERTEX),
    Block {
        name: "gl_MeshPerVertexEXT",
        ..per_vertex("gl_MeshVerticesEXT", Storage::Output, Stages::MESH, PER_VERTEX)
    },
    Block {
        name: "gl_MeshPerPrimitiveEXT",
        flags: Flags::PER_PRIMITIVE,
        ..per_vertex("gl_MeshPrimitivesEXT", Storage::Output, Stages::MESH, PER_PRIMITIVE)
    },
];

pub(crate) fn is_about_subgroup(built_in: BuiltIn) -> bool {
    let masks = [SubgroupEqMask, SubgroupGeMask, SubgroupGtMask, SubgroupLeMask, SubgroupLtMask];
    matches!(built_in, SubgroupSize | SubgroupLocalInvocationId) || masks.contains(&built_in)
}
