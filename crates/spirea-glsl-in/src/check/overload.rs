//! Chooses among the overloads of a function.

use smallvec::SmallVec;

use super::Checker;
use crate::builtins::Overload;
use crate::ids::FunctionId;
use crate::qualifiers::Direction;
use crate::source::Span;
use crate::types::{Scalar, Type};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Callee {
    User(FunctionId),
    Builtin(&'static Overload),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub ty: Type,
    pub direction: Direction,
}

/// One overload, with concrete types.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub callee: Callee,
    pub result: Type,
    pub parameters: SmallVec<[Parameter; 6]>,
}

/// The overloads that take a call's arguments.
pub(crate) struct Candidates<'c, 'a> {
    pub cx: &'c Checker<'a>,
    pub arguments: &'c [Type],
    pub span: Span,
    viable: SmallVec<[Signature; 2]>,
    is_settled: bool,
}

pub(super) enum Choice {
    None,
    One(Signature),
    Ambiguous(Vec<Signature>),
}

impl<'c, 'a> Candidates<'c, 'a> {
    pub(crate) fn new(cx: &'c Checker<'a>, arguments: &'c [Type], span: Span) -> Self {
        Self { cx, arguments, span, viable: SmallVec::new(), is_settled: false }
    }

    /// Whether an overload matches exactly, so that there is no need to offer more.
    pub(crate) fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.viable.is_empty()
    }

    /// Keeps an overload if it takes the arguments.
    pub(crate) fn offer(&mut self, signature: Signature) {
        let pairs = || signature.parameters.iter().zip(self.arguments);
        if self.is_settled || signature.parameters.len() != self.arguments.len() {
            return;
        }
        if pairs().all(|(parameter, &argument)| is_same(parameter.ty, argument)) {
            self.viable.clear();
            self.is_settled = true;
        } else if !pairs().all(|(parameter, &argument)| self.takes(*parameter, argument))
            || matches!(signature.callee, Callee::Builtin(_))
                && self.viable.iter().any(|earlier| earlier.parameters == signature.parameters)
        {
            return;
        }
        self.viable.push(signature);
    }

    fn takes(&self, Parameter { ty, direction }: Parameter, argument: Type) -> bool {
        is_same(ty, argument)
            || match direction {
                Direction::In | Direction::Literal => self.cx.converts(argument, ty, self.span),
                Direction::Out => self.cx.converts(ty, argument, self.span),
                Direction::InOut | Direction::Reference => false,
            }
    }

    #[inline]
    pub(super) fn choose(&mut self) -> Choice {
        if self.viable.len() > 1 { self.compare() } else { self.viable.pop().map_or(Choice::None, Choice::One) }
    }

    #[cold]
    fn compare(&mut self) -> Choice {
        let beats = |a: &Signature, b: &Signature| {
            let each = || a.parameters.iter().zip(&b.parameters).zip(self.arguments);
            each().any(|((a, b), &from)| is_better(from, a.ty, b.ty))
                && !each().any(|((a, b), &from)| is_better(from, b.ty, a.ty))
        };
        let all = &self.viable;
        let best = (1..all.len()).fold(0, |best, it| if beats(&all[it], &all[best]) { it } else { best });
        if (0..all.len()).all(|other| other == best || beats(&all[best], &all[other])) {
            return Choice::One(self.viable.swap_remove(best));
        }
        Choice::Ambiguous(all.iter().filter(|it| !beats(&all[best], it)).cloned().collect())
    }
}

impl Checker<'_> {
    /// A signature as a prototype would spell it.
    pub(crate) fn show_signature(&self, name: &str, signature: &Signature) -> String {
        let types = &self.shader.types;
        let show = |parameter: &Parameter| match parameter.direction {
            Direction::Out => format!("out {}", types.show(parameter.ty)),
            Direction::InOut => format!("inout {}", types.show(parameter.ty)),
            _ => types.show(parameter.ty).to_string(),
        };
        let parameters: Vec<_> = signature.parameters.iter().map(show).collect();
        format!("{} {name}({})", types.show(signature.result), parameters.join(", "))
    }
}

/// Whether a sampler compares is said again where it is combined with a texture.
#[inline]
fn is_same(parameter: Type, argument: Type) -> bool {
    parameter == argument || matches!((parameter, argument), (Type::Sampler { .. }, Type::Sampler { .. }))
}

/// Whether converting `from` to `a` is better than converting it to `b`.
fn is_better(from: Type, a: Type, b: Type) -> bool {
    let rank = |to: Type| match (from.scalar(), to.scalar()) {
        (Some(from), Some(to)) => conversion_rank(from, to),
        _ => 0,
    };
    rank(a) < rank(b)
}

fn conversion_rank(from: Scalar, to: Scalar) -> u32 {
    let is_promotion =
        from.is_integer() && from.bits() < 32 && to == Scalar::I32 || from.is_float() && to == Scalar::F64;
    match () {
        () if from == to => 0,
        () if is_promotion && from != Scalar::F16 && !from.is_encoded() => 1,
        () if from.is_float() == to.is_float() => 2,
        () if to == Scalar::F64 => 4,
        () => 3,
    }
}
