//! Makes a word of each index, so that the passes which compute with indices need know no other width.

use spirea_ir::{Edit, Has, Module, Op, Value};

use super::widened;

pub fn widen_indices(m: &mut Module) {
    if !m.has(Has::NARROW_INTEGER | Has::LONG_INTEGER) {
        return;
    }
    let mut as_word = |m: &mut Module, index: Value| match m.op(index) {
        op if op.is_place() || !m.ty(index).is_integer() => index,
        _ => m.convert(index, widened(m.ty(index))),
    };
    m.rewrite_all(|m, user| {
        for (position, operand) in m.arg_list(user).into_iter().enumerate() {
            if m.op(operand).is_derived_place() || (m.op(user), position) == (Op::Extract, 1) {
                let with_words = m.map_operand(operand, &mut as_word);
                m.set_arg(user, position, with_words);
            }
        }
        Edit::Keep
    });
}
