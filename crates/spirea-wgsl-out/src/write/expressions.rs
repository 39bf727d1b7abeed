//! Expressions, with the parentheses that WGSL needs and few others.

use spirea_back::print::operators::Looseness;
use spirea_ir::{Kind, Math, Op, Value};

use super::Writer;
use super::types::type_name;

/// The function, and the member of its result that is wanted.
fn spelling(math: Math) -> (&'static str, &'static str) {
    use Math::*;
    #[rustfmt::skip]
    let name = match math {
        ModfFraction => return ("modf", ".fract"),
        FrexpFraction => return ("frexp", ".fract"),
        FrexpExponent => return ("frexp", ".exp"),
        Abs => "abs", Sign => "sign", Floor => "floor", Ceil => "ceil", Trunc => "trunc", RoundEven => "round",
        Fract => "fract", Min => "min", Max => "max", Clamp => "clamp",
        Mix => "mix", Step => "step",
        SmoothStep => "smoothstep", Fma => "fma", Radians => "radians", Degrees => "degrees",
        Sin => "sin", Cos => "cos", Tan => "tan", Asin => "asin", Acos => "acos", Atan => "atan", Atan2 => "atan2",
        Sinh => "sinh", Cosh => "cosh", Tanh => "tanh", Asinh => "asinh", Acosh => "acosh", Atanh => "atanh",
        Pow => "pow", Exp => "exp", Exp2 => "exp2", Log => "log", Log2 => "log2", Sqrt => "sqrt",
        InverseSqrt => "inverseSqrt", Ldexp => "ldexp", QuantizeToF16 => "quantizeToF16",
        Length => "length", Distance => "distance", Dot => "dot", Cross => "cross", Normalize => "normalize",
        FaceForward => "faceForward", Reflect => "reflect", Refract => "refract",
        Transpose => "transpose", Determinant => "determinant", Any => "any", All => "all",
        BitCount => "countOneBits", BitReverse => "reverseBits", FindLsb => "firstTrailingBit",
        FindMsb => "firstLeadingBit", ExtractBits => "extractBits", InsertBits => "insertBits",
        PackSnorm4x8 => "pack4x8snorm", PackUnorm4x8 => "pack4x8unorm", PackSnorm2x16 => "pack2x16snorm",
        PackUnorm2x16 => "pack2x16unorm", PackHalf2x16 => "pack2x16float",
        UnpackSnorm4x8 => "unpack4x8snorm", UnpackUnorm4x8 => "unpack4x8unorm", UnpackSnorm2x16 => "unpack2x16snorm",
        UnpackUnorm2x16 => "unpack2x16unorm", UnpackHalf2x16 => "unpack2x16float",
        Dpdx => "dpdx", DpdxCoarse => "dpdxCoarse", DpdxFine => "dpdxFine",
        Dpdy => "dpdy", DpdyCoarse => "dpdyCoarse", DpdyFine => "dpdyFine",
        Fwidth => "fwidth", FwidthCoarse => "fwidthCoarse", FwidthFine => "fwidthFine",
        IsNan | IsInf | Inverse | OuterProduct | MultiplyHigh | NMin | NMax | NClamp => {
            unreachable!("the arithmetic pass lowers {math:?}")
        }
    };
    (name, "")
}

pub(super) fn operation(w: &mut Writer<'_, '_>, value: Value) {
    let m = w.m;
    let ty = m.ty(value);
    let first = m.arg(value, 0);
    match m.op(value) {
        Op::Let | Op::Override(_) => w.expression(first),
        Op::Load => write_place(w, first),
        Op::Extract => w.extract(first, m.arg(value, 1)),
        Op::Swizzle(picks) => w.swizzle(first, &picks[..ty.components() as usize]),
        Op::Negate | Op::Not => w.unary(value),
        Op::Binary(op) => w.binary(op, first, m.arg(value, 1)),
        Op::Select => {
            w.put("select");
            arguments(w, m.args(value).rev());
        }
        // Between integers, a conversion keeps the bits.
        Op::Bitcast if !(ty.is_integer() && m.ty(first).is_integer()) => {
            w.put("bitcast<");
            type_name(w, ty);
            w.put(">");
            arguments(w, m.args(value));
        }
        Op::Construct | Op::Convert | Op::Bitcast => {
            type_name(w, ty);
            arguments(w, m.args(value));
        }
        Op::Math(math) => {
            let (name, member) = spelling(math);
            w.put(name);
            arguments(w, m.args(value));
            w.put_short(member);
        }
        Op::Call(function) => {
            w.function_name(function);
            arguments(w, m.args(value));
        }
        Op::Intrinsic(intrinsic) => {
            w.put(m.intrinsics[intrinsic].name);
            arguments(w, m.args(value));
        }
        op => unreachable!("the passes leave no {op:?} with a result"),
    }
}

fn arguments(w: &mut Writer<'_, '_>, arguments: impl ExactSizeIterator<Item = Value>) {
    let m = w.m;
    let count = arguments.len();
    w.put("(");
    w.separated(arguments.enumerate(), |w, (index, argument)| match m.op(argument) {
        Op::Reference => w.value_name(argument),
        op if op.is_place() => {
            w.put_short(if m.ty(argument).is_handle() { "" } else { "&" });
            write_place(w, argument);
        }
        _ if index + 1 < count => listed(w, argument),
        _ => w.expression(argument),
    });
    w.put(")");
}

/// Writes what a comma follows. Without parentheses, `a < b, c > d` would read as a template.
fn listed(w: &mut Writer<'_, '_>, value: Value) {
    w.operand(value, if w.m.ty(value).kind() == Some(Kind::Bool) { Looseness::Sum } else { Looseness::Other });
}

pub(super) fn write_place(w: &mut Writer<'_, '_>, place: Value) {
    let root = w.m.root(place);
    match w.m.op(root) {
        Op::Reference if root == place => w.out.extend(["*", w.identifiers.value(root)]),
        Op::Reference => w.out.extend(["(*", w.identifiers.value(root), ")"]),
        _ => w.value_name(root),
    }
    w.path(place);
}
