//! Along an axis where the workgroup's size is 1, the global id is the workgroup's id, and the local id is 0.
//!
//! WGSL knows that those are the same in every invocation, so a barrier may stand under a test of them.

use rustc_hash::FxHashMap;
use spirea_ir::{BuiltIn, Edit, Has, Module, Op, Scalar, Stage, Type, Value, Values};

/// Some components of an invocation's id.
#[derive(Clone, Copy)]
struct Ids {
    built_in: BuiltIn,
    /// The axis of each component.
    axes: [u8; 4],
}

pub(super) fn simplify_unit_axes(m: &mut Module) {
    if !m.has(Has::BARRIER) {
        return;
    }
    let sizes = || m.entry_points.iter().filter(|it| it.stage == Stage::Compute).map(|it| it.workgroup_size);
    let is_unit = [0, 1, 2].map(|axis| sizes().all(|size| m.constant_index(size[axis]) == Some(1)));
    if !is_unit.contains(&true) {
        return;
    }
    let mut tracer = Tracer { known: FxHashMap::default(), writes: count_writes(m) };
    m.rewrite_all(|m, value| {
        let Some(Ids { built_in, axes }) = tracer.trace(m, value) else { return Edit::Keep };
        let (ty, axes) = (m.ty(value), &axes[..m.ty(value).components() as usize]);
        let is_constant = match built_in {
            BuiltIn::LocalInvocationIndex => is_unit == [true; 3],
            _ => axes.iter().all(|&axis| is_unit.get(usize::from(axis)) == Some(&true)),
        };
        if !is_constant {
            return Edit::Keep;
        } else if built_in != BuiltIn::GlobalInvocationId {
            return Edit::Replace(m.zero(ty));
        }
        let workgroup = m.read_built_in(BuiltIn::WorkgroupId, Scalar::U32.times(3));
        let picked = m.swizzle(workgroup, axes);
        Edit::Replace(m.bitcast(picked, ty))
    });
}

/// How many instructions may write each local variable.
fn count_writes(m: &Module) -> FxHashMap<Value, u32> {
    let mut writes = FxHashMap::default();
    m.visit_all(|_, value| {
        for root in m.args(value).map(|arg| m.root(arg)) {
            if m.op(root) == Op::Local && m.op(value) != Op::Load {
                *writes.entry(root).or_default() += 1;
            }
        }
    });
    writes
}

struct Tracer {
    /// The values that are ids, and the variables that hold nothing else.
    known: FxHashMap<Value, Ids>,
    writes: FxHashMap<Value, u32>,
}

impl Tracer {
    fn trace(&mut self, m: &Module, value: Value) -> Option<Ids> {
        let [first, second] = m.first_args(value);
        let ids = match m.op(value) {
            Op::Store if m.op(first) == Op::Local && self.writes.get(&first) == Some(&1) => {
                self.known.insert(first, *self.known.get(&second)?);
                return None;
            }
            _ if !matches!(m.ty(value).scalar(), Some(Scalar::I32 | Scalar::U32)) => return None,
            Op::Load => {
                let whole = built_in_ids(m, first).or_else(|| self.known.get(&m.root(first)).copied())?;
                match m.path(first).collect::<Values>()[..] {
                    [index] => whole.component(m, index)?,
                    _ => whole,
                }
            }
            Op::Extract => self.known.get(&first)?.component(m, second)?,
            Op::Swizzle(picks) => self.known.get(&first)?.pick(picks),
            Op::Bitcast | Op::Convert => *self.known.get(&first)?,
            _ => return None,
        };
        self.known.insert(value, ids);
        Some(ids)
    }
}

fn built_in_ids(m: &Module, place: Value) -> Option<Ids> {
    use BuiltIn::{GlobalInvocationId, LocalInvocationId, LocalInvocationIndex};
    let global = &m.globals[m.global_of(place)?];
    match (global.io.built_in?, m.ty(global.place)) {
        (built_in @ (GlobalInvocationId | LocalInvocationId), Type::Vector(_, 3))
        | (built_in @ LocalInvocationIndex, Type::Scalar(_)) => Some(Ids { built_in, axes: [0, 1, 2, 3] }),
        _ => None,
    }
}

impl Ids {
    fn pick(self, picks: [u8; 4]) -> Self {
        Self { axes: picks.map(|pick| self.axes[usize::from(pick)]), ..self }
    }

    fn component(self, m: &Module, index: Value) -> Option<Self> {
        let index = m.constant_index(index).filter(|&index| index < 4)?;
        Some(self.pick([index as u8; 4]))
    }
}
