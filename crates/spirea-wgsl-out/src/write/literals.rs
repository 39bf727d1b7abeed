//! Literals. An `i32` or an `f32` has no suffix, since a number without one comes to be of that type.

use std::fmt::Write;

use spirea_back::print::literals::{float, is_table};
use spirea_back::print::names::Namespace;
use spirea_ir::{Op, Scalar, Type, Value};

use super::Writer;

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
                        w.end_line(";");
                        w.out.end_line();
                    });
                }
                self.identifier(self.values[value]);
            }
            _ => self.composite(value),
        }
    }

    fn composite(&mut self, value: Value) {
        let m = self.m;
        let ty = self.m.ty(value);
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
                self.number(bits as u32);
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
