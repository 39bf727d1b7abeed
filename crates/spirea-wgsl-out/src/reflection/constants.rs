//! Specialization constants.

use spirea_ir::{Module, Op, Value};

use super::data::{FixedConstant, Override};
use super::{Finished, ranges, scalar_type};
use crate::write::MAX_OVERRIDE_ID;

pub(super) fn overrides(module: &Finished<'_>) -> Vec<Override> {
    let m = module.m;
    let ranges = ranges::find(module.m, &module.defaults);
    let describe = |&value: &Value| {
        let Op::Override(id) = m.op(value) else { return None };
        let name = module.written.identifiers.value(value).to_owned();
        let key = if id <= MAX_OVERRIDE_ID { id.to_string() } else { name.clone() };
        let default = number(m, m.arg(value, 0));
        let range = ranges.get(&value).cloned();
        let default_stands_for = module.cx.lost_infinities.get(&value).map(|&lost| match lost {
            f64::INFINITY => "Infinity",
            f64::NEG_INFINITY => "-Infinity",
            _ => "NaN",
        });
        Some(Override {
            key,
            id,
            name,
            ty: scalar_type(m.ty(value)),
            default: Some(default),
            default_stands_for,
            range,
        })
    };
    let mut all: Vec<_> = m.blocks[m.overrides].iter().filter_map(describe).collect();
    all.sort_by_key(|it| it.id);
    all
}

pub(super) fn fixed_constants(m: &Module) -> Vec<FixedConstant> {
    let describe = |it: &spirea_ir::FixedConstant| FixedConstant {
        id: it.id,
        name: m.text(m[it.value].name).into_owned(),
        value: number(m, it.value),
    };
    let mut all: Vec<_> = m.fixed_constants.iter().map(describe).collect();
    all.sort_by_key(|it| it.id);
    all
}

fn number(m: &Module, literal: Value) -> f64 {
    m.literal_numbers(literal).map_or(0.0, |numbers| numbers[0])
}
