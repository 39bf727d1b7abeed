//! Literals and operations.

use std::fmt::Write;

use spirea_back::print::literals::{float, is_table};
use spirea_back::print::operators::Looseness;
use spirea_ir::{Barrier, Binary, Kind, Math, Module, Op, Scalar, Scope, Type, Value};

use super::types::{padding, scalar_name};
use super::{Writer, declarations, places, ray_queries, textures};
use crate::passes::images::FENCE;

/// The most bytes of code. A table that repeats its parts could multiply far beyond its module.
const MAX_TEXT: usize = 1 << 26;

pub(super) fn scalar(w: &mut Writer<'_, '_>, scalar: Scalar, bits: u64) {
    if is_narrow(Type::Scalar(scalar)) {
        w.out.extend([scalar_name(scalar), "("]);
        digits(w, scalar, bits);
        return w.put(")");
    }
    digits(w, scalar, bits);
}

/// An integer of 8 or 16 bits has no suffix, so this alone is an `int`.
fn digits(w: &mut Writer<'_, '_>, scalar: Scalar, bits: u64) {
    let unused = 64 - scalar.bits;
    match (scalar.kind, scalar.bits) {
        (Kind::Bool, _) => w.put(if bits == 0 { "false" } else { "true" }),
        (Kind::Float, _) => float_digits(w, scalar, bits),
        // A minus is no part of a literal.
        (Kind::Signed, 32) if bits == scalar.limits()[0] => w.put("(-2147483647 - 1)"),
        (Kind::Signed, 64) if bits == scalar.limits()[0] => w.put("(-9223372036854775807l - 1)"),
        (Kind::Signed, width) => {
            w.number((bits << unused).cast_signed() >> unused);
            w.put_short(if width == 64 { "l" } else { "" });
        }
        (Kind::Unsigned, 64) => _ = write!(w.out, "{bits}ul"),
        (Kind::Unsigned, width) => {
            w.number(bits as u32);
            w.put_short(if width == 32 { "u" } else { "" });
        }
    }
}

fn float_digits(w: &mut Writer<'_, '_>, scalar: Scalar, bits: u64) {
    let number = scalar.decode(bits);
    if number.is_finite() {
        float(&mut w.out, number as f32);
        w.put_short(if scalar == Scalar::F16 { "h" } else { "" });
    } else if scalar == Scalar::F16 {
        _ = write!(w.out, "as_type<half>(ushort({bits:#x}))");
    } else {
        _ = write!(w.out, "as_type<float>({bits:#x}u)");
    }
}

/// Whether C++ computes with `int`s in place of this type.
fn is_narrow(ty: Type) -> bool {
    matches!(ty, Type::Scalar(scalar) if scalar.is_integer() && scalar.bits < 32)
}

/// Whether an operator is written as a call.
fn is_call(m: &Module, value: Value) -> bool {
    match m.op(value) {
        Op::Binary(Binary::Remainder) if m.ty(value).kind() == Some(Kind::Float) => true,
        Op::Binary(_) | Op::Negate | Op::Not => is_narrow(m.ty(value)),
        Op::Select => m.ty(m.arg(value, 0)) != Type::BOOL,
        _ => false,
    }
}

pub(super) fn looseness(w: &Writer<'_, '_>, value: Value) -> Looseness {
    if is_call(w.m, value) { Looseness::Primary } else { w.c_looseness(value) }
}

pub(super) fn operation(w: &mut Writer<'_, '_>, value: Value) {
    let m = w.m;
    let (ty, first) = (m.ty(value), m.arg(value, 0));
    match m.op(value) {
        Op::Load => places::load(w, first),
        Op::Binary(_) | Op::Negate | Op::Not | Op::Select if is_call(m, value) => operator_as_call(w, value),
        Op::Composite | Op::Zero if is_table(m, ty) => braces(w, value),
        Op::Composite | Op::Zero => composite_literal(w, value),
        Op::Construct if matches!(ty, Type::Array(_) | Type::Struct(_)) => {
            w.ty(ty);
            braces(w, value);
        }
        Op::Bitcast => bitcast(w, value),
        Op::Math(math) => w.template(function(math, ty), value),
        Op::Call(callee) => declarations::call(w, callee, value),
        Op::Image(op) => textures::call(w, op, value),
        Op::Intrinsic(id) if m.intrinsics[id].name == FENCE => textures::fence(w, first),
        Op::Atomic(op, _) => places::atomic(w, op, value),
        Op::AddressOf => places::address_of(w, first),
        Op::RayQuery(op) => ray_queries::call(w, op, value),
        Op::Barrier(barrier) => self::barrier(w, barrier),
        Op::Demote => w.put("discard_fragment()"),
        _ => w.c_operation(value),
    }
}

fn operator_as_call(w: &mut Writer<'_, '_>, value: Value) {
    let ty = w.m.ty(value);
    match w.m.op(value) {
        Op::Select => w.template("select($2, $1, $0)", value),
        Op::Binary(Binary::Remainder) if !ty.is_integer() => w.template("fmod", value),
        // The product of two `ushort`s can overflow an `int`.
        Op::Binary(Binary::Multiply) if ty.scalar().is_some_and(|it| it.bits == 16) => {
            w.template("$T(uint($0) * $1)", value);
        }
        _ => {
            w.ty(ty);
            w.put("(");
            w.c_operation(value);
            w.put(")");
        }
    }
}

fn composite_literal(w: &mut Writer<'_, '_>, value: Value) {
    let m = w.m;
    let ty = m.ty(value);
    w.ty(ty);
    let Some(scalar) = ty.scalar() else { return braces(w, value) };
    let count = if w.is_splat(value) { 1 } else { m.arg_count(value) };
    w.put("(");
    if matches!(m.op(value), Op::Zero) {
        digits(w, scalar, 0);
    }
    w.separated(m.args(value).take(count), |w, part| match m.op(part) {
        Op::Constant(bits) => digits(w, scalar, bits),
        _ => composite_literal(w, part),
    });
    w.put(")");
}

/// Writes the parts of an array or a struct. A table holds its parts itself, since Metal runs no code to make it.
fn braces(w: &mut Writer<'_, '_>, value: Value) {
    let m = w.m;
    if w.out.len() > MAX_TEXT {
        return w.exceed(
            value,
            format_args!("the code grows beyond {MAX_TEXT} bytes"),
            "keep large tables in a buffer",
        );
    }
    let mut members = m.types.members(m.ty(value)).iter();
    w.put("{");
    w.separated(m.args(value), |w, part| {
        let is_inner_table = matches!(m.op(value), Op::Composite) && is_table(m, m.ty(part));
        if is_inner_table {
            composite_literal(w, part);
        } else {
            w.expression(part);
        }
        if members.next().is_some_and(|member| padding(w, member) > 0) {
            w.put(", {}");
        }
    });
    w.put("}");
}

/// A conversion between integers of one width keeps the bits, and reads better.
fn bitcast(w: &mut Writer<'_, '_>, value: Value) {
    let operand = w.m.arg(value, 0);
    let width = |ty: Type| {
        if ty == Type::Address { Some(64) } else { ty.scalar().filter(|it| it.is_integer()).map(|it| it.bits) }
    };
    let (from, to) = (width(w.m.ty(operand)), width(w.m.ty(value)));
    w.template(if from.is_some() && from == to { "$T($0)" } else { "as_type<$T>($0)" }, value);
}

fn barrier(w: &mut Writer<'_, '_>, barrier: Barrier) {
    w.put(if barrier.waits == Some(Scope::Subgroup) { "simdgroup_barrier(" } else { "threadgroup_barrier(" });
    let flags = [
        (barrier.orders_workgroup, "mem_flags::mem_threadgroup"),
        (barrier.orders_buffers, "mem_flags::mem_device"),
        (barrier.orders_images, "mem_flags::mem_texture"),
    ];
    let mut set = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1);
    w.put(set.next().unwrap_or("mem_flags::mem_none"));
    set.for_each(|flag| w.out.extend([" | ", flag]));
    w.put(")");
}

/// The template for a function whose result is a `ty`.
fn function(math: Math, ty: Type) -> &'static str {
    macro_rules! table {
        ($($($math:ident)|+ $template:literal)+) => {
            match math {
                $($(Math::$math)|+ => $template,)+
                Math::QuantizeToF16 => {
                    ["float(half($0))", "float2(half2($0))", "float3(half3($0))", "float4(half4($0))"]
                        [ty.components() as usize - 1]
                }
                _ => unreachable!("{math:?} is lowered"),
            }
        };
    }
    table! {
        Abs "abs" Sign "sign" Floor "floor" Ceil "ceil" Trunc "trunc" RoundEven "rint" Fract "fract"
        Min "min" Max "max" Clamp "clamp" Mix "mix" Step "step" SmoothStep "smoothstep" Fma "fma"
        Sin "sin" Cos "cos" Tan "tan" Asin "asin" Acos "acos" Atan "atan"
        Sinh "sinh" Cosh "cosh" Asinh "asinh" Acosh "acosh" Atanh "atanh"
        // The fast forms give NaN for large numbers, and on an axis.
        Tanh "precise::tanh" Atan2 "precise::atan2"
        Pow "pow" Exp "exp" Exp2 "exp2" Log "log" Log2 "log2" Sqrt "sqrt" InverseSqrt "rsqrt" Ldexp "ldexp"
        Length "length" Distance "distance" Dot "dot" Cross "cross" Normalize "normalize"
        FaceForward "faceforward" Reflect "reflect" Refract "refract" Transpose "transpose" Determinant "determinant"
        Any "any" All "all" BitCount "popcount" BitReverse "reverse_bits" MultiplyHigh "mulhi"
        ExtractBits "extract_bits" InsertBits "insert_bits"
        PackSnorm4x8 "pack_float_to_snorm4x8" UnpackSnorm4x8 "unpack_snorm4x8_to_float"
        PackUnorm4x8 "pack_float_to_unorm4x8" UnpackUnorm4x8 "unpack_unorm4x8_to_float"
        PackSnorm2x16 "pack_float_to_snorm2x16" UnpackSnorm2x16 "unpack_snorm2x16_to_float"
        PackUnorm2x16 "pack_float_to_unorm2x16" UnpackUnorm2x16 "unpack_unorm2x16_to_float"
        PackHalf2x16 "as_type<uint>(half2($0))" UnpackHalf2x16 "float2(as_type<half2>($0))"
        Dpdx | DpdxCoarse | DpdxFine "dfdx" Dpdy | DpdyCoarse | DpdyFine "dfdy"
        Fwidth | FwidthCoarse | FwidthFine "fwidth"
    }
}
