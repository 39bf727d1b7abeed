//! Removes constructs that decide nothing and blocks that hold nothing, and joins blocks that always run together.

use spirea_spirv::grammar::Op;

use crate::analysis::{Cfg, Construct};
use crate::edit::{connect, rename_predecessor, reorder};
use crate::form::{Block, Function, Module};

/// The most predecessors of a block whose phis are searched for each of them.
const MOST_SOURCES: usize = 256;

pub(crate) fn run(module: &mut Module, function: &mut Function, cfg: &mut Cfg) -> bool {
    if cfg.block_count() == 1 {
        return false;
    }
    let has_dissolved = dissolve_constructs(module, function, cfg);
    if has_dissolved {
        *cfg = reorder(module, function);
    }
    let has_joined = join_blocks(module, function, cfg);
    let has_skipped = skip_empty_arms(module, function, cfg);
    if has_skipped {
        *cfg = connect(module, function);
        join_blocks(module, function, cfg);
    }
    has_dissolved || has_joined || has_skipped
}

/// A construct that has one way in and one plain way out needs no merge instruction.
fn dissolve_constructs(module: &mut Module, function: &mut Function, cfg: &Cfg) -> bool {
    let mut is_dissolved = vec![false; cfg.block_count()];
    for construct in cfg.constructs().rev() {
        let Construct { header, merge, continue_target, .. } = construct;
        let repeats = continue_target.is_some_and(|target| cfg.is_reachable(target));
        let mut exits = cfg.predecessors(merge).filter(|source| construct.blocks().contains(source));
        let ends_plainly = |source: usize| {
            let is_at_top = cfg.enclosing(source).take_while(|it| it.header > header).all(|it| is_dissolved[it.header]);
            let is_header = source != header && function.blocks[source].merge.is_some();
            is_at_top && !is_header && cfg.successors(source).len() == 1
        };
        if repeats
            || cfg.successors(header).len() > 1
            || !exits.next().is_none_or(ends_plainly)
            || exits.next().is_some()
        {
            continue;
        }
        let target = cfg.successors(header).map(|target| function.blocks[target].label);
        module[function.blocks[header].terminator].rewrite(Op::Branch, target);
        function.blocks[header].merge = None;
        is_dissolved[header] = true;
    }
    is_dissolved.contains(&true)
}

pub(crate) fn join_blocks(module: &mut Module, function: &mut Function, cfg: &mut Cfg) -> bool {
    let mut is_changed = false;
    let mut has_replaced_values = false;
    for head in 0..cfg.block_count() {
        while let Some(next) = joinable_successor(module, function, cfg, head) {
            let tail = std::mem::take(&mut function.blocks[next]);
            let block = &mut function.blocks[head];
            tail.phis.iter().for_each(|&phi| module.replace(phi, module[phi].id(0)));
            has_replaced_values |= !tail.phis.is_empty();
            module.replace(tail.label, block.label);
            block.body.extend_from_slice(&tail.body);
            block.merge = block.merge.or(tail.merge);
            block.terminator = tail.terminator;
            is_changed = true;
        }
    }
    if is_changed {
        function.drop_cleared_blocks();
        if has_replaced_values {
            function.tidy(module);
        }
        function.resolve_phis(module);
        *cfg = Cfg::new(module, function);
    }
    is_changed
}

fn joinable_successor(module: &Module, function: &Function, cfg: &Cfg, head: usize) -> Option<usize> {
    let block = &function.blocks[head];
    let branch = Some(&module[block.terminator]).filter(|it| it.op == Op::Branch)?;
    let next = module.position(branch.id(0));
    let is_declared = cfg.is_merge(next) || cfg.is_continue_target(next);
    let tail = &function.blocks[next];
    // A loop's header must end in a branch, and can head no second construct.
    let can_end_header =
        || tail.merge.is_none() && matches!(module[tail.terminator].op, Op::Branch | Op::BranchConditional);
    let is_joinable = next > head && !is_declared && cfg.predecessors(next).len() == 1;
    (is_joinable && (block.merge.is_none() || can_end_header())).then_some(next)
}

/// An arm of an `if` that only ends the `if`, or only leaves a construct around it, becomes an edge from the header.
fn skip_empty_arms(module: &mut Module, function: &mut Function, cfg: &Cfg) -> bool {
    let mut skipped = Vec::new();
    for construct in cfg.constructs().filter(|it| !it.is_loop() && !it.is_switch && cfg.is_structured()) {
        let Construct { header, merge, .. } = construct;
        let branch = function.blocks[header].terminator;
        for (this, other) in [(2, 1), (1, 2), (2, 1)] {
            let [arm, other] = [this, other].map(|operand| module.position(module[branch].id(operand)));
            let block = &function.blocks[arm];
            let is_own = cfg.only_predecessor(arm) == Some(header) && arm != other && arm < merge;
            let is_empty = block.body.iter().all(|&id| module.is_debug_note(&module[id]))
                && block.phis.is_empty()
                && block.merge.is_none();
            if !is_own || !is_empty || module[block.terminator].op != Op::Branch {
                continue;
            }
            let target = module.position(module[block.terminator].id(0));
            let leaves = target > merge
                && other == merge
                && cfg.predecessors(merge).len() == 1
                && !cfg.is_continue_target(merge);
            if !(leaves || target == merge) || target == other || cfg.predecessors(target).len() > MOST_SOURCES {
                continue;
            }
            let mut around = cfg.enclosing(header);
            if leaves
                && !around.any(|it| {
                    (it.merge == target && (it.is_loop() || it.is_switch)) || it.continue_target == Some(target)
                })
            {
                continue;
            }
            rename_predecessor(module, &function.blocks[target], block.label, function.blocks[header].label);
            module[branch].operands[this] = function.blocks[target].label.into();
            skipped.push(arm);
            if leaves {
                function.blocks[header].merge = None;
                break;
            }
        }
    }
    if !skipped.is_empty() {
        skipped.iter().for_each(|&arm| function.blocks[arm] = Block::default());
        function.drop_cleared_blocks();
    }
    !skipped.is_empty()
}
