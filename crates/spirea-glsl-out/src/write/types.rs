//! Types and numbers.

use std::fmt::Write;

use spirea_back::print::literals::float;
use spirea_ir::{Kind, Marks, Scalar, Type, Value};

use super::W;
use crate::type_names::{scalar_names, texture_name};

pub(super) fn ty(w: &mut W<'_, '_>, ty: Type) {
    match ty {
        Type::Scalar(scalar) | Type::Atomic(scalar) => w.put(scalar_names(scalar).0),
        Type::Vector(scalar, count) | Type::Packed(scalar, count) => {
            w.put_short(scalar_names(scalar).1);
            w.put("vec");
            w.number(count);
        }
        Type::Matrix { scalar, columns, rows } => {
            w.put_short(scalar_names(scalar).1);
            w.put("mat");
            w.number(columns);
            if rows != columns {
                w.put("x");
                w.number(rows);
            }
        }
        Type::Array(_) => {
            w.ty(w.m.types.without_arrays(ty));
            w.lengths(ty);
        }
        Type::Address => w.put("uvec2"),
        Type::Texture(texture) => w.out.extend(texture_name(texture, "texture")),
        Type::Combined(texture) => w.out.extend(texture_name(texture, "sampler")),
        Type::Sampler { .. } => w.put("sampler"),
        Type::AccelerationStructure => w.put("accelerationStructureEXT"),
        Type::RayQuery => w.put("rayQueryEXT"),
        Type::Void => w.put("void"),
        Type::Struct(_) => w.ty(ty),
    }
}

/// In GLSL ES all is `highp` but this.
pub(super) fn precision(w: &mut W<'_, '_>, value: Value) {
    let m = w.m;
    if m[value].marks.contains(Marks::RELAXED)
        && w.language.cx.version().is_es()
        && m.types.without_arrays(m.ty(value)).scalar().is_some_and(|it| it != Scalar::BOOL)
    {
        w.put("mediump ");
    }
}

pub(super) fn scalar(w: &mut W<'_, '_>, scalar: Scalar, bits: u64) {
    let number = scalar.decode(bits);
    match (scalar.kind, scalar.bits) {
        (Kind::Bool, _) => w.put(if bits == 0 { "false" } else { "true" }),
        (Kind::Float, 32) if number.is_finite() => float(&mut w.out, number as f32),
        (Kind::Float, 32) => _ = write!(w.out, "uintBitsToFloat({bits:#x}u)"),
        (Kind::Float, width) if number.is_finite() => {
            _ = write!(w.out, "{number:?}{}", if width == 16 { "hf" } else { "lf" });
        }
        (Kind::Float, _) => {
            _ = write!(w.out, "{}(uintBitsToFloat({:#x}u))", scalar_names(scalar).0, (number as f32).to_bits());
        }
        // The digits of the least integer are too large before they are negated.
        (Kind::Signed, width @ (32 | 64)) if bits == scalar.limits()[0] => {
            _ = write!(w.out, "{}({bits:#x}{})", scalar_names(scalar).0, if width == 32 { "u" } else { "ul" });
        }
        (Kind::Signed, 32) => w.number(bits as i32),
        (Kind::Unsigned, 32) => {
            w.number(bits as u32);
            w.put("u");
        }
        (Kind::Signed, 64) => _ = write!(w.out, "{}l", bits as i64),
        (Kind::Unsigned, 64) => _ = write!(w.out, "{bits}ul"),
        _ => _ = write!(w.out, "{}({number})", scalar_names(scalar).0),
    }
}
