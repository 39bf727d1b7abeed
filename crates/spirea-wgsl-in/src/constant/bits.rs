//! The built-in functions of bits.

use spirea_number::Number;

use super::functions::float;
use super::operators::convert;
use super::{Evaluated, Numbers, Value};
use crate::builtins::{Bits, Packing};
use crate::types::{Numeric, Scalar};

/// The component at `index` of the result.
pub(super) fn component(function: Bits, arguments: &[Value], index: usize, result: Scalar) -> Number {
    let argument = |position: usize| arguments[position].at(index).bits();
    let (word, is_signed) = (argument(0) as u32, result == Scalar::I32);
    let bits = match function {
        Bits::CountLeadingZeros => word.leading_zeros(),
        Bits::CountOnes => word.count_ones(),
        Bits::CountTrailingZeros => word.trailing_zeros(),
        Bits::DotPacked => {
            let byte = |position, index: u64| field(argument(position), 8 * index, 8, is_signed);
            (0..4).map(|index| byte(0, index) * byte(1, index)).sum::<i64>() as u32
        }
        Bits::Extract => field(argument(0), argument(1), argument(2), is_signed) as u32,
        Bits::FirstLeading if is_signed && word.cast_signed() < 0 => (!word).checked_ilog2().unwrap_or(u32::MAX),
        Bits::FirstLeading => word.checked_ilog2().unwrap_or(u32::MAX),
        Bits::FirstTrailing if word == 0 => u32::MAX,
        Bits::FirstTrailing => word.trailing_zeros(),
        Bits::Insert => {
            let mask = ((1 << argument(3)) - 1) << argument(2);
            (argument(0) & !mask | argument(1) << argument(2) & mask) as u32
        }
        Bits::Reverse => word.reverse_bits(),
    };
    Number::from_bits(result.number_type(), bits.into())
}

/// `count` bits of a word, from `offset`.
fn field(word: u64, offset: u64, count: u64, is_signed: bool) -> i64 {
    if count == 0 {
        return 0;
    }
    let at_top = word << (64 - offset - count);
    if is_signed { at_top.cast_signed() >> (64 - count) } else { (at_top >> (64 - count)).cast_signed() }
}

/// The least number that is packed, and what it is multiplied by.
fn normalized(packing: Packing, width: u64) -> (f64, f64) {
    let (least, bits) = if packing == Packing::Snorm { (-1.0, width - 1) } else { (0.0, width) };
    (least, f64::from((1_u32 << bits) - 1))
}

pub(super) fn pack(packing: Packing, vector: Value) -> Evaluated<Number> {
    let width = 32 / vector.numbers.len() as u64;
    let mut word = 0;
    for &number in vector.numbers.iter().rev() {
        let bits = match packing {
            Packing::Snorm | Packing::Unorm => {
                let (least, scale) = normalized(packing, width);
                (0.5 + scale * number.to_f64().clamp(least, 1.0)).floor() as i64 as u64
            }
            Packing::Half => convert(number, Scalar::F16)?.bits(),
            Packing::Bytes => number.bits(),
            Packing::ClampedBytes if vector.ty.scalar == Scalar::I32 => number.to_i128().clamp(-128, 127) as u64,
            Packing::ClampedBytes => number.bits().min(255),
        };
        word = word << width | bits & ((1 << width) - 1);
    }
    Ok(Number::from_bits(Scalar::U32.number_type(), word))
}

/// The component at `index` of the result.
pub(super) fn unpack(packing: Packing, word: Number, result: Numeric, index: usize) -> Evaluated<Number> {
    let width = 32 / u64::from(result.rows);
    let bits =
        field(word.bits(), width * index as u64, width, packing == Packing::Snorm || result.scalar == Scalar::I32);
    match packing {
        Packing::Snorm | Packing::Unorm => {
            let (least, scale) = normalized(packing, width);
            float(Scalar::F32, (bits as f64 / scale).max(least))
        }
        Packing::Half => float(Scalar::F32, Number::from_bits(Scalar::F16.number_type(), bits as u64).to_f64()),
        Packing::Bytes | Packing::ClampedBytes => Ok(Number::from_bits(result.scalar.number_type(), bits as u64)),
    }
}

pub(crate) fn bitcast(value: Value, result: Numeric) -> Evaluated<Numbers> {
    let (from_bits, to_bits) = (8 * value.ty.scalar.bytes(), 8 * result.scalar.bytes());
    let all = value.numbers.iter().rfold(0, |all, number| all << from_bits | u128::from(number.bits()));
    let component = |index: u8| {
        let number = Number::from_bits(result.scalar.number_type(), (all >> (u32::from(index) * to_bits)) as u64);
        if result.scalar.is_float() { float(result.scalar, number.to_f64()) } else { Ok(number) }
    };
    (0..result.rows).map(component).collect()
}
