//! Makes an ordinary access of a sparse one whose residency nothing reads, as HLSL compilers leave them.
//!
//! It runs after [`remove_dead_code`].

use super::remove_dead_code;
use crate::{Edit, ImageArgs, Module, Op, Type, Value};

pub fn drop_unread_residency(m: &mut Module) {
    take_texels_from_pairs(m);
    let mut is_read = m.value_table::<bool>();
    m.visit_all(|_, value| is_read[m.arg(value, 0)] |= m.op(value) == Op::Load);
    m.rewrite_all(|m, value| {
        if let Op::Image(_) = m.op(value)
            && let args = ImageArgs::from_operands(m.args(value))
            && !is_read[args.residency]
        {
            m.set_args(value, &ImageArgs { residency: Value::NONE, ..args }.operands());
        }
        Edit::Keep
    });
}

/// A pair with a name stays whole, and so would keep its code where only its texel is taken.
fn take_texels_from_pairs(m: &mut Module) {
    m.rewrite_all(|m, value| {
        let [pair, index] = m.first_args(value);
        let is_from_pair =
            m.op(value) == Op::Extract && m.op(pair) == Op::Construct && matches!(m.ty(pair), Type::Struct(_));
        let part = m.constant_index(index).filter(|_| is_from_pair).map(|index| m.arg(pair, index as usize));
        part.filter(|&part| m.is_sparse(part)).map_or(Edit::Keep, Edit::Replace)
    });
    remove_dead_code(m);
}
