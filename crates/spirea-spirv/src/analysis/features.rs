//! The capabilities, extensions and models that a module declares.

use crate::Inst;
use crate::grammar::{AddressingModel, Capability, Extension, MemoryModel, Op};

#[derive(Clone, Debug, Default)]
pub struct Features {
    capabilities: BitSet<{ Capability::ALL.len().div_ceil(64) }>,
    extensions: BitSet<{ Extension::ALL.len().div_ceil(64) }>,
    pub addressing_model: Option<AddressingModel>,
    pub memory_model: Option<MemoryModel>,
}

impl Features {
    /// Whether the module declares `capability`, or one that implies it.
    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability as usize)
    }

    #[inline]
    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    #[inline]
    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.contains(extension as usize)
    }

    pub(super) fn record(&mut self, inst: Inst<'_>) {
        // What depends on a specialization constant counts as declared, and has that constant first.
        let position = usize::from(matches!(inst.op(), Op::ConditionalCapabilityINTEL | Op::ConditionalExtensionINTEL));
        match inst.op() {
            Op::Capability | Op::ConditionalCapabilityINTEL => {
                inst.get(position).into_iter().for_each(|capability| self.declare(capability));
            }
            Op::Extension | Op::ConditionalExtensionINTEL => {
                if let Some(extension) = Extension::from_name(&inst.bytes(position)) {
                    self.extensions.insert(extension as usize);
                }
            }
            _ => (self.addressing_model, self.memory_model) = (inst.get(0), inst.get(1)),
        }
    }

    fn declare(&mut self, capability: Capability) {
        if !self.has(capability) {
            self.capabilities.insert(capability as usize);
            capability.info().requires().capabilities.iter().for_each(|&implied| self.declare(implied));
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BitSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Default for BitSet<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl<const WORDS: usize> BitSet<WORDS> {
    #[inline]
    pub(super) fn contains(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 != 0
    }

    pub(super) fn insert(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }
}
