//! The tables of variables, blocks and constants.

use spirea_spirv::grammar::BuiltIn;

use crate::Stage;
use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::extensions::Extension;
use crate::tree::{Flags, Precision, Storage};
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

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: &'static str,
    /// An integer scalar or vector.
    pub ty: Type,
    pub value: &'static [i64],
    pub availability: Availability,
}

const fn input(name: &'static str, built_in: BuiltIn, ty: Type, availability: Availability) -> Variable {
    let (storage, precision) = (Storage::Input, Precision::High);
    Variable { name, built_in, ty, array: None, storage, flags: Flags::empty(), precision, availability }
}

const fn output(name: &'static str, built_in: BuiltIn, ty: Type, availability: Availability) -> Variable {
    Variable { storage: Storage::Output, ..input(name, built_in, ty, availability) }
}

impl Variable {
    const fn array(self, size: Size) -> Self {
        Self { array: Some(size), ..self }
    }
}

const VEC4: Type = Type::vector(Scalar::F32, 4);
const UVEC3: Type = Type::vector(Scalar::U32, 3);

pub(super) static VARIABLES: &[Variable] = &[
    input("gl_FragCoord", BuiltIn::FragCoord, VEC4, ALWAYS.only_in(Stages::FRAGMENT)),
    output("gl_FragDepth", BuiltIn::FragDepth, Type::FLOAT, ALWAYS.only_in(Stages::FRAGMENT)),
    input("gl_GlobalInvocationID", BuiltIn::GlobalInvocationId, UVEC3, ALWAYS.only_in(Stages::WORKGROUP)),
    input("gl_VertexIndex", BuiltIn::VertexIndex, Type::INT, ALWAYS.only_in(Stages::VERTEX)),
];

const PER_VERTEX: &[Variable] = &[
    output("gl_Position", BuiltIn::Position, VEC4, ALWAYS),
    output("gl_PointSize", BuiltIn::PointSize, Type::FLOAT, ALWAYS),
    output("gl_ClipDistance", BuiltIn::ClipDistance, Type::FLOAT, since(0, NEVER)).array(Size::UNSIZED),
    output("gl_CullDistance", BuiltIn::CullDistance, Type::FLOAT, since(450, NEVER)).array(Size::UNSIZED),
];

const fn per_vertex(instance: &'static str, storage: Storage, stages: &[Stage]) -> Block {
    Block {
        name: "gl_PerVertex",
        instance,
        storage,
        flags: Flags::empty(),
        stages: Stages::of(stages),
        members: PER_VERTEX,
    }
}

pub(super) static BLOCKS: &[Block] = &[
    per_vertex("", Storage::Output, &[Stage::Vertex, Stage::TessellationEvaluation, Stage::Geometry]),
    per_vertex("gl_in", Storage::Input, &[Stage::TessellationControl, Stage::TessellationEvaluation, Stage::Geometry]),
    per_vertex("gl_out", Storage::Output, &[Stage::TessellationControl]),
    Block { name: "gl_MeshPerVertexEXT", ..per_vertex("gl_MeshVerticesEXT", Storage::Output, &[Stage::Mesh]) },
];

pub(super) static CONSTANTS: &[Constant] = &[
    Constant { name: "gl_MaxDrawBuffers", ty: Type::INT, value: &[32], availability: ALWAYS },
    Constant {
        name: "gl_ScopeDevice",
        ty: Type::INT,
        value: &[1],
        availability: with(&[Extension::KHR_memory_scope_semantics]),
    },
];
