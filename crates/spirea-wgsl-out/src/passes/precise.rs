//! Keeps the driver from fusing or reassociating the operations that the source calls precise.
//!
//! WGSL has no way to ask for that. So their operands and results pass through integer arithmetic that changes nothing,
//! in a way that takes number theory to see.

use spirea_back::approximation::Approximation;
use spirea_back::helper::{Helper, named};
use spirea_ir::{Binary, Edit, Has, Kind, Marks, Module, Name, Op, Result, Scalar, Space, Type, Value};

use crate::context::Context;

const PRECISE: Helper<1> = Helper {
    name: "precise",
    comment: "No square is 5, so this is x. It keeps the compiler from rearranging the arithmetic around it.",
    params: ["x"],
    body: |m, [x]| {
        let bits = m.with_kind(x, Kind::Unsigned);
        named(m, "bits", bits);
        let square = m.binary(Binary::Multiply, bits, bits);
        let never = m.binary_with(Binary::Equal, square, 5);
        let zero = m.convert(never, m.ty(bits));
        let same = m.binary(Binary::Xor, bits, zero);
        m.bitcast(same, m.ty(x))
    },
};

pub(super) fn keep_precise_operations(m: &mut Module, cx: &mut Context) -> Result {
    if !m.has(Has::PRECISE) {
        return Ok(());
    }
    m.try_rewrite_all(|m, value| {
        let is_arithmetic = matches!(m.op(value), Op::Binary(_) | Op::Math(_)) && is_float(m, value);
        if !is_arithmetic || !m[value].marks.contains(Marks::PRECISE) {
            return Ok(Edit::Keep);
        } else if cx.report.allows(Approximation::NoContraction) {
            return cx.report.approximate(m, Approximation::NoContraction).map(|()| Edit::Keep);
        }
        let operation = m.copy(value);
        m[operation].name = Name::NONE;
        for (index, operand) in m.arg_list(value).into_iter().enumerate() {
            if is_float(m, operand) && !is_opaque(m, operand) {
                let hidden = hide(m, operand);
                m.set_arg(operation, index, hidden);
            }
        }
        m.place(operation);
        Ok(Edit::Replace(hide(m, operation)))
    })
}

fn is_float(m: &Module, value: Value) -> bool {
    m.ty(value).kind() == Some(Kind::Float)
}

/// Whether the driver can see no arithmetic behind `value`.
fn is_opaque(m: &Module, value: Value) -> bool {
    const MAX_STEPS: usize = 8;
    let only_moves = |&it: &Value| matches!(m.op(it), Op::Let | Op::Extract | Op::Swizzle(_) | Op::Negate);
    let sources = std::iter::successors(Some(value), |it| only_moves(it).then(|| m.arg(*it, 0)));
    let value = sources.take(MAX_STEPS).last().unwrap_or(value);
    match m.op(value) {
        Op::Load => m.global_of(m.arg(value, 0)).is_some_and(|it| m.globals[it].space == Space::Uniform),
        op => op.is_literal() || PRECISE.gives(m, value),
    }
}

fn hide(m: &mut Module, value: Value) -> Value {
    let ty = m.ty(value);
    if let Type::Matrix { .. } = ty {
        return m.construct_with(ty, |m, index| {
            let column = m.extract(value, index);
            hide(m, column)
        });
    }
    let wide = m.convert(value, ty.with_scalar(Scalar::F32));
    let hidden = PRECISE.call(m, [wide]);
    m.convert(hidden, ty)
}
