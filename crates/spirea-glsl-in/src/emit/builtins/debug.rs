//! The instructions of printing and aborting.

use spirea_spirv::builder::string_words;
use spirea_spirv::grammar::{Capability, Decoration, Op, Scope};
use spirea_spirv::{Id, words};

use super::{finish, operands};
use crate::builtins::shorthand::UINT64;
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::tree::ExprKind;
use crate::types::{Scalar, Type};

/// The one instruction of `NonSemantic.DebugPrintf`.
const DEBUG_PRINTF: u32 = 1;

pub(super) fn read_clock(emitter: &mut Emitter, op: Op, scope: Scope, result: Type) -> Id {
    let scope = emitter.scope(scope);
    emitter.op(op, result, &[scope])
}

pub(super) fn print(emitter: &mut Emitter, _: Op, arguments: &[ExprId], result: Type) -> Id {
    let set = emitter.module.import("NonSemantic.DebugPrintf");
    let operands = operands(emitter, arguments);
    emitter.extended(set, DEBUG_PRINTF, result, &operands)
}

/// The message is a struct of the format's bytes and the values. A second struct type says how the host finds them.
pub(super) fn abort(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let shader = emitter.shader;
    let text = match arguments.first().map(|&format| shader[format].kind) {
        Some(ExprKind::String(text)) => &shader.strings[text],
        _ => "",
    };
    let data: Vec<_> = string_words(text).collect();
    let mut end = 4 * data.len() as u32;
    let [plain_text, laid_out_text] = [(); 2].map(|()| text_type(emitter, end));
    emitter.module.decorate(laid_out_text, Decoration::ArrayStride, &[1]);

    let mut values = vec![emitter.module.global(Op::ConstantDataKHR, Some(plain_text), &data)];
    let (mut members, mut offsets) = (vec![plain_text], vec![0]);
    for &argument in arguments.iter().skip(1) {
        let given = shader[argument].ty;
        let ty = match given.scalar() {
            Some(Scalar::Bool) => given.with_scalar(Scalar::U32),
            Some(_) => given,
            None => UINT64,
        };
        let value = emitter.value(argument);
        emitter.compute_with(ty);
        values.push(emitter.convert(value, given, ty));
        members.push(emitter.type_id(ty));
        let bytes = ty.scalar().map_or(1, |scalar| scalar.bits().div_ceil(8));
        let offset = end.next_multiple_of(bytes);
        offsets.push(offset);
        end = offset.saturating_add(bytes.saturating_mul(ty.components().unwrap_or(1)));
    }
    let plain = emitter.module.global(Op::TypeStruct, None, &members);
    members[0] = laid_out_text;
    let laid_out = emitter.module.global(Op::TypeStruct, None, &members);
    for (member, offset) in (0..).zip(offsets) {
        emitter.module.decorate_member(laid_out, member, Decoration::Offset, &[offset]);
    }
    let message = emitter.op_typed(Op::CompositeConstruct, plain, &values);
    finish(emitter, op, result, &[laid_out, message])
}

/// A new type for a string of this many bytes.
fn text_type(emitter: &mut Emitter, bytes: u32) -> Id {
    emitter.module.capability(Capability::Int8);
    let operands = [emitter.type_id(Type::Scalar(Scalar::I8)), emitter.uint(bytes)];
    let ty = emitter.module.global(Op::TypeArray, None, &operands);
    emitter.module.decorate(ty, Decoration::UTFEncodedKHR, words![]);
    ty
}
