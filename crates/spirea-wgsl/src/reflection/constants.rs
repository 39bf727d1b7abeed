//! Specialization constants, and the sizes that follow from their defaults.

use rustc_hash::FxHashMap;
use spirea_ir::{Binary, EntryPoint, Kind, Module, Op, Stage, Value};

use super::data::{FixedConstant, Override};
use super::{Finished, scalar_type};
use crate::write::MAX_OVERRIDE_ID;

pub(super) fn overrides(module: &Finished<'_>) -> Vec<Override> {
    let m = module.m;
    let describe = |&value: &Value| {
        let Op::Override(id) = m.op(value) else { return None };
        let name = module.written.name_of(value).to_owned();
        let key = if id <= MAX_OVERRIDE_ID { id.to_string() } else { name.clone() };
        Some(Override { key, id, name, ty: scalar_type(m.ty(value)), default: number(m, m.arg(value, 0)) })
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

/// The value of each integer or Boolean expression of overrides, when the pipeline sets none.
pub(super) struct Defaults(FxHashMap<Value, u32>);

impl Defaults {
    pub(super) fn of(m: &Module) -> Self {
        let mut defaults = Self(FxHashMap::default());
        if m.entry_points.iter().any(|entry| entry.stage == Stage::Compute) {
            for &value in &m.blocks[m.overrides] {
                defaults.0.extend(defaults.evaluate(m, value).map(|number| (value, number)));
            }
        }
        defaults
    }

    pub(super) fn get(&self, m: &Module, value: Value) -> Option<u32> {
        let value = m.resolve(value);
        let is_whole = m.ty(value).kind() != Some(Kind::Float);
        m.constant_index(value).filter(|_| is_whole).or_else(|| self.0.get(&value).copied())
    }

    pub(super) fn workgroup_size(&self, m: &Module, entry: &EntryPoint) -> Option<[u32; 3]> {
        let [x, y, z] = entry.workgroup_size.map(|it| self.get(m, it));
        Some([x?, y?, z?])
    }

    fn evaluate(&self, m: &Module, value: Value) -> Option<u32> {
        let arg = |index| self.get(m, m.arg(value, index));
        match m.op(value) {
            _ if m.ty(value).components() > 1 || m.ty(value).kind() == Some(Kind::Float) => None,
            Op::Override(_) | Op::Bitcast | Op::Convert | Op::Let => arg(0),
            Op::Negate => Some(arg(0)?.wrapping_neg()),
            Op::Not if m.ty(value).is_integer() => Some(!arg(0)?),
            Op::Not => Some(arg(0)? ^ 1),
            Op::Select => arg(if arg(0)? != 0 { 1 } else { 2 }),
            Op::Binary(op) => {
                let is_signed = m.ty(m.arg(value, 0)).kind() == Some(Kind::Signed);
                let widen = |bits: u32| if is_signed { i64::from(bits as i32) } else { bits.into() };
                binary(op, widen(arg(0)?), widen(arg(1)?)).map(|it| it as u32)
            }
            _ => None,
        }
    }
}

fn binary(op: Binary, left: i64, right: i64) -> Option<i64> {
    Some(match op {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left.wrapping_mul(right),
        Binary::Divide => left.checked_div(right)?,
        Binary::Remainder => left.checked_rem(right)?,
        Binary::Modulo => (left.checked_rem(right)? + right) % right,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left << (right & 31),
        Binary::ShiftRight => left >> (right & 31),
        Binary::Equal => (left == right).into(),
        Binary::NotEqual => (left != right).into(),
        Binary::Less => (left < right).into(),
        Binary::LessEqual => (left <= right).into(),
        Binary::Greater => (left > right).into(),
        Binary::GreaterEqual => (left >= right).into(),
    })
}
