//! Direct3D computes little but sums, products and quotients in 64 bits. Its compilers would round the operands of any
//! other function to 32.

use spirea_back::helper::{Helper, named};
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::Binary::{Add, Divide, Greater, Less, Modulo, Multiply, Remainder, Subtract};
use spirea_ir::{Edit, Kind, Math, Module, Op, Result, Scalar, Type, Value};

use super::precise::keep;

pub(super) const F64: Scalar = Scalar { kind: Kind::Float, bits: 64 };

pub(super) fn lower_doubles(m: &mut Module) -> Result {
    m.try_rewrite_all(|m, value| {
        let operands @ [x, y, _] = m.first_args(value);
        Ok(match m.op(value) {
            _ if m.ty(x).scalar() != Some(F64) => Edit::Keep,
            Op::Binary(op @ (Remainder | Modulo)) => {
                let quotient = m.binary(Divide, x, y);
                let whole = if op == Modulo { floor(m, quotient) } else { trunc(m, quotient) };
                let multiple = m.binary(Multiply, y, whole);
                Edit::Replace(m.binary(Subtract, x, multiple))
            }
            Op::Math(math) => lower(m, math, operands)?.map_or(Edit::Keep, Edit::Replace),
            _ => Edit::Keep,
        })
    })
}

fn lower(m: &mut Module, math: Math, [x, y, z]: [Value; 3]) -> Result<Option<Value>> {
    use Math::*;
    let ty = m.ty(x);
    Ok(Some(match math {
        Abs | Min | Max | Clamp | NMin | NMax | NClamp | Fma | Transpose | OuterProduct => return Ok(None),
        RoundEven => ROUND.call(m, [x]),
        Floor => floor(m, x),
        Ceil => ceil(m, x),
        Trunc => trunc(m, x),
        Fract | ModfFraction => {
            let whole = if math == Fract { floor(m, x) } else { trunc(m, x) };
            m.binary(Subtract, x, whole)
        }
        Sign => {
            let [above, below] = [Greater, Less].map(|op| m.binary_with(op, x, 0.0));
            let [above, below] = [above, below].map(|it| ones_where(m, it, ty));
            m.binary(Subtract, above, below)
        }
        Step => {
            let is_below = m.binary(Less, y, x);
            let is_reached = m.not(is_below);
            ones_where(m, is_reached, ty)
        }
        Mix => {
            let one = m.number(ty, 1.0);
            let rest = m.binary(Subtract, one, z);
            let (first, second) = (m.binary(Multiply, x, rest), m.binary(Multiply, y, z));
            m.binary(Add, first, second)
        }
        Dot => {
            let products = m.binary(Multiply, x, y);
            let terms = m.components(products);
            terms[1..].iter().fold(terms[0], |sum, &term| m.binary(Add, sum, term))
        }
        _ => {
            let error = m.refuse(UNSUPPORTED_OPERATION, format_args!("HLSL has no {math:?} of 64-bit floats"));
            return Err(error.help("convert the operands to 32 bits, or write the function out"));
        }
    }))
}

fn ones_where(m: &mut Module, condition: Value, ty: Type) -> Value {
    let [one, zero] = [1.0, 0.0].map(|it| m.number(ty, it));
    m.select(condition, one, zero)
}

const ROUND: Helper<1> = Helper {
    name: "round",
    comment: "A sum from 2^52 up has no fraction.",
    params: ["x"],
    body: |m, [x]| {
        const WHOLE: f64 = (1u64 << 52) as f64;
        let size = m.math(Math::Abs, &[x]);
        named(m, "size", size);
        let sum = m.binary_with(Add, size, WHOLE);
        let difference = m.binary_with(Subtract, sum, WHOLE);
        let rounded = keep(m, difference);
        named(m, "rounded", rounded);
        let (is_negative, negated) = (m.binary_with(Less, x, 0.0), m.negate(rounded));
        let signed = m.select(is_negative, negated, rounded);
        let has_fraction = m.binary_with(Less, size, WHOLE);
        m.select(has_fraction, signed, x)
    },
};

fn floor(m: &mut Module, x: Value) -> Value {
    let rounded = ROUND.call(m, [x]);
    let is_above = m.binary(Greater, rounded, x);
    let excess = ones_where(m, is_above, m.ty(x));
    m.binary(Subtract, rounded, excess)
}

fn ceil(m: &mut Module, x: Value) -> Value {
    let negated = m.negate(x);
    let below = floor(m, negated);
    m.negate(below)
}

fn trunc(m: &mut Module, x: Value) -> Value {
    let (is_negative, above, below) = (m.binary_with(Less, x, 0.0), ceil(m, x), floor(m, x));
    m.select(is_negative, above, below)
}
