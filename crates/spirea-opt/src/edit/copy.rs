//! Copying blocks.

use std::slice;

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
        self.copies[module.position(original)] = copy;
    }

    pub(crate) fn get(&self, module: &Module, original: Id) -> Id {
        self.copy_of(original, module.position(original))
    }

    fn copy_of(&self, id: Id, position: usize) -> Id {
        self.copies.get(position).copied().filter(|&copy| copy != Id::NONE).unwrap_or(id)
    }

    /// Copies one instruction, but leaves its operands.
    pub(crate) fn inst(&mut self, module: &mut Module, original: Id) -> Id {
        let copy = module.add(module[original].clone());
        self.set(module, original, copy);
        copy
    }

    /// Copies blocks, whose instructions then use each other's copies.
    pub(crate) fn blocks(&mut self, module: &mut Module, originals: &[Block]) -> Vec<Block> {
        let first = Id(module.id_count() as u32);
        let mut blocks = originals.to_vec();
        for Block { label, phis, body, merge, terminator } in &mut blocks {
            for list in [slice::from_mut(label), phis, body, merge.as_mut_slice(), slice::from_mut(terminator)] {
                list.iter_mut().for_each(|id| *id = self.inst(module, *id));
            }
        }
        module.map_operands_from(first, |id, position| self.copy_of(id, position));
        blocks
    }
}
