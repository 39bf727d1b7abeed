//! The signatures and rules of the functions of cooperative matrices.

use spirea_spirv::grammar::{CooperativeMatrixOperands as Operands, CooperativeMatrixUse as Use, Op};

use super::call::Call;
use super::signature::{in_place, input, output};
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{INT, UINT, UINT64, VOID};
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::qualifiers::{Flags, Storage};
use crate::tree::Constness;
use crate::types::{CooperativeMatrix, Scalar, Type};

pub(super) fn shape(cx: &Checker, ty: Type) -> Option<CooperativeMatrix> {
    match ty {
        Type::CooperativeMatrix(_, shape) => Some(cx.shader.types.cooperative[shape]),
        _ => None,
    }
}

pub(super) fn transfer_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[matrix @ Type::CooperativeMatrix(..), buffer, first, ..] = arguments else { return None };
    let element = cx.shader.types.array(buffer)?.element;
    matches!(element, Type::Scalar(it) | Type::Vector(it, _) if it != Scalar::Bool).then_some(())?;
    let is_load = matches!(overload.lowering, Around(Op::CooperativeMatrixLoadKHR, _));
    let matrix = if is_load { output(matrix) } else { input(matrix) };
    let first = if first.scalar().is_some_and(|it| it.bits() == 64) { UINT64 } else { UINT };
    Some(overload.signature(VOID, [matrix, in_place(buffer), input(first), input(UINT), input(INT)]))
}

pub(super) fn check_transfer(cx: &mut Checker, call: &Call) {
    check_buffer(cx, call, matches!(call.lowering, Around(Op::CooperativeMatrixLoadKHR, _)));
    call.require_known(cx, 4, Constness::Specialized, "layout");
}

/// Checks the array that a matrix is loaded from or stored to.
pub(super) fn check_buffer(cx: &mut Checker, call: &Call, is_load: bool) {
    call.require_access(cx, 1, if is_load { Flags::WRITE_ONLY } else { Flags::READ_ONLY });
    if !matches!(cx.shader.storage(call.arguments[1]), Some(Storage::Buffer | Storage::Physical | Storage::Shared)) {
        call.reject_argument(cx, 1, "needs an array that is in a buffer or is shared");
    }
}

pub(super) fn product_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let (matrices, rest) = arguments.split_first_chunk::<3>()?;
    let parameters = matrices.iter().copied().chain(rest.first().map(|_| INT)).map(input);
    matrices.iter().all(|&ty| shape(cx, ty).is_some()).then(|| overload.signature(matrices[2], parameters))
}

pub(super) fn check_product(cx: &mut Checker, call: &Call) {
    let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|index| shape(cx, call.ty(cx, index))) else { return };
    let uses = [(a, Use::MatrixAKHR, "A"), (b, Use::MatrixBKHR, "B"), (c, Use::MatrixAccumulatorKHR, "Accumulator")];
    for (index, (matrix, wanted, name)) in uses.into_iter().enumerate() {
        if matrix.usage.fixed().is_some_and(|usage| usage != wanted.word()) {
            call.reject_argument(cx, index, format_args!("needs a matrix of `gl_MatrixUse{name}` here"));
        }
    }
    if a.columns != b.rows || a.rows != c.rows || b.columns != c.columns {
        call.reject(cx, "needs matrices of M by K, K by N and M by N components");
    } else if a.scope != b.scope || a.scope != c.scope {
        call.reject(cx, "needs matrices of one scope");
    }
    if call.arguments.len() > 3
        && let Some(flags) = call.constant(cx, 3, "last argument")
        && Operands::from_bits(flags as u32).is_none()
    {
        call.reject_argument(cx, 3, "takes 0 or `gl_MatrixOperandsSaturatingAccumulation` here");
    }
}
