//! Folding a branch whose condition is known, where the constructs around it allow.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use crate::analysis::{Cfg, taken_target};
use crate::form::{Block, Function, Module};

/// Returns the label that `block` now always branches to, if it had several.
pub(super) fn fold(module: &mut Module, function: &mut Function, cfg: &Cfg, block: usize) -> Option<Id> {
    let branch = function.blocks[block].terminator;
    if cfg.successors(block).len() < 2 {
        return None;
    }
    let Some(selector) = module.number(module[branch].id(0)) else {
        drop_negation(module, branch);
        return None;
    };
    let taken = taken_target(&module[branch], selector);
    let ended_loop = cfg.successors(block).find(|&it| it <= block && function.blocks[it].label != taken);
    if let Some(header) = ended_loop.filter(|_| cfg.is_structured()) {
        never_continue(module, function, cfg, header)?;
    }
    match cfg.construct(block).filter(|construct| !construct.is_loop()) {
        // A `break` inside may still need the switch.
        Some(construct) if construct.is_switch => {
            let selector = module[branch].id(0);
            module[branch].rewrite(Op::Switch, [selector, taken]);
            return Some(taken);
        }
        Some(construct) => {
            let is_conditional =
                |source: usize| source != block && source < construct.merge && cfg.successors(source).len() > 1;
            if cfg.predecessors(construct.merge).any(is_conditional) {
                return None;
            }
            function.blocks[block].merge = None;
        }
        None => {}
    }
    module[branch].rewrite(Op::Branch, [taken]);
    Some(taken)
}

/// Gives a loop that loses its back edge a continue target that nothing reaches. The old one must need no `continue`.
fn never_continue(module: &mut Module, function: &mut Function, cfg: &Cfg, header: usize) -> Option<()> {
    let target = cfg.construct(header)?.continue_target?;
    let is_plain = target == header || cfg.only_predecessor(target).is_some_and(|source| cfg.ends(source, header));
    let merge = function.blocks[header].merge.filter(|_| is_plain)?;
    let label = module.add_label();
    module[merge].operands[1] = label.into();
    function.blocks.push(Block::branching(module, label, function.blocks[header].label));
    Some(())
}

fn drop_negation(module: &mut Module, branch: Id) {
    let condition = &module[module[branch].id(0)];
    if module[branch].op == Op::BranchConditional && condition.op == Op::LogicalNot {
        module[branch].operands[0] = condition.operands[0];
        // The labels come first, and then perhaps their weights.
        module[branch].operands[1..].chunks_mut(2).for_each(|pair| pair.reverse());
    }
}
