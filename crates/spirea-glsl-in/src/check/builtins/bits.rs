//! The signatures and rules of the functions on the bits of numbers.

use super::signature::{input, output};
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{INT, VOID};
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::extensions::Extension::*;
use crate::types::Scalar::{self, *};
use crate::types::Type;

/// From a short vector of integers to the one integer of `width` that holds them.
pub(super) fn packed(width: u32, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[Type::Vector(scalar, size)] = arguments else { return None };
    let count = size.fixed().filter(|&count| matches!(count, 2 | 4) && width / count >= 8)?;
    let [part, whole] = [width / count, width].map(|bits| Scalar::integer(bits, scalar.is_signed()));
    Some(overload.signature(Type::Scalar(whole), [input(Type::vector(part, count))]))
}

/// From an integer to the short vector of its parts of `width`.
pub(super) fn unpacked(width: u32, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[Type::Scalar(scalar)] = arguments else { return None };
    let count = (scalar.bits() / width).clamp(2, 64 / width).min(4);
    let [part, whole] = [width, width * count].map(|bits| Scalar::integer(bits, scalar.is_signed()));
    Some(overload.signature(Type::vector(part, count), [input(Type::Scalar(whole))]))
}

pub(super) fn dot_signature(
    is_packed: bool,
    accumulates: bool,
    overload: &'static Overload,
    arguments: &[Type],
) -> Option<Signature> {
    let &[a, b, ..] = arguments else { return None };
    let scalars = [a.scalar()?, b.scalar()?];
    let bits = if is_packed { 32 } else { scalars[0].bits().max(scalars[1].bits()) };
    let shape = if is_packed { INT } else { Some(a).filter(|a| a.is_vector())? };
    let [a, b] = scalars.map(|it| shape.with_scalar(Scalar::integer(bits, it.is_signed())));
    let result = Type::Scalar(Scalar::integer(bits.max(32), scalars.iter().any(|it| it.is_signed())));
    Some(overload.signature(result, [a, b].into_iter().chain(accumulates.then_some(result)).map(input)))
}

pub(super) fn saturating_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[target, value] = arguments else { return None };
    let from = value.scalar().filter(|it| matches!(it, F16 | BF16 | F64)).unwrap_or(F32);
    let may_change_use = cx.source.extensions.at_end().contains(NV_cooperative_matrix2);
    let shape = if may_change_use && cx.changes_use(value, target) { value } else { target };
    let parameters = [output(target), input(shape.with_scalar(from))];
    matches!(target.scalar(), Some(E4M3 | E5M2)).then(|| overload.signature(VOID, parameters))
}
