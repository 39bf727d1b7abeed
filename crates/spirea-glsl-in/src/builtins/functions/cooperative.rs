//! Loading, storing and multiplying cooperative matrices.

use smallvec::SmallVec;
use spirea_spirv::grammar::{CooperativeMatrixOperands as Operands, CooperativeMatrixUse as Use, Op};
use spirea_spirv::{Id, words};

use crate::availability::{Availability, with};
use crate::builtins::call::Call;
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::lowering::{finish, operands, scalar_of};
use crate::builtins::overload::{Overload, Row, custom, in_place, input, output};
use crate::builtins::shorthand::*;
use crate::check::{Checker, Signature};
use crate::emit::Emitter;
use crate::extensions::Extension::KHR_cooperative_matrix;
use crate::tree::{Constness, ExprId, Flags, Storage};
use crate::types::{CooperativeMatrix, Scalar, Type};

const MATRICES: Availability = with(&[KHR_cooperative_matrix]);

pub(super) const FUNCTIONS: &[Row] = &[
    ("coopMatLoad", &[transferring(Op::CooperativeMatrixLoadKHR)]),
    ("coopMatStore", &[transferring(Op::CooperativeMatrixStoreKHR)]),
    (
        "coopMatMulAdd",
        &[custom(product_signature, Around(Op::CooperativeMatrixMulAddKHR, multiply_add))
            .available(MATRICES)
            .checked(check_product)],
    ),
];

const fn transferring(op: Op) -> Overload {
    custom(transfer_signature, Around(op, transfer)).available(MATRICES).checked(check_transfer)
}

pub(super) fn shape(cx: &Checker, ty: Type) -> Option<CooperativeMatrix> {
    match ty {
        Type::CooperativeMatrix(_, shape) => Some(cx.shader.types.cooperative[shape]),
        _ => None,
    }
}

fn transfer_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[matrix @ Type::CooperativeMatrix(..), buffer, first, ..] = arguments else { return None };
    let element = cx.shader.types.array(buffer)?.element;
    matches!(element, Type::Scalar(it) | Type::Vector(it, _) if it != Scalar::Bool).then_some(())?;
    let is_load = matches!(overload.lowering, Around(Op::CooperativeMatrixLoadKHR, _));
    let matrix = if is_load { output(matrix) } else { input(matrix) };
    let first = if first.scalar().is_some_and(|it| it.bits() == 64) { UINT64 } else { UINT };
    Some(overload.signature(VOID, [matrix, in_place(buffer), input(first), input(UINT), input(INT)]))
}

fn check_transfer(cx: &mut Checker, call: &Call) {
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

fn transfer(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let is_store = op == Op::CooperativeMatrixStoreKHR;
    let stored = is_store.then(|| emitter.value(arguments[0]));
    let output = (!is_store).then(|| emitter.output(arguments[0]));
    let mut place = emitter.place(arguments[1]);
    let values = emitter.values(&arguments[2..]);
    emitter.enter_element(&mut place, values[0]);
    let mut operands = SmallVec::<[u32; 8]>::from_slice(words![emitter.pointer(&place)]);
    operands.extend(stored.into_iter().chain([values[2], values[1]]).map(|id| id.0));
    operands.extend(emitter.memory_operands(&place, is_store));
    let Some(output) = output else { return finish(emitter, op, VOID, &operands) };
    let ty = emitter.shader[arguments[0]].ty;
    let matrix = emitter.op(op, ty, &operands);
    emitter.store_converted(&output, matrix, ty);
    Id::NONE
}

fn product_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let (matrices, rest) = arguments.split_first_chunk::<3>()?;
    let parameters = matrices.iter().copied().chain(rest.first().map(|_| INT)).map(input);
    matrices.iter().all(|&ty| shape(cx, ty).is_some()).then(|| overload.signature(matrices[2], parameters))
}

fn check_product(cx: &mut Checker, call: &Call) {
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

fn multiply_add(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let shader = emitter.shader;
    let given = arguments.get(3).and_then(|&argument| shader.constant_int(argument)).unwrap_or(0);
    let mut mask = Operands::from_bits_retain(given as u32);
    let signs = [
        Operands::MatrixASignedComponentsKHR,
        Operands::MatrixBSignedComponentsKHR,
        Operands::MatrixCSignedComponentsKHR | Operands::MatrixResultSignedComponentsKHR,
    ];
    for (sign, &matrix) in signs.into_iter().zip(arguments) {
        mask.set(sign, scalar_of(shader, matrix).is_signed());
    }
    let values = operands(emitter, &arguments[..3]);
    let operands = words![values[0], values[1], values[2], mask.bits()];
    emitter.op(op, result, &operands[..3 + usize::from(!mask.is_empty())])
}
