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
    /// What it needs besides its stage.
    pub extension: Option<Extension>,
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

    /// The checker makes it an array of what it is so far, with an element for each view.
    const fn per_view(self) -> Self {
        Self { flags: self.flags.union(Flags::PER_VIEW), ..self }
    }

    const fn medium(self) -> Self {
        Self { precision: Precision::Medium, ..self }
    }

    const fn only_in(self, stages: Stages) -> Self {
        Self { availability: self.availability.only_in(stages), ..self }
    }

    const fn same_as(self, of: &'static str) -> Self {
        Self { view: Some(View { of, through: None }), ..self }
    }

    const fn computed(self, of: &'static str, through: &'static Overload) -> Self {
        Self { view: Some(View { of, through: Some(through) }), ..self }
    }
}

/// `gl_MaxMeshViewCountNV`.
pub(crate) const MAX_VIEWS: u32 = 4;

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
const ANY_OBJECT: Availability = OBJECT.or(&[EXT_ray_tracing, NV_ray_tracing]);
const RAY: Availability = LAUNCH.only_in(OBJECT.stages.union(Stages::MISS));

const NV_LAUNCH: Availability = LAUNCH.or(&[NV_ray_tracing]);
const NV_HIT: Availability = NV_LAUNCH.only_in(HITS);
const NV_OBJECT: Availability = NV_LAUNCH.only_in(OBJECT.stages);
const NV_RAY: Availability = NV_LAUNCH.only_in(RAY.stages);
const SPHERES: Availability = with(&[NV_linear_swept_spheres]).only_in(HITS);
const MICROMAP: Availability = with(&[NV_displacement_micromap]).only_in(HITS);
const MICROMAP_KIND: Availability = MICROMAP.only_in(Stages::RAY_TRACING);
const NV_MESH: Availability = with(&[NV_mesh_shader]).only_in(Stages::MESH);
const MESH_VIEWS: Availability = NV_MESH.only_in(Stages::MESH.union(Stages::TASK));
const BEFORE_RASTER: Stages = Stages::of(&[Stage::Vertex, Stage::TessellationEvaluation, Stage::Geometry]);
const VIEWPORTS: Availability = with(&[NV_viewport_array2]);
const STEREO: Availability = with(&[NV_stereo_view_rendering]);
const PER_VIEW: Availability = with(&[NVX_multiview_per_view_attributes]);
const RATE_IMAGE: Availability = with(&[NV_shading_rate_image]).only_in(Stages::FRAGMENT);
const PROCESSORS: Availability = with(&[NV_shader_sm_builtins]);
const CORES: Availability = with(&[ARM_shader_core_builtins]);
const AMD_BARYCENTRICS: Availability = with(&[AMD_shader_explicit_vertex_parameter]).only_in(Stages::FRAGMENT);
const TILES: Availability = with(&[QCOM_tile_shading]).only_in(Stages::FRAGMENT.union(Stages::COMPUTE));

// These are members of a block where they are arrayed, and variables elsewhere.
const VIEWPORT_MASK: Variable = output("gl_ViewportMask", ViewportMaskNV, INT, VIEWPORTS).open_array();
const SECONDARY_POSITION: Variable = output("gl_SecondaryPositionNV", SecondaryPositionNV, VEC4, STEREO);
const SECONDARY_MASK: Variable =
    output("gl_SecondaryViewportMaskNV", SecondaryViewportMaskNV, INT, STEREO).open_array();
const POSITIONS: Variable = output("gl_PositionPerViewNV", PositionPerViewNV, VEC4, PER_VIEW).open_array();
const VIEWPORT_MASKS: Variable = output("gl_ViewportMaskPerViewNV", ViewportMaskPerViewNV, INT, PER_VIEW).open_array();

/// A search ends at its first match, so those of one vendor come last.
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
    input("gl_PrimitiveID", PrimitiveId, INT, ANY_OBJECT),
    input("gl_InstanceID", InstanceId, INT, ANY_OBJECT),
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
    // NVIDIA's rays.
    input("gl_LaunchIDNV", LaunchIdKHR, UVEC3, NV_LAUNCH).same_as("gl_LaunchIDEXT"),
    input("gl_LaunchSizeNV", LaunchSizeKHR, UVEC3, NV_LAUNCH).same_as("gl_LaunchSizeEXT"),
    input("gl_WorldRayOriginNV", WorldRayOriginKHR, VEC3, NV_RAY).same_as("gl_WorldRayOriginEXT"),
    input("gl_WorldRayDirectionNV", WorldRayDirectionKHR, VEC3, NV_RAY).same_as("gl_WorldRayDirectionEXT"),
    input("gl_RayTminNV", RayTminKHR, FLOAT, NV_RAY).same_as("gl_RayTminEXT"),
    input("gl_RayTmaxNV", RayTmaxKHR, FLOAT, NV_RAY).same_as("gl_RayTmaxEXT"),
    input("gl_IncomingRayFlagsNV", IncomingRayFlagsKHR, UINT, NV_RAY).same_as("gl_IncomingRayFlagsEXT"),
    input("gl_InstanceCustomIndexNV", InstanceCustomIndexKHR, INT, NV_OBJECT).same_as("gl_InstanceCustomIndexEXT"),
    input("gl_ObjectRayOriginNV", ObjectRayOriginKHR, VEC3, NV_OBJECT).same_as("gl_ObjectRayOriginEXT"),
    input("gl_ObjectRayDirectionNV", ObjectRayDirectionKHR, VEC3, NV_OBJECT).same_as("gl_ObjectRayDirectionEXT"),
    input("gl_ObjectToWorldNV", ObjectToWorldKHR, MAT4X3, NV_OBJECT).same_as("gl_ObjectToWorldEXT"),
    input("gl_WorldToObjectNV", WorldToObjectKHR, MAT4X3, NV_OBJECT).same_as("gl_WorldToObjectEXT"),
    input("gl_HitKindNV", HitKindKHR, UINT, NV_HIT).same_as("gl_HitKindEXT"),
    input("gl_HitTNV", RayTmaxKHR, FLOAT, NV_HIT).same_as("gl_RayTmaxEXT"),
    input("gl_CurrentRayTimeNV", CurrentRayTimeNV, FLOAT, RAY.or(&[NV_ray_tracing_motion_blur])),
    input("gl_ClusterIDNV", ClusterIDNV, INT, OBJECT.or(&[NV_cluster_acceleration_structure])),
    input("gl_HitIsSphereNV", HitIsSphereNV, BOOL, SPHERES),
    input("gl_HitIsLSSNV", HitIsLSSNV, BOOL, SPHERES),
    input("gl_HitSpherePositionNV", HitSpherePositionNV, VEC3, SPHERES),
    input("gl_HitSphereRadiusNV", HitSphereRadiusNV, FLOAT, SPHERES),
    input("gl_HitLSSPositionsNV", HitLSSPositionsNV, VEC3, SPHERES).array(2),
    input("gl_HitLSSRadiiNV", HitLSSRadiiNV, FLOAT, SPHERES).array(2),
    input("gl_HitMicroTriangleVertexPositionsNV", HitMicroTriangleVertexPositionsNV, VEC3, MICROMAP).array(3),
    input("gl_HitMicroTriangleVertexBarycentricsNV", HitMicroTriangleVertexBarycentricsNV, VEC2, MICROMAP).array(3),
    input("gl_HitKindFrontFacingMicroTriangleNV", HitKindFrontFacingMicroTriangleNV, UINT, MICROMAP_KIND),
    input("gl_HitKindBackFacingMicroTriangleNV", HitKindBackFacingMicroTriangleNV, UINT, MICROMAP_KIND),
    // NVIDIA's meshes and views.
    output("gl_TaskCountNV", TaskCountNV, UINT, NV_MESH.only_in(Stages::TASK)),
    output("gl_PrimitiveCountNV", PrimitiveCountNV, UINT, NV_MESH),
    output("gl_PrimitiveIndicesNV", PrimitiveIndicesNV, UINT, NV_MESH).open_array(),
    input("gl_MeshViewCountNV", MeshViewCountNV, UINT, MESH_VIEWS),
    input("gl_MeshViewIndicesNV", MeshViewIndicesNV, UINT, MESH_VIEWS).array(MAX_VIEWS),
    output("gl_Layer", Layer, INT, VIEWPORTS.only_in(Stages::TESSELLATION_CONTROL)),
    VIEWPORT_MASK.only_in(BEFORE_RASTER),
    SECONDARY_POSITION.only_in(BEFORE_RASTER),
    SECONDARY_MASK.only_in(BEFORE_RASTER),
    POSITIONS.only_in(BEFORE_RASTER),
    VIEWPORT_MASKS.only_in(BEFORE_RASTER),
    // Fragments and processors, by vendor.
    input("gl_FragmentSizeNV", FragSizeEXT, IVEC2, RATE_IMAGE).same_as("gl_FragSizeEXT"),
    input("gl_InvocationsPerPixelNV", FragInvocationCountEXT, INT, RATE_IMAGE).same_as("gl_FragInvocationCountEXT"),
    input(
        "gl_FragFullyCoveredNV",
        FullyCoveredEXT,
        BOOL,
        with(&[NV_conservative_raster_underestimation]).only_in(Stages::FRAGMENT),
    ),
    input("gl_WarpsPerSMNV", WarpsPerSMNV, UINT, PROCESSORS),
    input("gl_SMCountNV", SMCountNV, UINT, PROCESSORS),
    input("gl_WarpIDNV", WarpIDNV, UINT, PROCESSORS),
    input("gl_SMIDNV", SMIDNV, UINT, PROCESSORS),
    input("gl_CoreIDARM", CoreIDARM, UINT, CORES),
    input("gl_CoreCountARM", CoreCountARM, UINT, CORES),
    input("gl_CoreMaxIDARM", CoreMaxIDARM, UINT, CORES),
    input("gl_WarpIDARM", WarpIDARM, UINT, CORES),
    input("gl_WarpMaxIDARM", WarpMaxIDARM, UINT, CORES),
    input("gl_BaryCoordNoPerspAMD", BaryCoordNoPerspAMD, VEC2, AMD_BARYCENTRICS),
    input("gl_BaryCoordNoPerspCentroidAMD", BaryCoordNoPerspCentroidAMD, VEC2, AMD_BARYCENTRICS),
    input("gl_BaryCoordNoPerspSampleAMD", BaryCoordNoPerspSampleAMD, VEC2, AMD_BARYCENTRICS),
    input("gl_BaryCoordSmoothAMD", BaryCoordSmoothAMD, VEC2, AMD_BARYCENTRICS),
    input("gl_BaryCoordSmoothCentroidAMD", BaryCoordSmoothCentroidAMD, VEC2, AMD_BARYCENTRICS),
    input("gl_BaryCoordSmoothSampleAMD", BaryCoordSmoothSampleAMD, VEC2, AMD_BARYCENTRICS),
    input("gl_BaryCoordPullModelAMD", BaryCoordPullModelAMD, VEC3, AMD_BARYCENTRICS),
    input("gl_TileOffsetQCOM", TileOffsetQCOM, UVEC2, TILES),
    input("gl_TileApronSizeQCOM", TileApronSizeQCOM, UVEC2, TILES),
    input("gl_TileDimensionQCOM", TileDimensionQCOM, UVEC3, TILES),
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

/// The members of `gl_PerVertex`, and then `more`. `N` counts them all.
const fn and<const N: usize>(members: [Variable; 4], more: &[Variable]) -> [Variable; N] {
    let mut all = [members[0]; N];
    let (first, rest) = all.split_at_mut(members.len());
    first.copy_from_slice(&members);
    rest.copy_from_slice(more);
    all
}

const PER_VERTEX: [Variable; 4] = vertex_members(&[]);
const PER_PATCH_VERTEX: [Variable; 4] = vertex_members(&[EXT_tessellation_point_size, OES_tessellation_point_size]);
const PER_GEOMETRY_VERTEX: [Variable; 4] = vertex_members(&[EXT_geometry_point_size, OES_geometry_point_size]);
const PATCH_INPUTS: &[Variable; 6] = &and(PER_PATCH_VERTEX, &[SECONDARY_POSITION, POSITIONS]);
const PATCH_OUTPUTS: &[Variable; 9] =
    &and(PER_PATCH_VERTEX, &[VIEWPORT_MASK, SECONDARY_POSITION, SECONDARY_MASK, POSITIONS, VIEWPORT_MASKS]);
const GEOMETRY_INPUTS: &[Variable; 6] = &and(PER_GEOMETRY_VERTEX, &[SECONDARY_POSITION, POSITIONS]);
const NV_MESH_VERTEX: &[Variable; 7] = &and(
    PER_VERTEX,
    &[
        output("gl_PositionPerViewNV", PositionPerViewNV, VEC4, ALWAYS).per_view(),
        output("gl_ClipDistancePerViewNV", ClipDistancePerViewNV, FLOAT, ALWAYS).open_array().per_view(),
        output("gl_CullDistancePerViewNV", CullDistancePerViewNV, FLOAT, ALWAYS).open_array().per_view(),
    ],
);
const NV_MESH_PRIMITIVE: &[Variable] = &[
    output("gl_PrimitiveID", PrimitiveId, INT, ALWAYS),
    output("gl_Layer", Layer, INT, ALWAYS),
    output("gl_ViewportIndex", ViewportIndex, INT, ALWAYS),
    output("gl_ViewportMask", ViewportMaskNV, INT, ALWAYS).open_array(),
    output("gl_LayerPerViewNV", LayerPerViewNV, INT, ALWAYS).per_view(),
    output("gl_ViewportMaskPerViewNV", ViewportMaskPerViewNV, INT, ALWAYS).open_array().per_view(),
];
const PER_PRIMITIVE: &[Variable] = &[
    output("gl_PrimitiveID", PrimitiveId, INT, ALWAYS).per_primitive(),
    output("gl_Layer", Layer, INT, ALWAYS).per_primitive(),
    output("gl_ViewportIndex", ViewportIndex, INT, ALWAYS).per_primitive(),
    output("gl_CullPrimitiveEXT", CullPrimitiveEXT, BOOL, ALWAYS).per_primitive(),
    output("gl_PrimitiveShadingRateEXT", PrimitiveShadingRateKHR, INT, SHADING_RATE).per_primitive(),
];

const fn per_vertex(instance: &'static str, storage: Storage, stages: Stages, members: &'static [Variable]) -> Block {
    Block { name: "gl_PerVertex", instance, storage, flags: Flags::empty(), stages, extension: None, members }
}

/// `layout(passthrough) in gl_PerVertex { ... };`, which has no instance name.
pub(crate) static PASSED_THROUGH: Block = per_vertex("", Storage::Input, Stages::GEOMETRY, GEOMETRY_INPUTS);

pub(super) static BLOCKS: &[Block] = &[
    per_vertex("", Storage::Output, Stages::VERTEX, &PER_VERTEX),
    per_vertex("gl_in", Storage::Input, Stages::TESSELLATION, PATCH_INPUTS),
    per_vertex("gl_out", Storage::Output, Stages::TESSELLATION_CONTROL, PATCH_OUTPUTS),
    per_vertex("", Storage::Output, Stages::TESSELLATION_EVALUATION, &PER_PATCH_VERTEX),
    per_vertex("gl_in", Storage::Input, Stages::GEOMETRY, GEOMETRY_INPUTS),
    per_vertex("", Storage::Output, Stages::GEOMETRY, &PER_GEOMETRY_VERTEX),
    Block {
        name: "gl_MeshPerVertexEXT",
        extension: Some(EXT_mesh_shader),
        ..per_vertex("gl_MeshVerticesEXT", Storage::Output, Stages::MESH, &PER_VERTEX)
    },
    Block {
        name: "gl_MeshPerPrimitiveEXT",
        flags: Flags::PER_PRIMITIVE,
        extension: Some(EXT_mesh_shader),
        ..per_vertex("gl_MeshPrimitivesEXT", Storage::Output, Stages::MESH, PER_PRIMITIVE)
    },
    Block {
        name: "gl_MeshPerVertexNV",
        extension: Some(NV_mesh_shader),
        ..per_vertex("gl_MeshVerticesNV", Storage::Output, Stages::MESH, NV_MESH_VERTEX)
    },
    Block {
        name: "gl_MeshPerPrimitiveNV",
        flags: Flags::PER_PRIMITIVE,
        extension: Some(NV_mesh_shader),
        ..per_vertex("gl_MeshPrimitivesNV", Storage::Output, Stages::MESH, NV_MESH_PRIMITIVE)
    },
];

pub(crate) fn is_about_subgroup(built_in: BuiltIn) -> bool {
    let masks = [SubgroupEqMask, SubgroupGeMask, SubgroupGtMask, SubgroupLeMask, SubgroupLtMask];
    matches!(built_in, SubgroupSize | SubgroupLocalInvocationId) || masks.contains(&built_in)
}
