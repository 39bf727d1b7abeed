//! What the expressions of overrides come to. Arithmetic on floats is left to the device.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::build::fold::{Bits, binary, unary};
use crate::{Kind, Math, Module, Op, Type, Value};

#[derive(Clone)]
enum Outcome {
    Numbers(Bits),
    /// A matrix, an array or a struct, as the literal or the construction that has its parts.
    Aggregate(Value),
}

#[derive(Clone, Default)]
pub struct OverrideValues(FxHashMap<Value, Outcome>);

impl OverrideValues {
    /// The values in a pipeline that sets no override.
    pub fn defaults(m: &Module) -> Self {
        let mut values = Self::default();
        m.blocks[m.overrides].iter().for_each(|&value| values.update(m, value));
        values
    }

    /// Works `value` out from its operands.
    pub fn update(&mut self, m: &Module, value: Value) {
        match self.evaluate(m, value) {
            Some(outcome) => self.0.insert(value, outcome),
            None => self.0.remove(&value),
        };
    }

    /// Gives an override a value. What depends on it is stale until it is updated.
    pub fn set(&mut self, value: Value, bits: u64) {
        self.0.insert(value, Outcome::Numbers(smallvec![bits]));
    }

    /// The bits of a scalar, unless SPIR-V leaves it undefined.
    pub fn get(&self, m: &Module, value: Value) -> Option<u64> {
        self.numbers(m, m.resolve(value))?.first().copied()
    }

    /// A scalar or a vector as a literal, unless SPIR-V leaves it undefined.
    pub fn literal(&self, m: &mut Module, value: Value) -> Option<Value> {
        let bits = self.numbers(m, m.resolve(value))?;
        m.literal(m.ty(m.resolve(value)), bits.into_iter().map(Some))
    }

    fn outcome(&self, m: &Module, value: Value) -> Option<Outcome> {
        if m.op(value).is_literal() {
            return Some(m.literal_bits(value).map_or(Outcome::Aggregate(value), Outcome::Numbers));
        }
        self.0.get(&value).cloned()
    }

    fn numbers(&self, m: &Module, value: Value) -> Option<Bits> {
        match self.outcome(m, value)? {
            Outcome::Numbers(bits) => Some(bits),
            Outcome::Aggregate(_) => None,
        }
    }

    fn evaluate(&self, m: &Module, value: Value) -> Option<Outcome> {
        let [first, second, third] = m.first_args(value);
        match (m.op(value), m.ty(value)) {
            (Op::Override(_) | Op::Let, _) => self.outcome(m, first),
            (Op::Select, _) if m.ty(first) == Type::BOOL => {
                self.outcome(m, if self.get(m, first)? != 0 { second } else { third })
            }
            (Op::Extract, ty) if let Outcome::Aggregate(whole) = self.outcome(m, first)? => match m.op(whole) {
                Op::Zero if ty.is_scalar_or_vector() => Some(Outcome::Numbers(smallvec![0; ty.components() as usize])),
                Op::Zero => Some(Outcome::Aggregate(whole)),
                _ => self.outcome(m, m.arg(whole, self.get(m, second)? as usize)),
            },
            (_, ty @ (Type::Scalar(scalar) | Type::Vector(scalar, _))) => {
                let operands: Vec<Bits> = m.args(value).map(|arg| self.numbers(m, arg)).collect::<Option<_>>()?;
                let components = (0..ty.components() as usize).map(|index| component(m, value, &operands, index));
                components.map(|bits| Some(scalar.truncate(bits?))).collect::<Option<_>>().map(Outcome::Numbers)
            }
            (Op::Construct, _) => Some(Outcome::Aggregate(value)),
            _ => None,
        }
    }
}

/// Component `index` of a scalar or a vector, before it is cut to its width.
fn component(m: &Module, value: Value, operands: &[Bits], index: usize) -> Option<u64> {
    let of = |operand: usize, index: usize| operands.get(operand)?.get(index).copied();
    let (from, to) = (m.ty(m.arg(value, 0)).scalar()?, m.ty(value).scalar()?);
    let number = |operand| Some(m.ty(m.arg(value, operand)).scalar()?.number(of(operand, index)?));
    match m.op(value) {
        // One scalar stands for every component.
        Op::Construct => operands.iter().flatten().cycle().nth(index).copied(),
        Op::Extract => of(0, of(1, 0)? as usize),
        Op::Swizzle(picks) => of(0, picks[index].into()),
        Op::Select => of(if of(0, index)? != 0 { 1 } else { 2 }, index),
        Op::Bitcast if from.bits == to.bits => of(0, index),
        _ if from.kind == Kind::Float || to.kind == Kind::Float => None,
        Op::Convert => Some(number(0)?.convert(to.number_type()).value.bits()),
        op @ (Op::Negate | Op::Not) => unary(op, number(0)?),
        Op::Math(Math::Max) if to.kind == Kind::Unsigned => Some(of(0, index)?.max(of(1, index)?)),
        Op::Binary(op) => binary(op, number(0)?, number(1)?),
        _ => None,
    }
}
