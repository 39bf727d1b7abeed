//! Reading constants, and making constants and types without making any twice.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use spirea_number::{Number, Scalar};
use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use super::function::List;
use super::inst::{Inst, Operand};
use super::module::{Module, Section};

impl Inst {
    /// Whether this is a constant whose value is known now.
    pub(crate) fn is_constant(&self) -> bool {
        use Op::*;
        matches!(
            self.op,
            ConstantTrue | ConstantFalse | Constant | ConstantComposite | ConstantNull | ConstantCompositeReplicateEXT
        )
    }

    /// Whether an equal instruction would serve in its place.
    fn is_internable(&self) -> bool {
        let is_nominal =
            matches!(self.op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX);
        self.marks.is_empty() && ((self.op.is_type() && !is_nominal) || self.op == Op::Undef || self.is_constant())
    }
}

fn are_equal(a: &Inst, b: &Inst) -> bool {
    a.op == b.op && a.ty == b.ty && a.operands == b.operands
}

fn hash(inst: &Inst) -> u64 {
    FxBuildHasher.hash_one((inst.op, inst.ty, inst.list()))
}

impl Module {
    /// The global that equals `inst`, which is added if there is none.
    pub(crate) fn intern(&mut self, inst: Inst) -> Id {
        self.find_interned(&inst).unwrap_or_else(|| {
            let id = self.add_global(inst);
            self.insert_interned(id);
            id
        })
    }

    /// Lets an existing global serve for equal ones. Returns the one that already does, if any.
    pub(crate) fn offer(&mut self, id: Id) -> Option<Id> {
        if !self[id].is_internable() {
            return None;
        }
        let inst = |id: &Id| &self.insts[id.0 as usize];
        match self.interned.entry(hash(inst(&id)), |other| are_equal(inst(other), inst(&id)), |other| hash(inst(other)))
        {
            Entry::Occupied(earlier) => return Some(*earlier.get()),
            Entry::Vacant(vacancy) => vacancy.insert(id),
        };
        None
    }

    /// Empties the list of globals, so that it can be built again in order.
    pub(crate) fn take_globals(&mut self) -> List {
        let room = self[Section::Globals].len() + 16;
        self.interned = HashTable::with_capacity(room);
        std::mem::replace(&mut self[Section::Globals], List::with_capacity(room))
    }

    /// A global that has been removed is a `Nop`, and so equals nothing.
    fn find_interned(&self, inst: &Inst) -> Option<Id> {
        self.interned.find(hash(inst), |&id| are_equal(&self[id], inst)).copied()
    }

    fn insert_interned(&mut self, id: Id) {
        let hash_of = |id: &Id| hash(&self.insts[id.0 as usize]);
        self.interned.insert_unique(hash_of(&id), id, hash_of);
    }

    /// The value of a scalar constant.
    pub(crate) fn number(&self, id: Id) -> Option<Number> {
        let inst = &self[id];
        let bits = match inst.op {
            Op::Constant => u64::from(inst.word(1)) << 32 | u64::from(inst.word(0)),
            Op::ConstantTrue => 1,
            Op::ConstantFalse | Op::ConstantNull => 0,
            _ => return None,
        };
        Some(Number::from_bits(self.scalar(inst.ty)?, bits))
    }

    /// The value of an integer constant that could be an index.
    pub(crate) fn index(&self, id: Id) -> Option<u32> {
        self.number(id).and_then(|number| number.to_i128().try_into().ok())
    }

    /// One component of a constant vector. A scalar stands for each.
    pub(crate) fn lane(&self, id: Id, lane: u32) -> Option<Number> {
        let inst = &self[id];
        match inst.op {
            Op::ConstantComposite => self.number(inst.id(lane as usize)),
            Op::ConstantCompositeReplicateEXT => self.number(inst.id(0)),
            Op::ConstantNull => Some(Number::from_bits(self.scalar(self.lane_type(inst.ty))?, 0)),
            _ => self.number(id),
        }
    }

    /// The value of a scalar constant, or the one that every component of a constant vector has.
    pub(crate) fn splat_value(&self, id: Id) -> Option<Number> {
        let Some(lanes) = self.lanes(self[id].ty) else { return self.number(id) };
        self.lane(id, 0).filter(|&first| (1..lanes).all(|lane| self.lane(id, lane) == Some(first)))
    }

    /// One part of a composite that is constant or undefined, or a list of specialization constants.
    pub(crate) fn constant_part(&mut self, id: Id, index: u32) -> Option<Id> {
        let inst = &self[id];
        let has_part = || self.part_count(inst.ty).is_some_and(|count| index < count);
        let ty = || Some(self.part_type(inst.ty, index)).filter(|&ty| self.is_data(ty));
        match inst.op {
            // What the host specializes as the workgroup's size is made of its parts, like any other.
            Op::ConstantComposite | Op::SpecConstantComposite if has_part() => Some(inst.id(index as usize)),
            Op::ConstantCompositeReplicateEXT if has_part() => Some(inst.id(0)),
            Op::ConstantNull if has_part() => ty().map(|ty| self.zero(ty)),
            Op::Undef if has_part() => ty().map(|ty| self.undefined(ty)),
            _ => None,
        }
    }

    /// The constant of a scalar type with the bits of `value`.
    pub(crate) fn constant(&mut self, ty: Id, value: Number) -> Id {
        let inst = self.constant_inst(ty, value);
        self.intern(inst)
    }

    pub(crate) fn constant_inst(&self, ty: Id, value: Number) -> Inst {
        let value = value.reinterpret(self.scalar(ty).unwrap_or(value.ty()));
        // A narrow signed integer fills its word with its sign.
        let bits = if value.ty().is_integer() { value.to_i128() as u64 } else { value.bits() };
        let words = [bits as u32, (bits >> 32) as u32];
        match value.ty() {
            Scalar::Bool => Inst::bare(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, ty),
            scalar => Inst::new(Op::Constant, ty, words.into_iter().take(scalar.width().div_ceil(32) as usize)),
        }
    }

    /// The scalar or vector constant that has `value` in each component.
    pub(crate) fn splat(&mut self, ty: Id, value: Number) -> Id {
        let scalar = self.constant(self.lane_type(ty), value);
        match self.lanes(ty) {
            Some(lanes) => self.composite(ty, (0..lanes).map(|_| scalar)),
            None => scalar,
        }
    }

    pub(crate) fn composite(&mut self, ty: Id, parts: impl IntoIterator<Item = Id>) -> Id {
        self.intern(Inst::new(Op::ConstantComposite, ty, parts))
    }

    pub(crate) fn uint(&mut self, value: u32) -> Id {
        let ty = self.intern(Inst::new(Op::TypeInt, Id::NONE, [Operand::Word(32), Operand::Word(0)]));
        self.constant(ty, Number::from_bits(Scalar::Unsigned(32), value.into()))
    }

    pub(crate) fn boolean(&mut self, value: bool) -> Id {
        let ty = self.intern(Inst::bare(Op::TypeBool, Id::NONE));
        self.constant(ty, Number::from_bool(value))
    }

    pub(crate) fn undefined(&mut self, ty: Id) -> Id {
        self.intern(Inst::bare(Op::Undef, ty))
    }

    fn zero(&mut self, ty: Id) -> Id {
        match self.scalar(ty) {
            Some(scalar) => self.constant(ty, Number::from_bits(scalar, 0)),
            None => self.intern(Inst::bare(Op::ConstantNull, ty)),
        }
    }
}
