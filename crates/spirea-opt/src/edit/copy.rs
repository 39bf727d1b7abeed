//! Copying blocks.

use spirea_spirv::Id;

use crate::form::{Block, Module};

/// Knows what stands for each instruction of a numbered function in a copy of some of its blocks.
#[derive(Debug)]
pub(crate) struct Copier {
    /// By position. What has none stands for itself.
    copies: Vec<Id>,
}

impl Copier {
    pub(crate) fn new(positions: usize) -> Self {
        Self { copies: vec![Id::NONE; positions] }
    }

    pub(crate) fn set(&mut self, module: &Module, original: Id, copy: Id) {
        self.copies[module[original].position()] = copy;
    }

    pub(crate) fn get(&self, module: &Module, original: Id) -> Id {
        self.copies.get(module[original].position()).copied().filter(|&copy| copy != Id::NONE).unwrap_or(original)
    }

    /// Copies one instruction, but leaves its operands.
    pub(crate) fn inst(&mut self, module: &mut Module, original: Id) -> Id {
        let copy = module.add(module[original].clone());
        self.set(module, original, copy);
        copy
    }

    /// Copies blocks, whose instructions then use each other's copies.
    pub(crate) fn blocks(&mut self, module: &mut Module, originals: &[Block]) -> Vec<Block> {
        let first = module.id_count() as u32;
        let mut copy = |id: &Id| self.inst(module, *id);
        let copy_block = |block: &Block| Block {
            label: copy(&block.label),
            phis: block.phis.iter().map(&mut copy).collect(),
            body: block.body.iter().map(&mut copy).collect(),
            merge: block.merge.as_ref().map(&mut copy),
            terminator: copy(&block.terminator),
        };
        let blocks = originals.iter().map(copy_block).collect();
        for id in (first..module.id_count() as u32).map(Id) {
            module.map_operands(id, |module, operand| self.get(module, operand));
        }
        blocks
    }
}
