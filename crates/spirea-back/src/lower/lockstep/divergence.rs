//! Finds the jumps that must park an invocation, and the instructions that all invocations must run together.
//!
//! A value is uniform here if a parked invocation could compute it too. So a variable stays uniform after a `return`
//! that only some take, since those never read it again; but not after such a `continue`.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_ir::{Block, FlagTable, FunctionId, GlobalId, Module, Op, Table, Value};

use super::is_wait;
use super::outline::{Label, Outline};

/// Each walk may find only one more variable to vary. After so many, all are taken to.
const MAX_EXACT_WALKS: u32 = 32;

pub(super) struct Givens<'a> {
    pub is_read_only: &'a FlagTable<GlobalId>,
    pub waits: &'a Table<FunctionId, bool>,
    pub varying_params: FxHashSet<Value>,
    pub may_start_parked: bool,
}

#[derive(Default)]
pub(super) struct Divergence {
    /// Values and local variables.
    varying: FxHashSet<Value>,
    /// The jumps that only some invocations may take.
    pub parking_jumps: FxHashMap<Value, Label>,
    /// Each statement that is or holds such a jump, with its target.
    parking_statements: FxHashSet<(Value, Label)>,
    /// The waits, the constructs around them, and what steers those.
    lockstep: FxHashSet<Value>,
}

impl Divergence {
    pub(super) fn of(m: &Module, function: FunctionId, outline: &Outline, givens: Givens<'_>) -> Self {
        let Givens { is_read_only, waits, varying_params, may_start_parked } = givens;
        let body = m.functions[function].body;
        let found = Self { varying: varying_params, ..Self::default() };
        let mut walk = Walk { m, outline, is_read_only, found, labels: Vec::new() };
        for walks in 1.. {
            let before = walk.found.size();
            walk.labels = vec![(Label::Return, may_start_parked)];
            walk.block(body);
            if walk.found.size() == before {
                break;
            } else if walks == MAX_EXACT_WALKS {
                walk.found.varying.extend(outline.writes.keys());
            }
        }
        let mut divergence = walk.found;
        let mut seeds = divergence.common_jumps(outline, Label::Return).collect::<Vec<_>>();
        m.visit(body, &mut |value| seeds.extend(is_wait(m.op(value), waits).then_some(value)));
        divergence.add_to_lockstep(m, outline, seeds);
        divergence
    }

    pub(super) fn is_uniform(&self, m: &Module, value: Value) -> bool {
        !m.op(value).is_place() && !self.varying.contains(&value)
    }

    pub(super) fn is_in_lockstep(&self, value: Value) -> bool {
        self.lockstep.contains(&value)
    }

    /// Whether an invocation may come out of `statement` parked until `label`.
    pub(super) fn parks(&self, statement: Value, label: Label) -> bool {
        self.parking_statements.contains(&(statement, label))
    }

    fn size(&self) -> usize {
        self.varying.len() + self.parking_jumps.len()
    }

    /// The jumps to `label` that all invocations take together.
    fn common_jumps(&self, outline: &Outline, label: Label) -> impl Iterator<Item = Value> {
        outline.jumps.get(&label).into_iter().flatten().copied().filter(|jump| !self.parking_jumps.contains_key(jump))
    }

    fn add_to_lockstep(&mut self, m: &Module, outline: &Outline, mut pending: Vec<Value>) {
        while let Some(value) = pending.pop() {
            if !self.lockstep.insert(value) {
                continue;
            }
            pending.extend(outline.writes.get(&value).into_iter().flatten());
            let Some(&parent) = outline.parents.get(&value) else { continue };
            pending.extend(parent.get());
            for label in [Label::After(value), Label::EndOfBlock(value)] {
                pending.extend(self.common_jumps(outline, label));
            }
            match m.op(value) {
                Op::Return => {}
                Op::Call(_) | Op::If(..) | Op::Switch(_) => {
                    pending.extend(m.args(value).filter(|&arg| self.is_uniform(m, arg)));
                }
                _ => m.inputs(value, &mut |input| pending.push(input)),
            }
        }
    }
}

struct Walk<'a> {
    m: &'a Module,
    outline: &'a Outline,
    is_read_only: &'a FlagTable<GlobalId>,
    found: Divergence,
    /// The labels around this point, two for each construct, and whether an invocation may be parked until each.
    labels: Vec<(Label, bool)>,
}

impl Walk<'_> {
    fn block(&mut self, block: Block) {
        let m = self.m;
        for &value in &m.blocks[block] {
            let mut varies = false;
            m.inputs(value, &mut |input| varies |= self.varies(input));
            match m.op(value) {
                op if op.has_blocks() => self.construct(value, varies),
                _ if let Some(&target) = self.outline.targets.get(&value) => self.jump(value, target, varies),
                Op::Load if !varies => {}
                Op::Store => self.write(m.root(m.arg(value, 0)), varies),
                _ if !varies && m.effects(value).is_empty() => {}
                op => {
                    self.found.varying.insert(value);
                    let written = m.args(value).filter(|_| op != Op::Load);
                    written.for_each(|place| self.write(m.root(place), true));
                }
            }
        }
    }

    fn varies(&self, input: Value) -> bool {
        match self.m.op(input) {
            Op::Global(global) => !self.is_read_only[global],
            _ => self.found.varying.contains(&input),
        }
    }

    fn innermost_parked(&self) -> Option<usize> {
        self.labels.iter().rposition(|label| label.1)
    }

    fn write(&mut self, variable: Value, varies: bool) {
        if self.m.op(variable) == Op::Local
            && (varies || self.innermost_parked() > Some(2 * self.outline.depth_of(variable)))
        {
            self.found.varying.insert(variable);
        }
    }

    fn construct(&mut self, construct: Value, varies: bool) {
        self.labels.push((Label::After(construct), false));
        if let Op::Loop(..) = self.m.op(construct) {
            // Whoever an earlier round has parked is so from the start of this one.
            self.labels.iter_mut().for_each(|(label, is_parked)| *is_parked |= self.found.parks(construct, *label));
        }
        for child in self.m.children(construct) {
            self.labels.push((Label::EndOfBlock(construct), varies));
            self.block(child);
            self.labels.pop();
        }
        self.labels.pop();
    }

    /// All can take a jump together unless it passes the label of a parked invocation, or replaces its result.
    fn jump(&mut self, jump: Value, target: Label, operand_varies: bool) {
        let Some(depth) = self.labels.iter().rposition(|label| label.0 == target) else { return };
        let parks = match self.m.op(jump) {
            Op::BreakIf => operand_varies,
            _ if self.m.arg_count(jump) > 0 => self.innermost_parked().is_some(),
            _ => self.innermost_parked() > Some(depth),
        };
        if !parks {
            return;
        }
        self.labels[depth].1 = true;
        if self.found.parking_jumps.insert(jump, target).is_none() {
            let holders = self.labels[depth..].iter().filter_map(|label| match label.0 {
                Label::After(construct) => Some(construct),
                _ => None,
            });
            self.found.parking_statements.extend(holders.chain([jump]).map(|statement| (statement, target)));
        }
    }
}
