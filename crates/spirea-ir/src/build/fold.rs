//! Arithmetic on literals. Floats are left alone: how they round is for the device to say.

use smallvec::SmallVec;
use spirea_number::{Comparison, Float, Number, Unary};

use crate::{Binary, Kind, Module, Op, Scalar, Type, Value, Values};

/// The components of a scalar or a vector.
pub(crate) type Bits = SmallVec<[u64; 4]>;

impl Scalar {
    /// The bits of the nearest value of this type.
    pub fn encode(self, value: f64) -> u64 {
        Number::from_f64(self.number_type(), value).bits()
    }

    /// `bits`, cut to this type's width.
    pub fn truncate(self, bits: u64) -> u64 {
        self.number(bits).bits()
    }

    /// The number that `bits` stand for, exactly for any type of at most 32 bits.
    pub fn decode(self, bits: u64) -> f64 {
        self.number(bits).to_f64()
    }

    pub(crate) fn number(self, bits: u64) -> Number {
        Number::from_bits(self.number_type(), bits)
    }

    pub(crate) fn number_type(self) -> spirea_number::Scalar {
        match self.kind {
            Kind::Bool => spirea_number::Scalar::Bool,
            Kind::Signed => spirea_number::Scalar::Signed(self.bits),
            Kind::Unsigned => spirea_number::Scalar::Unsigned(self.bits),
            Kind::Float => spirea_number::Scalar::Float(Float::ieee(self.bits.into()).unwrap_or(Float::Double)),
        }
    }
}

impl Module {
    /// The components of a scalar or vector literal.
    #[inline]
    pub fn literal_bits(&self, value: Value) -> Option<Bits> {
        let bits = |part| if let Op::Constant(bits) = self.op(part) { Some(bits) } else { None };
        match (self.op(value), self.ty(value)) {
            (Op::Constant(bits), _) => Some(smallvec::smallvec![bits]),
            (Op::Zero, Type::Vector(_, count)) => Some(smallvec::smallvec![0; count.into()]),
            (Op::Composite, Type::Vector(..)) => self.args(value).map(bits).collect(),
            _ => None,
        }
    }

    /// The components of a scalar or vector literal, as numbers.
    pub fn literal_numbers(&self, value: Value) -> Option<SmallVec<[f64; 4]>> {
        let scalar = self.ty(value).scalar()?;
        Some(self.literal_bits(value)?.iter().map(|&bits| scalar.decode(bits)).collect())
    }

    pub(crate) fn literal(&mut self, ty: Type, bits: impl Iterator<Item = Option<u64>>) -> Option<Value> {
        let scalar = ty.scalar()?;
        let parts: Values = bits.map(|bits| Some(self.constant(scalar, bits?))).collect::<Option<_>>()?;
        Some(self.construct(ty, &parts))
    }

    fn exact_scalar(&self, value: Value) -> Option<Scalar> {
        self.ty(value).scalar().filter(|scalar| scalar.kind != Kind::Float)
    }

    pub(super) fn fold_binary(&mut self, op: Binary, ty: Type, left: Value, right: Value) -> Option<Value> {
        let (left_type, right_type) = (self.exact_scalar(left)?, self.exact_scalar(right)?);
        let (left, right) = (self.literal_bits(left)?, self.literal_bits(right)?);
        let fold = |(&left, &right)| binary(op, left_type.number(left), right_type.number(right));
        self.literal(ty, left.iter().zip(&right).map(fold))
    }

    pub(super) fn fold_unary(&mut self, op: Op, value: Value) -> Option<Value> {
        let scalar = self.exact_scalar(value)?;
        let bits = self.literal_bits(value)?;
        self.literal(self.ty(value), bits.iter().map(|&bits| unary(op, scalar.number(bits))))
    }

    pub(super) fn fold_convert(&mut self, value: Value, ty: Type) -> Option<Value> {
        let from = self.ty(value).scalar()?;
        let to = ty.scalar()?;
        let bits = self.literal_bits(value)?;
        let convert = |&bits: &u64| {
            let number = from.number(bits);
            let converted = number.convert(to.number_type()).value;
            let is_certain = from.is_integer() && to.is_integer() || converted.compare(Comparison::Equal, number);
            is_certain.then_some(converted.bits())
        };
        self.literal(ty, bits.iter().map(convert))
    }

    pub(super) fn fold_bitcast(&mut self, value: Value, ty: Type) -> Option<Value> {
        let bits = self.literal_bits(value).filter(|bits| bits.len() == ty.components() as usize)?;
        self.literal(ty, bits.into_iter().map(Some))
    }
}

/// The bits of `Op::Not` or `Op::Negate`.
pub(crate) fn unary(op: Op, operand: Number) -> Option<u64> {
    operand.unary(if op == Op::Not { Unary::Not } else { Unary::Negate }).wrapping().map(Number::bits)
}

/// The bits of the result, unless SPIR-V leaves it undefined.
pub(crate) fn binary(op: Binary, left: Number, right: Number) -> Option<u64> {
    use spirea_number::Binary::*;
    let compute = |op| left.binary(op, right).wrapping().map(Number::bits);
    let compare = |op| Some(left.compare(op, right).into());
    match op {
        Binary::Add => compute(Add),
        Binary::Subtract => compute(Subtract),
        Binary::Multiply => compute(Multiply),
        Binary::Divide => compute(Divide),
        Binary::Remainder => compute(Remainder),
        Binary::Modulo => compute(Modulo),
        Binary::And => compute(And),
        Binary::Or => compute(Or),
        Binary::Xor => compute(Xor),
        Binary::ShiftLeft => compute(ShiftLeft),
        Binary::ShiftRight => compute(ShiftRight),
        Binary::Equal => compare(Comparison::Equal),
        Binary::NotEqual => compare(Comparison::NotEqual),
        Binary::Less => compare(Comparison::Less),
        Binary::LessEqual => compare(Comparison::LessEqual),
        Binary::Greater => compare(Comparison::Greater),
        Binary::GreaterEqual => compare(Comparison::GreaterEqual),
    }
}
