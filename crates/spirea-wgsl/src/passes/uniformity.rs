//! WGSL's uniformity analysis, so that a barrier that it would reject is mended or refused here.
//!
//! Each value, and control flow itself, has the set of things that could make it differ between invocations. Sets only
//! grow, so a loop is walked until they stop.

use rustc_hash::{FxHashMap, FxHashSet};

use super::complete::Behavior;
use super::prelude::*;

/// A bit for each cause: the two below, then the function's parameters.
type Causes = u64;
const VARIES: Causes = 1;
/// The control flow that the function is called in.
const CALLER: Causes = 2;

/// The last parameters share a bit.
fn parameter(index: usize) -> Causes {
    4 << index.min(61)
}

type Variables = FxHashMap<Value, Causes>;

#[derive(Clone, Default)]
struct Summary {
    /// What must be uniform, with a barrier that needs it.
    required: Vec<(Causes, u32)>,
    result: Causes,
    /// What the variables behind its references hold when it returns.
    references: Variables,
}

pub(super) fn prove_barriers_uniform(m: &mut Module, cx: &Context<'_>) -> Result {
    let Err(barrier) = Analysis::run(m, cx, None) else { return Ok(()) };
    // A load of workgroup memory that all invocations make together can be made uniform.
    // Mending one whose address depends on a parameter asks the callers for a uniform argument, so that comes last.
    let Some(loads) = [CALLER, !VARIES].into_iter().find_map(|causes| Analysis::run(m, cx, Some(causes)).ok()) else {
        m.origin = barrier;
        let error = m.refuse(NON_UNIFORM_BARRIER, "WGSL cannot see that every invocation reaches this barrier");
        return Err(
            error.help("make the branches around it depend only on uniforms, read-only buffers and the workgroup's id")
        );
    };
    m.rewrite_all(|m, value| match loads.contains(&value) {
        true => Edit::Replace(load_uniformly(m, m.arg(value, 0))),
        false => Edit::Keep,
    });
    Ok(())
}

/// WGSL has no pointer to a component, so this loads its vector.
fn load_uniformly(m: &mut Module, place: Value) -> Value {
    let path: Values = m.path(place).collect();
    let whole = path.split_last().map(|(&last, outer)| (m.access(m.root(place), outer), last));
    match whole.filter(|it| matches!(m.ty(it.0), Type::Vector(..))) {
        Some((vector, component)) => {
            let vector = load_uniformly(m, vector);
            m.extract(vector, component)
        }
        None => {
            let ty = if let Type::Atomic(held) = m.ty(place) { Type::Scalar(held) } else { m.ty(place) };
            call(m, "workgroupUniformLoad", Effects::all(), ty, &[place])
        }
    }
}

struct Analysis<'a> {
    m: &'a Module,
    cx: &'a Context<'a>,
    /// In the function being walked, count on `workgroupUniformLoad` where the address has no causes but these.
    mends: Option<Causes>,
    mended: FxHashSet<Value>,
    summaries: Arena<FunctionId, Summary>,
    values: Arena<Value, Causes>,
    current: Summary,
    variables: Variables,
    /// What the variables hold at the breaks from each construct, and at the continues of the innermost loop.
    at_breaks: FxHashMap<Value, Variables>,
    at_continues: Variables,
    /// The control flow and the variables at the start of each loop.
    at_loops: FxHashMap<Value, (Causes, Variables)>,
    innermost_loop: Value,
}

/// Adds `from` to `into`, and returns whether that changed it.
fn join(into: &mut Variables, from: &Variables) -> bool {
    from.iter().fold(false, |is_changed, (&variable, &causes)| {
        let held = into.entry(variable).or_default();
        is_changed | (std::mem::replace(held, *held | causes) != *held)
    })
}

impl<'a> Analysis<'a> {
    /// The loads to mend, or the origin of a barrier that fails.
    fn run(m: &'a Module, cx: &'a Context<'a>, mends: Option<Causes>) -> std::result::Result<FxHashSet<Value>, u32> {
        let mut analysis = Self {
            m,
            cx,
            mends,
            mended: FxHashSet::default(),
            summaries: m.functions.side_table(),
            values: m.value_table(),
            current: Summary::default(),
            variables: Variables::default(),
            at_breaks: FxHashMap::default(),
            at_continues: Variables::default(),
            at_loops: FxHashMap::default(),
            innermost_loop: Value::NONE,
        };
        for &function in &m.call_order {
            analysis.function(function, mends);
            if let Some(&(_, barrier)) = analysis.summaries[function].required.iter().find(|it| it.0 & VARIES != 0) {
                return Err(barrier);
            }
        }
        Ok(analysis.mended)
    }

    fn function(&mut self, function: FunctionId, mends: Option<Causes>) {
        let m = self.m;
        let Function { ref params, body, .. } = m.functions[function];
        let signature = m.entry_points.iter().position(|it| it.function == function).map(|it| &self.cx.signatures[it]);
        self.variables.clear();
        for (index, &param) in params.iter().enumerate() {
            let built_in = signature.map(|signature| signature.inputs[index].built_in);
            self.values[param] = match built_in {
                Some(Some("workgroup_id" | "num_workgroups" | "subgroup_size" | "num_subgroups")) => 0,
                Some(_) => VARIES,
                None => parameter(index),
            };
            self.variables.extend((m.op(param) == Op::Reference).then_some((param, parameter(index))));
        }
        // A function that already waits asks nothing new of its callers by waiting more.
        let mut waits = signature.is_some();
        m.visit(body, &mut |value| waits |= matches!(m.op(value), Op::Barrier(_)));
        self.mends = mends.filter(|_| waits);
        self.block(body, CALLER);
        join(&mut self.current.references, &self.variables);
        self.summaries[function] = std::mem::take(&mut self.current);
    }

    fn require(&mut self, causes: Causes, origin: u32) {
        if !self.current.required.iter().any(|it| it.0 == causes) {
            self.current.required.push((causes, origin));
        }
    }

    /// The causes of a value; for a place, those of its indices.
    fn of(&self, value: Value) -> Causes {
        match self.m.op(value).is_place() {
            true => self.m.path(value).fold(0, |causes, index| causes | self.values[index]),
            false => self.values[value],
        }
    }

    /// Returns the causes of control flow after `block`.
    fn block(&mut self, block: Block, mut flow: Causes) -> Causes {
        let m = self.m;
        for &value in &m.blocks[block] {
            let (op, origin, place) = (m.op(value), m[value].origin, m.arg(value, 0));
            let operands = m.args(value).fold(flow, |causes, arg| causes | self.of(arg));
            self.values[value] = operands;
            match op {
                Op::Load => self.values[value] |= self.contents(value, operands),
                Op::Store if !matches!(m.op(m.root(place)), Op::Global(_)) => {
                    let held = self.variables.entry(m.root(place)).or_default();
                    *held = operands | if m.op(place) == Op::Access { *held } else { 0 };
                }
                Op::Intrinsic(id) if m.intrinsics[id].name == "atomicLoad" => {
                    self.values[value] |= self.contents(value, operands);
                }
                Op::Intrinsic(_) | Op::Math(_) if !m.effects(value).is_empty() => self.values[value] |= VARIES,
                Op::Barrier(_) => self.require(flow, origin),
                Op::Call(callee) => self.call(value, callee, flow),
                Op::If(..) | Op::Switch(_) | Op::Loop(..) => {
                    let after =
                        if let Op::Loop(..) = op { self.repeat(value, flow) } else { self.branch(value, operands) };
                    join(&mut self.variables, &self.at_breaks.remove(&value).unwrap_or_default());
                    // Invocations meet again only after what all of them must come out of.
                    flow = if Behavior::of(m, value) == Behavior::GOES_ON { flow } else { after };
                }
                Op::BreakIf => {
                    join(self.at_breaks.entry(self.innermost_loop).or_default(), &self.variables);
                    flow = operands;
                }
                Op::Break(construct) => _ = join(self.at_breaks.entry(construct).or_default(), &self.variables),
                Op::Continue => _ = join(&mut self.at_continues, &self.variables),
                Op::Return => {
                    self.current.result |= operands;
                    join(&mut self.current.references, &self.variables);
                }
                _ => {}
            }
            if op.is_jump() {
                self.variables.clear();
            }
        }
        flow
    }

    /// The causes of what `load` finds in its variable.
    fn contents(&mut self, load: Value, address: Causes) -> Causes {
        let place = self.m.arg(load, 0);
        let Some(global) = self.m.global_of(place) else {
            return self.variables.get(&self.m.root(place)).copied().unwrap_or(0);
        };
        match self.m.globals[global].space {
            Space::Workgroup if self.mends.is_some_and(|allowed| address & !allowed == 0) => {
                self.mended.insert(load);
                self.require(address, self.m[load].origin);
                0
            }
            Space::Workgroup => {
                // An earlier walk of its loop may not have seen yet that the loop varies.
                self.mended.remove(&load);
                VARIES
            }
            _ if self.cx.resource(global).is_some_and(|it| it.access == Access::Read) => 0,
            _ => VARIES,
        }
    }

    fn call(&mut self, call: Value, callee: FunctionId, flow: Causes) {
        let (m, summary) = (self.m, self.summaries[callee].clone());
        let arguments: Vec<_> =
            m.args(call).map(|arg| self.of(arg) | self.variables.get(&arg).unwrap_or(&0) | flow).collect();
        let here = |causes: Causes| {
            let of_arguments = arguments.iter().enumerate().filter(|(index, _)| causes & parameter(*index) != 0);
            of_arguments.fold(causes & VARIES | flow, |all, (_, argument)| all | argument)
        };
        summary.required.iter().for_each(|&(causes, origin)| self.require(here(causes), origin));
        self.values[call] = here(summary.result);
        for (argument, param) in m.args(call).zip(&m.functions[callee].params).filter(|(it, _)| m.op(*it).is_place()) {
            self.variables.insert(argument, here(summary.references.get(param).copied().unwrap_or(0)));
        }
    }

    fn branch(&mut self, branch: Value, condition: Causes) -> Causes {
        let (before, mut after, mut flow) = (std::mem::take(&mut self.variables), Variables::default(), 0);
        for child in self.m.children(branch) {
            self.variables.clone_from(&before);
            flow |= self.block(child, condition);
            join(&mut after, &self.variables);
        }
        self.variables = after;
        flow
    }

    fn repeat(&mut self, repeat: Value, mut flow: Causes) -> Causes {
        let Op::Loop(body, continuing) = self.m.op(repeat) else { return flow };
        let outer = (std::mem::replace(&mut self.innermost_loop, repeat), std::mem::take(&mut self.at_continues));
        let (mut start_flow, mut start) = self.at_loops.remove(&repeat).unwrap_or_default();
        join(&mut start, &self.variables);
        loop {
            start_flow |= flow;
            self.variables.clone_from(&start);
            flow = self.block(body, start_flow);
            join(&mut self.variables, &self.at_continues);
            flow = self.block(continuing, flow);
            if !join(&mut start, &self.variables) && flow & !start_flow == 0 {
                break;
            }
        }
        self.at_loops.insert(repeat, (start_flow, start));
        self.variables.clear();
        (self.innermost_loop, self.at_continues) = outer;
        flow
    }
}
