//! Finds the blocks where branches meet although no merge instruction names them.
//!
//! Compilers do not write these, but the rules allow them: the two sides of an `if` may share a tail before its merge.

use spirea_spirv::analysis::{self, Cfg, Dominators};

use super::*;

/// For each block, the joins that it is the nearest dominator of, the last to run first.
pub(super) type Joins = FxHashMap<Id, Vec<Id>>;

pub(super) fn find(spirv: &Program<'_>, function: &analysis::Function) -> Joins {
    let (mut cfg, mut dominators, mut joins) = (Cfg::default(), Dominators::default(), Joins::default());
    cfg.rebuild(spirv, function);
    let blocks = cfg.blocks();
    dominators.rebuild(blocks.len(), |block| cfg.successors(block));
    let mut is_named = vec![false; blocks.len()];
    for index in dominators.reverse_postorder() {
        let block = &blocks[index];
        let cases = if spirv.inst(block.terminator).op() == Spv::Switch { cfg.successors(index) } else { &[] };
        cases.iter().chain(&block.merge).chain(&block.continue_target).for_each(|&named| is_named[named] = true);
    }
    for index in dominators.reverse_postorder().filter(|&index| !is_named[index]) {
        let leads_here = |&&from: &&usize| dominators.is_reachable(from) && !dominators.closes_cycle(from, index);
        if let Some(dominator) = dominators.immediate(index)
            && cfg.predecessors(index).iter().filter(leads_here).count() > 1
        {
            joins.entry(blocks[dominator].label).or_default().push(blocks[index].label);
        }
    }
    joins.values_mut().for_each(|joins| joins.reverse());
    joins
}
