//! Which functions use each global variable, and how.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::{Arena, Effects, FunctionId, GlobalId, Image, Module, Op, Stage, Table, Value, few};

#[derive(Clone, Debug, Default)]
pub struct GlobalUse {
    /// The functions that name it themselves, callees first.
    pub functions: SmallVec<[FunctionId; 2]>,
    /// The origin of the first instruction that uses it.
    pub first_use: Option<u32>,
    pub is_read: bool,
    /// The origin of the first instruction that writes it or uses it atomically.
    pub first_write: Option<u32>,
}

impl GlobalUse {
    #[inline]
    fn record(&mut self, function: FunctionId, origin: u32, effects: Effects) {
        if self.functions.last() != Some(&function) {
            self.functions.push(function);
        }
        self.first_use.get_or_insert(origin);
        self.is_read |= effects.contains(Effects::READS);
        self.first_write = self.first_write.or(effects.contains(Effects::WRITES).then_some(origin));
    }
}

pub struct Usage {
    pub globals: Arena<GlobalId, GlobalUse>,
    pub callees: Table<FunctionId, SmallVec<[FunctionId; 4]>>,
    /// Whether each function has a `Return`.
    pub returns: Table<FunctionId, bool>,
    /// The globals that each function names itself. Only a module with several entry points needs this.
    named: Arena<FunctionId, Vec<GlobalId>>,
}

impl Usage {
    pub fn of(m: &Module) -> Self {
        let mut usage = Self {
            globals: m.globals.side_table(),
            callees: m.functions.small_table(),
            returns: m.functions.small_table(),
            named: Arena::default(),
        };
        m.visit_all(|function, value| match m.op(value) {
            op @ (Op::Load | Op::Store) => {
                if let Some(global) = m.global_of(m.arg(value, 0)) {
                    let effects = if matches!(op, Op::Load) { Effects::READS } else { Effects::WRITES };
                    usage.globals[global].record(function, m[value].origin, effects);
                }
            }
            Op::Image(_) | Op::Atomic(..) | Op::ArrayLength | Op::Intrinsic(_) | Op::Call(_) | Op::RayQuery(_) => {
                usage.record_inputs(m, function, value);
            }
            Op::Interpolate(_) => usage.record_inputs(m, function, value),
            Op::Return => usage.returns[function] = true,
            _ => {}
        });
        if m.entry_points.len() > 1 {
            usage.named = m.functions.side_table();
            for (global, used) in usage.globals.iter() {
                used.functions.iter().for_each(|&function| usage.named[function].push(global));
            }
        }
        usage
    }

    /// For what is not a plain load or store, and may use any of its operands.
    #[inline(never)]
    fn record_inputs(&mut self, m: &Module, function: FunctionId, value: Value) {
        let effects = match m.op(value) {
            Op::Image(Image::Load) => Effects::READS,
            Op::Image(Image::Store) => Effects::WRITES,
            Op::Atomic(..) => Effects::all(),
            Op::Intrinsic(_) => m.effects(value),
            Op::Call(callee) => {
                self.callees[function].push(callee);
                Effects::all()
            }
            _ => Effects::empty(),
        };
        m.inputs(value, &mut |input| {
            if let Op::Global(global) = m.op(input) {
                self.globals[global].record(function, m[value].origin, effects);
            }
        });
    }

    /// Takes in the globals that have been added since, as unused.
    pub fn cover(&mut self, m: &Module) {
        while self.globals.len() < m.globals.len() {
            self.globals.push(GlobalUse::default());
        }
    }

    pub fn is_used(&self, global: GlobalId) -> bool {
        self.globals.get(global).is_some_and(|it| it.first_use.is_some())
    }

    pub fn is_written(&self, global: GlobalId) -> bool {
        self.globals.get(global).is_some_and(|it| it.first_write.is_some())
    }

    /// For each function, whether an entry point of a stage that `counts` has it or comes to call it.
    pub fn reached_from(&self, m: &Module, counts: impl Fn(Stage) -> bool) -> Table<FunctionId, bool> {
        let mut is_reached = m.functions.small_table();
        m.entry_points.iter().for_each(|entry| is_reached[entry.function] = counts(entry.stage));
        for &function in m.call_order.iter().rev() {
            if is_reached[function] {
                self.callees[function].iter().for_each(|&callee| is_reached[callee] = true);
            }
        }
        is_reached
    }

    /// The function of an entry point, and all that it comes to call.
    pub fn functions_of(&self, m: &Module, entry: FunctionId) -> SmallVec<[FunctionId; 4]> {
        if m.entry_points.len() == 1 {
            return m.live_functions();
        }
        let mut functions = few::<[_; 4]>([entry]);
        let mut seen = FxHashSet::default();
        let mut done = 0;
        while let Some(&caller) = functions.get(done) {
            functions.extend(self.callees[caller].iter().copied().filter(|&callee| seen.insert(callee)));
            done += 1;
        }
        functions
    }

    /// The globals that an entry point's function uses, itself or through calls, in the order of their declarations.
    pub fn globals_of(&self, m: &Module, entry: FunctionId) -> SmallVec<[GlobalId; 16]> {
        if m.entry_points.len() == 1 {
            return few(self.globals.handles().filter(|&global| self.is_used(global)));
        }
        let functions = self.functions_of(m, entry).into_iter();
        let mut globals: SmallVec<[_; 16]> = functions.flat_map(|function| &self.named[function]).copied().collect();
        globals.sort_unstable();
        globals.dedup();
        globals
    }
}
