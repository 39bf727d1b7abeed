//! What `SPV_KHR_maximal_reconvergence` asks of the functions that its entry points reach.

use spirea_spirv::analysis::{Blocks, Function, Predecessors};
use spirea_spirv::grammar::{ExecutionMode, Op};

use super::{Graph, MAXIMAL_RECONVERGENCE};
use crate::rules::prelude::*;

pub(super) fn check(graph: Graph<'_>, function: &Function) -> Result {
    let mut entry_points = function.entry_points.iter().map(|&number| &graph.cx.entry_points[number as usize]);
    let Some(entry) = entry_points.find(|entry| entry.has_mode(ExecutionMode::MaximallyReconvergesKHR)) else {
        return Ok(());
    };
    check_blocks(graph).refine(|error| graph.cx.at(function.range.start).reached_from(entry, error))
}

fn check_blocks(graph: Graph<'_>) -> Result {
    let cfg = graph.cfg;
    let predecessors = Predecessors::new(graph.cfg);
    let mut may_join: Vec<_> = (0..cfg.block_count()).map(|block| cfg.continue_target(block).is_some()).collect();
    for block in 0..cfg.block_count() {
        let terminator = graph.terminator(block);
        ensure!(
            terminator.op() != Op::BranchConditional || terminator.id(1) != terminator.id(2),
            terminator.place_of(2),
            MAXIMAL_RECONVERGENCE,
            "under maximal reconvergence, a branch's two targets must differ"
        );
        let cases = if terminator.op() == Op::Switch { cfg.successors(block) } else { Blocks::default() };
        cases.chain(cfg.merge(block)).chain(cfg.continue_target(block)).for_each(|named| may_join[named] = true);
    }
    for (block, may_join) in may_join.into_iter().enumerate() {
        let mut sources = predecessors.of(block);
        if let Some((one, other)) = sources.next().zip(sources.next()) {
            ensure!(may_join, graph.start(block), MAXIMAL_RECONVERGENCE,
                "paths join at {}, which is not a loop's header, a merge block, a continue target or a case",
                graph.label(block);
                .related(graph.branch(one, block), "from here").related(graph.branch(other, block), "and from here"));
        }
    }
    Ok(())
}
