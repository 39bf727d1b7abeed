//! Gives a function one return, outside every construct, so that its body can stand in for a call.
//!
//! A return inside a loop becomes a `break` and a test after the loop. The rest become breaks from a construct that is
//! put around the whole body and runs once.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use crate::analysis::{Cfg, Construct};
use crate::edit::{close_loops, reorder};
use crate::form::{Block, Function, Inst, Module, Operand};
use crate::limits::Budget;

/// Each level of loops around a return takes one pass over the function.
const MOST_LEVELS: usize = 16;
const MOST_RETURNS: usize = 4096;

/// Says whether the function now has one such return, or none. It is valid either way.
pub(crate) fn unify(module: &mut Module, function: &mut Function, cfg: &mut Cfg, budget: &mut Budget) -> bool {
    for _ in 0..MOST_LEVELS {
        let returns: Vec<usize> =
            (0..cfg.block_count()).filter(|&it| is_return(&module[function.blocks[it].terminator])).collect();
        if returns.len() <= 1 && returns.iter().all(|&block| cfg.parent(block).is_none()) {
            return true;
        }
        let ty = module[function.id].ty;
        if returns.len() > MOST_RETURNS || !(module[ty].op == Op::TypeVoid || module.is_data(ty)) {
            return false;
        }
        let loops = innermost_loops(cfg, &returns);
        if loops.is_empty() || !module.traits.is_shader {
            let needs_loop = returns.iter().any(|&block| cfg.enclosing(block).any(|it| it.is_switch));
            break_from_body(module, function, &returns, needs_loop);
            *cfg = reorder(module, function);
            return true;
        }
        let inside = |it: Construct| {
            &returns[returns.partition_point(|&block| block < it.header)
                ..returns.partition_point(|&block| block < it.merge)]
        };
        let exits = |it: Construct| cfg.predecessors(it.merge).len() + inside(it).len();
        let merges = close_loops(module, function, cfg, &loops, |index, phis| {
            budget.spend_on_phis(phis + 2, exits(loops[index]))
        });
        for (&construct, merge) in loops.iter().zip(&merges) {
            let breaks = cfg.predecessors(construct.merge).filter(|source| construct.blocks().contains(source));
            let breaks: Vec<Id> = breaks.map(|source| function.blocks[source].label).collect();
            merge.iter().for_each(|&merge| break_from_loop(module, function, inside(construct), &breaks, merge));
        }
        function.tidy(module);
        *cfg = reorder(module, function);
        if merges.contains(&None) {
            return false;
        }
    }
    false
}

pub(crate) fn is_return(terminator: &Inst) -> bool {
    matches!(terminator.op, Op::Return | Op::ReturnValue)
}

/// The loops that hold a return, and hold no loop that does.
fn innermost_loops(cfg: &Cfg, returns: &[usize]) -> Vec<Construct> {
    let mut loops: Vec<Construct> =
        returns.iter().filter_map(|&it| cfg.enclosing(it).find(|it| it.is_loop())).collect();
    loops.sort_by_key(|construct| std::cmp::Reverse(construct.header));
    loops.dedup_by(|outer, inner| outer.blocks().contains(&inner.header));
    loops
}

/// Turns returns into branches to `target`. Gives the phi of their values, which is in no block yet, if they have any.
fn redirect(module: &mut Module, function: &Function, returns: &[usize], target: Id) -> Option<Id> {
    let mut phi = Inst::bare(Op::Phi, module[function.id].ty);
    for block in returns.iter().map(|&index| &function.blocks[index]) {
        let terminator = &mut module[block.terminator];
        terminator.ids().for_each(|value| phi.add_incoming(value, block.label));
        terminator.rewrite(Op::Branch, [target]);
    }
    let phi = (!phi.operands.is_empty()).then(|| module.add(phi))?;
    module.inherit_precision(phi, function.id);
    Some(phi)
}

fn returning(module: &mut Module, label: Id, value: Option<Id>) -> Block {
    Block::ending(module, label, Inst::new(if value.is_some() { Op::ReturnValue } else { Op::Return }, Id::NONE, value))
}

/// `merge` is a loop's merge block that has only phis, and a branch to the rest of the function. `breaks` are
/// the labels of its predecessors.
fn break_from_loop(module: &mut Module, function: &mut Function, returns: &[usize], breaks: &[Id], merge: usize) {
    let label = function.blocks[merge].label;
    let result = redirect(module, function, returns, label);
    let [no, yes] = [false, true].map(|value| module.boolean(value));
    let has_returned = module.add(Inst::bare(Op::Phi, module[yes].ty));
    for &source in breaks {
        module[has_returned].add_incoming(no, source);
        result.into_iter().for_each(|phi| add_undefined(module, phi, source));
    }
    for source in returns.iter().map(|&index| function.blocks[index].label) {
        module[has_returned].add_incoming(yes, source);
        function.blocks[merge].phis.iter().for_each(|&phi| add_undefined(module, phi, source));
    }
    let exit = module.add_label();
    let block = &mut function.blocks[merge];
    let rest = module[block.terminator].id(0);
    block.phis.extend(result.into_iter().chain([has_returned]));
    block.merge = Some(module.add(Inst::new(Op::SelectionMerge, Id::NONE, [Operand::Id(rest), Operand::Word(0)])));
    module[block.terminator].rewrite(Op::BranchConditional, [has_returned, exit, rest]);
    function.blocks.push(returning(module, exit, result));
}

fn add_undefined(module: &mut Module, phi: Id, source: Id) {
    let value = module.undefined(module[phi].ty);
    module[phi].add_incoming(value, source);
}

/// A switch is the smaller construct, but only a loop can be left from inside another switch.
fn break_from_body(module: &mut Module, function: &mut Function, returns: &[usize], needs_loop: bool) {
    let (exit, body) = (module.add_label(), function.blocks[0].label);
    let result = redirect(module, function, returns, exit);
    function.blocks.push(Block { phis: result.into_iter().collect(), ..returning(module, exit, result) });
    if !module.traits.is_shader {
        return;
    }
    let label = module.add_label();
    let mut entry = if needs_loop {
        let (header, never) = (module.add_label(), module.add_label());
        let merge = Inst::new(Op::LoopMerge, Id::NONE, [Operand::Id(exit), never.into(), Operand::Word(0)]);
        function.blocks.push(Block { merge: Some(module.add(merge)), ..Block::branching(module, header, body) });
        function.blocks.push(Block::branching(module, never, header));
        Block::branching(module, label, header)
    } else {
        Block::running_once(module, label, body, exit)
    };
    // What says which function this is must stay in the first block.
    (entry.body, function.blocks[0].body) =
        function.blocks[0].body.iter().copied().partition(|&id| module.is_function_definition(&module[id]));
    function.blocks.insert(0, entry);
}
