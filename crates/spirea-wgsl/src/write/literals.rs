//! Literals. An `i32` or an `f32` has no suffix, since a number without one comes to be of that type.

use std::fmt::Write;

use super::*;

impl Writer<'_> {
    pub(super) fn literal(&mut self, value: Value) {
        let m = self.m;
        match (m.op(value), m.ty(value)) {
            (Op::Constant(bits), Type::Scalar(scalar)) => self.scalar(scalar, bits),
            // Each is declared once, so a literal that repeats its parts does not multiply.
            (Op::Composite, ty) if is_table(m, ty) => {
                if self.values[value].is_none() {
                    self.in_prelude(|w| {
                        w.put("const ");
                        w.declare(Namespace::Module, value, "table");
                        w.put(" = ");
                        w.composite(value);
                        w.put(";\n\n");
                    });
                }
                self.identifier(self.values[value]);
            }
            _ => self.composite(value),
        }
    }

    fn composite(&mut self, value: Value) {
        let (m, ty) = (self.m, self.m.ty(value));
        let is_splat =
            matches!(ty, Type::Vector(..)) && m.args(value).skip(1).all(|part| m.op(part) == m.op(m.arg(value, 0)));
        self.ty(ty);
        self.put("(");
        self.separated(m.args(value).take(if is_splat { 1 } else { usize::MAX }), Self::literal);
        self.put(")");
    }

    fn scalar(&mut self, scalar: Scalar, bits: u64) {
        match scalar {
            Scalar::BOOL => self.put(if bits == 0 { "false" } else { "true" }),
            Scalar::I32 => self.number(bits as i32),
            // Masks and bit patterns.
            Scalar::U32 if bits > 0xffff && (bits.count_ones() < 3 || bits >= 0x7f00_0000) => {
                _ = write!(self.out, "{bits:#x}u");
            }
            Scalar::U32 => {
                self.number(bits);
                self.put("u");
            }
            _ => {
                float(&mut self.out, scalar.decode(bits) as f32);
                if scalar == Scalar::F16 {
                    self.uses_f16 = true;
                    self.put("h");
                }
            }
        }
    }
}

/// Whether a literal of this type is too large to write at each use.
fn is_table(m: &Module, ty: Type) -> bool {
    const MAX_MEMBERS: usize = 64;
    let members = m.types.members(ty);
    matches!(ty, Type::Array(_)) || members.len() > MAX_MEMBERS || members.iter().any(|it| it.ty.scalar().is_none())
}

/// The only floats whose shortest digits, read as a 64-bit float, round to another or are out of range.
const MISREAD: [f32; 2] = [7.038531e-26, f32::MAX];

/// The shortest digits that WGSL, which reads them as a 64-bit float first, takes to be `number`.
fn float(out: &mut String, number: f32) {
    let whole = number as i32;
    if whole as f32 == number && whole.unsigned_abs() < 1 << 24 && number.to_bits() != (-0.0f32).to_bits() {
        match u8::try_from(whole) {
            Ok(digit @ ..10) => out.push((b'0' + digit).into()),
            _ => out.push_str(itoa::Buffer::new().format(whole)),
        }
        return out.push_str(".0");
    }
    _ = match MISREAD.contains(&number.abs()) {
        true => write!(out, "{:?}", f64::from(number)),
        false => write!(out, "{number:?}"),
    };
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
    fn floats_read_back_exactly() {
        let cases = [(1.0, "1.0"), (-0.0, "-0.0"), (0.1, "0.1"), (1e-10, "1e-10"), (f32::MAX, "3.4028234663852886e38")];
        for (number, wanted) in cases.into_iter().chain([(7.038531e-26, "7.038530691851209e-26")]) {
            let mut text = String::new();
            float(&mut text, number);
            assert_eq!(text, wanted);
        }
    }
}
