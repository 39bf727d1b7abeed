//! Questions about types.

use spirea_number::{Float, Scalar};
use spirea_spirv::Id;
use spirea_spirv::grammar::{FPEncoding, Op, StorageClass};

use super::inst::{Inst, Operand};
use super::module::Module;

impl Module {
    /// The instruction that declares the type of a value.
    pub(crate) fn type_of(&self, value: Id) -> &Inst {
        &self[self[value].ty]
    }

    /// What kind of number a scalar type is, if the module may compute with it and not only store it.
    pub(crate) fn scalar(&self, ty: Id) -> Option<Scalar> {
        let (ty, traits) = (&self[ty], self.traits);
        match (ty.op, ty.word(0)) {
            (Op::TypeBool, _) => Some(Scalar::Bool),
            (Op::TypeInt, 8) if !traits.has_int8 => None,
            (Op::TypeInt, 16) if !traits.has_int16 => None,
            (Op::TypeInt, width) => Scalar::integer(width, ty.word(1) != 0),
            (Op::TypeFloat, _) if ty.operands.len() > 1 => ty.get(1).map(FPEncoding::float).map(Scalar::Float),
            (Op::TypeFloat, 16) if !traits.has_float16 => None,
            (Op::TypeFloat, width) => Float::ieee(width).map(Scalar::Float),
            _ => None,
        }
    }

    /// The number of components of a vector type.
    pub(crate) fn lanes(&self, ty: Id) -> Option<u32> {
        (self[ty].op == Op::TypeVector).then(|| self[ty].word(1))
    }

    /// The component type of a vector type. Any other type is its own.
    pub(crate) fn lane_type(&self, ty: Id) -> Id {
        if self[ty].op == Op::TypeVector { self[ty].id(0) } else { ty }
    }

    /// How many parts a composite type has, if that cannot change.
    pub(crate) fn part_count(&self, ty: Id) -> Option<u32> {
        let ty = &self[ty];
        match ty.op {
            Op::TypeVector | Op::TypeMatrix => Some(ty.word(1)),
            Op::TypeArray => self.index(ty.id(1)),
            Op::TypeStruct => Some(ty.operands.len() as u32),
            _ => None,
        }
    }

    /// The type of one part of a composite type.
    pub(crate) fn part_type(&self, ty: Id, index: u32) -> Id {
        self[ty].id(if self[ty].op == Op::TypeStruct { index as usize } else { 0 })
    }

    /// The type that a pointer points to, or [`Id::NONE`].
    pub(crate) fn pointee(&self, pointer: Id) -> Id {
        let ty = self.type_of(pointer);
        if ty.op == Op::TypePointer { ty.id(1) } else { Id::NONE }
    }

    /// Where a value points, if it is a pointer.
    pub(crate) fn storage_class(&self, value: Id) -> Option<StorageClass> {
        let ty = self.type_of(value);
        matches!(ty.op, Op::TypePointer | Op::TypeUntypedPointerKHR).then(|| ty.get(0))?
    }

    pub(crate) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.intern(Inst::new(Op::TypePointer, Id::NONE, [Operand::Word(class.word()), pointee.into()]))
    }

    pub(crate) fn vector_type(&mut self, lane_type: Id, lanes: u32) -> Id {
        self.intern(Inst::new(Op::TypeVector, Id::NONE, [Operand::Id(lane_type), lanes.into()]))
    }

    /// Whether a type is a device address or an array of them. A variable of one must say whether they alias.
    pub(crate) fn holds_addresses(&self, mut ty: Id) -> bool {
        while self[ty].op == Op::TypeArray {
            ty = self[ty].id(0);
        }
        self[ty].op == Op::TypePointer
    }

    /// Whether a type is data that is cheap to pass by value.
    pub(crate) fn is_small_data(&self, ty: Id) -> bool {
        const MOST_TYPES: usize = 64;
        self[ty].op != Op::TypeArray && !self.holds_addresses(ty) && self.is_data_within(ty, &mut { MOST_TYPES })
    }

    /// Whether values of a type can be chosen by a phi, and be undefined. Handles and logical pointers cannot.
    pub(crate) fn is_data(&self, ty: Id) -> bool {
        // Types share their parts, so a full search could take exponential time.
        const MOST_TYPES: usize = 1024;
        self.is_data_within(ty, &mut { MOST_TYPES })
    }

    fn is_data_within(&self, id: Id, budget: &mut usize) -> bool {
        let Some(rest) = budget.checked_sub(1) else { return false };
        *budget = rest;
        let ty = &self[id];
        match ty.op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => self.scalar(id).is_some(),
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray => self.is_data_within(ty.id(0), budget),
            Op::TypeStruct => ty.ids().all(|member| self.is_data_within(member, budget)),
            Op::TypePointer => !self.traits.is_logical && ty.get(0) == Some(StorageClass::PhysicalStorageBuffer),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV | Op::TypeVectorIdEXT => true,
            Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => true,
            _ => false,
        }
    }
}
