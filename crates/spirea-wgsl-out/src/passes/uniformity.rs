//! WGSL's uniformity analysis, so that a barrier or a derivative that it would reject can be seen to.
//!
//! Each value, and control flow itself, has the set of things that could make it differ between invocations. Sets only
//! grow, so a loop is walked until they stop.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_back::resource::read_only;
use spirea_back::signature::Varying;
use spirea_ir::{Arena, Block, Effects, FlagTable, Function, FunctionId, GlobalId, Module, Op, Space, Stage, Value};

use super::complete::Behavior;
use super::variable_causes::{CALLER, Causes, Lifetimes, Meeting, Variables};
use crate::context::Context;

/// The causes are this, [`CALLER`], and then the function's parameters.
pub(super) const VARIES: Causes = 1;

/// The last parameters share a bit.
fn parameter(index: usize) -> Causes {
    4 << index.min(61)
}

/// A cause may move on by only one variable in each walk of a loop. After so many walks, it is given to them all.
const MAX_EXACT_WALKS: u32 = 256;

pub(super) const UNIFORM_LOAD: &str = "workgroupUniformLoad";

/// What must stand in uniform control flow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Barriers,
    Derivatives,
}

#[inline]
pub(super) fn is_derivative(m: &Module, value: Value) -> bool {
    match m.op(value) {
        Op::Math(math) => math.is_derivative(),
        Op::Intrinsic(id) => m.effects(value) == Effects::CONVERGES && m.intrinsics[id].name.starts_with("texture"),
        _ => false,
    }
}

pub(super) fn is_uniform_input(stage: Stage, input: &Varying) -> bool {
    stage == Stage::Compute
        && matches!(input.built_in, Some("workgroup_id" | "num_workgroups" | "subgroup_size" | "num_subgroups"))
}

/// The causes of control flow, with the branch that is most to blame for them.
#[derive(Clone, Copy, Default)]
struct Flow {
    causes: Causes,
    branch: Value,
}

impl Flow {
    fn join(self, other: Self) -> Self {
        let is_worse = other.causes & !self.causes != 0 && self.causes & VARIES == 0;
        Self { causes: self.causes | other.causes, branch: if is_worse { other.branch } else { self.branch } }
    }

    fn under(self, branch: Value, causes: Causes) -> Self {
        self.join(Self { causes, branch })
    }
}

#[derive(Clone, Default)]
struct Summary {
    /// What must be uniform, with a barrier that needs it.
    required: Vec<(Flow, Value)>,
    result: Causes,
    /// Its references, with what the variables behind them hold when it returns.
    references: FxHashMap<Value, Causes>,
}

/// A barrier that some invocations may miss, and the branch where they may part from the others.
pub(super) struct Divergence {
    pub barrier: Value,
    pub branch: Value,
}

/// Where the analysis may count on `workgroupUniformLoad`, which waits as a barrier does.
#[derive(Default)]
pub(super) struct Mending {
    /// The causes that the address of such a load may have.
    pub allowed: Causes,
    /// The functions that may make one.
    pub may_wait: FxHashSet<FunctionId>,
    /// For a function that may not, a copy that may, to call in its place where every invocation does.
    pub twins: FxHashMap<FunctionId, FunctionId>,
}

/// The loads to make uniform and the calls to send to a twin, so that every `subject` is in uniform control flow.
pub(super) fn analyse(
    m: &Module,
    cx: &Context,
    subject: Subject,
    mending: &Mending,
) -> Result<FxHashSet<Value>, Divergence> {
    let mut analysis = Analysis {
        m,
        cx,
        subject,
        mending,
        may_wait: false,
        has_failed: false,
        mended: FxHashSet::default(),
        summaries: m.functions.side_table(),
        values: m.value_table(),
        current: Summary::default(),
        variables: Variables::new(m),
        lifetimes: OnceCell::new(),
        is_read_only: read_only(m, &cx.resources),
        ends: FxHashMap::default(),
        continuings: Vec::new(),
        at_loops: FxHashMap::default(),
    };
    for &function in &m.call_order {
        analysis.function(function);
        let required = &analysis.summaries[function].required;
        if let Some(&(flow, barrier)) = required.iter().find(|it| it.0.causes & VARIES != 0) {
            return Err(Divergence { barrier, branch: flow.branch });
        }
    }
    Ok(analysis.mended)
}

struct Analysis<'a> {
    m: &'a Module,
    cx: &'a Context,
    subject: Subject,
    mending: &'a Mending,
    /// Whether the function being walked may.
    may_wait: bool,
    /// Whether something that must be uniform varies. Causes only grow, so the rest of the walk cannot change that.
    has_failed: bool,
    mended: FxHashSet<Value>,
    summaries: Arena<FunctionId, Summary>,
    values: Arena<Value, Causes>,
    current: Summary,
    variables: Variables,
    /// Only a loop needs them.
    lifetimes: OnceCell<Lifetimes>,
    is_read_only: FlagTable<GlobalId>,
    /// The end of each open construct, and the continuing block of each open loop, the innermost last.
    ends: FxHashMap<Value, Meeting>,
    continuings: Vec<(Value, Meeting)>,
    /// What each loop's back edge has been seen to add: to control flow, and to variables.
    at_loops: FxHashMap<Value, (Flow, FxHashMap<Value, Causes>)>,
}

impl Analysis<'_> {
    fn function(&mut self, function: FunctionId) {
        let m = self.m;
        let Function { ref params, body, .. } = m.functions[function];
        let entry = m.functions[function].entry_point;
        self.variables.is_reached = true;
        for (index, &param) in params.iter().enumerate() {
            self.values[param] = match entry {
                Some(at) if is_uniform_input(m.entry_points[at].stage, &self.cx.signatures[at].inputs[index]) => 0,
                Some(_) => VARIES,
                None => parameter(index),
            };
            if m.op(param) == Op::Reference {
                self.variables.set(param, parameter(index));
                self.current.references.insert(param, 0);
            }
        }
        self.may_wait = self.mending.may_wait.contains(&function);
        self.block(body, Flow { causes: CALLER, branch: Value::NONE });
        self.leave_function();
        self.summaries[function] = std::mem::take(&mut self.current);
    }

    fn leave_function(&mut self) {
        self.current.references.iter_mut().for_each(|(&param, causes)| *causes |= self.variables.get(param));
    }

    fn leave(&mut self, construct: Value) {
        self.ends.get_mut(&construct).into_iter().for_each(|end| self.variables.arrive_at(end));
    }

    fn continue_loop(&mut self) {
        self.continuings.last_mut().into_iter().for_each(|(_, continuing)| self.variables.arrive_at(continuing));
    }

    fn require(&mut self, flow: Flow, barrier: Value) {
        self.has_failed |= flow.causes & VARIES != 0;
        if !self.current.required.iter().any(|it| it.0.causes == flow.causes) {
            self.current.required.push((flow, barrier));
        }
    }

    fn can_mend(&self, causes: Causes) -> bool {
        self.may_wait && causes & !self.mending.allowed == 0
    }

    /// The causes of a value; for a place, those of its indices.
    fn of(&self, value: Value) -> Causes {
        match self.m.op(value).is_place() {
            true => self.m.path(value).fold(0, |causes, index| causes | self.values[index]),
            false => self.values[value],
        }
    }

    /// Returns the control flow after `block`.
    fn block(&mut self, block: Block, mut flow: Flow) -> Flow {
        let m = self.m;
        for &value in &m.blocks[block] {
            if self.has_failed {
                break;
            }
            let op = m.op(value);
            let place = m.arg(value, 0);
            let operands = m.args(value).fold(flow.causes, |causes, arg| causes | self.of(arg));
            self.values[value] = operands;
            match op {
                Op::Load => self.values[value] |= self.contents(value, operands),
                Op::Store if !matches!(m.op(m.root(place)), Op::Global(_)) => {
                    let kept = if m.op(place) == Op::Access { self.variables.get(m.root(place)) } else { 0 };
                    self.variables.set(m.root(place), operands | kept);
                }
                Op::Intrinsic(id) if m.intrinsics[id].name == "atomicLoad" => {
                    self.values[value] |= self.contents(value, operands);
                }
                Op::Intrinsic(id) if m.intrinsics[id].name == UNIFORM_LOAD => {}
                Op::Intrinsic(_) | Op::Math(_) if !m.effects(value).is_empty() => {
                    self.values[value] |= VARIES;
                    if self.subject == Subject::Derivatives && is_derivative(m, value) {
                        self.require(flow, value);
                    }
                }
                Op::Barrier(_) => self.require(flow, value),
                Op::Call(callee) => self.call(value, callee, flow),
                Op::If(..) | Op::Switch(_) | Op::Loop(..) => {
                    let start = self.variables.mark();
                    self.ends.insert(value, self.variables.meeting());
                    let after = match op {
                        Op::Loop(..) => self.repeat(value, flow),
                        _ => self.branch(value, flow.under(value, operands)),
                    };
                    self.ends.remove(&value).into_iter().for_each(|end| self.variables.go_on_from(end));
                    // No jump out of a loop leads further than its end, so no meeting has marked a point inside it.
                    if let Op::Loop(..) = op {
                        let lifetimes = self.lifetimes.get_or_init(|| Lifetimes::of(m));
                        self.variables.condense_since(start, |variable| lifetimes.outlives(variable, value));
                    }
                    // Invocations meet again only after what all of them must come out of.
                    if after.causes != flow.causes && Behavior::of(m, value) != Behavior::GOES_ON {
                        flow = after;
                    }
                }
                Op::BreakIf => {
                    self.leave(self.continuings.last().map_or(Value::NONE, |it| it.0));
                    flow = flow.under(value, operands);
                }
                Op::Break(construct) => self.leave(construct),
                Op::Continue => self.continue_loop(),
                Op::Return => {
                    self.current.result |= operands;
                    self.leave_function();
                }
                _ => {}
            }
            self.variables.is_reached &= !op.is_jump();
        }
        flow
    }

    /// The causes of what `load` finds in its variable.
    fn contents(&mut self, load: Value, address: Causes) -> Causes {
        let place = self.m.arg(load, 0);
        let Some(global) = self.m.global_of(place) else {
            return self.variables.get(self.m.root(place));
        };
        match self.m.globals[global].space {
            Space::Workgroup if self.can_mend(address) => {
                self.mended.insert(load);
                self.require(Flow { causes: address, branch: Value::NONE }, load);
                0
            }
            Space::Workgroup => {
                // An earlier walk of its loop may not have seen yet that the loop varies.
                self.mended.remove(&load);
                VARIES
            }
            _ if self.is_read_only[global] => 0,
            _ => VARIES,
        }
    }

    fn call(&mut self, call: Value, mut callee: FunctionId, flow: Flow) {
        let m = self.m;
        let arguments: Vec<_> = m.args(call).map(|arg| self.of(arg) | self.variables.get(arg) | flow.causes).collect();
        let here = |causes: Causes| {
            let of_arguments = arguments.iter().enumerate().filter(|(index, _)| causes & parameter(*index) != 0);
            of_arguments.fold(causes & VARIES | flow.causes, |all, (_, argument)| all | argument)
        };
        let can_call = |&&twin: &&FunctionId| {
            let required = &self.summaries[twin].required;
            !required.is_empty() && required.iter().all(|it| self.can_mend(here(it.0.causes)))
        };
        if let Some(&twin) = self.mending.twins.get(&callee).filter(can_call) {
            self.mended.insert(call);
            callee = twin;
        } else {
            self.mended.remove(&call);
        }
        let summary = self.summaries[callee].clone();
        for &(inner, barrier) in &summary.required {
            self.require(flow.under(inner.branch, here(inner.causes)), barrier);
        }
        self.values[call] = here(summary.result);
        for (argument, param) in m.args(call).zip(&m.functions[callee].params).filter(|(it, _)| m.op(*it).is_place()) {
            self.variables.set(argument, here(summary.references.get(param).copied().unwrap_or(0)));
        }
    }

    fn branch(&mut self, branch: Value, inside: Flow) -> Flow {
        let mut flow = inside;
        for child in self.m.children(branch) {
            let start = self.variables.mark();
            flow = flow.join(self.block(child, inside));
            self.leave(branch);
            self.variables.go_back_to(start);
        }
        flow
    }

    fn repeat(&mut self, repeat: Value, mut flow: Flow) -> Flow {
        let Op::Loop(body, continuing) = self.m.op(repeat) else { return flow };
        let (mut start_flow, mut added) = self.at_loops.remove(&repeat).unwrap_or_default();
        for walks in 1.. {
            start_flow = start_flow.join(flow);
            added.iter().for_each(|(&local, causes)| self.variables.set(local, self.variables.get(local) | causes));
            let start = self.variables.mark();
            self.continuings.push((repeat, self.variables.meeting()));
            flow = self.block(body, start_flow);
            self.continue_loop();
            if let Some((_, meeting)) = self.continuings.last_mut() {
                self.variables.go_on_from(std::mem::replace(meeting, self.variables.meeting()));
            }
            flow = self.block(continuing, flow);
            self.continuings.pop();

            let mut is_settled = flow.causes & !start_flow.causes == 0;
            let changed = self.variables.held_at(start).into_iter();
            let lifetimes = self.lifetimes.get_or_init(|| Lifetimes::of(self.m));
            for (variable, before) in changed.filter(|it| lifetimes.outlives(it.0, repeat)) {
                let new = self.variables.get(variable) & !before;
                *added.entry(variable).or_default() |= new;
                is_settled &= new == 0;
            }
            self.variables.go_back_to(start);
            if is_settled {
                break;
            } else if walks >= MAX_EXACT_WALKS {
                self.spread(repeat, &mut added);
            }
        }
        self.at_loops.insert(repeat, (start_flow, added));
        flow
    }

    /// Gives each variable that a loop may write all the causes that its back edge adds to any.
    fn spread(&self, repeat: Value, added: &mut FxHashMap<Value, Causes>) {
        let m = self.m;
        let all = added.values().fold(0, |all, causes| all | causes);
        let mut spread_to_writes = |value| {
            let places = m.args(value).filter(|&arg| m.op(value) != Op::Load && m.op(arg).is_place());
            added.extend(places.map(|place| (m.root(place), all)));
        };
        m.children(repeat).into_iter().for_each(|child| m.visit(child, &mut spread_to_writes));
    }
}
