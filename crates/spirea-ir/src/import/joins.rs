//! Finds the blocks where branches meet although no merge instruction names them.
//!
//! Compilers do not write these, but the rules allow them: the two sides of an `if` may share a tail before its merge.

use rustc_hash::FxHashMap;
use spirea_spirv::analysis::{Cfg, Dominators, Predecessors};
use spirea_spirv::grammar::Op as Spv;
use spirea_spirv::{Id, Program, analysis};

/// For each block, the joins that it is the nearest dominator of, the last to run first.
pub(super) type Joins = FxHashMap<Id, Vec<Id>>;

pub(super) fn find(spirv: &Program<'_>, function: &analysis::Function) -> Joins {
    let mut cfg = Cfg::default();
    let mut dominators = Dominators::default();
    let mut joins = Joins::default();
    cfg.rebuild(spirv, function);
    dominators.rebuild(cfg.block_count(), |block| cfg.successors(block));
    let predecessors = Predecessors::new(&cfg);
    let mut is_named = vec![false; cfg.block_count()];
    for block in dominators.reverse_postorder() {
        if spirv.op_at(cfg.terminator(block)) == Spv::Switch {
            cfg.successors(block).for_each(|case| is_named[case] = true);
        }
        cfg.merge(block).into_iter().chain(cfg.continue_target(block)).for_each(|named| is_named[named] = true);
    }
    for block in dominators.reverse_postorder().filter(|&block| !is_named[block]) {
        let leads_here = |&from: &usize| dominators.is_reachable(from) && !dominators.closes_cycle(from, block);
        if let Some(dominator) = dominators.immediate(block)
            && predecessors.of(block).filter(leads_here).count() > 1
        {
            joins.entry(cfg.label(spirv, dominator)).or_default().push(cfg.label(spirv, block));
        }
    }
    joins.values_mut().for_each(|joins| joins.reverse());
    joins
}
