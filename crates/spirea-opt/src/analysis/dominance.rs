//! Dominators, with the tree and the frontiers that SSA construction needs.

use spirea_spirv::analysis::{Blocks, Dominators};

use super::cfg::Cfg;

/// A graph keeps its dominators, once they are asked for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dominance<'a>(&'a Cfg);

impl<'a> Dominance<'a> {
    pub(crate) fn new(cfg: &'a Cfg) -> Self {
        Self(cfg)
    }

    fn tree(self) -> &'a Dominators {
        self.0.dominators.get_or_init(|| {
            let mut dominators = Dominators::default();
            dominators.rebuild_in_order(self.0.block_count(), |block| Blocks(self.0.successor_list(block)));
            dominators
        })
    }

    pub(crate) fn dominates(self, dominator: usize, block: usize) -> bool {
        dominator == block || dominator == 0 || (dominator < block && self.tree().dominates(dominator, block))
    }

    /// The reachable blocks, each directly followed by those that it dominates.
    pub(crate) fn preorder(self) -> Vec<usize> {
        let cfg = self.0;
        if cfg.block_count() == 1 {
            return vec![0];
        }
        self.tree().preorder()
    }

    pub(crate) fn frontiers(self) -> Frontiers {
        let cfg = self.0;
        let mut pairs = Vec::with_capacity(2 * cfg.block_count());
        let mut last_join = vec![usize::MAX; cfg.block_count()];
        for join in (0..cfg.block_count()).filter(|&block| cfg.predecessors(block).len() > 1) {
            for source in cfg.predecessors(join).filter(|&source| cfg.is_reachable(source)) {
                let above = std::iter::successors(Some(source), |&block| self.tree().immediate(block));
                for block in above.take_while(|&block| Some(block) != self.tree().immediate(join)) {
                    if std::mem::replace(&mut last_join[block], join) == join {
                        break;
                    }
                    pairs.push((block as u32, join as u32));
                }
            }
        }
        Frontiers(Lists::new(cfg.block_count(), &pairs))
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

/// A list of blocks for each block.
#[derive(Debug)]
struct Lists {
    /// Where each list starts in this, and where the last ends, and then the lists.
    words: Vec<u32>,
}

impl Lists {
    /// Puts the second of each pair in the list of the first, in order.
    fn new(count: usize, pairs: &[(u32, u32)]) -> Self {
        let mut words = vec![0; count + 1 + pairs.len()];
        let slots = &mut words[..];
        pairs.iter().for_each(|&(owner, _)| slots[owner as usize] += 1);
        let mut end = count as u32 + 1;
        for slot in &mut slots[..=count] {
            end += *slot;
            *slot = end;
        }
        for &(owner, item) in pairs.iter().rev() {
            slots[owner as usize] -= 1;
            slots[slots[owner as usize] as usize] = item;
        }
        Self { words }
    }

    fn of(&self, owner: usize) -> &[u32] {
        let words = &self.words[..];
        &words[words[owner] as usize..words[owner + 1] as usize]
    }
}
