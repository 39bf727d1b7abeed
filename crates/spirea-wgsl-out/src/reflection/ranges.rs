//! The values of each override that arrays have room for.
//!
//! A length may be any expression of overrides, so the values are tried, outwards from the default.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_ir::analysis::OverrideValues;
use spirea_ir::{Kind, Module, Op, Scalar, Value};

use super::data::OverrideRange;

/// The operations that a module's ranges may take to find. Those that are left over stop short.
const MAX_STEPS: usize = 1 << 20;
/// The distance between the values that are tried doubles after so many that fit.
const TRIES_PER_DISTANCE: u32 = 128;

pub(super) fn find(m: &Module, defaults: &OverrideValues) -> FxHashMap<Value, OverrideRange> {
    let statements = m.entry_points.iter().flat_map(|entry| &m.blocks[m.functions[entry.function].body]);
    let conditions: FxHashSet<_> = statements.filter(|&&it| m.op(it) == Op::Require).map(|&it| m.arg(it, 0)).collect();
    if conditions.is_empty() {
        return FxHashMap::default();
    }
    // For what some condition depends on, the positions of its users that lead there.
    let mut users: FxHashMap<Value, Vec<usize>> = conditions.iter().map(|&it| (it, Vec::new())).collect();
    for (position, &value) in m.blocks[m.overrides].iter().enumerate().rev() {
        if users.contains_key(&value) {
            m.args(value).for_each(|operand| users.entry(operand).or_default().push(position));
        }
    }
    let mut search = Search { m, conditions, users, values: defaults.clone(), steps_left: MAX_STEPS };
    let overrides = m.blocks[m.overrides].iter().filter(|&&it| matches!(m.op(it), Op::Override(_)));
    overrides.filter_map(|&it| Some((it, search.range(it)?))).collect()
}

struct Search<'a> {
    m: &'a Module,
    conditions: FxHashSet<Value>,
    users: FxHashMap<Value, Vec<usize>>,
    values: OverrideValues,
    steps_left: usize,
}

impl Search<'_> {
    fn range(&mut self, setting: Value) -> Option<OverrideRange> {
        let scalar =
            self.m.ty(setting).scalar().filter(|it| it.kind != Kind::Float && self.users.contains_key(&setting))?;
        let bits = self.values.get(self.m, setting)?;
        let default = scalar.decode(bits) as i64;
        let dependents = self.dependents(setting);
        let all = match scalar {
            Scalar::BOOL => [0, 1],
            Scalar::I32 => [i32::MIN.into(), i32::MAX.into()],
            _ => [0, u32::MAX.into()],
        };
        let found = all.map(|end| {
            farthest(default, end, |value| {
                self.steps_left > 0 && self.fits(setting, scalar.truncate(value as u64), &dependents)
            })
        });
        self.fits(setting, bits, &dependents);
        (found != all).then(|| OverrideRange { min: found[0] as f64, max: found[1] as f64 })
    }

    /// What must be worked out again when `setting` changes, in order.
    fn dependents(&mut self, setting: Value) -> Vec<Value> {
        let expressions = &self.m.blocks[self.m.overrides];
        let mut positions = FxHashSet::default();
        let mut pending = vec![setting];
        while let Some(value) = pending.pop().filter(|_| self.steps_left > 0) {
            self.steps_left -= 1;
            let users = self.users.get(&value).into_iter().flatten();
            pending
                .extend(users.filter(|&&position| positions.insert(position)).map(|&position| expressions[position]));
        }
        let mut positions: Vec<usize> = positions.into_iter().collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| expressions[position]).collect()
    }

    fn fits(&mut self, setting: Value, bits: u64, dependents: &[Value]) -> bool {
        self.steps_left = self.steps_left.saturating_sub(dependents.len());
        self.values.set(setting, bits);
        dependents.iter().for_each(|&value| self.values.update(self.m, value));
        dependents.iter().filter(|it| self.conditions.contains(it)).all(|&it| self.values.get(self.m, it) == Some(1))
    }
}

/// The last value that `fits` on the way from `start` to `end`.
fn farthest(start: i64, end: i64, mut fits: impl FnMut(i64) -> bool) -> i64 {
    let mut last = start;
    let mut streak = 0;
    while last != end {
        let distance = (1 << (streak / TRIES_PER_DISTANCE)).min((end - last).abs());
        let next = last + distance * (end - last).signum();
        if fits(next) {
            last = next;
            streak += 1;
        } else if distance > 1 {
            streak = 0;
        } else {
            break;
        }
    }
    last
}
