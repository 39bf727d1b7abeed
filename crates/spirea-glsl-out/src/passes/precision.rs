//! What SPIR-V says of each operation, and GLSL of variables: `precise`, and the precisions of GLSL ES.

use spirea_back::approximation::Approximation;
use spirea_ir::{Arena, Binary, BuiltIn, Edit, Handle, Kind, Marks, Math, Module, Name, Op, Result, Scalar, Value};

use crate::context::Context;
use crate::features::Feature;

/// `precise` holds for all that leads to a variable, so only the last of a run of precise operations needs one.
pub(super) fn keep_precise(m: &mut Module, cx: &mut Context) -> Result {
    let is_precise = |m: &Module, value: Value| {
        let is_arithmetic = matches!(m.op(value), Op::Binary(_) | Op::Math(Math::Dot | Math::Fma) | Op::Negate);
        is_arithmetic && m[value].marks.contains(Marks::PRECISE) && m.ty(value).kind() == Some(Kind::Float)
    };
    let mut leads_to_another = m.value_table::<bool>();
    let mut first = None;
    m.visit_all(|_, value| {
        if is_precise(m, value) {
            first.get_or_insert(m[value].origin);
            m.args(value).for_each(|operand| leads_to_another[operand] = true);
        }
    });
    let Some(origin) = first else { return Ok(()) };
    m.origin = origin;
    if !cx.features.can_have(Feature::Precise) || cx.report.allows(Approximation::NoContraction) {
        return cx.report.approximate(m, Approximation::NoContraction);
    }
    cx.features.need(m, Feature::Precise);
    cx.keeps_precise = true;
    for function in m.live_functions() {
        m.rewrite(m.functions[function].body, |m, value| {
            if !is_precise(m, value) || leads_to_another[value] {
                return Edit::Keep;
            }
            let operation = m.copy(value);
            m[operation].name = Name::NONE;
            m.place(operation);
            let variable = m.emit(Op::Let, m.ty(value), &[operation]);
            m[variable].marks = m[value].marks;
            Edit::Replace(variable)
        });
    }
    Ok(())
}

/// The least that GLSL ES may give an expression.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Precision {
    /// It takes that of what it is used with, as a literal does.
    #[default]
    Any,
    Lower,
    High,
}

/// An operation has the highest precision of its operands. So one that must be `highp` is given a `highp` copy of one.
pub(super) fn keep_high_precision(m: &mut Module, cx: &mut Context) -> Result {
    let may_be_lower = |value| {
        let is_declared = matches!(m.op(value), Op::Global(_)) || m[value].marks.contains(Marks::RELAXED);
        is_declared && declared(m, value) == Precision::Lower
            || matches!(m.op(value), Op::Math(math) if has_lower_result(math))
    };
    if !cx.version().is_es() || !(0..m.size()).map(Value::from_index).any(may_be_lower) {
        return Ok(());
    }
    let mut precisions = m.value_table::<Precision>();
    m.blocks[m.overrides].iter().for_each(|&value| precisions[value] = declared(m, value));
    for function in m.live_functions() {
        m.rewrite(m.functions[function].body, |m, value| {
            precisions[value] = raise(m, &precisions, value);
            Edit::Keep
        });
    }
    Ok(())
}

/// That of a variable, or of a value that has become one.
fn declared(m: &Module, value: Value) -> Precision {
    use BuiltIn::*;
    const LOWER: [BuiltIn; 7] =
        [PointCoord, SampleId, SamplePosition, NumSubgroups, SubgroupId, SubgroupSize, SubgroupLocalInvocationId];
    let is_lower = |id| m.globals[id].io.built_in.is_some_and(|it| LOWER.contains(&it));
    let is_lower = m[value].marks.contains(Marks::RELAXED) || m.global_of(value).is_some_and(is_lower);
    if is_lower { Precision::Lower } else { Precision::High }
}

/// Returns the precision of `value`.
fn raise(m: &mut Module, precisions: &Arena<Value, Precision>, value: Value) -> Precision {
    let of = |m: &Module, operand: Value| match m.op(operand) {
        Op::Param => declared(m, operand),
        op if op.is_place() => declared(m, m.root(operand)),
        _ => precisions[operand],
    };
    let own = declared(m, value);
    let highest = match m.op(value) {
        _ if m.ty(value).scalar() == Some(Scalar::BOOL) => return Precision::Any,
        Op::Let | Op::Call(_) | Op::ArrayLength => return own,
        Op::Math(math) if has_lower_result(math) => return Precision::Lower,
        Op::Load | Op::Extract | Op::Intrinsic(_) => return of(m, m.arg(value, 0)).min(own),
        // Counts of bits have no say.
        Op::Binary(Binary::ShiftLeft | Binary::ShiftRight) | Op::Math(Math::ExtractBits) => of(m, m.arg(value, 0)),
        Op::Math(Math::InsertBits) => of(m, m.arg(value, 0)).max(of(m, m.arg(value, 1))),
        _ => m.args(value).map(|operand| of(m, operand)).max().unwrap_or_default(),
    };
    let computes =
        matches!(m.op(value), Op::Binary(_) | Op::Math(_) | Op::Convert | Op::Bitcast | Op::Negate | Op::Not);
    let Some(index) = m.args(value).position(|it| of(m, it) == Precision::Lower) else { return highest.min(own) };
    if !computes || highest != Precision::Lower || own == Precision::Lower {
        return highest.min(own);
    }
    let operand = m.arg(value, index);
    let copy = m.emit(Op::Let, m.ty(operand), &[operand]);
    m.set_arg(value, index, copy);
    Precision::High
}

fn has_lower_result(math: Math) -> bool {
    use Math::*;
    matches!(math, BitCount | FindLsb | FindMsb | UnpackHalf2x16 | UnpackSnorm4x8 | UnpackUnorm4x8)
}
