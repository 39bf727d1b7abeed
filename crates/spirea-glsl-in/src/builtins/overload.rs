//! The rows that the tables of functions are written in.

use super::call::Call;
use super::lowering::Lowering;
use super::shorthand::{FLOAT, VEC4};
use crate::availability::{ALWAYS, Availability};
use crate::check::{Callee, Candidates, Checker, Parameter, Signature};
use crate::tree::Direction;
use crate::types::{ImageClass, Scalar, Type};

/// A name and its overloads.
pub(super) type Row = (&'static str, &'static [Overload]);

/// A type in terms of an overload's generic type.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    Generic,
    /// The generic type's component.
    Component,
    /// The generic type's shape with these components.
    Shaped(Scalar),
    /// The generic type's shape and width, with signed integers.
    Signed,
    /// The generic matrix with its columns and rows exchanged.
    Transposed,
    Exactly(Type),
    Out(&'static Pattern),
    /// The generic type, as the memory that holds it.
    InPlace,
}

/// What the generic type can be, besides its components.
#[derive(Clone, Copy, Debug)]
pub(super) enum Shapes {
    ScalarsAndVectors,
    Vectors,
    Matrices,
    SquareMatrices,
    /// Only that of this type.
    Like(Type),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ResultPrecision {
    /// The highest among the arguments.
    Highest,
    /// That of the first argument.
    First,
    High,
    /// The operation has full precision even then.
    MediumInEs,
}

/// Gives the one signature that might take arguments of these types.
type MakeSignature = fn(&Checker, &'static Overload, &[Type]) -> Option<Signature>;
type Check = fn(&mut Checker, &Call);

#[derive(Clone, Copy, Debug)]
enum Types {
    Fixed { result: Type, parameters: &'static [Type] },
    Patterns { scalars: &'static [Scalar], result: Pattern, parameters: &'static [Pattern] },
    Custom(MakeSignature),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Overload {
    types: Types,
    shapes: Shapes,
    pub(super) availability: Availability,
    pub(super) lowering: Lowering,
    pub(super) precision: ResultPrecision,
    pub(super) check: Option<Check>,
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

pub(super) const fn custom(signature: MakeSignature, lowering: Lowering) -> Overload {
    Overload::new(Types::Custom(signature), lowering)
}

/// A parameter that is not written. Handles that have no value to read are passed as they are.
pub(super) fn input(ty: Type) -> Parameter {
    let is_in_place = ty == Type::RayQuery || matches!(ty, Type::Image(image) if image.class == ImageClass::Storage);
    if is_in_place { in_place(ty) } else { Parameter { ty, direction: Direction::In } }
}

pub(super) fn output(ty: Type) -> Parameter {
    Parameter { ty, direction: Direction::Out }
}

pub(super) fn in_place(ty: Type) -> Parameter {
    Parameter { ty, direction: Direction::Reference }
}

impl Pattern {
    fn instantiate(self, generic: Type) -> Parameter {
        input(match (self, generic) {
            (Self::Transposed, Type::Matrix { scalar, columns, rows }) => {
                Type::Matrix { scalar, columns: rows, rows: columns }
            }
            (Self::Generic | Self::Transposed, _) => generic,
            (Self::Component, _) => generic.scalar().map_or(generic, Type::Scalar),
            (Self::Shaped(scalar), _) => generic.with_scalar(scalar),
            (Self::Signed, _) => generic.with_scalar(Scalar::integer(generic.scalar().map_or(32, Scalar::bits), true)),
            (Self::Exactly(ty), _) => ty,
            (Self::Out(inner), _) => return output(inner.instantiate(generic).ty),
            (Self::InPlace, _) => return in_place(generic),
        })
    }
}

impl Shapes {
    fn nearest(self, argument: Type) -> Type {
        let square = |size| Type::Matrix { scalar: Scalar::F32, columns: size, rows: size };
        match (self, argument) {
            (Self::Like(ty), _) => ty,
            (Self::ScalarsAndVectors | Self::Vectors, Type::Vector(..)) | (Self::Matrices, Type::Matrix { .. }) => {
                argument
            }
            (Self::SquareMatrices, Type::Matrix { columns, .. }) => square(columns),
            (Self::ScalarsAndVectors, _) => FLOAT,
            (Self::Vectors, _) => VEC4,
            (Self::Matrices | Self::SquareMatrices, _) => square(4),
        }
    }
}

/// Whether to consider the overload for one of `choices`. An uncommon type needs an argument that calls for it.
fn is_relevant(scalar: Scalar, choices: &[Scalar], arguments: &[Type]) -> bool {
    let calls_for_it = |given: Scalar| given == scalar || given.bits() == 64 && scalar.bits() == 64;
    scalar.bits() == 32
        || choices.len() == 1
        || arguments.iter().any(|argument| argument.scalar().is_some_and(calls_for_it))
}

impl Overload {
    const fn new(types: Types, lowering: Lowering) -> Self {
        let (shapes, precision) = (Shapes::ScalarsAndVectors, ResultPrecision::Highest);
        Self { types, shapes, availability: ALWAYS, lowering, precision, check: None }
    }

    pub(super) const fn over(self, shapes: Shapes) -> Self {
        Self { shapes, ..self }
    }

    pub(super) const fn available(self, availability: Availability) -> Self {
        Self { availability, ..self }
    }

    pub(super) const fn checked(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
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

    pub(super) fn signature(&'static self, result: Type, parameters: impl IntoIterator<Item = Parameter>) -> Signature {
        let mut signature = Signature { callee: Callee::Builtin(self), result, parameters: Default::default() };
        parameters.into_iter().for_each(|parameter| signature.parameters.push(parameter));
        signature
    }

    pub(super) fn offer(&'static self, candidates: &mut Candidates) {
        let arguments = candidates.arguments;
        let Types::Patterns { scalars, result, parameters } = self.types else {
            return self.only_signature(candidates.cx, arguments).into_iter().for_each(|it| candidates.offer(it));
        };
        if parameters.len() != arguments.len() {
            return;
        }
        let first = first_generic(parameters, arguments);
        let is_reachable = |&&to: &&Scalar| first.scalar().is_none_or(|from| from == to || from.widens_to(to));
        for &scalar in scalars.iter().filter(is_reachable).filter(|&&it| is_relevant(it, scalars, arguments)) {
            candidates.offer(self.instantiate(self.shapes.nearest(first).with_scalar(scalar), result, parameters));
            if candidates.is_settled() {
                break;
            }
        }
    }

    /// The signatures whose shape is nearest to that of the arguments.
    pub(super) fn nearest(&'static self, cx: &Checker, arguments: &[Type]) -> Vec<Signature> {
        let Types::Patterns { scalars, result, parameters } = self.types else {
            return self.only_signature(cx, arguments).into_iter().collect();
        };
        let shape = self.shapes.nearest(first_generic(parameters, arguments));
        let shown = scalars.iter().filter(|&&it| is_relevant(it, scalars, arguments));
        shown.map(|&scalar| self.instantiate(shape.with_scalar(scalar), result, parameters)).collect()
    }

    fn only_signature(&'static self, cx: &Checker, arguments: &[Type]) -> Option<Signature> {
        match self.types {
            Types::Fixed { result, parameters } => Some(self.signature(result, parameters.iter().copied().map(input))),
            Types::Custom(make) => make(cx, self, arguments),
            Types::Patterns { .. } => None,
        }
    }

    fn instantiate(&'static self, generic: Type, result: Pattern, parameters: &[Pattern]) -> Signature {
        self.signature(result.instantiate(generic).ty, parameters.iter().map(|it| it.instantiate(generic)))
    }
}

/// The argument that decides the generic type's shape.
fn first_generic(parameters: &[Pattern], arguments: &[Type]) -> Type {
    let first = parameters.iter().position(|it| matches!(it, Pattern::Generic | Pattern::InPlace));
    first.and_then(|index| arguments.get(index)).copied().unwrap_or(Type::Void)
}
