//! The order of the passes.

use smallvec::{SmallVec, smallvec};
use spirea_arena::SmallMap;
use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::{FunctionControl, Op};
use spirea_spirv::{Id, Program};
use spirea_val::{Options as ValidateOptions, ValidModule};

use crate::analysis::{Calls, Cfg, Locals};
use crate::check;
use crate::edit::reorder;
use crate::form::{Function, List, Module, Numbering};
use crate::limits::{Budget, Limits};
use crate::options::{Level, Options};
use crate::passes::{
    blocks, capabilities, constants, dead_code, dead_globals, guarded, if_conversion, inline, parameters, privates,
    promote, propagate, purity, sampled_images, simplify, split, strip, tables, unroll,
};

/// A function that still changes after this many rounds is left as it is.
const MOST_ROUNDS: usize = 12;

/// A debug build validates after each pass, unless the module has more ids than this.
const MOST_IDS_VERIFIED: usize = 2000;

/// `rules` are those that the module followed before it was specialized.
pub(crate) fn run(module: &mut Module, options: &Options, rules: &ValidateOptions) -> Result<(), Diagnostic> {
    let limits = if options.level == Level::Size { Limits::FOR_SIZE } else { Limits::FOR_SPEED };
    let is_editable = !module.traits.is_sealed;
    let optimizes = is_editable && options.level != Level::None;
    if optimizes || (is_editable && options.freeze_spec_constants) {
        constants::run(module);
    }
    if options.specializes() {
        guarded::run(module);
        check::specialized(module, rules)?;
    }
    let budget = Budget::new(module.id_count());
    // No pass is to blame for what computing the constants has shown.
    let verifies = cfg!(debug_assertions) && fault_in(module.clone(), rules).is_none();
    let mut pipeline = Pipeline { module, limits, budget, rules, verifies };
    if options.strip_debug {
        pipeline.on_module("strip debug", strip::debug);
    }
    if options.strip_non_semantic {
        pipeline.on_module("strip non-semantic", strip::non_semantic);
    }
    if optimizes {
        pipeline.functions();
        pipeline.on_module("guarded", guarded::run);
        pipeline.on_module("dead globals", |module| dead_globals::run(module, options));
        pipeline.on_module("capabilities", capabilities::run);
    } else if options.strip_debug {
        pipeline.on_module("dead strings", dead_globals::remove_strings);
    }
    Ok(())
}

/// The optimised module, once it has passed `rules`.
pub(crate) fn finish(
    module: &Module,
    numbering: Numbering<'_>,
    input: &Program<'_>,
    rules: &ValidateOptions,
) -> Result<ValidModule<'static>, Diagnostic> {
    check::optimized(module, numbering, rules).or_else(|fault| {
        // The validator lets an operation on constants have any value, even as the length of an array.
        let mut computed = Module::read(input);
        constants::run(&mut computed);
        guarded::run(&mut computed);
        check::specialized(&computed, rules).and(Err(fault))
    })
}

fn fault_in(mut module: Module, rules: &ValidateOptions) -> Option<String> {
    guarded::run(&mut module);
    check::written(&module, Numbering::Compact, rules).err()
}

/// A function that passes are working on. It is out of the module meanwhile.
struct Work {
    index: usize,
    function: Function,
    cfg: Cfg,
}

struct Pipeline<'a> {
    module: &'a mut Module,
    limits: Limits,
    budget: Budget,
    rules: &'a ValidateOptions,
    verifies: bool,
}

impl Pipeline<'_> {
    fn on_module<T>(&mut self, name: &str, pass: impl FnOnce(&mut Module) -> T) -> T {
        let result = pass(self.module);
        self.verify(name, None);
        result
    }

    fn on_function<T>(
        &mut self,
        name: &str,
        work: &mut Work,
        pass: impl FnOnce(&mut Module, &mut Function, &mut Cfg, &mut Budget) -> T,
    ) -> T {
        let result = pass(self.module, &mut work.function, &mut work.cfg, &mut self.budget);
        self.verify(name, Some(work));
        result
    }

    fn verify(&self, pass: &str, work: Option<&Work>) {
        if self.verifies && self.module.id_count() <= MOST_IDS_VERIFIED {
            let mut module = self.module.clone();
            if let Some(work) = work {
                module.functions[work.index] = work.function.clone();
            }
            if let Some(error) = fault_in(module, self.rules) {
                panic!("the pass `{pass}` made an invalid module: {error}");
            }
        }
    }

    fn take_out(&mut self, index: usize, cfg: Cfg) -> Work {
        Work { index, function: std::mem::take(&mut self.module.functions[index]), cfg }
    }

    fn put_back(&mut self, Work { index, function, cfg }: Work) -> Cfg {
        self.module.functions[index] = function;
        cfg
    }

    /// Callees come first, so that each is judged by its optimised size. Entry points come last, when it is known which
    /// global variables they alone use.
    fn functions(&mut self) {
        let calls = Calls::new(self.module);
        let mut callees: SmallVec<[_; 4]> = smallvec![None; self.module.functions.len()];
        let mut has_callees = false;
        let mut graphs = SmallMap::<Id, Option<Cfg>, 1>::default();
        let mut unfinished = List::new();
        for &index in &calls.bottom_up {
            let Function { id, ref blocks, .. } = self.module.functions[index];
            if blocks.is_empty() {
                continue;
            }
            let cfg = self.on_module("order", |module| module.edit(index, reorder));
            let mut work = self.take_out(index, cfg);
            if has_callees {
                self.on_function("inline", &mut work, |module, it, cfg, budget| {
                    inline::run(module, it, cfg, &calls, &callees, budget) && sampled_images::run(module, it)
                });
            }
            let (copies, limits) = (calls.counts[index] + usize::from(calls.is_root[index]), self.limits);
            // A function with one caller is inlined whatever its size, and then improved with that.
            if calls.runs_once[index] || (copies == 1 && !calls.is_root[index]) {
                unfinished.push(id);
            } else {
                self.improve(&mut work);
            }
            if calls.counts[index] > 0 {
                callees[index] = self.on_function("returns", &mut work, |module, it, cfg, budget| {
                    inline::choose(module, it, cfg, copies, &limits, budget)
                });
                has_callees |= callees[index].is_some();
            }
            if calls.counts[index] > 0 && callees[index].is_none() {
                self.on_function("purity", &mut work, |module, it, cfg, _| purity::run(module, it, cfg));
            }
            graphs.get_or_insert(id, Some(self.put_back(work)));
        }
        let calls = self.remove_functions(calls);
        let mut changed = self.on_module("parameters", |module| parameters::run(module, &calls));
        changed.extend(self.on_module("privates", |module| privates::run(module, &calls)));
        for index in changed.into_iter().chain(unfinished.into_iter().filter_map(|function| calls.index(function))) {
            if let Some(cfg) = graphs.get_or_insert(self.module.functions[index].id, None).take() {
                let mut work = self.take_out(index, cfg);
                self.improve(&mut work);
                if calls.counts[index] > 0 {
                    self.on_function("purity", &mut work, |module, it, cfg, _| purity::run(module, it, cfg));
                }
                self.put_back(work);
            }
        }
        self.remove_functions(calls);
    }

    /// Removes the functions that can no longer run, and says how the rest call each other.
    fn remove_functions(&mut self, earlier: Calls) -> Calls {
        if earlier.is_root.iter().all(|&is_root| is_root) {
            return earlier;
        }
        let calls = Calls::new(self.module);
        self.on_module("dead functions", |module| dead_globals::remove_functions(module, &calls));
        calls.without_dead(self.module)
    }

    fn improve(&mut self, work: &mut Work) {
        let control = self.module[work.function.id].get::<FunctionControl>(0);
        if control.is_some_and(|control| control.contains(FunctionControl::OptNoneEXT)) {
            return;
        }
        let limits = self.limits;
        self.on_function("join", work, |module, it, cfg, _| blocks::join_blocks(module, it, cfg));
        self.on_function("variables", work, variables);
        for _ in 0..MOST_ROUNDS {
            let mut may_improve = self.on_function("simplify", work, |module, function, cfg, _| {
                let may_improve = simplify::run(module, function, cfg);
                sampled_images::run(module, function);
                may_improve
            });
            self.on_function("dead code", work, |module, it, cfg, _| dead_code::run(module, it, cfg));
            // An `if` can be converted once those inside it are.
            for _ in 0..MOST_ROUNDS {
                self.on_function("blocks", work, |module, it, cfg, _| blocks::run(module, it, cfg));
                if !self.on_function("if-conversion", work, |module, it, cfg, _| if_conversion::run(module, it, cfg)) {
                    break;
                }
            }
            if work.function.variables.iter().any(|&it| may_leave_memory(self.module, it)) {
                may_improve |= self.on_function("variables", work, variables);
            }
            if self.on_function("unroll", work, |module, it, cfg, budget| unroll::run(module, it, cfg, &limits, budget))
            {
                // The copies are mostly tiny blocks, each of which would cost the next round time.
                self.on_function("blocks", work, |module, it, cfg, _| blocks::run(module, it, cfg));
                continue;
            }
            if !may_improve && !self.on_function("propagate", work, |module, it, _, _| propagate::run(module, it)) {
                break;
            }
        }
    }
}

/// Moves what it can of a function's variables out of memory.
fn variables(module: &mut Module, function: &mut Function, cfg: &mut Cfg, budget: &mut Budget) -> bool {
    if function.variables.is_empty() {
        return false;
    }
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
    promote::run(module, function, cfg, &locals, budget) || is_changed
}

/// An array whose length the host chooses stays in memory once it is indexed, whatever the indices turn out to be.
fn may_leave_memory(module: &Module, variable: Id) -> bool {
    let ty = module.pointee(variable);
    module[ty].op != Op::TypeArray || module.part_count(ty).is_some()
}
