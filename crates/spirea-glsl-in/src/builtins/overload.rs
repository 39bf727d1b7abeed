//! The rows that the tables of functions are written in.

use super::functions::ray::Holder;
use super::lowering::Lowering;
use crate::availability::{ALWAYS, Availability};
use crate::types::{Scalar, Type};

/// A name and its overloads.
pub(super) type Row = (&'static str, &'static [Overload]);

/// A type in terms of an overload's generic type.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    Generic,
    /// The generic type's component.
    Component,
    /// The generic type's shape with these components.
    Shaped(Scalar),
    /// The generic type's shape and width, with signed integers.
    Signed,
    /// Likewise, with unsigned ones.
    Unsigned,
    /// The generic matrix with its columns and rows exchanged.
    Transposed,
    Exactly(Type),
    Out(&'static Pattern),
    /// The generic type, as the memory that holds it.
    InPlace,
}

/// What the generic type can be, besides its components.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shapes {
    ScalarsAndVectors,
    /// Those, and cooperative vectors.
    AnyVectors,
    Vectors,
    Matrices,
    SquareMatrices,
    /// Only that of this type.
    Like(Type),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ResultPrecision {
    /// The highest among the arguments.
    Highest,
    /// That of the first argument.
    First,
    High,
    /// The operation has full precision even then.
    MediumInEs,
}

/// A signature that follows from the types of the arguments. `check/builtins/signature.rs` works each out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// Whatever the arguments are.
    AsGiven,
    /// From a vector to an integer of this many bits.
    Packed(u32),
    /// From an integer to a vector of parts of this many bits.
    Unpacked(u32),
    IntegerDot {
        is_packed: bool,
        accumulates: bool,
    },
    Size {
        is_storage: bool,
    },
    Samples {
        is_storage: bool,
    },
    MemoryAtomic,
    TexelAtomic,
    Saturating,
    MatrixTransfer,
    MatrixProduct,
    Format,
    Levels,
    Lod,
    TexelAccess {
        has_level: bool,
    },
    Subpass,
    Tile,
    OuterProduct,
    /// The parameters of a ray query or a hit object, and then an output: an array of floats or of their vectors.
    RayArray {
        of: Holder,
        components: u8,
        length: u8,
    },
    TensorSetter,
    TensorTransfer,
    MatrixMap,
    Lookup,
    OnVectors,
    ElementAccess,
    TensorSize,
    FragmentFetch,
    ArrayConversion,
}

/// What a call must obey besides its types. `check/builtins/mod.rs` leads to the check of each.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    /// It needs derivatives when it is used in the way that the text says.
    Derivatives(&'static str),
    Stream,
    Atomic,
    ScopedBarrier,
    BarrierPlace,
    MatrixTransfer,
    MatrixProduct,
    Printable,
    Sampler,
    TexelAccess,
    Invocation,
    Intersection,
    Interpolant,
    Interlock,
    Subgroups,
    SubgroupValue,
    TensorTransfer,
    Reduction,
    PerElement,
    Transposition,
    Lookup,
    OnVectors,
    ElementAccess,
    TensorSize,
    ArrayConversion,
    Processed,
    ExplicitVertex,
    /// The lanes to swizzle are constants below this.
    Lanes(u8),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Types {
    Fixed { result: Type, parameters: &'static [Type] },
    Patterns { scalars: &'static [Scalar], result: Pattern, parameters: &'static [Pattern] },
    Custom(Form),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Overload {
    pub types: Types,
    pub shapes: Shapes,
    pub availability: Availability,
    pub lowering: Lowering,
    pub precision: ResultPrecision,
    pub rule: Option<Rule>,
}

/// An overload with one signature. Its result has full precision.
pub(super) const fn fixed(result: Type, parameters: &'static [Type], lowering: Lowering) -> Overload {
    Overload::new(Types::Fixed { result, parameters }, lowering).in_full_precision()
}

/// An overload for each of `scalars`, in the shape of the first generic argument.
pub(super) const fn generic(
    scalars: &'static [Scalar],
    result: Pattern,
    parameters: &'static [Pattern],
    lowering: Lowering,
) -> Overload {
    Overload::new(Types::Patterns { scalars, result, parameters }, lowering)
}

/// A generic overload whose result and `count` parameters all have the generic type.
pub(super) const fn uniform(scalars: &'static [Scalar], count: usize, lowering: Lowering) -> Overload {
    generic(scalars, Pattern::Generic, [Pattern::Generic; 3].split_at(count).0, lowering)
}

pub(super) const fn custom(form: Form, lowering: Lowering) -> Overload {
    Overload::new(Types::Custom(form), lowering)
}

impl Overload {
    const fn new(types: Types, lowering: Lowering) -> Self {
        let shapes = Shapes::ScalarsAndVectors;
        let precision = ResultPrecision::Highest;
        Self { types, shapes, availability: ALWAYS, lowering, precision, rule: None }
    }

    pub(super) const fn over(self, shapes: Shapes) -> Self {
        Self { shapes, ..self }
    }

    pub(super) const fn available(self, availability: Availability) -> Self {
        Self { availability, ..self }
    }

    pub(super) const fn checked(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub(super) const fn on_cooperative_vectors(self) -> Self {
        self.over(Shapes::AnyVectors)
    }

    pub(super) const fn in_full_precision(self) -> Self {
        Self { precision: ResultPrecision::High, ..self }
    }

    pub(super) const fn medium_in_es(self) -> Self {
        Self { precision: ResultPrecision::MediumInEs, ..self }
    }

    pub(super) const fn as_precise_as_first(self) -> Self {
        Self { precision: ResultPrecision::First, ..self }
    }

    /// Whether the operation has the highest precision among its arguments.
    pub(crate) fn has_precision_of_arguments(&self) -> bool {
        matches!(self.precision, ResultPrecision::Highest)
    }

    /// Whether it is one instruction on the values of its arguments.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.lowering, Lowering::Core(_) | Lowering::Glsl(_) | Lowering::GlslFor(_))
    }

    /// Whether the instruction may be relaxed when its result is.
    pub(crate) fn can_relax(&self) -> bool {
        !matches!(self.precision, ResultPrecision::MediumInEs)
    }
}
