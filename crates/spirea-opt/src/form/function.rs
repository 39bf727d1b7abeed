//! Functions and their blocks.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use super::inst::{Inst, Operand};
use super::module::Module;

/// Most blocks are short, and copying them is much of what inlining and unrolling do.
pub(crate) type List = SmallVec<[Id; 8]>;

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub label: Id,
    pub phis: List,
    pub body: List,
    /// The merge instruction of a header.
    pub merge: Option<Id>,
    pub terminator: Id,
}

impl Clone for Block {
    fn clone(&self) -> Self {
        Self { phis: List::from_slice(&self.phis), body: List::from_slice(&self.body), ..*self }
    }
}

impl Block {
    /// An empty block that branches to `target`.
    pub(crate) fn branching(module: &mut Module, label: Id, target: Id) -> Self {
        Self::ending(module, label, Inst::new(Op::Branch, Id::NONE, [target]))
    }

    /// The header of a switch that has only a default. It runs `body` once, and a branch to `merge` leaves it.
    pub(crate) fn running_once(module: &mut Module, label: Id, body: Id, merge: Id) -> Self {
        let selector = module.uint(0);
        let merge = Some(module.add(Inst::new(Op::SelectionMerge, Id::NONE, [Operand::Id(merge), Operand::Word(0)])));
        Self { merge, ..Self::ending(module, label, Inst::new(Op::Switch, Id::NONE, [selector, body])) }
    }

    /// An empty block with this terminator.
    pub(crate) fn ending(module: &mut Module, label: Id, terminator: Inst) -> Self {
        Self { label, terminator: module.add(terminator), ..Self::default() }
    }

    /// Everything after the label.
    pub(crate) fn insts(&self) -> impl Iterator<Item = Id> + Clone {
        self.phis.iter().chain(&self.body).chain(&self.merge).chain([&self.terminator]).copied()
    }

    fn lists(&self) -> [&[Id]; 4] {
        [&self.phis, &self.body, self.merge.as_slice(), std::slice::from_ref(&self.terminator)]
    }

    /// How many instructions follow the label.
    pub(crate) fn len(&self) -> usize {
        self.phis.len() + self.body.len() + usize::from(self.merge.is_some()) + 1
    }

    pub(crate) fn is_loop_header(&self, module: &Module) -> bool {
        self.merge.is_some_and(|merge| module[merge].op == Op::LoopMerge)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    /// What stands between the previous function and this one, which can only be non-semantic.
    pub leading: List,
    pub id: Id,
    pub parameters: List,
    /// Debug information that stands before the first label. It moves after that when the function is put in order.
    pub prologue: List,
    pub variables: List,
    /// None if the function is imported.
    pub blocks: Vec<Block>,
}

impl Function {
    /// Everything in it but the labels.
    pub(crate) fn insts(&self) -> impl Iterator<Item = Id> + Clone {
        let head = self.parameters.iter().chain(&self.prologue).chain(&self.variables);
        head.copied().chain(self.blocks.iter().flat_map(Block::insts))
    }

    /// Visits [`Self::insts`] in plain loops, which are faster than the chain of iterators.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(Id)) {
        let head: [&[Id]; 4] = [&self.parameters, &self.prologue, &self.variables, &[]];
        for lists in std::iter::once(head).chain(self.blocks.iter().map(Block::lists)) {
            for list in lists {
                list.iter().for_each(|&id| visit(id));
            }
        }
    }

    /// The instructions of the blocks' bodies.
    pub(crate) fn code(&self) -> impl Iterator<Item = Id> + Clone {
        self.blocks.iter().flat_map(|block| &block.body).copied()
    }

    /// How many instructions it has.
    pub(crate) fn size(&self) -> usize {
        let in_blocks: usize = self.blocks.iter().map(|block| block.phis.len() + block.body.len() + 3).sum();
        self.parameters.len() + self.variables.len() + in_blocks
    }

    /// Gives each label the index of its block as its position.
    pub(crate) fn number_blocks(&self, module: &mut Module) {
        self.blocks.iter().enumerate().for_each(|(index, block)| module.set_position(block.label, index));
    }

    /// Gives positions to the labels and then to everything else. Returns how many there are.
    pub(crate) fn number(&self, module: &mut Module) -> usize {
        self.number_blocks(module);
        let mut count = self.blocks.len() as u32;
        let positions = &mut module.positions[..];
        self.for_each(|id| {
            positions[id.0 as usize] = count;
            count += 1;
        });
        count as usize
    }

    /// Drops the blocks that were reset to the default.
    pub(crate) fn drop_cleared_blocks(&mut self) {
        self.blocks.retain(|block| block.label != Id::NONE);
    }

    /// Puts the replacements in the phis, which a pass in order visits before some of their operands.
    pub(crate) fn resolve_phis(&self, module: &mut Module) {
        self.blocks.iter().flat_map(|block| &block.phis).for_each(|&phi| _ = module.resolve_operands(phi));
    }

    /// Drops what was removed, and puts each replacement where it is used.
    pub(crate) fn tidy(&mut self, module: &mut Module) {
        module.tidy(&mut self.variables);
        for block in &mut self.blocks {
            module.tidy(&mut block.phis);
            module.tidy(&mut block.body);
            module.resolve_operands(block.terminator);
        }
    }
}
