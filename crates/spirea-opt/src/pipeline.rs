//! The order of the passes.

use spirea_spirv::grammar::FunctionControl;
use spirea_val::Options as ValidateOptions;

use crate::analysis::{Calls, Locals};
use crate::check;
use crate::edit::reorder;
use crate::form::{Function, Module, Numbering};
use crate::limits::{Budget, Limits};
use crate::options::{Level, Options};
use crate::passes::{
    blocks, capabilities, constants, dead_code, dead_globals, if_conversion, inline, parameters, privates, promote,
    propagate, sampled_images, simplify, split, strip, tables, unroll,
};

/// A function that still changes after this many rounds is left as it is.
const MOST_ROUNDS: usize = 12;

/// A debug build validates after each pass, unless the module has more ids than this.
const MOST_IDS_VERIFIED: usize = 2000;

pub(crate) fn run(module: &mut Module, options: &Options, rules: &ValidateOptions) {
    let limits = if options.level == Level::Size { Limits::FOR_SIZE } else { Limits::FOR_SPEED };
    let budget = Budget::new(module.id_count());
    let mut pipeline = Pipeline { module, limits, budget, verified: (!options.specializes()).then_some(rules) };
    if options.strip_debug {
        pipeline.on_module("strip debug", strip::debug);
    }
    if options.strip_non_semantic {
        pipeline.on_module("strip non-semantic", strip::non_semantic);
    }
    if options.level != Level::None || options.freeze_spec_constants {
        pipeline.on_module("constants", constants::run);
    }
    if options.level != Level::None {
        pipeline.functions();
        pipeline.on_module("dead globals", |module| dead_globals::run(module, options));
        pipeline.on_module("capabilities", capabilities::run);
    } else if options.strip_debug {
        pipeline.on_module("dead strings", dead_globals::remove_strings);
    }
}

struct Pipeline<'a> {
    module: &'a mut Module,
    limits: Limits,
    budget: Budget,
    /// The rules that hold after each pass. Specialization may break them.
    verified: Option<&'a ValidateOptions>,
}

impl Pipeline<'_> {
    fn on_module<T>(&mut self, name: &str, pass: impl FnOnce(&mut Module) -> T) -> T {
        let result = pass(self.module);
        if cfg!(debug_assertions)
            && let Some(rules) = self.verified
            && self.module.id_count() <= MOST_IDS_VERIFIED
            && let Err(error) = check::written(self.module, Numbering::Compact, rules)
        {
            panic!("the pass `{name}` made an invalid module: {error}");
        }
        result
    }

    fn on_function<T>(
        &mut self,
        name: &str,
        index: usize,
        pass: impl FnOnce(&mut Module, &mut Function, &mut Budget) -> T,
    ) -> T {
        let mut budget = std::mem::take(&mut self.budget);
        let result = self.on_module(name, |module| module.edit(index, |module, it| pass(module, it, &mut budget)));
        self.budget = budget;
        result
    }

    /// Callees come first, so that each is judged by its optimised size. Entry points come last, when it is known which
    /// global variables they alone use.
    fn functions(&mut self) {
        let calls = Calls::new(self.module);
        let mut callees = vec![None; self.module.functions.len()];
        for &index in &calls.bottom_up {
            if self.module.functions[index].blocks.is_empty() {
                continue;
            }
            self.on_function("order", index, |module, function, _| drop(reorder(module, function)));
            self.on_function("inline", index, |module, function, budget| {
                inline::run(module, function, &calls, &callees, budget) && sampled_images::run(module, function)
            });
            if !calls.runs_once[index] {
                self.improve(index);
            }
            if calls.counts[index] > 0 {
                let (copies, limits) = (calls.counts[index] + usize::from(calls.is_root[index]), self.limits);
                callees[index] =
                    self.on_function("returns", index, |module, it, _| inline::choose(module, it, copies, &limits));
            }
        }
        let calls = self.remove_functions();
        let mut pending = calls.runs_once.clone();
        self.on_module("parameters", |module| parameters::run(module, &calls))
            .into_iter()
            .for_each(|it| pending[it] = true);
        self.on_module("privates", |module| privates::run(module, &calls))
            .into_iter()
            .for_each(|it| pending[it] = true);
        (0..pending.len()).filter(|&index| pending[index]).for_each(|index| self.improve(index));
        if self.module.functions.len() > 1 {
            self.remove_functions();
        }
    }

    /// Removes the functions that cannot run, and says how the rest call each other.
    fn remove_functions(&mut self) -> Calls {
        let calls = Calls::new(self.module);
        if calls.bottom_up.len() == self.module.functions.len() {
            return calls;
        }
        self.on_module("dead functions", |module| dead_globals::remove_functions(module, &calls));
        Calls::new(self.module)
    }

    fn improve(&mut self, index: usize) {
        let control = self.module[self.module.functions[index].id].get::<FunctionControl>(0);
        if control.is_some_and(|control| control.contains(FunctionControl::OptNoneEXT)) {
            return;
        }
        let limits = self.limits;
        self.registers(index);
        for _ in 0..MOST_ROUNDS {
            let mut may_improve = self.on_function("simplify", index, |module, function, _| {
                let may_improve = simplify::run(module, function);
                sampled_images::run(module, function);
                may_improve
            });
            self.on_function("dead code", index, |module, function, _| dead_code::run(module, function));
            self.on_function("blocks", index, |module, function, _| blocks::run(module, function));
            may_improve |= self.registers(index);
            may_improve |=
                self.on_function("unroll", index, |module, it, budget| unroll::run(module, it, &limits, budget));
            may_improve |= self.on_function("if-conversion", index, |module, it, _| if_conversion::run(module, it));
            if !may_improve && !self.on_function("propagate", index, |module, it, _| propagate::run(module, it)) {
                break;
            }
        }
    }

    /// Moves what it can of a function's variables out of memory.
    fn registers(&mut self, index: usize) -> bool {
        !self.module.functions[index].variables.is_empty()
            && self.on_function("variables", index, |module, function, budget| {
                let mut locals = Locals::new(module, function);
                let mut is_changed = false;
                // Each round splits one level of the types.
                for _ in 0..MOST_ROUNDS {
                    if !split::run(module, function, &locals, budget) && !tables::run(module, function, &locals) {
                        break;
                    }
                    locals = Locals::new(module, function);
                    is_changed = true;
                }
                promote::run(module, function, &locals, budget) || is_changed
            })
    }
}
