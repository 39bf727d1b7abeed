//! Along an axis where the workgroup's size is 1, the global id is the workgroup's id, and the local id is 0.
//!
//! WGSL knows that those are the same in every invocation, so a barrier may stand under a test of them. It does not tell
//! the components of a vector apart, so each such component is computed again as a scalar, in case it is read alone.

use rustc_hash::FxHashMap;
use spirea_ir::analysis::Scopes;
use spirea_ir::{BuiltIn, Edit, Has, Kind, Module, Op, Scalar, Space, Stage, Type, Value, Values};

/// For each component of a vector, a scalar with its value that is free of the other axes, or nothing.
type Lanes = [Value; 4];
/// For each component of a vector, the axis whose id it is, if that has size 1. Unlike lanes, these hold in any function.
type Axes = [Option<(BuiltIn, u32)>; 4];

const IDS: Type = Scalar::U32.times(3);

pub(super) fn simplify_unit_axes(m: &mut Module) {
    if !m.has(Has::BARRIER) {
        return;
    }
    let sizes = || m.entry_points.iter().filter(|it| it.stage == Stage::Compute).map(|it| it.workgroup_size);
    let is_unit = [0, 1, 2].map(|axis| sizes().all(|size| m.constant_index(size[axis]) == Some(1)));
    if !is_unit.contains(&true) {
        return;
    }
    let mut tracer = Tracer::new(m, is_unit);
    // Callers come first, since they say what parameters hold.
    for function in m.live_functions().into_iter().rev() {
        let params = m.functions[function].params.clone();
        let body = m.functions[function].body;
        m.prepend(body, |m| params.into_iter().for_each(|param| tracer.read_axes(m, param, param)));
        m.rewrite(body, |m, value| tracer.trace(m, value).get().map_or(Edit::Keep, Edit::Replace));
    }
}

struct Tracer {
    is_unit: [bool; 3],
    scopes: Scopes,
    /// For each variable, how many instructions may write each of its components.
    writes: FxHashMap<Value, [u32; 4]>,
    /// Of vectors.
    lanes: FxHashMap<Value, Lanes>,
    /// Of local variables, with the store that gives them.
    stored: FxHashMap<Value, (Value, Lanes)>,
    /// Of built-in variables, parameters and private variables.
    axes: FxHashMap<Value, Axes>,
    /// The scalars that are the id of an axis and nothing more.
    ids: FxHashMap<Value, (BuiltIn, u32)>,
}

impl Tracer {
    fn new(m: &Module, is_unit: [bool; 3]) -> Self {
        let mut axes = FxHashMap::default();
        for global in m.globals.values().iter().filter(|it| m.ty(it.place).with_kind(Kind::Unsigned) == IDS) {
            if let Some(id @ (BuiltIn::GlobalInvocationId | BuiltIn::LocalInvocationId)) = global.io.built_in {
                let of_axis = |axis| (is_unit.get(axis) == Some(&true)).then_some((id, axis as u32));
                axes.insert(global.place, std::array::from_fn(of_axis));
            }
        }
        let (lanes, stored, ids) = Default::default();
        Self { is_unit, scopes: Scopes::of(m), writes: count_writes(m), lanes, stored, axes, ids }
    }

    /// Returns what to put in the place of `value`, if anything.
    fn trace(&mut self, m: &mut Module, value: Value) -> Value {
        let [first, second] = m.first_args(value);
        match m.op(value) {
            Op::Load => return self.load(m, value),
            Op::Extract => return lane_at(m, self.lanes_of(first), second),
            Op::Store => self.store(m, value),
            Op::Call(callee) => {
                for (&param, argument) in m.functions[callee].params.iter().zip(m.args(value)) {
                    let given = self.axes_of(self.lanes_of(argument));
                    let agreed = self.axes.entry(param).or_insert(given);
                    *agreed = std::array::from_fn(|lane| given[lane].filter(|_| given[lane] == agreed[lane]));
                }
            }
            _ if matches!(m.ty(value), Type::Vector(..)) => return self.vector(m, value),
            _ => {}
        }
        Value::NONE
    }

    fn lanes_of(&self, value: Value) -> Lanes {
        self.lanes.get(&value).copied().unwrap_or_default()
    }

    fn axes_of(&self, lanes: Lanes) -> Axes {
        lanes.map(|lane| self.ids.get(&lane).copied())
    }

    /// Gives `vector` the lanes that the axes of `source` stand for.
    fn read_axes(&mut self, m: &mut Module, source: Value, vector: Value) {
        let (Some(&axes), Some(scalar)) = (self.axes.get(&source), m.ty(source).scalar()) else { return };
        let lanes = axes.map(|axis| {
            let Some(id @ (built_in, axis)) = axis else { return Value::NONE };
            let all = if built_in == BuiltIn::GlobalInvocationId {
                m.read_built_in(BuiltIn::WorkgroupId, IDS)
            } else {
                m.zero(IDS)
            };
            let unsigned = m.part(all, axis);
            let lane = m.bitcast(unsigned, Type::Scalar(scalar));
            self.ids.insert(lane, id);
            lane
        });
        self.lanes.insert(vector, lanes);
    }

    fn load(&mut self, m: &mut Module, load: Value) -> Value {
        let place = m.arg(load, 0);
        let variable = m.root(m.arg(load, 0));
        let built_in = m.global_of(place).and_then(|global| m.globals[global].io.built_in);
        if built_in == Some(BuiltIn::LocalInvocationIndex) && self.is_unit == [true; 3] {
            return m.zero(m.ty(load));
        }
        match self.stored.get(&variable) {
            Some(&(store, lanes)) if self.scopes.sees(load, store) => _ = self.lanes.insert(load, lanes),
            _ => self.read_axes(m, variable, load),
        }
        let index = m.path(place).next();
        index.map_or(Value::NONE, |index| lane_at(m, self.lanes.remove(&load).unwrap_or_default(), index))
    }

    /// A variable keeps the lanes that nothing else writes.
    fn store(&mut self, m: &Module, store: Value) {
        let [variable, vector] = m.first_args(store);
        let (Some(writes), Some(lanes)) = (self.writes.get(&variable), self.lanes.get(&vector)) else { return };
        let kept = std::array::from_fn(|lane| if writes[lane] == 1 { lanes[lane] } else { Value::NONE });
        match m.op(variable) {
            Op::Local => _ = self.stored.insert(variable, (store, kept)),
            Op::Global(id) if m.globals[id].space == Space::Private && m.globals[id].initializer == Value::NONE => {
                self.axes.insert(variable, self.axes_of(kept));
            }
            _ => {}
        }
    }

    fn vector(&mut self, m: &mut Module, vector: Value) -> Value {
        let op = m.op(vector);
        let count = m.ty(vector).components() as usize;
        let operands = m.arg_list(vector);
        if !operands.iter().any(|operand| self.lanes.contains_key(operand) || self.ids.contains_key(operand)) {
            return Value::NONE;
        }
        let mut lanes: Values = match op {
            Op::Swizzle(picks) => picks.iter().map(|&pick| self.lanes_of(operands[0])[usize::from(pick)]).collect(),
            Op::Construct => {
                let lanes_of = |&part: &Value| match m.ty(part).components() as usize {
                    1 => Values::from_slice(&[part]),
                    count => Values::from_slice(&self.lanes_of(part)[..count]),
                };
                operands.iter().flat_map(lanes_of).cycle().take(count).collect()
            }
            Op::Binary(_) | Op::Convert | Op::Bitcast | Op::Negate | Op::Not
                if operands.iter().all(|&it| m.ty(it).components() as usize == count) =>
            {
                (0..count).map(|lane| self.operate(m, vector, lane)).collect()
            }
            _ => return Value::NONE,
        };
        lanes.truncate(count);
        if matches!(op, Op::Swizzle(_)) && !lanes.contains(&Value::NONE) {
            return m.construct(m.ty(vector), &lanes);
        }
        self.lanes.insert(vector, std::array::from_fn(|lane| lanes.get(lane).copied().unwrap_or_default()));
        Value::NONE
    }

    /// One lane of an operation that takes the components one by one.
    fn operate(&mut self, m: &mut Module, vector: Value, lane: usize) -> Value {
        let operands = m.arg_list(vector);
        if operands.iter().all(|&operand| self.lanes_of(operand)[lane] == Value::NONE) {
            return Value::NONE;
        }
        let scalar =
            |&operand: &Value| self.lanes_of(operand)[lane].get().unwrap_or_else(|| m.part(operand, lane as u32));
        let scalars: Values = operands.iter().map(scalar).collect();
        let result = m.emit(m.op(vector), m.types.part(m.ty(vector), 0), &scalars);
        m[result].marks = m[vector].marks;
        if m.op(vector) == Op::Bitcast
            && let Some(&id) = self.ids.get(&scalars[0])
        {
            self.ids.insert(result, id);
        }
        result
    }
}

fn lane_at(m: &Module, lanes: Lanes, index: Value) -> Value {
    m.constant_index(index).and_then(|index| lanes.get(index as usize).copied()).unwrap_or_default()
}

fn count_writes(m: &Module) -> FxHashMap<Value, [u32; 4]> {
    let mut writes = FxHashMap::<_, [u32; 4]>::default();
    m.visit_all(|_, value| {
        for place in m.args(value).filter(|&arg| m.op(arg).is_place() && m.op(value) != Op::Load) {
            let only = m.path(place).next().and_then(|index| m.constant_index(index));
            let counts = (0..).zip(writes.entry(m.root(place)).or_default());
            counts.for_each(|(lane, count)| *count += u32::from(only.is_none_or(|only| only == lane)));
        }
    });
    writes
}
