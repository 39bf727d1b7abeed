//! Direct3D has no specialization constants, so each keeps its default.

use spirea_back::lower::overrides::fix_overrides;
use spirea_ir::{Edit, Module, Op, Result};

use crate::context::Context;
use crate::reflection::Constant;

/// Makes each a named constant, which goes if nothing reads it.
pub(super) fn fix_constants(m: &mut Module, cx: &mut Context) -> Result {
    if m.blocks[m.overrides].is_empty() {
        return Ok(());
    }
    fix_overrides(m)?;
    m.rewrite(m.overrides, |m, value| {
        if let Op::Override(id) = m.op(value) {
            let number = m.literal_numbers(m.arg(value, 0)).map_or(0.0, |numbers| numbers[0]);
            cx.constants.push(Constant { id, name: m.text(m[value].name).into_owned(), value: number });
            m[value].op = Op::Let;
        }
        Edit::Keep
    });
    cx.constants.sort_by_key(|constant| constant.id);
    Ok(())
}
