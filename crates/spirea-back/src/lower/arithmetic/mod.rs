//! Operations that some target lacks, written with those that all have. A target's own pass chooses among them.

mod bit_functions;
mod bits;
mod floats;
mod inverse;

use spirea_ir::{Binary, Kind, Length, Math, Module, Name, Op, Type, Value, Values};

pub use self::bit_functions::{BIT_COUNT, BIT_REVERSE, EXTRACT_BITS, FIND_LSB, FIND_MSB, INSERT_BITS};
use self::bits::MULTIPLY_HIGH;
pub use self::bits::{IS_INF, IS_NAN, LANES_BETWEEN, MAX_NUMBER, MIN_NUMBER, QUANTIZE};
pub use self::floats::{FREXP_EXPONENT, FREXP_FRACTION, LDEXP, packing};
pub use self::inverse::INVERSE;
use crate::helper::Helper;

const FLOAT_MODULO: Helper<2> = Helper {
    name: "modulo",
    comment: "",
    params: ["x", "y"],
    body: |m, [x, y]| {
        let quotient = m.binary(Binary::Divide, x, y);
        let whole = m.math(Math::Floor, &[quotient]);
        let multiple = m.binary(Binary::Multiply, y, whole);
        m.binary(Binary::Subtract, x, multiple)
    },
};

pub fn outer_product(m: &mut Module, ty: Type, column: Value, row: Value) -> Value {
    m.construct_with(ty, |m, index| {
        let factor = m.extract(row, index);
        m.binary(Binary::Multiply, column, factor)
    })
}

/// For a target whose geometric functions take only vectors, of one type of scalar. `None` if these are such.
pub fn geometry_of_vectors(m: &mut Module, math: Math, args: &[Value]) -> Option<Value> {
    let ty = m.ty(args[0]);
    Some(match (math, ty) {
        (Math::Normalize, Type::Scalar(_)) => m.math(Math::Sign, args),
        (Math::Reflect | Math::Refract | Math::FaceForward, Type::Scalar(scalar)) => {
            let vector_count = if math == Math::FaceForward { 3 } else { 2 };
            let widen = |(index, &arg)| if index < vector_count { m.resize(arg, 2) } else { m.convert(arg, ty) };
            let widened: Values = args.iter().enumerate().map(widen).collect();
            let result = m.emit(Op::Math(math), scalar.times(2), &widened);
            m.part(result, 0)
        }
        (Math::Refract, Type::Vector(scalar, _)) if m.ty(args[2]) != Type::Scalar(scalar) => {
            let ratio = m.convert(args[2], Type::Scalar(scalar));
            m.math(math, &[args[0], args[1], ratio])
        }
        _ => return None,
    })
}

/// The matrix that `matrix` is the transpose of, if it has no name of its own.
pub fn transposed(m: &Module, matrix: Value) -> Option<Value> {
    (matches!(m.op(matrix), Op::Math(Math::Transpose)) && m[matrix].name == Name::NONE).then(|| m.arg(matrix, 0))
}

/// HLSL's matrices arrive transposed, with each product reversed to match. This undoes both.
pub fn without_transposes(m: &mut Module, ty: Type, [left, right]: [Value; 2]) -> Option<Value> {
    let other_side = |value| transposed(m, value).or(matches!(m.ty(value), Type::Vector(..)).then_some(value));
    transposed(m, left).or(transposed(m, right))?;
    let factors = [other_side(right)?, other_side(left)?];
    let Type::Matrix { scalar, columns, rows } = ty else {
        return Some(m.emit(Op::Binary(Binary::Multiply), ty, &factors));
    };
    let product = m.emit(Op::Binary(Binary::Multiply), Type::Matrix { scalar, columns: rows, rows: columns }, &factors);
    Some(m.emit(Op::Math(Math::Transpose), ty, &[product]))
}

/// Written out for integers, since an override's expression cannot call a function.
pub fn modulo(m: &mut Module, [left, right]: [Value; 2]) -> Value {
    let ty = m.ty(left);
    if !ty.is_integer() {
        return FLOAT_MODULO.call(m, [left, right]);
    }
    let remainder = m.binary(Binary::Remainder, left, right);
    let differs_in_sign = if m.literal_numbers(right).is_some_and(|it| it.iter().all(|&it| it > 0.0)) {
        m.binary_with(Binary::Less, remainder, 0)
    } else {
        let signs = m.binary(Binary::Xor, remainder, right);
        let (differ, is_inexact) =
            (m.binary_with(Binary::Less, signs, 0), m.binary_with(Binary::NotEqual, remainder, 0));
        m.binary(Binary::And, differ, is_inexact)
    };
    let wrapped = m.binary(Binary::Add, remainder, right);
    m.select(differs_in_sign, wrapped, remainder)
}

/// The remainder with the sign of `left`, for a target whose `%` is undefined for negative numbers, or lacks floats.
pub fn remainder(m: &mut Module, [left, right]: [Value; 2]) -> Value {
    let quotient = m.binary(Binary::Divide, left, right);
    let whole = if m.ty(left).is_integer() { quotient } else { m.math(Math::Trunc, &[quotient]) };
    let multiple = m.binary(Binary::Multiply, right, whole);
    m.binary(Binary::Subtract, left, multiple)
}

/// As an index into the pair, which is still an expression.
pub fn select_composite(m: &mut Module, [condition, if_true, if_false]: [Value; 3]) -> Value {
    let pair = m.types.array(m.ty(if_true), Length::Fixed(2));
    let pair = m.construct(pair, &[if_false, if_true]);
    let index = m.convert(condition, Type::U32);
    m.extract(pair, index)
}

/// A negative word is 2^32 less than its bits say, which takes the other factor off the high half.
pub fn multiply_high(m: &mut Module, left: Value, right: Value) -> Value {
    let ty = m.ty(left);
    let width = ty.scalar().map_or(32, |scalar| scalar.bits);
    let bits = [left, right].map(|it| m.with_kind(it, Kind::Unsigned));
    // Other widths may yet be lowered, and a helper must be built after those that it calls.
    let unsigned = if width == 32 { MULTIPLY_HIGH.call(m, bits) } else { (MULTIPLY_HIGH.body)(m, bits) };
    if ty.kind() == Some(Kind::Unsigned) {
        return unsigned;
    }
    let high = m.bitcast(unsigned, ty);
    [(left, right), (right, left)].into_iter().fold(high, |high, (factor, other)| {
        let sign = m.binary_with(Binary::ShiftRight, factor, width - 1);
        let excess = m.binary(Binary::And, sign, other);
        m.binary(Binary::Subtract, high, excess)
    })
}
