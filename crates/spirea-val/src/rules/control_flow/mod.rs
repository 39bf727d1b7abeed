//! Control flow: the instructions themselves, then each function's graph, its dominators and its structure.

mod dominance;
pub(super) mod instructions;
mod reconvergence;
mod structure;
mod switches;

use spirea_diagnostic::{Place, codes};
use spirea_spirv::Id;
use spirea_spirv::analysis::{Cfg, Dominators, Function};
use spirea_spirv::grammar::Op;

use super::Uses;
use crate::rules::prelude::*;

codes! {
    /// A branch leads to the first block of its function.
    BRANCH_TO_ENTRY = "branch-to-entry";
    /// A value is used where its definition may not have run.
    ///
    /// Every path from the start of the function to a use must pass the definition. For a value of `OpPhi`, the use is
    /// at the end of the block that is paired with it.
    DOMINANCE = "dominance";
    /// A block comes before a block that dominates it.
    ///
    /// If every path to one block passes another, that other one must be earlier in the function.
    DOMINATOR_ORDER = "dominator-order";
    /// An `OpPhi` does not have exactly one value for each block that branches to its own.
    PHI_PARENTS = "phi-parents";
    /// A merge block is shared, or can be reached without passing its header.
    ///
    /// Each header has a merge block of its own, which is neither the header nor its continue target.
    MERGE_BLOCK = "merge-block";
    /// A conditional branch or a switch has no `OpSelectionMerge`.
    ///
    /// In a shader, a branch with two ways may go without one only if one way leaves a construct, as `break` and
    /// `continue` do.
    MISSING_MERGE = "missing-merge";
    /// A cycle is not a loop with one back edge.
    ///
    /// In a shader, only a block with `OpLoopMerge` may be branched back to, and exactly one block must do so.
    BACK_EDGE = "back-edge";
    /// A loop's continue construct does not lead from its continue target to its back edge.
    ///
    /// Only the loop's body may branch to the continue target. Every path from there must reach the block that branches
    /// back to the header, and only that block may leave the loop.
    CONTINUE_CONSTRUCT = "continue-construct";
    /// A branch enters or leaves a selection, a loop or a case in a way that structured control flow does not allow.
    ///
    /// A construct is entered through its header. It is left for its own merge block, for the merge block or the
    /// continue target of the innermost loop, or for the merge block of the innermost switch inside that loop.
    UNSTRUCTURED_BRANCH = "unstructured-branch";
    /// The cases of a switch are entered from outside it, or fall through out of order.
    ///
    /// A case may fall into one other case, which must be the next that `OpSwitch` lists. No two cases may fall into
    /// the same one.
    SWITCH_CASE = "switch-case";
    /// Paths split or join where the `MaximallyReconvergesKHR` execution mode does not allow it.
    ///
    /// Paths may join only at a loop's header, a merge block, a continue target or a case, and the two targets of a
    /// conditional branch must differ.
    MAXIMAL_RECONVERGENCE = "maximal-reconvergence";
}

/// The analyses of one function at a time.
#[derive(Default)]
pub(crate) struct ControlFlow {
    cfg: Cfg,
    /// With an edge from each header to its merge block and its continue target.
    structural: Dominators,
    actual: Dominators,
    structure: structure::Buffers,
}

impl ControlFlow {
    /// Runs at the end of each function that has a branch or a phi.
    pub(crate) fn check<'v>(&mut self, cx: &'v Context<'v>, function: &Function, uses: &Uses, errors: &mut Errors<'v>) {
        let shapes_graph = |op: Op| op.is_terminator() || matches!(op, Op::SelectionMerge | Op::LoopMerge);
        if errors.broken_within(function.range.clone()).any(|inst| shapes_graph(inst.op())) {
            return;
        }
        self.cfg.rebuild(cx, function);
        let graph = Graph { cx, cfg: &self.cfg };
        if !errors.check(graph.check_entry()) {
            return;
        }
        self.structural.rebuild(self.cfg.block_count(), |block| self.cfg.structural_successors(block));
        dominance::check(graph, &self.structural, &mut self.actual, uses, errors);
        if errors.check(structure::check(graph, &self.structural, &mut self.structure)) {
            errors.check(reconvergence::check(graph, function));
        }
    }
}

/// A function's graph, with the ways to name its parts in an error.
#[derive(Clone, Copy)]
struct Graph<'a> {
    cx: &'a Context<'a>,
    cfg: &'a Cfg,
}

impl<'a> Graph<'a> {
    fn label(self, block: usize) -> Id {
        self.cfg.label(self.cx, block)
    }

    fn start(self, block: usize) -> Place {
        self.cx.inst(self.cfg.start(block)).place_of_result()
    }

    #[inline]
    fn terminator(self, block: usize) -> spirea_spirv::Inst<'a> {
        self.cx.inst(self.cfg.terminator(block))
    }

    fn merge_instruction(self, header: usize) -> spirea_spirv::Inst<'a> {
        self.cx.inst(self.cfg.terminator(header) - 1)
    }

    /// Where the terminator of `source` names `target`.
    fn branch(self, source: usize, target: usize) -> Place {
        let terminator = self.terminator(source);
        let operand = terminator.branch_targets().find(|it| it.1 == self.label(target));
        operand.map_or(terminator.into(), |(position, _)| terminator.place_of(position))
    }

    fn check_entry(self) -> Result {
        let enters = |&block: &usize| self.cfg.successors(block).any(|target| target == 0);
        let Some(source) = (0..self.cfg.block_count()).find(enters) else { return Ok(()) };
        let message = format_args!("{} is the first block of its function, so nothing may branch to it", self.label(0));
        Err(error(self.branch(source, 0), BRANCH_TO_ENTRY, message).help("put a new block before it"))
    }
}
