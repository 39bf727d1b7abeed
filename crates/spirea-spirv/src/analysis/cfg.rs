//! The control-flow graph of one function.
//!
//! A function can be nearly the whole module, so what is kept of each block decides the memory for validating that.

use super::Function;
use crate::grammar::Op;
use crate::{Id, Inst, Module};

/// A buffer that serves one function after another may keep room for this many elements that it does not use.
pub(super) const SPARE: usize = 1024;

/// One block. Blocks are numbered in the module's order, so the entry block is 0.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed)]
struct Block {
    /// The indices of its `OpLabel` and of its last instruction.
    start: u32,
    terminator: u32,
    /// Where its edges end, and the next block's start.
    after_edges: u32,
    declares: Declares,
}

bitflags::bitflags! {
    /// Which of a block's edges, before all others and in this order, come from its merge instruction.
    #[derive(Clone, Copy, Debug, Default)]
    struct Declares: u8 {
        const MERGE = 1;
        const CONTINUE_TARGET = 2;
    }
}

/// A graph whose buffers serve one function after another. Labels that the function does not have are left out.
#[derive(Debug, Default)]
pub struct Cfg {
    blocks: Vec<Block>,
    /// For each block, those that it declares, then the targets of its terminator.
    edges: Vec<u32>,
    /// The index of the function's first instruction.
    first: u32,
    /// For each of the first [`MOST_INDEXED`] instructions from there, the first block that does not end before it.
    index: Vec<u16>,
}

/// In a longer function, the blocks of the rest are found by a search.
const MOST_INDEXED: usize = u16::MAX as usize;

impl Cfg {
    /// Becomes the graph of `function`.
    pub fn rebuild(&mut self, module: &Module<'_>, function: &Function) {
        self.find_blocks(module, function);
        self.find_edges(module);
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The index of the `OpLabel` of `block`.
    #[inline]
    pub fn start(&self, block: usize) -> u32 {
        self.blocks[block].start
    }

    /// The index of the last instruction of `block`.
    #[inline]
    pub fn terminator(&self, block: usize) -> u32 {
        self.blocks[block].terminator
    }

    pub fn label(&self, module: &Module<'_>, block: usize) -> Id {
        module.inst(self.start(block)).result()
    }

    #[inline]
    pub fn merge(&self, block: usize) -> Option<usize> {
        let declares = self.blocks[block].declares;
        declares.contains(Declares::MERGE).then(|| self.edges[self.first_edge(block)] as usize)
    }

    /// Only a loop's header has one.
    #[inline]
    pub fn continue_target(&self, block: usize) -> Option<usize> {
        let declares = self.blocks[block].declares;
        declares.contains(Declares::CONTINUE_TARGET).then(|| self.edges[self.first_branch(block) - 1] as usize)
    }

    /// The block that holds this instruction.
    #[inline]
    pub fn containing(&self, instruction: u32) -> Option<usize> {
        let indexed = self.index.get(instruction.checked_sub(self.first)? as usize).map(|&number| number.into());
        let number = indexed.unwrap_or_else(|| self.search(instruction));
        (self.blocks.get(number)?.start <= instruction).then_some(number)
    }

    #[cold]
    fn search(&self, instruction: u32) -> usize {
        self.blocks.partition_point(|block| block.terminator < instruction)
    }

    /// The block that `label` starts.
    #[inline]
    pub fn labelled(&self, module: &Module<'_>, label: Id) -> Option<usize> {
        let start = module.definition(label).index;
        self.containing(start).filter(|&block| self.start(block) == start)
    }

    /// The targets of the terminator of `block`, in its order and with its repeats.
    #[inline]
    pub fn successors(&self, block: usize) -> Blocks<'_> {
        Blocks(&self.edges[self.first_branch(block)..self.blocks[block].after_edges as usize])
    }

    /// Like [`Self::successors`], after the merge block and the continue target that `block` declares.
    #[inline]
    pub fn structural_successors(&self, block: usize) -> Blocks<'_> {
        Blocks(&self.edges[self.first_edge(block)..self.blocks[block].after_edges as usize])
    }

    #[inline]
    fn first_edge(&self, block: usize) -> usize {
        self.blocks.get(block.wrapping_sub(1)).map_or(0, |before| before.after_edges as usize)
    }

    #[inline]
    fn first_branch(&self, block: usize) -> usize {
        let count = |part| usize::from(self.blocks[block].declares.contains(part));
        self.first_edge(block) + count(Declares::MERGE) + count(Declares::CONTINUE_TARGET)
    }

    fn find_blocks(&mut self, module: &Module<'_>, function: &Function) {
        self.blocks.clear();
        self.blocks.reserve(32);
        self.first = function.range.start;
        self.index.clear();
        self.index.resize(function.range.len().min(MOST_INDEXED), 0);
        let mut slots = self.index.iter_mut();
        let mut open = None;
        let entries = &module.entries[function.range.start as usize..function.range.end as usize];
        for (index, op) in (self.first..).zip(entries.iter().map(|entry| entry.op)) {
            slots.next().into_iter().for_each(|slot| *slot = self.blocks.len() as u16);
            if op == Op::Label {
                open = Some(index);
            } else if op.is_terminator()
                && let Some(start) = open.take()
            {
                self.blocks.push(Block { start, terminator: index, after_edges: 0, declares: Declares::empty() });
            }
        }
        self.blocks.shrink_to(SPARE);
    }

    fn find_edges(&mut self, module: &Module<'_>) {
        self.edges.clear();
        self.edges.reserve(2 * self.blocks.len());
        for number in 0..self.blocks.len() {
            let end = self.terminator(number);
            let declared: &[_] = match module.op_at(end - 1) {
                Op::SelectionMerge => &[Declares::MERGE],
                Op::LoopMerge => &[Declares::MERGE, Declares::CONTINUE_TARGET],
                _ => &[],
            };
            for (position, &part) in declared.iter().enumerate() {
                if let Some(target) = self.labelled(module, module.inst(end - 1).id(position)) {
                    self.edges.push(target as u32);
                    self.blocks[number].declares |= part;
                }
            }
            for (_, label) in module.inst(end).branch_targets() {
                if let Some(target) = self.labelled(module, label) {
                    self.edges.push(target as u32);
                }
            }
            self.blocks[number].after_edges = self.edges.len() as u32;
        }
        self.edges.shrink_to(SPARE);
    }
}

/// A list of blocks, by their numbers.
#[derive(Clone, Debug, Default)]
pub struct Blocks<'a>(pub &'a [u32]);

impl Iterator for Blocks<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.0.split_off_first().map(|&block| block as usize)
    }
}

/// The branches of a [`Cfg`], turned around.
#[derive(Debug)]
pub struct Predecessors {
    /// Where each block's start in `sources`, and then where the last one's end.
    starts: Vec<u32>,
    sources: Vec<u32>,
}

impl Predecessors {
    pub fn new(cfg: &Cfg) -> Self {
        let count = cfg.block_count();
        let mut last_sources = vec![u32::MAX; count];
        let mut branches = Vec::with_capacity(cfg.edges.len());
        let mut starts = vec![0; count + 1];
        for source in 0..count as u32 {
            for target in cfg.successors(source as usize) {
                if std::mem::replace(&mut last_sources[target], source) != source {
                    branches.push((source, target as u32));
                    starts[target] += 1;
                }
            }
        }
        // Each list is filled from its end.
        (0..count).for_each(|block| starts[block + 1] += starts[block]);
        let mut sources = vec![0; branches.len()];
        for (source, target) in branches.into_iter().rev() {
            starts[target as usize] -= 1;
            sources[starts[target as usize] as usize] = source;
        }
        Self { starts, sources }
    }

    /// The blocks that branch to `block`, in the module's order and each once.
    #[inline]
    pub fn of(&self, block: usize) -> Blocks<'_> {
        Blocks(&self.sources[self.starts[block] as usize..self.starts[block + 1] as usize])
    }

    /// Where `source` is among those of `block`.
    #[inline]
    pub fn position(&self, block: usize, source: usize) -> Option<usize> {
        self.of(block).0.binary_search(&(source as u32)).ok()
    }
}

impl<'m> Inst<'m> {
    /// The labels that a terminator may branch to, with their positions.
    #[inline]
    pub fn branch_targets(self) -> impl Iterator<Item = (usize, Id)> + Clone + 'm {
        let skipped = match self.op() {
            Op::Branch => 0,
            Op::BranchConditional | Op::Switch => 1,
            _ => usize::MAX,
        };
        self.id_operands().filter(move |&(position, _)| position >= skipped)
    }
}
