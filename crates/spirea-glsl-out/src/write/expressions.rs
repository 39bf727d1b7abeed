//! Operations and places.

use std::fmt::Write;

use spirea_back::print::c_family::Dialect;
use spirea_back::print::operators::operator;
use spirea_ir::{Binary, Kind, Marks, Math, Name, Op, Scalar, Space, Type, Value};

use super::{Glsl, W};

pub(super) fn operation(w: &mut W<'_, '_>, value: Value) {
    let m = w.m;
    let (ty, first) = (m.ty(value), m.arg(value, 0));
    match m.op(value) {
        Op::Binary(op @ (Binary::And | Binary::Or)) if is_call(w, value) => logic_of_vectors(w, op, value),
        Op::Binary(_) | Op::Not | Op::Select if let Some(template) = operator_function(w, value) => {
            w.template(template, value);
        }
        Op::Binary(Binary::Xor) if ty == Type::BOOL => w.binary(Binary::NotEqual, first, m.arg(value, 1)),
        Op::Math(math) => w.template(function(math), value),
        Op::Bitcast => w.template(cast(m.ty(first), ty), value),
        Op::Zero => zero(w, ty),
        Op::Construct | Op::Composite if m.arg_count(value) == 0 => zero(w, ty),
        Op::ArrayLength => w.template("$T($0.length())", value),
        Op::Demote if w.language.cx.is_vulkan() => w.put("demote"),
        Op::Kill | Op::Demote => w.put("discard"),
        Op::Print(format) => print(w, format, value),
        _ => w.c_operation(value),
    }
}

/// Whether an operator is written as a call.
pub(super) fn is_call(w: &W<'_, '_>, value: Value) -> bool {
    let is_logic = matches!(w.m.op(value), Op::Binary(_)) && matches!(w.m.ty(value), Type::Vector(Scalar::BOOL, _));
    is_logic || operator_function(w, value).is_some()
}

fn operator_function(w: &W<'_, '_>, value: Value) -> Option<&'static str> {
    let m = w.m;
    Some(match (m.op(value), m.ty(value)) {
        (Op::Binary(Binary::Modulo), ty) if !ty.is_integer() => "mod",
        (Op::Select, _) if m.ty(m.arg(value, 0)) != Type::BOOL => "mix($2, $1, $0)",
        (Op::Not, Type::Vector(Scalar::BOOL, _)) => "not",
        (Op::Binary(op), Type::Vector(Scalar::BOOL, _)) => match op {
            Binary::Equal => "equal",
            Binary::NotEqual | Binary::Xor => "notEqual",
            Binary::Less => "lessThan",
            Binary::LessEqual => "lessThanEqual",
            Binary::Greater => "greaterThan",
            Binary::GreaterEqual => "greaterThanEqual",
            _ => return None,
        },
        _ => return None,
    })
}

/// `&&` and `||` take only scalars.
fn logic_of_vectors(w: &mut W<'_, '_>, op: Binary, value: Value) {
    let ty = w.m.ty(value);
    let bits = |w: &mut W<'_, '_>, index| {
        w.ty(ty.with_scalar(Scalar::U32));
        w.arguments([w.m.arg(value, index)]);
    };
    w.ty(ty);
    w.put("(");
    bits(w, 0);
    w.out.extend([" ", operator(op, ty), " "]);
    bits(w, 1);
    w.put(")");
}

/// Between types of one width. A constructor keeps the bits of an integer.
fn cast(from: Type, to: Type) -> &'static str {
    let Some((from, to)) = from.scalar().zip(to.scalar()) else { return "$T($0)" };
    let by_width = match (from.kind, to.kind) {
        (Kind::Float, Kind::Signed) => ["float16BitsToInt16", "floatBitsToInt", "doubleBitsToInt64"],
        (Kind::Float, _) => ["float16BitsToUint16", "floatBitsToUint", "doubleBitsToUint64"],
        (Kind::Signed, Kind::Float) => ["int16BitsToFloat16", "intBitsToFloat", "int64BitsToDouble"],
        (_, Kind::Float) => ["uint16BitsToFloat16", "uintBitsToFloat", "uint64BitsToDouble"],
        _ => return "$T($0)",
    };
    by_width[usize::from(to.bits / 32)]
}

fn zero(w: &mut W<'_, '_>, ty: Type) {
    let types = &w.m.types;
    if let Type::Scalar(scalar) = ty {
        return Glsl::scalar(w, scalar, 0);
    }
    w.ty(ty);
    w.put("(");
    match (ty.scalar(), types.part_count(ty)) {
        (Some(scalar), _) => Glsl::scalar(w, scalar, 0),
        // An address, or a struct with only the member that the writer adds.
        (None, None | Some(0)) => w.put("0"),
        (None, Some(count)) => w.separated(0..count, |w, index| zero(w, types.part(ty, index))),
    }
    w.put(")");
}

/// Whatever could end the string, or be taken for a place to wrap its line, is an escape.
fn print(w: &mut W<'_, '_>, format: Name, value: Value) {
    w.put("debugPrintfEXT(\"");
    for &byte in w.m.bytes(format) {
        match byte {
            b'\n' => w.put("\\n"),
            b'"' | b'\\' | ..b' ' | 0x7f.. => _ = write!(w.out, "\\{byte:03o}"),
            _ => w.out.push_ascii(byte),
        }
    }
    w.put("\"");
    for argument in w.m.args(value) {
        w.put(", ");
        w.expression(argument);
    }
    w.put(")");
}

pub(super) fn place(w: &mut W<'_, '_>, place: Value) {
    let m = w.m;
    let root = m.root(place);
    match m.op(root) {
        Op::Global(id) if m.globals[id].io.built_in.is_some() && is_varying(m.globals[id].space) => {
            w.put(&m.text(m[root].name));
        }
        Op::Global(_) if is_non_uniform(w, place) => return non_uniform_element(w, place),
        Op::Combine => {
            let is_non_uniform = m.args(root).any(|half| is_non_uniform(w, half));
            w.template(if is_non_uniform { "nonuniformEXT($T($*))" } else { "$T($*)" }, root);
        }
        Op::Deref => {
            let mut references = w.language.cx.references.iter();
            let reference = references.find(|it| Type::Struct(it.pointee) == m.ty(root));
            reference.into_iter().for_each(|it| w.value_name(it.block.label));
            w.arguments(m.args(root));
        }
        _ => w.value_name(root),
    }
    w.path(place);
}

fn is_varying(space: Space) -> bool {
    matches!(space, Space::Input | Space::Output)
}

fn is_non_uniform(w: &W<'_, '_>, place: Value) -> bool {
    let m = w.m;
    m[m.root(place)].marks.contains(Marks::NON_UNIFORM) && m.path(place).next().is_some_and(|it| !m.op(it).is_literal())
}

fn non_uniform_element(w: &mut W<'_, '_>, place: Value) {
    let m = w.m;
    w.value_name(m.root(place));
    for (step, (ty, index)) in m.steps(place).enumerate() {
        if step > 0 {
            w.part(ty, index);
            continue;
        }
        w.put("[nonuniformEXT");
        w.arguments([index]);
        w.put("]");
    }
}

#[rustfmt::skip]
fn function(math: Math) -> &'static str {
    use Math::*;
    match math {
        Abs => "abs", Sign => "sign", Floor => "floor", Ceil => "ceil", Trunc => "trunc", RoundEven => "roundEven",
        Fract => "fract", Min => "min", Max => "max", Clamp => "clamp", Mix => "mix", Step => "step",
        SmoothStep => "smoothstep", Fma => "fma", Radians => "radians", Degrees => "degrees",
        Sin => "sin", Cos => "cos", Tan => "tan", Asin => "asin", Acos => "acos", Atan | Atan2 => "atan",
        Sinh => "sinh", Cosh => "cosh", Tanh => "tanh", Asinh => "asinh", Acosh => "acosh", Atanh => "atanh",
        Pow => "pow", Exp => "exp", Exp2 => "exp2", Log => "log", Log2 => "log2", Sqrt => "sqrt",
        InverseSqrt => "inversesqrt", Ldexp => "ldexp", IsNan => "isnan", IsInf => "isinf",
        Length => "length", Distance => "distance", Dot => "dot", Cross => "cross", Normalize => "normalize",
        FaceForward => "faceforward", Reflect => "reflect", Refract => "refract", Transpose => "transpose",
        Determinant => "determinant", Inverse => "inverse", OuterProduct => "outerProduct", Any => "any", All => "all",
        BitCount => "bitCount", BitReverse => "bitfieldReverse", FindLsb => "findLSB", FindMsb => "findMSB",
        ExtractBits => "bitfieldExtract", InsertBits => "bitfieldInsert",
        PackSnorm4x8 => "packSnorm4x8", PackUnorm4x8 => "packUnorm4x8", PackSnorm2x16 => "packSnorm2x16",
        PackUnorm2x16 => "packUnorm2x16", PackHalf2x16 => "packHalf2x16",
        UnpackSnorm4x8 => "unpackSnorm4x8", UnpackUnorm4x8 => "unpackUnorm4x8", UnpackSnorm2x16 => "unpackSnorm2x16",
        UnpackUnorm2x16 => "unpackUnorm2x16", UnpackHalf2x16 => "unpackHalf2x16",
        Dpdx => "dFdx", DpdxCoarse => "dFdxCoarse", DpdxFine => "dFdxFine",
        Dpdy => "dFdy", DpdyCoarse => "dFdyCoarse", DpdyFine => "dFdyFine",
        Fwidth => "fwidth", FwidthCoarse => "fwidthCoarse", FwidthFine => "fwidthFine",
        NMin | NMax | NClamp | ModfFraction | FrexpFraction | FrexpExponent | QuantizeToF16 | MultiplyHigh => {
            unreachable!("{math:?} has been lowered")
        }
    }
}
