//! What `SPV_KHR_maximal_reconvergence` asks of the functions that its entry points reach.

use super::*;

pub(super) fn check(graph: Graph<'_>, function: &Function) -> Result {
    let mut entry_points = function.entry_points.iter().map(|&number| &graph.cx.entry_points[number as usize]);
    let Some(entry) = entry_points.find(|entry| entry.has_mode(ExecutionMode::MaximallyReconvergesKHR)) else {
        return Ok(());
    };
    check_blocks(graph).refine(|error| graph.cx.at(function.range.start).reached_from(entry, error))
}

fn check_blocks(graph: Graph<'_>) -> Result {
    let blocks = graph.cfg.blocks();
    let mut may_join: Vec<_> = blocks.iter().map(|block| block.continue_target.is_some()).collect();
    for (number, block) in blocks.iter().enumerate() {
        let terminator = graph.terminator(number);
        ensure!(
            terminator.op() != Op::BranchConditional || terminator.id(1) != terminator.id(2),
            terminator.place_of(2),
            MAXIMAL_RECONVERGENCE,
            "under maximal reconvergence, a branch's two targets must differ"
        );
        let cases = if terminator.op() == Op::Switch { graph.cfg.successors(number) } else { &[] };
        block.merge.iter().chain(&block.continue_target).chain(cases).for_each(|&named| may_join[named] = true);
    }
    for (block, may_join) in may_join.into_iter().enumerate() {
        if let [one, other, ..] = *graph.cfg.predecessors(block) {
            ensure!(may_join, graph.start(block), MAXIMAL_RECONVERGENCE,
                "paths join at {}, which is not a loop's header, a merge block, a continue target or a case",
                graph.label(block);
                .related(graph.branch(one, block), "from here").related(graph.branch(other, block), "and from here"));
        }
    }
    Ok(())
}
