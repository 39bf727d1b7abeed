//! The instructions of the functions of cooperative matrices and vectors.

use smallvec::SmallVec;
use spirea_spirv::grammar::{CooperativeMatrixLayout, CooperativeMatrixOperands as Operands, Op};
use spirea_spirv::{Id, words};

use super::{finish, operands};
use crate::builtins::functions::cooperative::{Role, roles};
use crate::builtins::shorthand::VOID;
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::types::Type;

pub(super) fn transfer(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let is_store = matches!(op, Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV);
    let stored = is_store.then(|| emitter.value(arguments[0]));
    let output = (!is_store).then(|| emitter.output(arguments[0]));
    let mut place = emitter.place(arguments[1]);
    let values = emitter.values(&arguments[2..]);
    emitter.enter_element(&mut place, values[0]);
    let mut operands = SmallVec::<[u32; 8]>::from_slice(words![emitter.pointer(&place)]);
    let (stride, layout) = (values[1], values[2]);
    let known_layout =
        emitter.shader.constant_int(arguments[4]).and_then(|it| CooperativeMatrixLayout::from_word(it as u32));
    if let Some(layout) = known_layout {
        emitter.module.satisfy(layout.info().requires());
    }
    let is_nv = matches!(op, Op::CooperativeMatrixLoadNV | Op::CooperativeMatrixStoreNV);
    operands.extend(stored.into_iter().chain(if is_nv { [stride, layout] } else { [layout, stride] }).map(|id| id.0));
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
    emitter.op(op, result, &operands[..3 + usize::from(!mask.is_empty() && op == Op::CooperativeMatrixMulAddKHR)])
}

pub(super) fn on_vectors(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let shader = emitter.shader;
    let (mut output, mut memory) = (None, None);
    let mut values = Vec::new();
    for (&role, &argument) in roles(op).iter().zip(arguments) {
        match role {
            Role::Result => output = Some(emitter.output(argument)),
            Role::Input => {
                let (value, ty) = (emitter.value(argument), shader[argument].ty);
                values.push((role, emitter.convert(value, ty, cooperative(ty))));
            }
            Role::Memory => {
                let place = emitter.place(argument);
                values.push((role, emitter.pointer(&place)));
                memory = Some(place);
            }
            _ => values.push((role, emitter.value(argument))),
        }
    }
    let is_product = roles(op).contains(&Role::Transpose);
    if !is_product {
        values.sort_by_key(|&(role, _)| role);
    }
    let mut operands: Vec<_> = values.iter().map(|(_, id)| id.0).collect();
    if is_product {
        let mut signs = Operands::empty();
        signs.set(Operands::MatrixResultSignedComponentsKHR, shader.scalar_of(arguments[0]).is_signed());
        signs.set(Operands::MatrixBSignedComponentsKHR, shader.scalar_of(arguments[1]).is_signed());
        operands.extend((!signs.is_empty()).then_some(signs.bits()));
    } else if let (Op::CooperativeVectorLoadNV | Op::CooperativeVectorStoreNV, Some(place)) = (op, memory) {
        operands.extend(emitter.memory_operands(&place, output.is_none()));
    }
    let Some(output) = output else { return finish(emitter, op, VOID, &operands) };
    let ty = cooperative(shader[arguments[0]].ty);
    let vector = emitter.op(op, ty, &operands);
    emitter.store_converted(&output, vector, ty);
    Id::NONE
}

/// The type that the instructions take for a vector, which may be a long one.
fn cooperative(ty: Type) -> Type {
    match ty {
        Type::Vector(scalar, size) => Type::CooperativeVector(scalar, size),
        _ => ty,
    }
}
