//! The instructions of the functions of `GL_NV_cooperative_matrix2`.

use spirea_spirv::grammar::Op::{self, *};
use spirea_spirv::grammar::{Capability, Extension, TensorAddressingOperands};
use spirea_spirv::{Id, words};

use super::finish;
use crate::builtins::shorthand::VOID;
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::types::Type;

pub(super) fn transfer(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let shader = emitter.shader;
    let is_store = op == CooperativeMatrixStoreTensorNV;
    let output = (!is_store).then(|| emitter.output(arguments[0]));
    let matrix = match &output {
        Some(output) => emitter.load_output(output),
        None => emitter.value(arguments[0]),
    };
    let mut place = emitter.place(arguments[1]);
    let values = emitter.values(&arguments[2..]);
    emitter.enter_element(&mut place, values[0]);
    let mut operands = words![emitter.pointer(&place), matrix, values[1]].to_vec();
    let memory = emitter.memory_operands(&place, is_store);
    operands.extend(if memory.is_empty() { &[0][..] } else { &memory });

    let decoders = arguments.iter().filter(|&&it| matches!(shader[it].ty, Type::Function(_))).count();
    let mut mask = TensorAddressingOperands::empty();
    mask.set(TensorAddressingOperands::TensorView, values.len() > 2 + decoders);
    for (decoder, capability) in DECODERS.into_iter().take(decoders) {
        mask |= decoder;
        emitter.module.capability(capability);
    }
    operands.push(mask.bits());
    operands.extend(values[2..].iter().map(|id| id.0));
    let Some(output) = output else { return finish(emitter, op, VOID, &operands) };
    let ty = shader[arguments[0]].ty;
    let loaded = emitter.op(op, ty, &operands);
    emitter.store_converted(&output, loaded, ty);
    Id::NONE
}

const DECODERS: [(TensorAddressingOperands, Capability); 2] = [
    (TensorAddressingOperands::DecodeFunc, Capability::CooperativeMatrixBlockLoadsNV),
    (TensorAddressingOperands::DecodeVectorFunc, Capability::CooperativeMatrixDecodeVectorNV),
];

pub(super) fn map(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let shader = emitter.shader;
    let output = emitter.output(arguments[0]);
    let mut operands: Vec<_> = emitter.values(&arguments[1..]).iter().map(|id| id.0).collect();
    if op == CooperativeMatrixReduceEXT {
        operands[1] = shader.constant_int(arguments[2]).unwrap_or(0) as u32;
    }
    // Later extensions have these instructions too.
    emitter.module.extension(Extension::SPV_NV_cooperative_matrix2);
    let ty = shader[arguments[0]].ty;
    let result = emitter.op(op, ty, &operands);
    emitter.store_converted(&output, result, ty);
    Id::NONE
}
