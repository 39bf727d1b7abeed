//! Functions that report, measure or advise, and compute nothing: printing, aborting, clocks and hints.

use spirea_spirv::builder::string_words;
use spirea_spirv::grammar::{Capability, Decoration, Op, Scope};
use spirea_spirv::{Id, words};

use crate::availability::{Availability, with};
use crate::builtins::call::Call;
use crate::builtins::lowering::Lowering::{self, Around, Core};
use crate::builtins::lowering::{finish, operands};
use crate::builtins::overload::{Overload, Row, custom, fixed, input, uniform};
use crate::builtins::shorthand::*;
use crate::check::{Checker, Signature};
use crate::emit::Emitter;
use crate::extensions::Extension::*;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Scalar, Type};

const HINTS: Availability = with(&[EXT_expect_assume]);
const SUBGROUP_CLOCK: Lowering = Around(Op::ReadClockKHR, |it, op, _, ty| read_clock(it, op, Scope::Subgroup, ty));
const DEVICE_CLOCK: Lowering = Around(Op::ReadClockKHR, |it, op, _, ty| read_clock(it, op, Scope::Device, ty));

/// The one instruction of `NonSemantic.DebugPrintf`.
const DEBUG_PRINTF: u32 = 1;

pub(super) const FUNCTIONS: &[Row] = &[
    ("debugPrintfEXT", &[formatting(Around(Op::ExtInst, print)).available(with(&[EXT_debug_printf]))]),
    (
        "abortEXT",
        &[
            formatting(Around(Op::AbortKHR, abort)).available(with(&[EXT_abort])),
            fixed(VOID, &[], Around(Op::AbortKHR, abort)).available(with(&[EXT_abort])),
        ],
    ),
    ("clockARB", &[fixed(UINT64, &[], SUBGROUP_CLOCK).available(with(&[ARB_shader_clock]))]),
    ("clock2x32ARB", &[fixed(UVEC2, &[], SUBGROUP_CLOCK).available(with(&[ARB_shader_clock]))]),
    ("clockRealtimeEXT", &[fixed(UINT64, &[], DEVICE_CLOCK).available(with(&[EXT_shader_realtime_clock]))]),
    ("clockRealtime2x32EXT", &[fixed(UVEC2, &[], DEVICE_CLOCK).available(with(&[EXT_shader_realtime_clock]))]),
    ("assumeEXT", &[fixed(VOID, &[BOOL], Core(Op::AssumeTrueKHR)).available(HINTS)]),
    ("expectEXT", &[uniform(BOOL_AND_INTEGERS, 2, Core(Op::ExpectKHR)).available(HINTS)]),
];

/// A function of a format and any number of values.
const fn formatting(lowering: Lowering) -> Overload {
    custom(format_signature, lowering).checked(check_values)
}

fn format_signature(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    Some(overload.signature(VOID, [Type::String].iter().chain(arguments.iter().skip(1)).copied().map(input)))
}

fn check_values(cx: &mut Checker, call: &Call) {
    for index in 1..call.arguments.len() {
        let ty = call.ty(cx, index);
        let is_printable = match ty {
            Type::Scalar(_) | Type::Reference(_) | Type::Error => true,
            Type::Vector(_, size) => size.fixed().is_some(),
            Type::Matrix { .. } | Type::String => matches!(call.lowering, Around(Op::ExtInst, _)),
            _ => false,
        };
        if !is_printable {
            let fault = format!("cannot format a `{}`", cx.shader.types.show(ty));
            call.reject_argument(cx, index, fault);
        }
    }
}

fn read_clock(emitter: &mut Emitter, op: Op, scope: Scope, result: Type) -> Id {
    let scope = emitter.scope(scope);
    emitter.op(op, result, &[scope])
}

fn print(emitter: &mut Emitter, _: Op, arguments: &[ExprId], result: Type) -> Id {
    let (set, operands) = (emitter.module.import("NonSemantic.DebugPrintf"), operands(emitter, arguments));
    emitter.extended(set, DEBUG_PRINTF, result, &operands)
}

/// The message is a struct of the format's bytes and the values. A second struct type says how the host finds them.
fn abort(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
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
