//! Dominators, with the tree and the frontiers that SSA construction needs.

use spirea_spirv::analysis::{Blocks, Dominators};

use super::cfg::{Cfg, Lists};

#[derive(Debug)]
pub(crate) struct Dominance(Dominators);

impl Dominance {
    pub(crate) fn new(cfg: &Cfg) -> Self {
        let mut dominators = Dominators::default();
        dominators.rebuild(cfg.block_count(), |block| Blocks(cfg.successors.of(block)));
        Self(dominators)
    }

    pub(crate) fn dominates(&self, dominator: usize, block: usize) -> bool {
        self.0.dominates(dominator, block)
    }

    /// The reachable blocks, each directly followed by those that it dominates.
    pub(crate) fn preorder(&self, cfg: &Cfg) -> Vec<usize> {
        let pairs = (0..cfg.block_count()).filter_map(|block| Some((self.0.immediate(block)? as u32, block as u32)));
        let children = Lists::new(cfg.block_count(), pairs);
        let mut order = Vec::with_capacity(cfg.block_count());
        let mut pending = vec![0];
        while let Some(block) = pending.pop() {
            order.push(block);
            pending.extend(children.of(block).iter().rev().map(|&child| child as usize));
        }
        order
    }

    pub(crate) fn frontiers(&self, cfg: &Cfg) -> Frontiers {
        let mut pairs = Vec::new();
        let mut last_join = vec![usize::MAX; cfg.block_count()];
        for join in (0..cfg.block_count()).filter(|&block| cfg.predecessors(block).len() > 1) {
            for source in cfg.predecessors(join).filter(|&source| self.0.is_reachable(source)) {
                let above = std::iter::successors(Some(source), |&block| self.0.immediate(block));
                for block in above.take_while(|&block| Some(block) != self.0.immediate(join)) {
                    if std::mem::replace(&mut last_join[block], join) == join {
                        break;
                    }
                    pairs.push((block as u32, join as u32));
                }
            }
        }
        Frontiers(Lists::new(cfg.block_count(), pairs.into_iter()))
    }
}

/// For each block, the joins where its dominance ends.
#[derive(Debug)]
pub(crate) struct Frontiers(Lists);

impl Frontiers {
    pub(crate) fn of(&self, block: usize) -> impl Iterator<Item = usize> {
        self.0.of(block).iter().map(|&join| join as usize)
    }
}
