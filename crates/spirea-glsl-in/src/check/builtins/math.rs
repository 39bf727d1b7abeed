//! The signatures and rules of mathematical functions.

use super::signature::input;
use crate::builtins::overload::Overload;
use crate::check::overload::Signature;
use crate::types::Scalar::*;
use crate::types::Type;

pub(super) fn outer_product(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[column @ Type::Vector(a, rows), row @ Type::Vector(b, columns)] = arguments else { return None };
    let scalar = match (a, b) {
        (F16, F16) => F16,
        _ if a.bits().max(b.bits()) == 64 => F64,
        _ => F32,
    };
    let [Some(rows @ 2..=4), Some(columns @ 2..=4)] = [rows.fixed(), columns.fixed()] else { return None };
    let result = Type::Matrix { scalar, columns: columns as u8, rows: rows as u8 };
    Some(overload.signature(result, [column, row].map(|ty| input(ty.with_scalar(scalar)))))
}
