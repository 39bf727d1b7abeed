//! The values that `@builtin` names.

use spirea_spirv::grammar::BuiltIn::{self, *};

use self::Direction::{Input, Output};
use self::ValueType::{Bool, Distances, F32, U32, Vec3U, Vec4F};
use crate::extensions::Enable;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stages: u8 {
        const VERTEX = 1;
        const FRAGMENT = 2;
        const COMPUTE = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Bool,
    U32,
    F32,
    Vec3U,
    Vec4F,
    /// An array of up to eight `f32`.
    Distances,
}

/// The invocations of a compute shader that are known to have the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UniformAcross {
    Nothing,
    Subgroup,
    Workgroup,
}

/// One use of a name. Those that go in both directions have two.
#[derive(Debug, PartialEq, Eq)]
pub struct BuiltInValue {
    pub name: &'static str,
    /// For a value that is derived, the built-in that it is the linear form of.
    pub spirv: BuiltIn,
    pub is_derived: bool,
    pub stages: Stages,
    pub direction: Direction,
    pub ty: ValueType,
    pub enable: Option<Enable>,
    pub uniform_across: UniformAcross,
}

const VERTEX: Stages = Stages::VERTEX;
const FRAGMENT: Stages = Stages::FRAGMENT;
const COMPUTE: Stages = Stages::COMPUTE;

pub static BUILT_IN_VALUES: &[BuiltInValue] = &[
    value("position", Position, VERTEX, Output, Vec4F),
    value("position", FragCoord, FRAGMENT, Input, Vec4F),
    value("vertex_index", VertexIndex, VERTEX, Input, U32),
    value("instance_index", InstanceIndex, VERTEX, Input, U32),
    value("clip_distances", ClipDistance, VERTEX, Output, Distances).needs(Enable::ClipDistances),
    value("front_facing", FrontFacing, FRAGMENT, Input, Bool),
    value("frag_depth", FragDepth, FRAGMENT, Output, F32),
    value("primitive_index", PrimitiveId, FRAGMENT, Input, U32).needs(Enable::PrimitiveIndex),
    value("sample_index", SampleId, FRAGMENT, Input, U32),
    value("sample_mask", SampleMask, FRAGMENT, Input, U32),
    value("sample_mask", SampleMask, FRAGMENT, Output, U32),
    value("local_invocation_id", LocalInvocationId, COMPUTE, Input, Vec3U),
    value("local_invocation_index", LocalInvocationIndex, COMPUTE, Input, U32),
    value("global_invocation_id", GlobalInvocationId, COMPUTE, Input, Vec3U),
    value("global_invocation_index", GlobalInvocationId, COMPUTE, Input, U32).derived(),
    value("workgroup_id", WorkgroupId, COMPUTE, Input, Vec3U).uniform(UniformAcross::Workgroup),
    value("workgroup_index", WorkgroupId, COMPUTE, Input, U32).derived(),
    value("num_workgroups", NumWorkgroups, COMPUTE, Input, Vec3U).uniform(UniformAcross::Workgroup),
    subgroup("subgroup_invocation_id", SubgroupLocalInvocationId, COMPUTE.union(FRAGMENT)),
    subgroup("subgroup_size", SubgroupSize, COMPUTE.union(FRAGMENT)).uniform(UniformAcross::Workgroup),
    subgroup("subgroup_id", SubgroupId, COMPUTE).uniform(UniformAcross::Subgroup),
    subgroup("num_subgroups", NumSubgroups, COMPUTE).uniform(UniformAcross::Workgroup),
];

const fn value(
    name: &'static str,
    spirv: BuiltIn,
    stages: Stages,
    direction: Direction,
    ty: ValueType,
) -> BuiltInValue {
    let uniform_across = UniformAcross::Nothing;
    BuiltInValue { name, spirv, is_derived: false, stages, direction, ty, enable: None, uniform_across }
}

const fn subgroup(name: &'static str, spirv: BuiltIn, stages: Stages) -> BuiltInValue {
    value(name, spirv, stages, Input, U32).needs(Enable::Subgroups)
}

impl BuiltInValue {
    const fn needs(self, enable: Enable) -> Self {
        Self { enable: Some(enable), ..self }
    }

    const fn derived(self) -> Self {
        Self { is_derived: true, ..self }
    }

    const fn uniform(self, uniform_across: UniformAcross) -> Self {
        Self { uniform_across, ..self }
    }

    /// The uses of a name.
    pub fn named(name: &str) -> impl Iterator<Item = &'static Self> {
        BUILT_IN_VALUES.iter().filter(move |it| it.name == name)
    }

    /// The uses of a built-in of SPIR-V.
    pub fn of(spirv: BuiltIn) -> impl Iterator<Item = &'static Self> {
        BUILT_IN_VALUES.iter().filter(move |it| it.spirv == spirv && !it.is_derived)
    }

    pub fn is_in(&self, stage: Stages, direction: Direction) -> bool {
        self.stages.intersects(stage) && self.direction == direction
    }
}
