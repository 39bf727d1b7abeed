//! Floats, against the processor, the `half` crate and a search of every value.

use half::{bf16, f16};
use spirea_number::Float::*;
use spirea_number::Rounding::{NearestEven, TowardZero};
use spirea_number::{Binary, Comparison, Dyadic, Fault, Float, Number, Scalar, Unary};

const NARROW: [Float; 9] = [Half, BFloat16, E4M3, E5M2, E2M3, E3M2, E2M1, E8M0, MxInt8];

fn number(ty: Float, value: f64) -> Number {
    Number::from_f64(Scalar::Float(ty), value)
}

fn is_same(one: f64, other: f64) -> bool {
    one.to_bits() == other.to_bits() || one.is_nan() && other.is_nan()
}

#[test]
fn sixteen_bits_decode_as_the_half_crate_has_them() {
    for bits in 0..=u16::MAX {
        assert!(is_same(Half.decode(bits.into()), f16::from_bits(bits).to_f64()), "{bits:#x}");
        assert!(is_same(BFloat16.decode(bits.into()), bf16::from_bits(bits).to_f64()), "{bits:#x}");
    }
}

#[test]
fn the_ranges_are_those_of_the_specifications() {
    let greatest = [Half, E4M3, E5M2, E2M3, E3M2, E2M1].map(|ty| *ty.range().end());
    assert_eq!(greatest, [65504.0, 448.0, 57344.0, 7.5, 28.0, 6.0]);
    assert_eq!(Double.range(), f64::MIN..=f64::MAX);
    assert_eq!(E8M0.range(), 2f64.powi(-127)..=2f64.powi(127));
    assert_eq!(MxInt8.range(), -2.0..=127.0 / 64.0);
}

#[test]
fn every_pattern_survives_decoding_and_unpacking() {
    let singles = [0, 1, 0x8000_0000, 0x7f7f_ffff, 0xff80_0000, 0x7f80_0001, 0xffff_ffff].map(|bits| (Single, bits));
    for (ty, bits) in NARROW.into_iter().flat_map(|ty| (0..1 << ty.width()).map(move |bits| (ty, bits))).chain(singles)
    {
        assert_eq!(ty.encode(ty.decode(bits), NearestEven), bits, "{ty:?} {bits:#x}");
        assert_eq!(ty.pack(ty.unpack(bits)), Some(bits), "{ty:?} {bits:#x}");
    }
}

#[test]
fn a_value_between_any_two_neighbours_rounds_to_the_right_one() {
    for ty in NARROW {
        let last = ty.encode(*ty.range().end(), NearestEven);
        for below in 0..last {
            let above = below + 1;
            let middle = ty.decode(below).midpoint(ty.decode(above));
            // A power of two has no last digit to make even.
            let even = if ty == E8M0 { above } else { above & !1 };
            let nearest = [middle.next_down(), middle, middle.next_up()].map(|it| ty.encode(it, NearestEven));
            assert_eq!(nearest, [below, even, above], "{ty:?} {middle}");
            assert_eq!(ty.encode(ty.decode(above).next_down(), TowardZero), below, "{ty:?} {middle}");
        }
    }
}

#[test]
fn a_conversion_overflows_only_where_it_rounds_past_the_last_value() {
    let cases = [
        (Half, 65519.9, 65504.0, None),
        (Half, -65520.0, f64::NEG_INFINITY, Some(Fault::Overflow)),
        (Half, f64::INFINITY, f64::INFINITY, None),
        (E4M3, 464.0, 448.0, None),
        (E4M3, 465.0, 448.0, Some(Fault::Overflow)),
        (E2M1, f64::NEG_INFINITY, -6.0, Some(Fault::Overflow)),
        (MxInt8, -2.0, -2.0, None),
        (MxInt8, 2.0, 127.0 / 64.0, Some(Fault::Overflow)),
        (Single, 1e-300, 0.0, None),
    ];
    for (ty, value, wanted, fault) in cases {
        let outcome = number(Double, value).convert(Scalar::Float(ty));
        assert_eq!((outcome.value.to_f64(), outcome.fault), (wanted, fault), "{ty:?} {value}");
    }
}

#[test]
fn single_precision_arithmetic_is_the_processors() {
    let tiny = f32::from_bits(1);
    let edges =
        [0.0, tiny, f32::MIN_POSITIVE, f32::EPSILON / 2.0, 0.1, 1.0, 1f32.next_up(), 3.0, f32::MAX, f32::INFINITY];
    let edges = [&edges[..], &edges.map(|it| -it), &[f32::NAN]].concat();
    for (&a, &b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
        use {Binary::*, Comparison::*};
        let (left, right) = (number(Single, a.into()), number(Single, b.into()));
        for (op, wanted) in [(Add, a + b), (Subtract, a - b), (Multiply, a * b), (Divide, a / b), (Remainder, a % b)] {
            let outcome = left.binary(op, right);
            assert!(is_same(outcome.value.to_f64(), wanted.into()), "{a} {op:?} {b}");
            if a.is_finite() && b.is_finite() {
                assert_eq!(outcome.fault.is_none(), wanted.is_finite(), "{a} {op:?} {b}");
            }
        }
        let holds = [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual].map(|op| left.compare(op, right));
        assert_eq!(holds, [a == b, a != b, a < b, a <= b, a > b, a >= b]);
        assert!(is_same(left.unary(Unary::Negate).value.to_f64(), (-a).into()));
    }
}

#[test]
fn each_fault_of_floats_is_told_apart() {
    let evaluate =
        |left, op, right| number(Double, left).binary(op, number(Double, right)).checked().map(Number::to_f64);
    assert_eq!(evaluate(f64::MAX, Binary::Multiply, 2.0), Err(Fault::Overflow));
    assert_eq!(evaluate(1.0, Binary::Divide, -0.0), Err(Fault::DivisionByZero));
    assert_eq!(evaluate(f64::INFINITY, Binary::Multiply, 0.0), Err(Fault::NotANumber));
    assert_eq!(evaluate(1.0, Binary::And, 1.0), Err(Fault::WrongType));
    assert_eq!(evaluate(-7.5, Binary::Modulo, 2.0), Ok(0.5));
    assert_eq!(evaluate(7.5, Binary::Modulo, -2.0), Ok(-0.5));
}

#[test]
fn a_wide_integer_is_rounded_once() {
    // An `f64` would drop the last bit of the first, and leave a tie.
    for value in [(1 << 60) + (1 << 36) + 1, u64::MAX, 1 << 63, 16_777_217, 0] {
        let converted = |from, to| Number::from_bits(from, value).convert(Scalar::Float(to)).value.to_f64();
        assert_eq!(converted(Scalar::Unsigned(64), Single), f64::from(value as f32));
        assert_eq!(converted(Scalar::Signed(64), Single), f64::from(value as i64 as f32));
        assert_eq!(converted(Scalar::Unsigned(64), Double), value as f64);
    }
}

#[test]
fn a_float_becomes_the_integer_toward_zero_or_is_out_of_range() {
    let cases = [
        (-0.9, Scalar::Unsigned(8), 0, false),
        (-1.0, Scalar::Unsigned(8), 0, true),
        (-128.9, Scalar::Signed(8), -128, false),
        (2f64.powi(63), Scalar::Signed(64), i64::MAX.into(), true),
        (2f64.powi(63), Scalar::Unsigned(64), 1 << 63, false),
        (f64::NAN, Scalar::Signed(32), 0, true),
        (0.5, Scalar::Bool, 1, false),
    ];
    for (value, to, wanted, is_outside) in cases {
        let outcome = number(Double, value).convert(to);
        assert_eq!(
            (outcome.value.to_i128(), outcome.fault),
            (wanted, is_outside.then_some(Fault::OutOfRange)),
            "{value}"
        );
    }
}

#[test]
fn hexadecimal_literals_round_as_all_their_digits_say() {
    let value = |digits, power| Dyadic::from_hex(digits, power).map(Dyadic::to_f64);
    assert_eq!(value("1.8", 3), Ok(12.0));
    assert_eq!(value("1.00000000000008", 0), Ok(1.0));
    assert_eq!(value("1.00000000000008000000001", 0), Ok(1f64.next_up()));
    assert_eq!(value("1", -1074), Ok(f64::from_bits(1)));
    assert_eq!(value("1", -1075), Ok(0.0));
    assert_eq!(value("1", 1024), Ok(f64::INFINITY));
    assert_eq!(value("1.g", 0), Err('g'));
    let written = [-12.0, 0.0, 1.00390625, 0.5].map(|it| Dyadic::from_finite(it).to_string());
    assert_eq!(written, ["-0x1.8p+3", "0x0p+0", "0x1.01p+0", "0x1p-1"]);
}
