//! How a call becomes instructions.

use spirea_spirv::grammar::{GlslOp, Op, Scope};

use super::functions::amd::AmdSet;
use super::functions::atomic::Atomic;
use super::functions::barrier::Barrier;
use super::functions::ray::Shared;
use super::functions::subgroup::Subgroup;
use super::functions::texture::Lookup;
use crate::operator::BinaryOp;
use crate::types::{Family, Scalar};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Lowering {
    /// One instruction, whose operands are the arguments.
    Core(Op),
    /// Like `Core`, by the components of the first argument.
    CoreFor(ByFamily<Op>),
    /// Scalar arguments are widened to the result's shape.
    Glsl(GlslOp),
    /// Like `Glsl`, by the components of the first argument.
    GlslFor(ByFamily<GlslOp>),
    /// An operator, on each component.
    Each(BinaryOp),
    /// A main instruction, and what goes around it.
    Around(Op, Recipe),
    /// Like `Around`, for `GLSL.std.450`.
    AroundGlsl(GlslOp, GlslRecipe),
    /// An instruction of one of AMD's sets, by the components of the first argument.
    Amd(AmdSet, ByFamily<u8>),
    Lookup(Lookup),
    Atomic(Atomic),
    Barrier(Barrier),
    Subgroup(Subgroup),
}

/// What goes around an instruction. `emit/builtins/mod.rs` leads to the code of each.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Recipe {
    /// The arguments only make up the result's type.
    NoOperands,
    NarrowMask,
    ReadClock(Scope),
    In32Bits,
    CountWide,
    IntegerDot,
    InTwoWords,
    Saturate,
    MatrixTransfer,
    MultiplyAdd,
    Print,
    Abort,
    Query,
    TexelAccess,
    SubpassLoad,
    Select,
    Dot,
    /// With the variable that a location names, if an argument is one.
    Invoke(Option<Shared>),
    /// The instruction's result is written to the last argument.
    IntoLast,
    Intersection,
    Differentiate,
    Interlock,
    ToFirstStream,
    LaunchMeshes,
    Ballot,
    TensorTransfer,
    MatrixMap,
    OnVectors,
    ElementAccess,
    FragmentFetch,
    Process,
    Partition,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum GlslRecipe {
    /// Scalar arguments stay scalars.
    AsGiven,
    FindBit,
    InTwoParts,
    Interpolate,
}

/// One choice each for signed integers, unsigned integers and floats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ByFamily<T>(pub T, pub T, pub T);

impl<T: Copy> ByFamily<T> {
    pub(crate) const fn all(choice: T) -> Self {
        Self(choice, choice, choice)
    }

    pub(crate) fn choose(self, scalar: Scalar) -> T {
        match scalar.family() {
            Family::Signed => self.0,
            Family::Unsigned | Family::Bool => self.1,
            Family::Float | Family::Encoded(_) => self.2,
        }
    }
}
