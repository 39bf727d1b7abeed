//! The built-in functions of numbers.

use smallvec::smallvec;
use spirea_number::{Comparison, Number};

use super::operators::{add, convert, divide, dot, multiply, subtract};
use super::{Evaluated, Numbers, Value, bits, show};
use crate::builtins::{Bits, Builtin, Geometry, Math, Operation};
use crate::types::{Numeric, Scalar};

/// The errors that some constant arguments give whatever the others are. `scalar` is that of the first argument.
pub(crate) fn check_arguments(operation: Operation, scalar: Scalar, arguments: &[Option<Value>]) -> Evaluated<()> {
    let find = |left: Value, right: Value, comparison| {
        let mut pairs = left.numbers.iter().zip(right.numbers);
        pairs.find(|(left, right)| left.compare(comparison, **right)).map(|(left, right)| (show(*left), show(*right)))
    };
    match (operation, arguments) {
        (Operation::Numeric(Math::Clamp), &[_, Some(low), Some(high)])
            if let Some((low, high)) = find(low, high, Comparison::Greater) =>
        {
            Err(format!("the lower bound {low} is above the upper bound {high}"))
        }
        (Operation::Numeric(Math::Smoothstep), &[Some(low), Some(high), _])
            if let Some((edge, _)) = find(low, high, Comparison::Equal) =>
        {
            Err(format!("both edges are {edge}"))
        }
        (Operation::Numeric(Math::Ldexp), &[_, Some(exponents)]) => {
            let most = frexp(scalar.greatest_float()).1;
            let is_valid = exponents.numbers.iter().all(|it| it.to_i128() <= most.into());
            if is_valid { Ok(()) } else { Err(format!("the exponent of `{scalar}` can be at most {most}")) }
        }
        (Operation::Bits(Bits::Extract | Bits::Insert), &[.., Some(offset), Some(count)])
            if offset.at(0).bits() + count.at(0).bits() > 32 =>
        {
            Err(format!("{} bits from bit {} do not fit in 32", show(count.at(0)), show(offset.at(0))))
        }
        _ => Ok(()),
    }
}

/// For a result that is a struct, the numbers of one member and then of the other, and `result` is of the first.
pub(crate) fn call(builtin: &Builtin, arguments: &[Value], result: Numeric) -> Evaluated<Numbers> {
    let first = arguments[0];
    let each = |component: &dyn Fn(usize) -> Evaluated<Number>| (0..result.count()).map(component).collect();
    let real = |value: f64, index: usize| {
        float(result.scalar, value).map_err(|_| {
            let shown: Vec<_> = arguments.iter().map(|it| show(it.at(index))).collect();
            format!("`{}({})` has no value that `{}` can hold", builtin.name, shown.join(", "), result.scalar)
        })
    };
    match builtin.operation {
        Operation::Real(_, function) => each(&|index| real(function(first.at(index).to_f64()), index)),
        Operation::Real2(_, function) => {
            each(&|index| real(function(first.at(index).to_f64(), arguments[1].at(index).to_f64()), index))
        }
        Operation::Numeric(math @ (Math::Frexp | Math::Modf)) => Ok(split(math, first)),
        Operation::Numeric(math) => each(&|index| component(math, &arguments.iter().map(|it| it.at(index)).collect())),
        Operation::Geometric(geometry) => geometric(geometry, arguments),
        Operation::Bits(function) => each(&|index| Ok(bits::component(function, arguments, index, result.scalar))),
        Operation::Pack(packing) => Ok(smallvec![bits::pack(packing, first)?]),
        Operation::Unpack(packing) => each(&|index| bits::unpack(packing, first.at(0), result, index)),
        _ => Err(format!("`{}` cannot be evaluated before the shader runs", builtin.name)),
    }
}

pub(super) fn float(scalar: Scalar, value: f64) -> Evaluated<Number> {
    let number = Number::from_f64(scalar.number_type(), value);
    if number.to_f64().is_finite() { Ok(number) } else { Err(format!("`{scalar}` cannot hold {value:?}")) }
}

/// `value` in the type of `model`.
fn like(model: Number, value: f64) -> Number {
    Number::from_f64(model.ty(), value)
}

fn is_less(left: Number, right: Number) -> bool {
    left.compare(Comparison::Less, right)
}

fn clamp(value: Number, low: Number, high: Number) -> Number {
    let raised = if is_less(value, low) { low } else { value };
    if is_less(high, raised) { high } else { raised }
}

fn negated(value: Number) -> Number {
    value.unary(spirea_number::Unary::Negate).value
}

fn component(math: Math, arguments: &Numbers) -> Evaluated<Number> {
    let [a, b, c] = [0, 1, 2].map(|index| arguments[index.min(arguments.len() - 1)]);
    let scalar = Scalar::of_number(a.ty());
    let (zero, one) = (like(a, 0.0), like(a, 1.0));
    Ok(match math {
        Math::Abs if scalar.is_float() => like(a, a.to_f64().abs()),
        Math::Abs if is_less(a, zero) => negated(a),
        Math::Clamp => clamp(a, b, c),
        Math::Fma => add(multiply(a, b)?, c)?,
        Math::Ldexp => float(scalar, ldexp(a.to_f64(), b.to_i128()))?,
        Math::Max if is_less(a, b) => b,
        Math::Min if is_less(b, a) => b,
        Math::Mix => add(multiply(a, subtract(one, c)?)?, multiply(b, c)?)?,
        Math::Quantize => convert(convert(a, Scalar::F16)?, Scalar::F32)?,
        Math::Saturate => clamp(a, zero, one),
        Math::Select if c.bits() != 0 => b,
        Math::Sign => like(a, f64::from(is_less(zero, a)) - f64::from(is_less(a, zero))),
        Math::Smoothstep => {
            let t = clamp(divide(subtract(c, a)?, subtract(b, a)?)?, zero, one);
            multiply(multiply(t, t)?, subtract(like(a, 3.0), add(t, t)?)?)?
        }
        Math::Abs | Math::Max | Math::Min | Math::Select | Math::Frexp | Math::Modf => a,
    })
}

fn ldexp(value: f64, exponent: i128) -> f64 {
    libm::ldexp(value, exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

fn frexp(value: f64) -> (f64, i32) {
    let exponent = spirea_number::Dyadic::from_finite(value).scale().map_or(0, |scale| scale as i32 + 1);
    (ldexp(value, (-exponent).into()), exponent)
}

fn split(math: Math, value: Value) -> Numbers {
    let integer = if value.ty.scalar.is_abstract() { Scalar::AbstractInt } else { Scalar::I32 };
    let parts = |&number: &Number| match math {
        Math::Frexp => {
            let (fraction, exponent) = frexp(number.to_f64());
            (like(number, fraction), Number::from_f64(integer.number_type(), exponent.into()))
        }
        _ => (like(number, number.to_f64().fract()), like(number, number.to_f64().trunc())),
    };
    let (mut fractions, rest): (Numbers, Numbers) = value.numbers.iter().map(parts).unzip();
    fractions.extend(rest);
    fractions
}

fn geometric(geometry: Geometry, arguments: &[Value]) -> Evaluated<Numbers> {
    let [a, b, c] = [0, 1, 2].map(|index| arguments[index.min(arguments.len() - 1)].numbers);
    let each =
        |component: &dyn Fn(usize) -> Evaluated<Number>| (0..a.len()).map(component).collect::<Evaluated<Numbers>>();
    let (zero, one) = (like(a[0], 0.0), like(a[0], 1.0));
    let only = |number| Ok(smallvec![number]);
    let rows = usize::from(arguments[0].ty.rows);
    match geometry {
        Geometry::All => only(Number::from_bool(a.iter().all(|it| it.bits() != 0))),
        Geometry::Any => only(Number::from_bool(a.iter().any(|it| it.bits() != 0))),
        Geometry::Cross => each(&|index| {
            let (next, last) = ((index + 1) % 3, (index + 2) % 3);
            subtract(multiply(a[next], b[last])?, multiply(a[last], b[next])?)
        }),
        Geometry::Determinant => only(determinant(a, rows)?),
        Geometry::Distance => only(length(&each(&|index| subtract(a[index], b[index]))?)?),
        Geometry::Dot => only(dot(a, b)?),
        Geometry::FaceForward if is_less(dot(b, c)?, zero) => Ok(a.into()),
        Geometry::FaceForward => each(&|index| Ok(negated(a[index]))),
        Geometry::Length => only(length(a)?),
        Geometry::Normalize => {
            let length = length(a)?;
            each(&|index| divide(a[index], length).map_err(|_| "a vector of length 0 has no direction".to_owned()))
        }
        Geometry::Reflect => {
            let scale = multiply(like(zero, 2.0), dot(a, b)?)?;
            each(&|index| subtract(a[index], multiply(scale, b[index])?))
        }
        Geometry::Refract => {
            let (ratio, cosine) = (c[0], dot(a, b)?);
            let k = subtract(one, multiply(multiply(ratio, ratio)?, subtract(one, multiply(cosine, cosine)?)?)?)?;
            if is_less(k, zero) {
                return each(&|_| Ok(zero));
            }
            let scale = add(multiply(ratio, cosine)?, like(k, k.to_f64().sqrt()))?;
            each(&|index| subtract(multiply(ratio, a[index])?, multiply(scale, b[index])?))
        }
        Geometry::Transpose => Ok((0..rows).flat_map(|row| a[row..].iter().step_by(rows).copied()).collect()),
    }
}

fn length(vector: &[Number]) -> Evaluated<Number> {
    let length = if let [only] = vector { only.to_f64().abs() } else { dot(vector, vector)?.to_f64().sqrt() };
    Ok(like(vector[0], length))
}

/// By expansion along the first column.
fn determinant(matrix: &[Number], size: usize) -> Evaluated<Number> {
    if size == 1 {
        return Ok(matrix[0]);
    }
    let mut sum = like(matrix[0], 0.0);
    for row in 0..size {
        let minor: Numbers =
            (size..matrix.len()).filter(|index| index % size != row).map(|index| matrix[index]).collect();
        let term = multiply(matrix[row], determinant(&minor, size - 1)?)?;
        sum = if row % 2 == 0 { add(sum, term) } else { subtract(sum, term) }?;
    }
    Ok(sum)
}
