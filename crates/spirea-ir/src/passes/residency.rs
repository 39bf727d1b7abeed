//! Makes an ordinary access of a sparse one whose residency nothing reads, as HLSL compilers leave them.
//!
//! It runs after [`remove_dead_code`](super::remove_dead_code).

use crate::{Edit, ImageArgs, Module, Op, Value};

pub fn drop_unread_residency(m: &mut Module) {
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
