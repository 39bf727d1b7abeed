//! HLSL marks variables as `precise`, and not operations.

use spirea_ir::{Edit, Kind, Marks, Module, Op, Value};

/// Puts each precise result in a `Let` with that mark, unless it only goes into other precise operations: the
/// qualifier reaches back to all that a variable is computed from.
pub(super) fn name_precise_operations(m: &mut Module) {
    let is_precise = |m: &Module, value| {
        m[value].marks.contains(Marks::PRECISE)
            && matches!(m.op(value), Op::Binary(_) | Op::Negate | Op::Math(_))
            && m.ty(value).kind() == Some(Kind::Float)
    };
    let mut is_covered = m.value_table::<bool>();
    m.visit_all(|_, value| {
        if is_precise(m, value) {
            m.args(value).for_each(|operand| is_covered[operand] = true);
        }
    });
    for function in m.live_functions() {
        m.rewrite(m.functions[function].body, |m, value| {
            if !is_precise(m, value) || is_covered[value] {
                return Edit::Keep;
            }
            let operation = m.emit(m.op(value), m.ty(value), &m.arg_list(value));
            Edit::Replace(keep(m, operation))
        });
    }
}

/// `value` in a `precise` variable, so that nothing which it is computed from is rearranged.
pub(super) fn keep(m: &mut Module, value: Value) -> Value {
    let named = m.emit(Op::Let, m.ty(value), &[value]);
    m[named].marks |= Marks::PRECISE;
    named
}
