//! The instructions of mathematical functions.

use spirea_spirv::grammar::GlslOp::{self, *};
use spirea_spirv::grammar::{Capability, Op};
use spirea_spirv::{Id, words};

use super::{operands, split};
use crate::builtins::shorthand::FLOAT;
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::types::Scalar::*;
use crate::types::Type;

pub(super) fn select(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let values = operands(emitter, arguments);
    emitter.op(op, result, &[values[2], values[1], values[0]])
}

pub(super) fn dot(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let values = operands(emitter, arguments);
    let is_encoded = emitter.shader.scalar_of(arguments[0]) == BF16;
    if emitter.shader[arguments[0]].ty.is_vector() {
        if is_encoded {
            emitter.module.capability(Capability::BFloat16DotProductKHR);
        }
        return emitter.arithmetic(op, result, &values);
    }
    let ty = if is_encoded { FLOAT } else { result };
    let factors = [values[0], values[1]].map(|value| emitter.convert(value, result, ty));
    let product = emitter.arithmetic(Op::FMul, ty, &factors);
    emitter.convert(product, ty, result)
}

/// `modf` and `frexp`, which return one part of a number and write the other.
pub(super) fn in_two_parts(emitter: &mut Emitter, op: GlslOp, arguments: &[ExprId], result: Type) -> Id {
    let types = [result, if op == FrexpStruct { result.with_scalar(I32) } else { result }];
    let x = emitter.value(arguments[0]);
    let pair_type = emitter.tuple_type(&types);
    let output = emitter.output(arguments[1]);
    let set = emitter.module.import("GLSL.std.450");
    let pair = emitter.op_typed(Op::ExtInst, pair_type, words![set, op.word(), x]);
    let [returned, written] = split(emitter, pair, types);
    emitter.store_converted(&output, written, types[1]);
    returned
}
