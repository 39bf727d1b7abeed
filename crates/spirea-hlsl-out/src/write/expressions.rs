//! Expressions, where they are not C's.

use spirea_back::print::operators::{Looseness, operator};
use spirea_ir::{Binary, Has, Kind, Module, Op, Type, Value};

use super::{Writer, composites, functions, library, memory};

pub(super) fn operation(w: &mut Writer<'_, '_>, value: Value) {
    let m = w.m;
    let (ty, [first, second]) = (m.ty(value), m.first_args(value));
    match m.op(value) {
        Op::Load if memory::is_in_bytes(m, first) => memory::load_bytes(w, first),
        Op::Zero => composites::zero(w, ty),
        Op::Construct | Op::Composite if ty.scalar().is_none() => composites::aggregate(w, value),
        Op::Composite => {
            w.ty(ty);
            w.arguments(m.args(value));
        }
        Op::Construct if is_splat(m, value) => {
            w.put("(");
            w.ty(ty);
            w.put(")");
            w.primary(first);
        }
        // The matrices are transposed, so their products are reversed.
        Op::Binary(Binary::Multiply) if is_linear_algebra(m, value) => {
            w.put("mul");
            w.arguments([second, first]);
        }
        Op::Binary(op) if is_untyped(m, first) && (is_shift(op) || is_untyped(m, second)) => {
            typed(w, first);
            w.out.extend([" ", operator(op, ty), " "]);
            w.primary(second);
        }
        // An operator spreads a scalar over a vector by itself.
        Op::Binary(op) if m.ty(first).kind() != Some(Kind::Bool) && matches!(m.ty(first), Type::Vector(..)) => {
            match [first, second].map(|it| spread_scalar(w, it)) {
                [None, Some(right)] => w.binary(op, first, right),
                [Some(left), None] if !is_shift(op) && m.ty(second) == m.ty(first) => w.binary(op, left, second),
                _ => w.binary(op, first, second),
            }
        }
        Op::Select if m.ty(first) != Type::BOOL => {
            let name = library::declare(w, library::SELECT);
            w.template(name, value);
        }
        Op::Select if is_untyped(m, second) && is_untyped(m, m.arg(value, 2)) => {
            w.operand(first, Looseness::Other);
            w.put(" ? ");
            typed(w, second);
            w.put(" : ");
            w.expression(m.arg(value, 2));
        }
        Op::Bitcast => w.template(bitcast(m.ty(first), ty), value),
        Op::Math(math) => {
            let template = functions::template(w, math, ty);
            w.template(template, value);
        }
        Op::Intrinsic(id) => intrinsic(w, m.intrinsics[id].name, value),
        Op::Barrier(barrier) => memory::barrier(w, barrier),
        // FXC loses track of the returns of a function whose callee has a `discard`.
        Op::Demote if w.language.cx.model().is_for_fxc() => w.put("clip(-1.0f)"),
        Op::Demote => w.put("discard"),
        Op::IsHelper => w.put("IsHelperLane()"),
        Op::IsResident => w.template("CheckAccessFullyMapped", value),
        _ => w.c_operation(value),
    }
}

pub(super) fn looseness(w: &Writer<'_, '_>, value: Value) -> Looseness {
    let m = w.m;
    match w.schedule.inline_op(value) {
        Some(Op::Zero) => Looseness::Unary,
        Some(Op::Construct) if is_splat(m, value) => Looseness::Unary,
        Some(Op::Binary(Binary::Multiply)) if is_linear_algebra(m, value) => Looseness::Primary,
        Some(Op::Select) if m.ty(m.arg(value, 0)) != Type::BOOL => Looseness::Primary,
        _ => w.c_looseness(value),
    }
}

fn is_splat(m: &Module, construct: Value) -> bool {
    matches!(m.ty(construct), Type::Vector(..)) && m.arg_count(construct) == 1
}

/// The scalar in each component of a vector that is written where it is used.
fn spread_scalar(w: &Writer<'_, '_>, vector: Value) -> Option<Value> {
    let is_spread = match w.schedule.inline_op(vector)? {
        Op::Construct => is_splat(w.m, vector),
        op => matches!(op, Op::Composite) && w.is_splat(vector),
    };
    is_spread.then(|| w.m.arg(vector, 0))
}

fn is_linear_algebra(m: &Module, product: Value) -> bool {
    let types = m.first_args::<2>(product).map(|it| m.ty(it));
    types.iter().any(|it| matches!(it, Type::Matrix { .. })) && !types.iter().any(|it| matches!(it, Type::Scalar(_)))
}

fn is_shift(op: Binary) -> bool {
    matches!(op, Binary::ShiftLeft | Binary::ShiftRight)
}

/// An `int` has no suffix. With no typed operand beside it, DXC gives it 64 bits.
fn is_untyped(m: &Module, operand: Value) -> bool {
    matches!(m.op(operand), Op::Constant(_)) && m.ty(operand) == Type::I32
}

fn typed(w: &mut Writer<'_, '_>, literal: Value) {
    w.put("int(");
    w.expression(literal);
    w.put(")");
}

fn bitcast(from: Type, to: Type) -> &'static str {
    let is_short = to.scalar().is_some_and(|it| it.bits == 16);
    let names = match to.kind() {
        _ if from.is_integer() && to.is_integer() => return "$T($0)",
        Some(Kind::Float) => ["asfloat", "asfloat16"],
        Some(Kind::Signed) => ["asint", "asint16"],
        _ => ["asuint", "asuint16"],
    };
    names[usize::from(is_short)]
}

/// A name that starts with a dot is a method of the first operand.
fn intrinsic(w: &mut Writer<'_, '_>, name: &'static str, value: Value) {
    let m = w.m;
    if name.starts_with('.') {
        w.argument(m.arg(value, 0));
        w.put(name);
        return w.arguments(m.args(value).skip(1));
    }
    if name == "words_of_double" {
        library::declare(w, library::WORDS_OF_DOUBLE);
    } else if m.has(Has::RAY_QUERY) && name.contains("ray_desc") {
        library::declare(w, library::RAY_DESC);
    }
    w.template(name, value);
}
