//! Integer operations, against Rust's own of each width.

use spirea_number::{Binary, Comparison, Fault, Number, Outcome, Scalar, Unary};

macro_rules! agrees_with {
    ($($name:ident: $native:ty as $ty:expr;)+) => {$(
        #[test]
        fn $name() {
            let number = |value: $native| Number::from_bits($ty, value as u64);
            let outcome = |(value, overflows): ($native, bool)| Outcome {
                value: number(value),
                fault: overflows.then_some(Fault::Overflow),
            };
            let (least, greatest, width) = (<$native>::MIN, <$native>::MAX, <$native>::BITS as $native);
            let centres = [0, 5, least, greatest, greatest / 2, width, greatest.isqrt()];
            let near = |centre: $native| [centre.wrapping_sub(2), centre.wrapping_sub(1), centre, centre.wrapping_add(1)];
            let edges = centres.map(near).concat();
            for &a in &edges {
                assert_eq!(number(a).to_i128(), a.into());
                assert_eq!(number(a).unary(Unary::Negate), outcome(a.overflowing_neg()), "-{a}");
                assert_eq!(number(a).unary(Unary::Not), outcome((!a, false)), "!{a}");
                for &b in &edges {
                    let check = |op, wanted| assert_eq!(number(a).binary(op, number(b)), outcome(wanted), "{a} {op:?} {b}");
                    let fault = |op| number(a).binary(op, number(b)).fault;
                    check(Binary::Add, a.overflowing_add(b));
                    check(Binary::Subtract, a.overflowing_sub(b));
                    check(Binary::Multiply, a.overflowing_mul(b));
                    check(Binary::And, (a & b, false));
                    check(Binary::Or, (a | b, false));
                    check(Binary::Xor, (a ^ b, false));
                    if b == 0 {
                        let faults = [Binary::Divide, Binary::Remainder, Binary::Modulo].map(fault);
                        assert_eq!(faults, [Some(Fault::DivisionByZero); 3]);
                    } else {
                        check(Binary::Divide, a.overflowing_div(b));
                        check(Binary::Remainder, (a.wrapping_rem(b), false));
                        let (a, b) = (i128::from(a), i128::from(b));
                        check(Binary::Modulo, (((a * b.signum()).rem_euclid(b) * b.signum()) as $native, false));
                    }
                    if (0..width).contains(&b) {
                        check(Binary::ShiftLeft, (a << b, a << b >> b != a));
                        check(Binary::ShiftRight, (a >> b, false));
                    } else {
                        assert_eq!([Binary::ShiftLeft, Binary::ShiftRight].map(fault), [Some(Fault::ShiftTooFar); 2]);
                    }
                    use Comparison::*;
                    let holds = [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual].map(|op| number(a).compare(op, number(b)));
                    assert_eq!(holds, [a == b, a != b, a < b, a <= b, a > b, a >= b]);
                }
                let short = Number::from_bits(Scalar::Signed(16), a as u64);
                assert_eq!(number(a).convert(short.ty()).value, short);
                assert_eq!(number(a).convert(short.ty()).fault.is_none(), i16::try_from(i128::from(a)).is_ok());
            }
        }
    )+};
}

agrees_with! {
    signed_8: i8 as Scalar::Signed(8);
    signed_16: i16 as Scalar::Signed(16);
    signed_32: i32 as Scalar::Signed(32);
    signed_64: i64 as Scalar::Signed(64);
    unsigned_8: u8 as Scalar::Unsigned(8);
    unsigned_16: u16 as Scalar::Unsigned(16);
    unsigned_32: u32 as Scalar::Unsigned(32);
    unsigned_64: u64 as Scalar::Unsigned(64);
}

fn byte(value: i8) -> Number {
    Number::from_bits(Scalar::Signed(8), value as u64)
}

#[test]
fn an_undefined_result_has_the_value_that_its_fault_gives() {
    let cases = [
        (-7, Binary::Divide, 0, -128),
        (7, Binary::Divide, 0, 127),
        (-7, Binary::Modulo, 0, -7),
        (-7, Binary::ShiftRight, 8, -1),
        (7, Binary::ShiftLeft, -1, 0),
    ];
    for (left, op, right, wanted) in cases {
        let outcome = byte(left).binary(op, byte(right));
        assert_eq!((outcome.value, outcome.wrapping()), (byte(wanted), None), "{left} {op:?} {right}");
    }
}

#[test]
fn only_a_shift_mixes_types() {
    let count = Number::from_bits(Scalar::Unsigned(64), 2);
    let yes = Number::from_bool(true);
    assert_eq!(byte(3).binary(Binary::ShiftLeft, count).checked(), Ok(byte(12)));
    assert_eq!(byte(3).binary(Binary::Add, count).checked(), Err(Fault::WrongType));
    assert_eq!(yes.binary(Binary::Add, yes).checked(), Err(Fault::WrongType));
    assert_eq!(yes.binary(Binary::Xor, yes).checked(), Ok(Number::from_bool(false)));
    assert_eq!(yes.unary(Unary::Not).checked(), Ok(Number::from_bool(false)));
}
