//! The rows that the table of functions is written in.

use spirea_spirv::Id;
use spirea_spirv::grammar::{GlslOp, Op};

use super::{Folded, MakeSignature};
use crate::availability::{ALWAYS, Availability};
use crate::check::{Callee, Candidates, Checker, Parameter, Signature};
use crate::emit::Emitter;
use crate::source::Span;
use crate::tree::{Direction, ExprId, Shader};
use crate::types::{Scalar, Type};

/// A type in terms of an overload's generic type, which is a scalar or a vector.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    Generic,
    /// The generic type's component.
    Component,
    /// The generic type's shape with these components.
    Shaped(Scalar),
    Exactly(Type),
    Out(&'static Pattern),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Lowering {
    Op(Op),
    /// Scalar arguments are widened to the result's shape.
    Glsl(GlslOp),
    Custom(fn(&mut Emitter, &[ExprId], Type) -> Id),
}

#[derive(Clone, Copy, Debug)]
enum Types {
    Patterns { scalars: &'static [Scalar], result: Pattern, parameters: &'static [Pattern] },
    Custom(MakeSignature),
}

type Check = fn(&mut Checker, &str, &[ExprId], Span);
type Fold = fn(&Shader, &[ExprId], Type) -> Option<Folded>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Overload {
    types: Types,
    pub(super) availability: Availability,
    pub(super) lowering: Lowering,
    pub(super) check: Option<Check>,
    pub(super) fold: Option<Fold>,
}

/// An overload for each of `scalars`, in the shape of the first generic argument.
pub(super) const fn generic(
    scalars: &'static [Scalar],
    result: Pattern,
    parameters: &'static [Pattern],
    lowering: Lowering,
) -> Overload {
    Overload {
        types: Types::Patterns { scalars, result, parameters },
        availability: ALWAYS,
        lowering,
        check: None,
        fold: None,
    }
}

pub(super) const fn custom(signature: MakeSignature, lowering: Lowering) -> Overload {
    Overload { types: Types::Custom(signature), availability: ALWAYS, lowering, check: None, fold: None }
}

impl Pattern {
    fn instantiate(self, generic: Type) -> Parameter {
        let ty = match self {
            Self::Generic => generic,
            Self::Component => generic.scalar().map_or(generic, Type::Scalar),
            Self::Shaped(scalar) => generic.with_scalar(scalar),
            Self::Exactly(ty) => ty,
            Self::Out(inner) => return Parameter { direction: Direction::Out, ..inner.instantiate(generic) },
        };
        Parameter { ty, direction: Direction::In }
    }
}

impl Overload {
    pub(super) const fn available(self, availability: Availability) -> Self {
        Self { availability, ..self }
    }

    pub(super) const fn checked(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    pub(super) const fn folded(self, fold: Fold) -> Self {
        Self { fold: Some(fold), ..self }
    }

    pub(super) fn offer(&'static self, candidates: &mut Candidates) {
        for signature in self.nearest(candidates.cx, candidates.arguments) {
            candidates.offer(signature);
            if candidates.is_settled() {
                break;
            }
        }
    }

    /// The signatures whose shape is nearest to that of the arguments.
    pub(super) fn nearest(&'static self, cx: &Checker, arguments: &[Type]) -> impl Iterator<Item = Signature> + use<> {
        let (own, scalars, result, parameters) = match self.types {
            Types::Patterns { scalars, result, parameters } => (None, scalars, result, parameters),
            Types::Custom(make) => (make(cx, self, arguments), &[][..], Pattern::Generic, &[][..]),
        };
        let first = parameters.iter().zip(arguments).find(|(pattern, _)| matches!(pattern, Pattern::Generic));
        let shape = first.map(|(_, &ty)| ty).filter(|ty| ty.is_vector()).unwrap_or(Type::FLOAT);
        own.into_iter().chain(scalars.iter().map(move |&scalar| {
            let generic = shape.with_scalar(scalar);
            let parameters = parameters.iter().map(|pattern| pattern.instantiate(generic)).collect();
            Signature { callee: Callee::Builtin(self), result: result.instantiate(generic).ty, parameters }
        }))
    }
}
