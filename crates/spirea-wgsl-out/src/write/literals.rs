//! Literals. An `i32` or an `f32` has no suffix, since a number without one comes to be of that type.

use std::fmt::Write;

use spirea_back::print::literals::{float, is_table};
use spirea_back::print::names::Namespace;
use spirea_ir::{Op, Scalar, Type, Value};

use super::Writer;
use super::types::type_name;

pub(super) fn literal(w: &mut Writer<'_, '_>, value: Value) {
    let m = w.m;
    match (m.op(value), m.ty(value)) {
        (Op::Constant(bits), Type::Scalar(scalar)) => write_scalar(w, scalar, bits),
        // Each is declared once, so a literal that repeats its parts does not multiply.
        (Op::Composite, ty) if is_table(m, ty) => {
            if !w.is_named(value) {
                w.in_prelude(|w| {
                    w.put("const ");
                    w.declare(Namespace::Module, value, "table");
                    w.put(" = ");
                    composite(w, value);
                    w.end_line(";");
                    w.out.end_line();
                });
            }
            w.value_name(value);
        }
        _ => composite(w, value),
    }
}

fn composite(w: &mut Writer<'_, '_>, value: Value) {
    let m = w.m;
    let ty = w.m.ty(value);
    let is_splat =
        matches!(ty, Type::Vector(..)) && m.args(value).skip(1).all(|part| m.op(part) == m.op(m.arg(value, 0)));
    type_name(w, ty);
    w.put("(");
    w.separated(m.args(value).take(if is_splat { 1 } else { usize::MAX }), literal);
    w.put(")");
}

fn write_scalar(w: &mut Writer<'_, '_>, scalar: Scalar, bits: u64) {
    match scalar {
        Scalar::BOOL => w.put(if bits == 0 { "false" } else { "true" }),
        Scalar::I32 => w.number(bits as i32),
        // Masks and bit patterns.
        Scalar::U32 if bits > 0xffff && (bits.count_ones() < 3 || bits >= 0x7f00_0000) => {
            _ = write!(w.out, "{bits:#x}u");
        }
        Scalar::U32 => {
            w.number(bits as u32);
            w.put("u");
        }
        _ => {
            float(&mut w.out, scalar.decode(bits) as f32);
            if scalar == Scalar::F16 {
                w.language.uses_f16 = true;
                w.put("h");
            }
        }
    }
}
