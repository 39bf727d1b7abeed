//! What SPIR-V's encodings and operations mean, in terms of `spirea-number`.

use spirea_number::{Binary, Comparison, Float, Number, Outcome, Scalar, Unary};

use crate::grammar::{FPEncoding, Op};

impl FPEncoding {
    pub const fn float(self) -> Float {
        match self {
            Self::BFloat16KHR => Float::BFloat16,
            Self::Float8E4M3EXT => Float::E4M3,
            Self::Float8E5M2EXT => Float::E5M2,
            Self::Float6E2M3EXT => Float::E2M3,
            Self::Float6E3M2EXT => Float::E3M2,
            Self::Float4E2M1EXT => Float::E2M1,
            Self::Float8UnsignedE8M0EXT => Float::E8M0,
            Self::MXInt8EXT => Float::MxInt8,
        }
    }
}

/// One component of the result of an operation of `OpSpecConstantOp`, from one component of each operand.
///
/// The value has the type `ty`. There is none for an opcode that is not arithmetic, logic or a conversion.
pub fn evaluate(op: Op, ty: Scalar, operands: &[Number]) -> Option<Outcome> {
    let outcome = match *operands {
        [operand] => unary(op, ty, operand)?,
        [left, right] => binary(op, left, right).or_else(|| comparison(op, left, right))?,
        _ => return None,
    };
    Some(Outcome { value: outcome.value.reinterpret(ty), ..outcome })
}

/// How an opcode reads an operand. The opcode gives an integer's signedness, and its type does not.
type Reading = fn(Number) -> Number;

fn signed(number: Number) -> Number {
    number.reinterpret(Scalar::Signed(number.ty().width() as u8))
}

fn unsigned(number: Number) -> Number {
    number.reinterpret(Scalar::Unsigned(number.ty().width() as u8))
}

fn as_typed(number: Number) -> Number {
    number
}

fn unary(op: Op, ty: Scalar, operand: Number) -> Option<Outcome> {
    use Op::*;
    let width = ty.width() as u8;
    Some(match op {
        SNegate => signed(operand).unary(Unary::Negate),
        FNegate => operand.unary(Unary::Negate),
        Not | LogicalNot => operand.unary(Unary::Not),
        SConvert => signed(operand).convert(Scalar::Signed(width)),
        UConvert => unsigned(operand).convert(Scalar::Unsigned(width)),
        FConvert => operand.convert(ty),
        ConvertFToS => operand.convert(Scalar::Signed(width)),
        ConvertFToU => operand.convert(Scalar::Unsigned(width)),
        ConvertSToF => signed(operand).convert(ty),
        ConvertUToF => unsigned(operand).convert(ty),
        Bitcast if operand.ty().width() == ty.width() => operand.into(),
        QuantizeToF16 => quantized(operand),
        _ => return None,
    })
}

/// What would be subnormal as a half becomes zero.
fn quantized(operand: Number) -> Outcome {
    const LEAST_NORMAL: f64 = 1.0 / 16384.0;
    let half = operand.convert(Scalar::Float(Float::Half)).value.to_f64();
    let flushed = if half.abs() < LEAST_NORMAL { 0f64.copysign(half) } else { half };
    Number::from_f64(operand.ty(), flushed).into()
}

fn binary(op: Op, left: Number, right: Number) -> Option<Outcome> {
    use {Binary::*, Op::*};
    let (operation, read): (_, Reading) = match op {
        IAdd => (Add, unsigned),
        ISub => (Subtract, unsigned),
        IMul => (Multiply, unsigned),
        UDiv => (Divide, unsigned),
        UMod => (Remainder, unsigned),
        SDiv => (Divide, signed),
        SRem => (Remainder, signed),
        SMod => (Modulo, signed),
        FAdd => (Add, as_typed),
        FSub => (Subtract, as_typed),
        FMul => (Multiply, as_typed),
        FDiv => (Divide, as_typed),
        FRem => (Remainder, as_typed),
        FMod => (Modulo, as_typed),
        ShiftLeftLogical => (ShiftLeft, unsigned),
        ShiftRightLogical => (ShiftRight, unsigned),
        ShiftRightArithmetic => (ShiftRight, signed),
        BitwiseAnd | LogicalAnd => (And, unsigned),
        BitwiseOr | LogicalOr => (Or, unsigned),
        BitwiseXor => (Xor, unsigned),
        _ => return None,
    };
    Some(read(left).binary(operation, read(right)))
}

fn comparison(op: Op, left: Number, right: Number) -> Option<Outcome> {
    use {Comparison::*, Op::*};
    let (comparison, read): (_, Reading) = match op {
        IEqual | LogicalEqual => (Equal, unsigned),
        INotEqual | LogicalNotEqual => (NotEqual, unsigned),
        ULessThan => (Less, unsigned),
        ULessThanEqual => (LessEqual, unsigned),
        UGreaterThan => (Greater, unsigned),
        UGreaterThanEqual => (GreaterEqual, unsigned),
        SLessThan => (Less, signed),
        SLessThanEqual => (LessEqual, signed),
        SGreaterThan => (Greater, signed),
        SGreaterThanEqual => (GreaterEqual, signed),
        _ => return None,
    };
    Some(Number::from_bool(read(left).compare(comparison, read(right))).into())
}

#[cfg(test)]
mod tests {
    use spirea_number::Fault;

    use super::*;

    const UINT: Scalar = Scalar::Unsigned(32);

    #[test]
    fn the_opcode_gives_the_signedness() {
        let operands = [Number::from_f64(UINT, -7.0), Number::from_f64(Scalar::Signed(32), 3.0)];
        let ops = [Op::SMod, Op::SRem, Op::SDiv, Op::UDiv, Op::ShiftRightArithmetic, Op::ShiftRightLogical];
        let results = ops.map(|op| evaluate(op, UINT, &operands).unwrap().value.bits() as i32);
        assert_eq!(results, [2, -1, -2, 0x5555_5553, -1, 0x1fff_ffff]);
        let holds = [Op::SLessThan, Op::ULessThan].map(|op| evaluate(op, Scalar::Bool, &operands).unwrap().value);
        assert_eq!(holds, [true, false].map(Number::from_bool));
    }

    #[test]
    fn floats_are_quantized_and_converted() {
        let single = Scalar::Float(Float::Single);
        let result = |op, ty, value| evaluate(op, ty, &[Number::from_f64(single, value)]).unwrap().checked();
        let quantized = [1.0004, 1e-5, -1e5].map(|value| result(Op::QuantizeToF16, single, value).unwrap().to_f64());
        assert_eq!(quantized, [1.0, 0.0, f64::NEG_INFINITY]);
        assert_eq!(result(Op::ConvertFToS, UINT, -1.5).map(Number::bits), Ok(0xffff_ffff));
        assert_eq!(result(Op::ConvertFToU, UINT, -1.5), Err(Fault::OutOfRange));
    }
}
