//! The values of const-expressions, and their evaluation.

mod bits;
mod functions;
mod operators;

pub(crate) use bits::bitcast;
pub(crate) use functions::{call, check_arguments};
pub(crate) use operators::{binary, check_right_operand, convert, unary};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use spirea_number::Number;

use crate::types::{Numeric, Scalar, Type, Types};

/// A value in [`Constants`]. Its type says how much of that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Const {
    Zero,
    /// Where the numbers of a scalar, a vector or a matrix start. A matrix has them column by column.
    Numbers(u32),
    /// Where the parts of an array or a struct start. Values share parts, so none is larger than its source.
    Parts(u32),
}

pub(crate) type Numbers = SmallVec<[Number; 4]>;

/// A value, or why there is none.
pub(crate) type Evaluated<T> = Result<T, String>;

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub ty: Numeric,
    pub numbers: &'a [Number],
}

impl Value<'_> {
    /// A scalar stands for each component.
    fn at(self, index: usize) -> Number {
        self.numbers[if self.ty.is_scalar() { 0 } else { index }]
    }
}

pub(crate) struct Constants {
    numbers: Vec<Number>,
    parts: Vec<Const>,
    converted: FxHashMap<(Const, Type), Const>,
}

/// As many zeros of each scalar type as a matrix has.
static ZEROS: [[Number; 16]; Scalar::ALL.len()] = {
    let mut zeros = [[Number::from_bool(false); 16]; Scalar::ALL.len()];
    let mut index = 0;
    while index < zeros.len() {
        zeros[index] = [Number::from_bits(Scalar::ALL[index].number_type(), 0); 16];
        index += 1;
    }
    zeros
};

impl Constants {
    /// The literal with an index `i` is then `Const::Numbers(i)`.
    pub(crate) fn new(literals: Vec<Number>) -> Self {
        Self { numbers: literals, parts: Vec::new(), converted: FxHashMap::default() }
    }

    #[inline]
    pub(crate) fn add_numbers(&mut self, numbers: &[Number]) -> Const {
        self.numbers.extend_from_slice(numbers);
        Const::Numbers((self.numbers.len() - numbers.len()) as u32)
    }

    pub(crate) fn add_parts(&mut self, parts: &[Const]) -> Const {
        self.parts.extend_from_slice(parts);
        Const::Parts((self.parts.len() - parts.len()) as u32)
    }

    #[inline]
    pub(crate) fn value(&self, value: Const, ty: Numeric) -> Value<'_> {
        let numbers = match value {
            Const::Numbers(start) => &self.numbers[start as usize..],
            _ => &ZEROS[ty.scalar as usize],
        };
        Value { ty, numbers: &numbers[..ty.count()] }
    }

    /// The part at `index` of a value of type `ty`.
    pub(crate) fn part(&self, value: Const, ty: Type, index: u32) -> Const {
        match (value, ty) {
            (Const::Numbers(start), Type::Numeric(ty)) => Const::Numbers(start + index * ty.parts().0.count() as u32),
            (Const::Parts(start), _) => self.parts[(start + index) as usize],
            _ => Const::Zero,
        }
    }

    /// The same value in a type of the same shape.
    pub(crate) fn convert(&mut self, types: &Types, value: Const, from: Type, to: Type) -> Evaluated<Const> {
        if from == to || value == Const::Zero {
            return Ok(value);
        } else if let (Type::Numeric(from), Type::Numeric(to)) = (from, to) {
            let mut numbers: Numbers = smallvec![];
            for &number in self.value(value, from).numbers {
                numbers.push(convert(number, to.scalar)?);
            }
            return Ok(self.add_numbers(&numbers));
        } else if let Some(&known) = self.converted.get(&(value, to)) {
            return Ok(known);
        }
        let mut parts = Vec::new();
        for index in 0..types.count(to) {
            let part = self.part(value, from, index);
            parts.push(self.convert(types, part, types.part(from, index), types.part(to, index))?);
        }
        let converted = self.add_parts(&parts);
        self.converted.insert((value, to), converted);
        Ok(converted)
    }
}

/// As a source would spell it.
#[cold]
pub(crate) fn show(number: Number) -> String {
    match Scalar::of_number(number.ty()) {
        Scalar::AbstractFloat => format!("{:?}", number.to_f64()),
        Scalar::F32 | Scalar::F16 => format!("{:?}", number.to_f64() as f32),
        _ => number.to_i128().to_string(),
    }
}
