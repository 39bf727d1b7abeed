//! Device addresses. Unlike every other pointer, they are values.

use spirea_spirv::grammar::Decoration;
use spirea_spirv::{Id, Inst as SpvInst};

use super::Importer;
use crate::refusal::UNSUPPORTED_POINTER;
use crate::{Binary, Kind, Op, Result, Scalar, Type, Value};

const BITS: Type = Type::Scalar(Scalar { kind: Kind::Unsigned, bits: 64 });

impl Importer<'_> {
    /// The memory at `address`, which is the value of `pointer`.
    #[cold]
    pub(super) fn dereference(&mut self, address: Value, pointer: Id) -> Result<Value> {
        let ty = self.data_type(self.spirv.type_of(pointer).pointee().id())?;
        // After a cast, the address of a place may point to another type.
        if self.m.op(address) == Op::AddressOf && self.m.ty(self.m.arg(address, 0)) == ty {
            return Ok(self.m.arg(address, 0));
        }
        if matches!(ty, Type::Array(_) | Type::Matrix { .. }) {
            let error = self.m.refuse(UNSUPPORTED_POINTER, "the address of an array or a matrix is used as data");
            return Err(error.help("use the address of the struct that holds it"));
        }
        Ok(self.m.make(Op::Deref, ty, &[address]))
    }

    /// What a pointer to `place` is: its address if it has one, and otherwise the place itself.
    pub(super) fn pointer_to(&mut self, place: Value) -> Value {
        let has_address = matches!(self.m.op(self.m.root(place)), Op::Deref);
        if has_address { self.m.emit(Op::AddressOf, Type::Address, &[place]) } else { place }
    }

    /// `OpPtrAccessChain`, which counts in whole pointees before it goes into one.
    #[cold]
    pub(super) fn offset_address(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let (base, element) = (self.operand(inst, 0)?, self.operand(inst, 1)?);
        let stride = self.spirv.decorations.value(self.spirv.type_id_of(inst.id(0)), Decoration::ArrayStride);
        let Some(stride) = stride.filter(|_| self.is_address(base)) else { return Err(self.unsupported(inst)) };
        let m = &mut self.m;
        let signed = m.with_kind(element, Kind::Signed);
        let count = m.convert(signed, BITS);
        let start = m.bitcast(base, BITS);
        let offset = m.binary_with(Binary::Multiply, count, stride);
        let moved = m.binary(Binary::Add, start, offset);
        let address = m.bitcast(moved, Type::Address);
        let whole = self.dereference(address, inst.id(0))?;
        let indices = self.operands_from(inst, 2)?;
        let place = self.m.access(whole, &indices);
        Ok(self.pointer_to(place))
    }

    /// From an integer of any width, or to one.
    #[cold]
    pub(super) fn convert_address(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let ty = self.ty(inst.type_id())?;
        let value = self.operand(inst, 0)?;
        if self.is_address(value) {
            let bits = self.m.bitcast(value, BITS);
            Ok(self.m.convert(bits, ty))
        } else if ty == Type::Address {
            let unsigned = self.m.with_kind(value, Kind::Unsigned);
            let bits = self.m.convert(unsigned, BITS);
            Ok(self.m.bitcast(bits, ty))
        } else {
            Err(self.unsupported(inst))
        }
    }

    fn is_address(&self, value: Value) -> bool {
        self.m.ty(value) == Type::Address && !self.m.op(value).is_place()
    }
}
