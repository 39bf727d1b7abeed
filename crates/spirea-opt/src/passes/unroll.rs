//! Full unrolling of loops whose number of turns is known.
//!
//! The loop's construct stays around the copies, for any other `break` to leave, and runs once. So does a switch around
//! each copy that has a `continue`. The pass over blocks removes those that nothing needs.

use smallvec::SmallVec;
use spirea_number::Number;
use spirea_spirv::grammar::{LoopControl, Op};
use spirea_spirv::{Effect, Id};

use crate::analysis::{Cfg, Construct, evaluate, taken_target};
use crate::edit::{Copier, close_loops, reorder};
use crate::form::{Block, Function, Inst, Module};
use crate::limits::{Budget, Limits};

const MOST_TURNS: usize = 1024;

#[derive(Clone, Copy, Debug)]
struct Plan {
    construct: Construct,
    /// The block whose branch ends the loop: the header, or `latch`.
    test: usize,
    /// The block with the back edge.
    latch: usize,
    /// How many times the back edge is taken.
    repeats: usize,
    has_continue: bool,
}

/// Unrolls the innermost loops that can be.
pub(crate) fn run(
    module: &mut Module,
    function: &mut Function,
    cfg: &mut Cfg,
    limits: &Limits,
    budget: &mut Budget,
) -> bool {
    if !cfg.is_structured() {
        return false;
    }
    let mut plans: Vec<Plan> = Vec::new();
    for construct in cfg.loops().rev() {
        if plans.last().is_none_or(|inner| !construct.blocks().contains(&inner.construct.header)) {
            plans.extend(plan(module, function, cfg, construct, limits, budget));
        }
    }
    if plans.is_empty() {
        return false;
    }
    let loops: Vec<Construct> = plans.iter().map(|plan| plan.construct).collect();
    let exits = |index: usize| cfg.predecessors(loops[index].merge).len() * (plans[index].repeats + 2);
    let merges = close_loops(module, function, cfg, &loops, |index, phis| budget.spend_on_phis(phis, exits(index)));
    let mut copier = Copier::new(function.number(module));
    for (&plan, merge) in plans.iter().zip(&merges) {
        merge.iter().for_each(|&merge| unroll(module, function, &mut copier, plan, merge));
    }
    // Closing a loop may remove a debug note.
    if module.has_debug_symbols() {
        function.tidy(module);
    }
    *cfg = reorder(module, function);
    merges.iter().any(Option::is_some)
}

fn plan(
    module: &Module,
    function: &Function,
    cfg: &Cfg,
    construct: Construct,
    limits: &Limits,
    budget: &mut Budget,
) -> Option<Plan> {
    let Construct { header, merge, .. } = construct;
    let target = construct.continue_target.filter(|&target| cfg.is_reachable(target))?;
    let blocks = &function.blocks;
    let control: LoopControl = module[blocks[header].merge?].get(2)?;
    let latch = cfg.predecessors(header).next_back().filter(|_| cfg.predecessors(header).len() == 2)?;
    let is_test = |&block: &usize| cfg.successors(block).len() == 2 && cfg.successors(block).any(|it| it == merge);
    let test = [header, latch].into_iter().find(is_test)?;
    let has_continue = target != header && !cfg.only_predecessor(target).is_some_and(|it| cfg.ends(it, header));
    let continues_from_switch = || {
        let is_in_switch = |source| cfg.enclosing(source).take_while(|it| it.header > header).any(|it| it.is_switch);
        cfg.predecessors(target).filter(|&source| source < target).any(is_in_switch)
    };
    let forks = test != header && cfg.successors(header).len() > 1;
    if control.contains(LoopControl::DontUnroll)
        || forks
        || (has_continue && (cfg.is_merge(target) || continues_from_switch()))
    {
        return None;
    }
    let has_break = cfg.predecessors(merge).len() > 1;
    let allowed = match control.contains(LoopControl::Unroll) {
        true => Limits::GROWTH_ON_REQUEST,
        false if has_break || has_continue || construct.blocks().len() > 4 => return None,
        false => limits.unrolling,
    };
    let is_code = |&&id: &&Id| !module.is_debug_note(&module[id]);
    let has_notes = module.has_debug_symbols();
    let code_in = |body: &[Id]| if has_notes { body.iter().filter(is_code).count() } else { body.len() };
    let size_of = |block: &Block| block.phis.len() + code_in(&block.body) + 2;
    // The counter, its test and the branches of the loop fold away in each copy.
    const OVERHEAD: usize = 9;
    let turns = Counter::new(module, &blocks[header], blocks[latch].label);
    turns.values.iter().any(|(_, value)| value.is_some()).then_some(())?;
    let size: usize = blocks[construct.blocks()].iter().map(size_of).sum();
    let most_turns = ((size + allowed) / size.saturating_sub(OVERHEAD).max(1)).min(MOST_TURNS);
    let repeats = turns.repeats(&module[blocks[test].terminator], blocks[merge].label, most_turns)?;
    let exits = cfg.predecessors(merge).len() * (repeats + 1);
    let copied: usize = blocks[construct.blocks()].iter().map(|block| block.len() + 1).sum();
    let is_affordable = exits <= 4 * MOST_TURNS && budget.spend((copied + 4) * repeats);
    is_affordable.then_some(Plan { construct, test, latch, repeats, has_continue })
}

/// Runs a loop's phis for as long as their values are known.
struct Counter<'m> {
    module: &'m Module,
    latch: Id,
    values: SmallVec<[(Id, Option<Number>); 4]>,
}

impl<'m> Counter<'m> {
    const MOST_PHIS: usize = 16;
    const MOST_STEPS: usize = 24;

    fn new(module: &'m Module, header: &Block, latch: Id) -> Self {
        let start = |&phi: &Id| Some((phi, Some(module.number(incoming(&module[phi], |source| source != latch))?)));
        // Counters are integers as a rule, and sums are floats.
        let is_integer = |&&phi: &&Id| module.type_of(phi).op == Op::TypeInt;
        let phis = header.phis.iter().filter(is_integer).chain(header.phis.iter().filter(|it| !is_integer(it)));
        Self { module, latch, values: phis.filter_map(start).take(Self::MOST_PHIS).collect() }
    }

    fn repeats(mut self, test: &Inst, merge: Id, most: usize) -> Option<usize> {
        for repeats in 0..=most {
            if taken_target(test, self.value(test.id(0), &mut { Self::MOST_STEPS })?) == merge {
                return Some(repeats);
            }
            let next = |phi: Id| incoming(&self.module[phi], |source| source == self.latch);
            let values = self.values.iter().map(|&(phi, _)| (phi, self.value(next(phi), &mut { Self::MOST_STEPS })));
            self.values = values.filter(|(_, value)| value.is_some()).collect();
        }
        None
    }

    fn value(&self, id: Id, steps: &mut usize) -> Option<Number> {
        *steps = steps.checked_sub(1)?;
        let (module, inst) = (self.module, &self.module[id]);
        match inst.op {
            Op::Phi => self.values.iter().find(|(phi, _)| *phi == id)?.1,
            _ if inst.is_constant() => module.number(id),
            _ if module.scalar(inst.ty).is_none() || module.effect(inst) > Effect::Partial => None,
            _ => evaluate(module, inst, |operand| self.value(operand, steps)),
        }
    }
}

fn incoming(phi: &Inst, is_source: impl Fn(Id) -> bool) -> Id {
    phi.incoming().find(|&(_, source)| is_source(source)).unwrap_or_default().0
}

/// `merge` is a block that has a phi for each value that leaves the loop.
fn unroll(module: &mut Module, function: &mut Function, copier: &mut Copier, plan: Plan, merge: usize) {
    let Plan { construct, repeats, .. } = plan;
    let [header, latch, exit] = [construct.header, plan.latch, merge].map(|block| function.blocks[block].label);
    let mut template = function.blocks[construct.blocks()].to_vec();
    template[0].merge = None;
    let phis = std::mem::take(&mut template[0].phis);
    let exit_phis: Vec<(Id, Inst)> =
        function.blocks[merge].phis.iter().map(|&phi| (phi, module[phi].clone())).collect();
    let mut values: Vec<Id> = phis.iter().map(|&phi| incoming(&module[phi], |source| source != latch)).collect();
    let mut start = module.add_label();
    let branch = Inst::new(Op::Branch, Id::NONE, [start]).beside(&module[template[0].terminator]);
    let first_branch = module.add(branch);
    let mut entering = first_branch;
    for turn in 0..=repeats {
        let next = module.add_label();
        phis.iter().zip(&values).for_each(|(&phi, &value)| copier.set(module, phi, value));
        let only_tests = turn == repeats && plan.test == construct.header;
        let mut copy = copier.blocks(module, if only_tests { &template[..1] } else { &template });
        let first = copy[0].label;
        if let Some(latch) = copy.get(plan.latch - construct.header) {
            module[latch.terminator].substitute(first, next);
        }
        let test = &mut module[copy[plan.test - construct.header].terminator];
        let taken = test.targets().find(|&target| (target == exit) == (turn == repeats));
        test.rewrite(Op::Branch, taken);
        match construct.continue_target.filter(|_| plan.has_continue && !only_tests) {
            Some(target) => {
                function.blocks.push(Block::running_once(module, start, first, copy[target - construct.header].label));
            }
            None => module[entering].substitute(start, first),
        }
        entering = copy.get(plan.latch - construct.header).map_or(Id::NONE, |latch| latch.terminator);
        function.blocks.append(&mut copy);
        for (phi, original) in &exit_phis {
            for (value, source) in original.incoming().filter(|&(_, source)| !only_tests || source == header) {
                let (value, source) = (copier.get(module, value), copier.get(module, source));
                module[*phi].add_incoming(value, source);
            }
        }
        values = phis.iter().map(|&phi| copier.get(module, incoming(&module[phi], |source| source == latch))).collect();
        start = next;
    }
    // Nothing reaches the turn after the last, so its label can be the continue target of a loop that runs once.
    function.blocks.push(Block::branching(module, start, header));
    let block = &mut function.blocks[construct.header];
    *block = Block { label: header, merge: block.merge, terminator: first_branch, ..Block::default() };
    if let Some(merge) = block.merge {
        module[merge].rewrite(Op::LoopMerge, [exit, start]);
        module[merge].operands.push(LoopControl::empty().bits().into());
    }
}
