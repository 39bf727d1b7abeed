//! The effect of an instruction, with its operands and the memory that they point to.

use spirea_spirv::grammar::{ExtSet, GlslOp, ImageOperands, MemoryAccess, Op, StorageClass};
use spirea_spirv::{Effect, Id};

use super::inst::{Inst, Marks};
use super::module::Module;

impl Module {
    #[inline]
    pub(crate) fn effect(&self, inst: &Inst) -> Effect {
        match inst.op.effect() {
            effect @ (Effect::Total | Effect::Partial) => effect,
            _ => self.effect_with_operands(inst),
        }
    }

    fn effect_with_operands(&self, inst: &Inst) -> Effect {
        match inst.op {
            Op::Load if !self.is_plain_access(inst) => Effect::Shared,
            Op::ImageRead | Op::ImageSparseRead | Op::ImageFetch => {
                let counts = ImageOperands::VolatileTexel | ImageOperands::MakeTexelVisible;
                let is_volatile = inst.op != Op::ImageFetch && self.traits.marks.contains(Marks::VOLATILE);
                if is_volatile || inst.word(2) & counts.bits() != 0 { Effect::Shared } else { inst.op.effect() }
            }
            Op::FunctionCall if self[inst.id(0)].marks.contains(Marks::PURE) => Effect::Observes,
            Op::ExtInst => match self.extended(inst) {
                Some((ExtSet::Glsl, opcode)) => GlslOp::from_word(opcode).map_or(Effect::Opaque, GlslOp::effect),
                Some((ExtSet::OpenCl, _)) if inst.ids().all(|id| self.storage_class(id).is_none()) => Effect::Partial,
                _ => Effect::Opaque,
            },
            op => op.effect(),
        }
    }

    /// Whether a load or a store is neither volatile nor coherent, so that only its value matters.
    pub(crate) fn is_plain_access(&self, access: &Inst) -> bool {
        let hints = MemoryAccess::Aligned | MemoryAccess::Nontemporal;
        if access.word(if access.op == Op::Load { 1 } else { 2 }) & !hints.bits() != 0 {
            return false;
        }
        let counts = Marks::VOLATILE | Marks::COHERENT;
        if !self.traits.marks.intersects(counts) {
            return true;
        }
        let pointer = access.id(0);
        let root = &self[self.root(pointer)];
        // A pointer of unknown origin may point into any variable.
        let marks = self[pointer].marks | if root.op == Op::Variable { root.marks } else { self.traits.marks };
        match self.storage_class(pointer) {
            // On a handle they describe the image.
            Some(StorageClass::UniformConstant) => true,
            Some(StorageClass::Function) => !marks.contains(Marks::VOLATILE),
            _ => !marks.intersects(counts),
        }
    }

    /// The pointer that a series of access chains starts from. It is a variable, unless the origin is unknown.
    pub(crate) fn root(&self, mut pointer: Id) -> Id {
        const LONGEST_SERIES: usize = 64;
        for _ in 0..LONGEST_SERIES {
            if !self[pointer].is_chain() {
                break;
            }
            pointer = self[pointer].id(0);
        }
        pointer
    }
}
