//! The table of functions.

use spirea_spirv::grammar::{GlslOp, Op};
use spirea_spirv::{Id, words};

use super::Folded;
use super::overload::Lowering::{Custom, Glsl};
use super::overload::Pattern::{Component, Exactly, Generic, Out, Shaped};
use super::overload::{Lowering, Overload, custom, generic};
use crate::availability::{ALWAYS, Stages, since};
use crate::check::{Callee, Checker, Parameter, Signature};
use crate::codes;
use crate::emit::Emitter;
use crate::source::Span;
use crate::tree::{Direction, ExprId, Number, Shader};
use crate::types::{Scalar, Type};

const FLOATS: &[Scalar] = &[Scalar::F32, Scalar::F64, Scalar::F16];

/// In order of name.
pub(super) static FUNCTIONS: &[(&str, &[Overload])] = &[
    (
        "EmitStreamVertex",
        &[generic(&[Scalar::I32], Exactly(Type::Void), &[Exactly(Type::INT)], Custom(emit_stream_vertex))
            .available(ALWAYS.only_in(Stages::GEOMETRY))
            .checked(constant_first)],
    ),
    (
        "frexp",
        &[generic(FLOATS, Generic, &[Generic, Out(&Shaped(Scalar::I32))], Custom(frexp)).available(since(400, 310))],
    ),
    ("sqrt", &[generic(FLOATS, Generic, &[Generic], Glsl(GlslOp::Sqrt)).folded(fold_sqrt)]),
    (
        "step",
        &[
            generic(FLOATS, Generic, &[Generic, Generic], Glsl(GlslOp::Step)),
            generic(FLOATS, Generic, &[Component, Generic], Glsl(GlslOp::Step)),
        ],
    ),
    ("transpose", &[custom(transposed, Lowering::Op(Op::Transpose))]),
];

fn transposed(_: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[ty @ Type::Matrix { scalar, columns, rows }] = arguments else { return None };
    let parameters = [Parameter { ty, direction: Direction::In }].into_iter().collect();
    Some(Signature {
        callee: Callee::Builtin(overload),
        result: Type::Matrix { scalar, columns: rows, rows: columns },
        parameters,
    })
}

fn constant_first(cx: &mut Checker, name: &str, arguments: &[ExprId], _: Span) {
    if cx.shader.constant(arguments[0]).is_none() {
        cx.error(codes::NOT_CONSTANT, cx.shader[arguments[0]].span, format!("`{name}` needs a constant here"));
    }
}

fn fold_sqrt(shader: &Shader, arguments: &[ExprId], result: Type) -> Option<Folded> {
    let scalar = result.scalar()?;
    Some(shader.constant(arguments[0])?.iter().map(|x| Number::from_float(x.float().sqrt(), scalar)).collect())
}

fn emit_stream_vertex(emitter: &mut Emitter, arguments: &[ExprId], _: Type) -> Id {
    let stream = emitter.value(arguments[0]);
    emitter.instruction(Op::EmitStreamVertex, &[stream]);
    Id::NONE
}

fn frexp(emitter: &mut Emitter, arguments: &[ExprId], result: Type) -> Id {
    let exponent_type = result.with_scalar(Scalar::I32);
    let (x, pair_type) = (emitter.value(arguments[0]), emitter.tuple_type(&[result, exponent_type]));
    let set = emitter.module.import("GLSL.std.450");
    let pair = emitter.op_typed(Op::ExtInst, pair_type, words![set, GlslOp::FrexpStruct.word(), x]);
    let exponent = emitter.op(Op::CompositeExtract, exponent_type, words![pair, 1]);
    emitter.store_converted(arguments[1], exponent, exponent_type);
    emitter.op(Op::CompositeExtract, result, words![pair, 0])
}
