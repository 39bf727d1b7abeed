//! The instructions of the functions of cooperative matrices.

use smallvec::SmallVec;
use spirea_spirv::grammar::{CooperativeMatrixOperands as Operands, Op};
use spirea_spirv::{Id, words};

use super::{finish, operands};
use crate::builtins::shorthand::VOID;
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::types::Type;

pub(super) fn transfer(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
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

pub(super) fn multiply_add(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let shader = emitter.shader;
    let given = arguments.get(3).and_then(|&argument| shader.constant_int(argument)).unwrap_or(0);
    let mut mask = Operands::from_bits_retain(given as u32);
    let signs = [
        Operands::MatrixASignedComponentsKHR,
        Operands::MatrixBSignedComponentsKHR,
        Operands::MatrixCSignedComponentsKHR | Operands::MatrixResultSignedComponentsKHR,
    ];
    for (sign, &matrix) in signs.into_iter().zip(arguments) {
        mask.set(sign, shader.scalar_of(matrix).is_signed());
    }
    let values = operands(emitter, &arguments[..3]);
    let operands = words![values[0], values[1], values[2], mask.bits()];
    emitter.op(op, result, &operands[..3 + usize::from(!mask.is_empty())])
}
