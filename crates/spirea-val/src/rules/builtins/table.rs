//! Vulkan's rules for each built-in.

use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{BuiltIn, Capability, ExecutionMode, StorageClass};

use super::rule::{BuiltInRule, PerPrimitive, rule, vuid};
use crate::rules::prelude::*;

const VERTEX: Stages = Stages::VERTEX;
const FRAGMENT: Stages = Stages::FRAGMENT;
const WORKGROUP: Stages = Stages::WORKGROUP;
const MESH_EXT: Stages = Stages::MESH_EXT;
/// The stages that make vertices without reading any.
const FIRST: Stages = VERTEX.or(Stages::MESH);
const PRE_RASTER: Stages = FIRST.or(Stages::TESSELLATION).or(Stages::GEOMETRY);
/// The stages that can come last before rasterization.
const LAST: Stages = PRE_RASTER.without(Stages::TESS_CONTROL);
const HIT: Stages = Stages::ANY_HIT.or(Stages::CLOSEST_HIT);
/// The stages that run for a ray and a primitive.
const CANDIDATE: Stages = HIT.or(Stages::INTERSECTION);
/// The stages that run for a ray.
const RAY: Stages = CANDIDATE.or(Stages::MISS);
const TILE: Stages = FRAGMENT.or(Stages::COMPUTE);

/// The commonest kind: an input whose three rules, for its stage, its storage class and its type, are numbered in a
/// row.
const fn input(name: BuiltIn, ty: Pattern, stages: Stages, first: u16) -> BuiltInRule {
    rule(name).ty(ty, vuid(first + 2)).input_in(stages, vuid(first), vuid(first + 1))
}

/// An input of every stage, whose rules for its storage class and its type are numbered in a row.
const fn universal_input(name: BuiltIn, ty: Pattern, first: u16) -> BuiltInRule {
    rule(name).ty(ty, vuid(first + 1)).stored_in(&[StorageClass::Input], vuid(first))
}

/// `ClipDistance` or `CullDistance`.
const fn distances(name: BuiltIn, first: u16) -> BuiltInRule {
    rule(name)
        .per_vertex_ty(F32.array(), vuid(first + 4))
        .input_or_output_in(PRE_RASTER.or(FRAGMENT), vuid(first), vuid(first + 3))
        .only_output_in(FIRST, vuid(first + 1))
        .only_input_in(FRAGMENT, vuid(first + 2))
}

/// `Layer` or `ViewportIndex`.
const fn render_target(name: BuiltIn, capabilities: &'static [Capability], first: u16) -> BuiltInRule {
    rule(name)
        .per_vertex_ty(I32, vuid(first + 4))
        .input_or_output_in(LAST.or(FRAGMENT), vuid(first), vuid(first + 2))
        .needs_capability_in(VERTEX.or(Stages::TESS_EVALUATION), capabilities, vuid(first + 1))
        .only_output_in(LAST, vuid(first + 2))
        .only_input_in(FRAGMENT, vuid(first + 3))
}

/// `TessLevelOuter` or `TessLevelInner`.
const fn tessellation_levels(name: BuiltIn, count: u8, first: u16) -> BuiltInRule {
    rule(name)
        .ty(F32.array_of(count), vuid(first + 3))
        .input_or_output_in(Stages::TESSELLATION, vuid(first), vuid(first + 1))
        .only_output_in(Stages::TESS_CONTROL, vuid(first + 1))
        .only_input_in(Stages::TESS_EVALUATION, vuid(first + 2))
        .per_patch()
}

/// The vertex indices of a mesh's points, lines or triangles.
const fn indices(name: BuiltIn, element: Pattern, mode: ExecutionMode, first: u16) -> BuiltInRule {
    rule(name)
        .ty(element.array(), vuid(first + 3))
        .output_in(MESH_EXT, vuid(first), vuid(first + 2))
        .used_only_with(mode, vuid(first + 1))
        .one_for_each_primitive(vuid(first + 5))
}

/// A mesh shader's rules for the `PerPrimitiveEXT` decoration, the type, and the length of an array and of a block
/// array.
const fn mesh(decoration: u16, ty: u16, length: u16) -> PerPrimitive {
    PerPrimitive { decoration: vuid(decoration), ty: vuid(ty), block_length: vuid(length + 1), length: vuid(length) }
}

pub(super) static RULES: &[BuiltInRule] = {
    use {BuiltIn::*, Capability as C, ExecutionMode as Mode};
    &[
        // Vertices
        input(VertexIndex, I32, VERTEX, 4398),
        input(InstanceIndex, I32, VERTEX, 4263),
        input(BaseVertex, I32, VERTEX, 4184),
        input(BaseInstance, I32, VERTEX, 4181),
        input(DrawIndex, I32, FIRST.or(Stages::TASK), 4207),
        rule(VertexId).replaced_by(VertexIndex),
        rule(Position)
            .per_vertex_ty(F32.vector(4), vuid(4321))
            .input_or_output_in(PRE_RASTER, vuid(4318), vuid(4320))
            .only_output_in(FIRST, vuid(4319)),
        rule(PointSize)
            .per_vertex_ty(F32, vuid(4317))
            .input_or_output_in(PRE_RASTER, vuid(4314), vuid(4316))
            .only_output_in(VERTEX, vuid(4315)),
        distances(ClipDistance, 4187),
        distances(CullDistance, 4196),
        // Tessellation and geometry
        input(InvocationId, I32, Stages::TESS_CONTROL.or(Stages::GEOMETRY), 4257),
        input(PatchVertices, I32, Stages::TESSELLATION, 4308),
        input(TessCoord, F32.vector(3), Stages::TESS_EVALUATION, 4387),
        tessellation_levels(TessLevelOuter, 4, 4390),
        tessellation_levels(TessLevelInner, 2, 4394),
        // Primitives
        rule(PrimitiveId)
            .per_vertex_ty(I32, vuid(4337))
            .input_or_output_in(PRE_RASTER.without(VERTEX).or(FRAGMENT).or(CANDIDATE), vuid(4330), vuid(4334))
            .only_input_in(Stages::TESSELLATION.or(FRAGMENT).or(CANDIDATE), vuid(4334))
            .needs_capability_in(
                FRAGMENT,
                &[C::Geometry, C::Tessellation, C::MeshShadingEXT, C::MeshShadingNV],
                vuid(4333).about("Fragment"),
            )
            .per_primitive(mesh(7040, 10595, 10596)),
        render_target(Layer, &[C::ShaderLayer, C::ShaderViewportIndexLayerEXT], 4272)
            .per_primitive(mesh(7039, 10592, 10593)),
        render_target(ViewportIndex, &[C::ShaderViewportIndex, C::ShaderViewportIndexLayerEXT], 4404)
            .per_primitive(mesh(7060, 10601, 10602)),
        rule(PrimitiveShadingRateKHR)
            .ty(I32, vuid(4486))
            .output_in(FIRST.or(Stages::GEOMETRY), vuid(4484), vuid(4485))
            .per_primitive(mesh(7059, 10598, 10599)),
        rule(CullPrimitiveEXT)
            .ty(BOOL, vuid(7036))
            .output_in(MESH_EXT, vuid(7034), vuid(7035))
            .per_primitive(mesh(7038, 7036, 10589)),
        indices(PrimitivePointIndicesEXT, I32, Mode::OutputPoints, 7041),
        indices(PrimitiveLineIndicesEXT, I32.vector(2), Mode::OutputLinesEXT, 7047),
        indices(PrimitiveTriangleIndicesEXT, I32.vector(3), Mode::OutputTrianglesEXT, 7053),
        // Fragments
        input(FragCoord, F32.vector(4), FRAGMENT, 4210),
        input(PointCoord, F32.vector(2), FRAGMENT, 4311),
        input(FrontFacing, BOOL, FRAGMENT, 4229),
        input(HelperInvocation, BOOL, FRAGMENT, 4239),
        input(FullyCoveredEXT, BOOL, FRAGMENT, 4232),
        input(SampleId, I32, FRAGMENT, 4354),
        input(SamplePosition, F32.vector(2), FRAGMENT, 4360),
        input(BaryCoordKHR, F32.vector(3), FRAGMENT, 4154),
        input(BaryCoordNoPerspKHR, F32.vector(3), FRAGMENT, 4160),
        input(FragSizeEXT, I32.vector(2), FRAGMENT, 4220),
        input(FragInvocationCountEXT, I32, FRAGMENT, 4217),
        input(ShadingRateKHR, I32, FRAGMENT, 4490),
        rule(SampleMask).ty(I32.array(), vuid(4359)).input_or_output_in(FRAGMENT, vuid(4357), vuid(4358)),
        rule(FragDepth)
            .ty(F32, vuid(4215))
            .output_in(FRAGMENT, vuid(4213), vuid(4214))
            .used_only_with(Mode::DepthReplacing, vuid(4216)),
        rule(FragStencilRefEXT).ty(INT, vuid(4225)).output_in(FRAGMENT, vuid(4223), vuid(4224)),
        input(TileOffsetQCOM, U32.vector(2), TILE, 10626),
        input(TileDimensionQCOM, U32.vector(3), TILE, 10629),
        input(TileApronSizeQCOM, U32.vector(2), TILE, 10632),
        // Workgroups
        input(NumWorkgroups, I32.vector(3), WORKGROUP, 4296),
        input(WorkgroupId, I32.vector(3), WORKGROUP, 4422),
        input(LocalInvocationId, I32.vector(3), WORKGROUP, 4281),
        input(GlobalInvocationId, I32.vector(3), WORKGROUP, 4236),
        input(LocalInvocationIndex, I32, WORKGROUP, 4284),
        rule(WorkgroupSize).ty(I32.vector(3), vuid(4427)).constant_in(WORKGROUP, vuid(4425), vuid(4426)),
        // Subgroups
        input(NumSubgroups, I32, WORKGROUP, 4293).never_a_member(),
        input(SubgroupId, I32, WORKGROUP, 4367).never_a_member(),
        universal_input(SubgroupSize, I32, 4382).never_a_member(),
        universal_input(SubgroupLocalInvocationId, I32, 4380).never_a_member(),
        universal_input(SubgroupEqMask, I32.vector(4), 4370).never_a_member(),
        universal_input(SubgroupGeMask, I32.vector(4), 4372).never_a_member(),
        universal_input(SubgroupGtMask, I32.vector(4), 4374).never_a_member(),
        universal_input(SubgroupLeMask, I32.vector(4), 4376).never_a_member(),
        universal_input(SubgroupLtMask, I32.vector(4), 4378).never_a_member(),
        // Rays
        input(LaunchIdKHR, I32.vector(3), Stages::RAY_TRACING, 4266),
        input(LaunchSizeKHR, I32.vector(3), Stages::RAY_TRACING, 4269),
        input(WorldRayOriginKHR, F32.vector(3), RAY, 4431),
        input(WorldRayDirectionKHR, F32.vector(3), RAY, 4428),
        input(RayTminKHR, F32, RAY, 4351),
        input(RayTmaxKHR, F32, RAY, 4348),
        input(IncomingRayFlagsKHR, I32, RAY, 4248),
        input(CullMaskKHR, I32, RAY, 6735),
        input(ObjectRayOriginKHR, F32.vector(3), CANDIDATE, 4302),
        input(ObjectRayDirectionKHR, F32.vector(3), CANDIDATE, 4299),
        input(ObjectToWorldKHR, F32.matrix(4, 3), CANDIDATE, 4305),
        input(WorldToObjectKHR, F32.matrix(4, 3), CANDIDATE, 4434),
        input(InstanceId, I32, CANDIDATE, 4254),
        input(InstanceCustomIndexKHR, I32, CANDIDATE, 4251),
        input(RayGeometryIndexKHR, I32, CANDIDATE, 4345),
        input(HitKindKHR, I32, HIT, 4242),
        input(HitTNV, F32, HIT, 4245),
        input(HitTriangleVertexPositionsKHR, F32.vector(3).array_of(3), HIT, 8747),
        // Views, devices and their processors
        input(ViewIndex, I32, Stages::ALL.without(Stages::COMPUTE), 4401),
        universal_input(DeviceIndex, I32, 4205),
        universal_input(SMCountNV, I32, 4363),
        universal_input(SMIDNV, I32, 4365),
        universal_input(WarpsPerSMNV, I32, 4418),
        universal_input(WarpIDNV, I32, 4420),
        universal_input(CoreCountARM, I32, 7595),
        universal_input(CoreMaxIDARM, I32, 7597),
        universal_input(CoreIDARM, I32, 7599),
        universal_input(WarpMaxIDARM, I32, 7601),
        universal_input(WarpIDARM, I32, 7603),
        // Descriptor heaps
        rule(SamplerHeapEXT).stored_in(&[StorageClass::UniformConstant], vuid(11239)).never_a_member(),
        rule(ResourceHeapEXT).stored_in(&[StorageClass::UniformConstant], vuid(11241)).never_a_member(),
    ]
};

/// The rule of the built-in with this number.
#[inline]
pub(super) fn rule_of(word: u32) -> Option<&'static BuiltInRule> {
    static BY_BUILT_IN: [Option<&BuiltInRule>; BuiltIn::ALL.len()] = {
        let mut table = [None; BuiltIn::ALL.len()];
        let mut rest = RULES;
        while let [rule, later @ ..] = rest {
            assert!(table[rule.name as usize].replace(rule).is_none(), "a built-in has two rules");
            rest = later;
        }
        table
    };
    BY_BUILT_IN[BuiltIn::from_word(word)? as usize]
}
