//! The control-flow graph of one function.

use std::ops::Range;

use super::Function;
use crate::grammar::Op;
use crate::{Id, Inst, Module};

/// One block. Blocks are numbered in the module's order, so the entry block is 0.
#[derive(Clone, Debug)]
pub struct Block {
    pub label: Id,
    /// The indices of its `OpLabel` and of its last instruction.
    pub start: u32,
    pub terminator: u32,
    /// What its merge instruction declares. Only a loop's header has a continue target.
    pub merge: Option<usize>,
    pub continue_target: Option<usize>,
    /// The merge block and the continue target, then the targets of the terminator.
    successors: Range<usize>,
    predecessors: Range<usize>,
}

/// A graph whose buffers serve one function after another. Labels that the function does not have are left out.
#[derive(Debug, Default)]
pub struct Cfg {
    blocks: Vec<Block>,
    successors: Vec<usize>,
    predecessors: Vec<usize>,
}

impl Cfg {
    /// Becomes the graph of `function`.
    pub fn rebuild(&mut self, module: &Module<'_>, function: &Function) {
        self.find_blocks(module, function);
        self.find_successors(module);
        self.find_predecessors();
    }

    #[inline]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The block that holds this instruction.
    #[inline]
    pub fn containing(&self, instruction: u32) -> Option<usize> {
        let number = self.blocks.partition_point(|block| block.start <= instruction).checked_sub(1)?;
        (instruction <= self.blocks[number].terminator).then_some(number)
    }

    /// The block that `label` starts.
    #[inline]
    pub fn labelled(&self, module: &Module<'_>, label: Id) -> Option<usize> {
        let start = module.def_index(label)?;
        self.blocks.binary_search_by_key(&start, |block| block.start).ok()
    }

    /// The targets of the terminator of `block`, in its order and with its repeats.
    #[inline]
    pub fn successors(&self, block: usize) -> &[usize] {
        let Block { merge, continue_target, .. } = self.blocks[block];
        &self.structural_successors(block)[usize::from(merge.is_some()) + usize::from(continue_target.is_some())..]
    }

    /// Like [`Self::successors`], after the merge block and the continue target that `block` declares.
    #[inline]
    pub fn structural_successors(&self, block: usize) -> &[usize] {
        &self.successors[self.blocks[block].successors.clone()]
    }

    /// The blocks that branch to `block`, in the module's order and each once.
    #[inline]
    pub fn predecessors(&self, block: usize) -> &[usize] {
        &self.predecessors[self.blocks[block].predecessors.clone()]
    }

    fn find_blocks(&mut self, module: &Module<'_>, function: &Function) {
        self.blocks.clear();
        self.blocks.reserve(16);
        let mut open = None;
        for (index, op) in function.range.clone().zip(module.ops().skip(function.range.start as usize)) {
            if op == Op::Label {
                open = Some(index);
            } else if op.is_terminator()
                && let Some(start) = open.take()
            {
                self.blocks.push(Block {
                    label: module.inst(start).result(),
                    start,
                    terminator: index,
                    merge: None,
                    continue_target: None,
                    successors: 0..0,
                    predecessors: 0..0,
                });
            }
        }
    }

    fn find_successors(&mut self, module: &Module<'_>) {
        self.successors.clear();
        self.successors.reserve(2 * self.blocks.len());
        for number in 0..self.blocks.len() {
            let end = self.blocks[number].terminator;
            let (before, first) = (module.inst(end - 1), self.successors.len());
            let declared = |position| self.labelled(module, before.id(position));
            let (merge, continue_target) = match before.op() {
                Op::SelectionMerge => (declared(0), None),
                Op::LoopMerge => (declared(0), declared(1)),
                _ => (None, None),
            };
            self.successors.extend(merge.into_iter().chain(continue_target));
            for (_, label) in module.inst(end).branch_targets() {
                let target = self.labelled(module, label);
                self.successors.extend(target);
            }
            let block = &mut self.blocks[number];
            (block.merge, block.continue_target) = (merge, continue_target);
            block.successors = first..self.successors.len();
        }
    }

    /// Gives each block room for every edge that enters it, then fills that in.
    fn find_predecessors(&mut self) {
        for &target in &self.successors {
            self.blocks[target].predecessors.end += 1;
        }
        let mut used = 0;
        for block in &mut self.blocks {
            used += std::mem::replace(&mut block.predecessors, used..used).end;
        }
        self.predecessors.resize(used, 0);
        for source in 0..self.blocks.len() {
            for edge in 0..self.successors(source).len() {
                let target = self.successors(source)[edge];
                if self.predecessors(target).last() != Some(&source) {
                    let filled = &mut self.blocks[target].predecessors;
                    self.predecessors[filled.end] = source;
                    filled.end += 1;
                }
            }
        }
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
