//! Definitions dominate their uses, blocks follow their dominators, and phis match the graph.

use smallvec::{SmallVec, smallvec};
use spirea_spirv::Inst as Raw;
use spirea_spirv::analysis::{Blocks, Cfg, Dominators, Predecessors};

use super::{DOMINANCE, DOMINATOR_ORDER, Graph, PHI_PARENTS};
use crate::rules::Uses;
use crate::rules::prelude::*;

pub(super) fn check(
    graph: Graph<'_>,
    structural: &Dominators,
    actual: &mut Dominators,
    uses: &Uses,
    errors: &mut Errors<'_>,
) {
    let mut dominance = Dominance { graph, structural, actual, is_built: false };
    errors.check(dominance.check_order());
    for distant in &uses.distant {
        if let Some(block) = graph.cfg.containing(distant.user) {
            errors.check(dominance.check_use(graph.cx.inst(distant.user), distant.position, distant.definition, block));
        }
    }
    if uses.phis.is_empty() {
        return;
    }
    let predecessors = Predecessors::new(graph.cfg);
    for &phi in &uses.phis {
        if !errors.is_full() {
            errors.check(dominance.check_phi(graph.cx.inst(phi), &predecessors));
        }
    }
}

fn each_block_follows_a_predecessor(cfg: &Cfg) -> bool {
    let mut is_entered: SmallVec<[bool; 16]> = smallvec![false; cfg.block_count()];
    let is_entered = &mut is_entered[..];
    (1..cfg.block_count()).all(|block| {
        cfg.successors(block - 1).for_each(|target| is_entered[target] = true);
        is_entered[block]
    })
}

/// Answers from the structural tree where it can, so that most functions never build a second one.
struct Dominance<'a> {
    graph: Graph<'a>,
    structural: &'a Dominators,
    actual: &'a mut Dominators,
    is_built: bool,
}

impl Dominance<'_> {
    fn actual(&mut self) -> &Dominators {
        let cfg = self.graph.cfg;
        if !std::mem::replace(&mut self.is_built, true) {
            self.actual.rebuild_in_order(cfg.block_count(), |block| cfg.successors(block));
        }
        self.actual
    }

    fn check_order(&mut self) -> Result {
        let graph = self.graph;
        // Then some path to each block passes only earlier ones, and all its dominators are on that path.
        if each_block_follows_a_predecessor(graph.cfg) {
            return Ok(());
        }
        let tree = self.actual();
        (1..graph.cfg.block_count()).try_for_each(|block| {
            let dominator = tree.immediate(block).unwrap_or(0);
            ensure!(dominator < block, graph.start(dominator), DOMINATOR_ORDER,
                "every path to {} passes {}, which must therefore come first", graph.label(block), graph.label(dominator);
                .related(graph.start(block), "this block is too early"));
            Ok(())
        })
    }

    /// Checks that the operand at `position` is defined on every path to the end of `block`.
    fn check_use(&mut self, user: Raw<'_>, position: usize, definition: u32, block: usize) -> Result {
        let graph = self.graph;
        let Some(home) = graph.cfg.containing(definition) else { return Ok(()) };
        // More edges only take dominators away, so what dominates structurally dominates.
        if self.structural.dominates(home, block) || self.actual().dominates(home, block) {
            return Ok(());
        }
        let tree = self.actual();
        let runs =
            tree.is_reachable(block) && graph.cfg.containing(user.index()).is_some_and(|it| tree.is_reachable(it));
        ensure!(!runs, user.place_of(position), DOMINANCE,
            "{} is defined in the block {}, but not every path to {} passes that",
            user.id(position), graph.label(home), graph.label(block);
            .related(graph.cx.inst(definition).place_of_result(), "defined here"));
        Ok(())
    }

    fn check_phi(&mut self, phi: Raw<'_>, predecessors: &Predecessors) -> Result {
        let Graph { cx, cfg } = self.graph;
        let Some(block) = cfg.containing(phi.index()) else { return Ok(()) };
        let (label, Blocks(parents)) = (self.graph.label(block), predecessors.of(block));
        let mut is_named: SmallVec<[bool; 16]> = smallvec![false; parents.len()];
        for position in (1..phi.args().len()).step_by(2) {
            let parent = phi.id(position);
            let place = phi.place_of(position);
            let Some(slot) = cfg.labelled(cx, parent).and_then(|it| predecessors.position(block, it)) else {
                return Err(error(
                    place,
                    PHI_PARENTS,
                    format_args!("{parent} does not branch to {label}, the phi's block"),
                ));
            };
            ensure!(!is_named[slot], place, PHI_PARENTS, "the phi already has a value for {parent}");
            is_named[slot] = true;
            if let Some(definition) = cx.def_index(phi.id(position - 1)) {
                self.check_use(phi, position - 1, definition, parents[slot] as usize)?;
            }
        }
        let Some(slot) = is_named.iter().position(|&is_named| !is_named) else { return Ok(()) };
        let parent = parents[slot] as usize;
        let message = format_args!("the phi has no value for {}, which branches to {label}", self.graph.label(parent));
        Err(error(phi, PHI_PARENTS, message).related(self.graph.branch(parent, block), "the branch"))
    }
}
