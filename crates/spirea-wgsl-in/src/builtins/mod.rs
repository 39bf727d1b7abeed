//! The built-in functions, as data. A row has the forms that `check` matches a call against, and an operation, which
//! `constant` evaluates and `emit` lowers.

mod table;
mod textures;

use spirea_spirv::grammar::{GlslOp, GroupOperation, MemorySemantics, Op};
use spirea_wgsl_spec::{Enable, Stages};
pub(crate) use table::BUILTINS;
pub(crate) use textures::{Role, Signature, TextureFunction};

use crate::types::{Numeric, Record, Scalars};

#[derive(Debug)]
pub(crate) struct Builtin {
    pub name: &'static str,
    /// What the type parameter `S` can be.
    pub scalars: Scalars,
    /// Empty where the operation has a rule of its own.
    pub forms: &'static [Form],
    pub operation: Operation,
}

/// An index into [`BUILTINS`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuiltinId(u8);

impl BuiltinId {
    pub(crate) const fn new(index: usize) -> Self {
        assert!(index <= u8::MAX as usize);
        Self(index as u8)
    }

    pub(crate) fn get(self) -> &'static Builtin {
        &BUILTINS[usize::from(self.0)]
    }
}

/// The parameters and the result of the overloads that differ only in `S` and `N`.
#[derive(Debug)]
pub(crate) struct Form(pub &'static [Shape], pub Shape);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// `S` or `vecN<S>`.
    T,
    S,
    /// `vecN<S>`.
    Vector,
    Vec3,
    Matrix,
    Square,
    Transposed,
    /// `vecN<bool>`.
    Bools,
    /// Signed integers in the shape of `T`, abstract only if that is.
    Exponent,
    /// `i32` or `u32`, whatever the other parameters are.
    Integer,
    Exactly(Numeric),
    Record(Record),
    Void,
}

/// How numbers are packed into a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Snorm,
    Unorm,
    Half,
    Bytes,
    ClampedBytes,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation {
    /// One instruction, and one function of each component.
    Real(GlslOp, fn(f64) -> f64),
    /// The same with two arguments.
    Real2(GlslOp, fn(f64, f64) -> f64),
    Numeric(Math),
    Geometric(Geometry),
    Bits(Bits),
    Pack(Packing),
    Unpack(Packing),
    Bitcast,
    ArrayLength,
    Derivative(Op),
    Texture(TextureFunction),
    /// The instructions for `i32` and for `u32`.
    Atomic(Op, Op),
    /// For an `atomic<vec2u>`. It has no result.
    WideAtomic(Op),
    Barrier(MemorySemantics),
    UniformLoad,
    Subgroup(Subgroup),
    BufferView,
    BufferArrayView,
    BufferLength,
}

/// Functions of each component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Math {
    Abs,
    Clamp,
    Fma,
    Frexp,
    Ldexp,
    Max,
    Min,
    Mix,
    Modf,
    Quantize,
    Saturate,
    Select,
    Sign,
    Smoothstep,
}

/// Functions of whole vectors and matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Geometry {
    All,
    Any,
    Cross,
    Determinant,
    Distance,
    Dot,
    FaceForward,
    Length,
    Normalize,
    Reflect,
    Refract,
    Transpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bits {
    CountLeadingZeros,
    CountOnes,
    CountTrailingZeros,
    DotPacked,
    Extract,
    FirstLeading,
    FirstTrailing,
    Insert,
    Reverse,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Subgroup {
    /// The instructions for `i32`, `u32` and floats.
    Arithmetic([Op; 3], GroupOperation),
    /// Its result is the same in every invocation.
    Vote(Op),
    Elect,
    /// From the invocation with a constant id below the number.
    Broadcast(Op, u32),
    Shuffle,
    /// By a distance or a mask that must be uniform.
    Relative(Op),
    /// In this direction.
    QuadSwap(u32),
}

spirea_wgsl_spec::named! {
    /// The rule by which a function needs uniform control flow. Those with names can be filtered.
    Collective:
    Derivative = "derivative_uniformity", Subgroup = "subgroup_uniformity", Barrier = "",
}

impl Operation {
    /// Whether a call can be a const-expression.
    pub(crate) fn is_const(self) -> bool {
        use Operation::*;
        matches!(self, Real(..) | Real2(..) | Numeric(_) | Geometric(_) | Bits(_) | Pack(_) | Unpack(_) | Bitcast)
    }

    pub(crate) fn must_be_used(self) -> bool {
        !matches!(self, Self::Atomic(..))
    }

    pub(crate) fn collective(self) -> Option<Collective> {
        match self {
            Self::Derivative(_) => Some(Collective::Derivative),
            Self::Texture(function) if function.has_derivatives() => Some(Collective::Derivative),
            Self::Subgroup(_) => Some(Collective::Subgroup),
            Self::Barrier(_) | Self::UniformLoad => Some(Collective::Barrier),
            _ => None,
        }
    }

    pub(crate) fn enable(self) -> Option<Enable> {
        match self {
            Self::Subgroup(_) => Some(Enable::Subgroups),
            Self::WideAtomic(_) => Some(Enable::WideAtomics),
            _ => None,
        }
    }
}

impl Collective {
    /// The stages that have such functions.
    pub(crate) fn stages(self) -> Stages {
        match self {
            Self::Derivative => Stages::FRAGMENT,
            Self::Subgroup => Stages::FRAGMENT | Stages::COMPUTE,
            Self::Barrier => Stages::COMPUTE,
        }
    }
}

impl Subgroup {
    /// Whether every invocation of a subgroup gets the same result from the same arguments.
    pub(crate) fn has_uniform_result(self) -> bool {
        matches!(
            self,
            Self::Arithmetic(_, GroupOperation::Reduce)
                | Self::Vote(_)
                | Self::Broadcast(Op::GroupNonUniformBroadcast, _)
        )
    }
}
