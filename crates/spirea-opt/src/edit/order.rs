//! Putting a function in order after its branches have changed.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use crate::analysis::Cfg;
use crate::form::{Block, Function, Inst, Module};

/// Drops the blocks that nothing reaches, puts the rest in structured order, and gives each phi one value for each
/// predecessor. A merge block or a continue target that nothing branches to stays, empty.
pub(crate) fn reorder(module: &mut Module, function: &mut Function) -> Cfg {
    if !function.prologue.is_empty() {
        function.blocks[0].body.insert_many(0, function.prologue.drain(..));
    }
    if function.blocks.len() > 1 {
        function.number_blocks(module);
        empty_unreachable(module, function);
        let order = structured_order(module, function);
        if !order.iter().rev().copied().eq(0..function.blocks.len()) {
            let mut blocks = std::mem::take(&mut function.blocks);
            function.blocks = order.into_iter().rev().map(|index| std::mem::take(&mut blocks[index])).collect();
        }
    }
    if !module.traits.is_shader {
        keep_only_loop_hints(module, function);
    }
    connect(module, function)
}

/// Like [`reorder`], after edits that keep the blocks in order.
pub(crate) fn connect(module: &mut Module, function: &Function) -> Cfg {
    let mut cfg = Cfg::new(module, function);
    if complete_continue_constructs(module, function, &cfg) {
        cfg = Cfg::new(module, function);
    }
    match_phis(module, function, &cfg);
    cfg
}

/// Makes the phis of `block` take from `new` what they took from `old`.
pub(crate) fn rename_predecessor(module: &mut Module, block: &Block, old: Id, new: Id) {
    block.phis.iter().for_each(|&phi| module[phi].substitute(old, new));
}

fn empty_unreachable(module: &mut Module, function: &mut Function) {
    let blocks = &mut function.blocks;
    let mut is_reached = vec![false; blocks.len()];
    let mut pending = Vec::with_capacity(blocks.len());
    pending.push(0);
    is_reached[0] = true;
    while let Some(index) = pending.pop() {
        for target in module[blocks[index].terminator].targets().map(|label| module.position(label)) {
            if !std::mem::replace(&mut is_reached[target], true) {
                pending.push(target);
            }
        }
    }
    if !is_reached.contains(&false) {
        return;
    }
    for (block, _) in blocks.iter_mut().zip(&is_reached).filter(|(_, is_reached)| !**is_reached) {
        block.phis.iter().chain(&block.body).for_each(|&id| module.remove(id));
        module[block.terminator] = Inst::bare(Op::Unreachable, Id::NONE);
        *block = Block { label: block.label, terminator: block.terminator, ..Block::default() };
    }
    for header in blocks.iter().filter(|block| block.is_loop_header(module)).collect::<Vec<_>>() {
        let target = header.merge.map_or(0, |merge| module.position(module[merge].id(1)));
        if !is_reached[target] {
            module[blocks[target].terminator].rewrite(Op::Branch, [header.label]);
        }
    }
}

/// A kernel's merge instructions need not describe constructs. One stays if it has a hint for what looks like a loop.
fn keep_only_loop_hints(module: &mut Module, function: &mut Function) {
    function.number_blocks(module);
    for header in 0..function.blocks.len() {
        let index_of = |label: Id| {
            Some(module.position(label)).filter(|&it| function.blocks.get(it).is_some_and(|it| it.label == label))
        };
        let is_hint = |merge: &Inst| {
            let is_nested =
                |(merge, target): (usize, usize)| 0 < header && header <= target && header < merge && target != merge;
            merge.op == Op::LoopMerge
                && merge.word(2) != 0
                && index_of(merge.id(0)).zip(index_of(merge.id(1))).is_some_and(is_nested)
        };
        function.blocks[header].merge = function.blocks[header].merge.filter(|&merge| is_hint(&module[merge]));
    }
}

/// Every path through a continue construct must lead to the back edge, even one that is never taken.
fn complete_continue_constructs(module: &mut Module, function: &Function, cfg: &Cfg) -> bool {
    let mut is_changed = false;
    for block in (0..cfg.block_count()).filter(|&block| !cfg.is_reachable(block) && cfg.is_merge(block)) {
        let Some(around) = cfg.enclosing(block).next().filter(|_| !cfg.is_continue_target(block)) else { continue };
        if cfg.is_structured() && cfg.is_in_continue(block) {
            let is_last = around.continue_target.is_some_and(|target| target <= block);
            let target = function.blocks[if is_last { around.header } else { around.merge }].label;
            module[function.blocks[block].terminator].rewrite(Op::Branch, [target]);
            is_changed = true;
        }
    }
    is_changed
}

/// The postorder of a search that visits a header's merge block first, and then its continue target.
fn structured_order(module: &Module, function: &Function) -> Vec<usize> {
    enum Step {
        Enter(usize),
        Leave(usize),
    }
    let mut order = Vec::with_capacity(function.blocks.len());
    let mut is_seen = vec![false; function.blocks.len()];
    let mut steps = Vec::with_capacity(2 * function.blocks.len());
    steps.push(Step::Enter(0));
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(index) if !std::mem::replace(&mut is_seen[index], true) => {
                steps.push(Step::Leave(index));
                let block = &function.blocks[index];
                let mut plan = |label: Id| {
                    let target = module.position(label);
                    if !is_seen[target] {
                        steps.push(Step::Enter(target));
                    }
                };
                module[block.terminator].targets().for_each(&mut plan);
                let merge = block.merge.filter(|_| module.traits.is_shader);
                merge.into_iter().for_each(|merge| module[merge].ids().rev().for_each(&mut plan));
            }
            Step::Enter(_) => {}
            Step::Leave(index) => order.push(index),
        }
    }
    order
}

fn match_phis(module: &mut Module, function: &Function, cfg: &Cfg) {
    let blocks = &function.blocks;
    let mut values = Vec::new();
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| !block.phis.is_empty()) {
        let labels = cfg.predecessors(index).map(|source| blocks[source].label);
        for &phi in &block.phis {
            let is_matched = module[phi].incoming().map(|(_, label)| label).eq(labels.clone());
            if is_matched && cfg.predecessors(index).all(|source| cfg.is_reachable(source)) {
                continue;
            }
            values.resize(blocks.len(), Id::NONE);
            for (value, label) in module[phi].incoming() {
                let source = module.position(label);
                if blocks.get(source).is_some_and(|it| it.label == label) && cfg.is_reachable(source) {
                    values[source] = value;
                }
            }
            module[phi].operands.clear();
            for source in cfg.predecessors(index) {
                // An edge that is never taken brings the phi itself, which every type allows.
                let value = if cfg.is_reachable(source) { values[source] } else { phi };
                module[phi].add_incoming(value, blocks[source].label);
            }
        }
    }
}
