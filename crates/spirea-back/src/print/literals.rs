//! Literals.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use spirea_ir::{Has, Kind, Module, Op, Type, Value};

use super::text::Text;

/// Whether `value` is a literal that digits can spell.
pub fn is_finite_literal(m: &Module, value: Value) -> bool {
    /// A literal may hold another one twice, so each is looked at once.
    fn is_finite(m: &Module, literal: Value, seen: &mut FxHashSet<Value>) -> bool {
        match (m.op(literal), m.ty(literal)) {
            (Op::Constant(bits), Type::Scalar(scalar)) => scalar.kind != Kind::Float || scalar.decode(bits).is_finite(),
            _ => !seen.insert(literal) || m.args(literal).all(|part| is_finite(m, part, seen)),
        }
    }
    m.op(value).is_literal() && (!m.has(Has::INFINITY) || is_finite(m, value, &mut FxHashSet::default()))
}

/// Whether a literal of this type is too large to write at each use.
pub fn is_table(m: &Module, ty: Type) -> bool {
    const MAX_MEMBERS: usize = 64;
    let members = m.types.members(ty);
    matches!(ty, Type::Array(_)) || members.len() > MAX_MEMBERS || members.iter().any(|it| it.ty.scalar().is_none())
}

/// The only floats whose shortest digits, read as a 64-bit float, round to another or are out of range.
const MISREAD: [f32; 2] = [7.038531e-26, f32::MAX];

/// The shortest digits that give `number`, even in a language that reads them as a 64-bit float first.
pub fn float(out: &mut Text, number: f32) {
    let whole = number as i32;
    if whole as f32 == number && whole.unsigned_abs() < 1 << 24 && number.to_bits() != (-0.0f32).to_bits() {
        out.push_integer(whole.into());
        return out.push(".0");
    }
    if let Some((digits, unit)) = short_fraction(number.abs()) {
        out.push_short(if number < 0.0 { "-" } else { "" });
        out.push_integer((digits / unit).into());
        out.push(".");
        // The added unit keeps the zeros in front.
        return out.push(&itoa::Buffer::new().format(unit + digits % unit)[1..]);
    }
    _ = match MISREAD.contains(&number.abs()) {
        true => write!(out, "{:?}", f64::from(number)),
        false => write!(out, "{number:?}"),
    };
}

/// `number` as at most six digits over a power of ten. No two such fractions are one float, so it is the shortest.
fn short_fraction(number: f32) -> Option<(u32, u32)> {
    let fraction = |unit: u32| ((number * unit as f32 + 0.5) as u32, unit);
    let is_exact =
        |&(digits, unit): &(u32, u32)| (1..1_000_000).contains(&digits) && digits as f32 / unit as f32 == number;
    [10, 100, 1000, 10_000].into_iter().map(fraction).find(is_exact)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "tries two billion floats, so it wants --release"]
    fn no_other_float_is_misread() {
        let is_misread = |&number: &f32| {
            let read: f64 = format!("{number:?}").parse().unwrap();
            read as f32 != number || read > f32::MAX.into()
        };
        assert_eq!((0..=f32::MAX.to_bits()).map(f32::from_bits).filter(is_misread).collect::<Vec<_>>(), MISREAD);
    }

    #[test]
    fn short_fractions_are_spelled_as_any_other_float() {
        let fractions = (0..2000)
            .chain((2000..2_000_000).step_by(997))
            .flat_map(|it| [10.0, -1e3, 1e4, 1e5].map(|unit| it as f32 / unit));
        for number in fractions.flat_map(|it| [it, it.next_up()]) {
            let mut text = Text::with_capacity(0);
            float(&mut text, number);
            assert_eq!(text.finish().0.trim_end(), format!("{number:?}"));
        }
    }

    #[test]
    fn floats_read_back_exactly() {
        let cases = [(1.0, "1.0"), (-0.0, "-0.0"), (0.1, "0.1"), (1e-10, "1e-10"), (f32::MAX, "3.4028234663852886e38")];
        for (number, wanted) in cases.into_iter().chain([(7.038531e-26, "7.038530691851209e-26")]) {
            let mut text = Text::with_capacity(0);
            float(&mut text, number);
            assert_eq!(text.finish().0.trim_end(), wanted);
        }
    }
}
