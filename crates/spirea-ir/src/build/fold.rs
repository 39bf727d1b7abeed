//! Arithmetic on literals. Floats are left alone: how they round is for the device to say.

use half::f16;
use smallvec::SmallVec;

use crate::{Binary, Kind, Module, Op, Scalar, Type, Value, Values};

/// The components of a scalar or a vector.
pub(crate) type Bits = SmallVec<[u64; 4]>;

impl Scalar {
    /// The bits of the nearest value of this type.
    pub fn encode(self, value: f64) -> u64 {
        match (self.kind, self.bits) {
            (Kind::Bool, _) => u64::from(value != 0.0),
            (Kind::Float, 16) => f16::from_f64(value).to_bits().into(),
            (Kind::Float, 32) => (value as f32).to_bits().into(),
            (Kind::Float, _) => value.to_bits(),
            _ => value as i64 as u64,
        }
    }

    /// `bits`, cut to this type's width.
    pub fn truncate(self, bits: u64) -> u64 {
        bits & (u64::MAX >> (64 - self.bits))
    }

    /// The number that `bits` stand for, exactly for any type of at most 32 bits.
    pub fn decode(self, bits: u64) -> f64 {
        match (self.kind, self.bits) {
            (Kind::Float, 16) => f16::from_bits(bits as u16).to_f64(),
            (Kind::Float, 32) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    pub(crate) fn integer(self, bits: u64) -> i128 {
        let unused = 128 - u32::from(self.bits);
        if self.kind == Kind::Signed { i128::from(bits) << unused >> unused } else { bits.into() }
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

    fn literal(&mut self, ty: Type, bits: impl Iterator<Item = Option<u64>>) -> Option<Value> {
        let scalar = ty.scalar()?;
        let parts: Values = bits.map(|bits| Some(self.constant(scalar, bits?))).collect::<Option<_>>()?;
        Some(self.construct(ty, &parts))
    }

    fn exact_scalar(&self, value: Value) -> Option<Scalar> {
        self.ty(value).scalar().filter(|scalar| scalar.kind != Kind::Float)
    }

    pub(super) fn fold_binary(&mut self, op: Binary, ty: Type, left: Value, right: Value) -> Option<Value> {
        let (scalar, left, right) = (self.exact_scalar(left)?, self.literal_bits(left)?, self.literal_bits(right)?);
        let fold = |(&a, &b): (&u64, &u64)| integer_binary(op, scalar, scalar.integer(a), scalar.integer(b));
        self.literal(ty, left.iter().zip(&right).map(|pair| fold(pair).map(|it| it as u64)))
    }

    pub(super) fn fold_unary(&mut self, op: Op, value: Value) -> Option<Value> {
        let (_, bits) = (self.exact_scalar(value)?, self.literal_bits(value)?);
        self.literal(self.ty(value), bits.iter().map(|&it| Some(if op == Op::Not { !it } else { it.wrapping_neg() })))
    }

    pub(super) fn fold_convert(&mut self, value: Value, ty: Type) -> Option<Value> {
        let (from, to, bits) = (self.ty(value).scalar()?, ty.scalar()?, self.literal_bits(value)?);
        let convert = |&bits: &u64| {
            if from.is_integer() && to.is_integer() {
                return Some(from.integer(bits) as u64);
            }
            let number = from.decode(bits);
            Some(to.truncate(to.encode(number))).filter(|&exact| to.decode(exact) == number)
        };
        self.literal(ty, bits.iter().map(convert))
    }

    pub(super) fn fold_bitcast(&mut self, value: Value, ty: Type) -> Option<Value> {
        let bits = self.literal_bits(value).filter(|bits| bits.len() == ty.components() as usize)?;
        self.literal(ty, bits.into_iter().map(Some))
    }
}

/// `None` where SPIR-V leaves the result undefined.
pub(crate) fn integer_binary(op: Binary, scalar: Scalar, a: i128, b: i128) -> Option<i128> {
    let shift = || u32::try_from(b).ok().filter(|&count| count < scalar.bits.into());
    Some(match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Divide => a.checked_div(b)?,
        Binary::Remainder => a.checked_rem(b)?,
        Binary::Modulo => (a.checked_rem(b)? + b) % b,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft => a << shift()?,
        Binary::ShiftRight => a >> shift()?,
        Binary::Equal => (a == b).into(),
        Binary::NotEqual => (a != b).into(),
        Binary::Less => (a < b).into(),
        Binary::LessEqual => (a <= b).into(),
        Binary::Greater => (a > b).into(),
        Binary::GreaterEqual => (a >= b).into(),
    })
}
