//! HLSL's names for the pure functions.

use spirea_ir::{Math, Scalar, Type};

use super::{Writer, library};

/// The template of a function whose result is a `ty`. Direct3D's `min` and `max` pass over a NaN.
pub(super) fn template(w: &mut Writer<'_, '_>, math: Math, ty: Type) -> &'static str {
    use Math::*;
    let is_word = ty.scalar() == Some(Scalar::U32);
    match math {
        Abs => "abs",
        Sign => "$T(sign($0))",
        Floor => "floor",
        Ceil => "ceil",
        Trunc => "trunc",
        RoundEven => "round",
        Fract => "frac",
        Min | NMin => "min",
        Max | NMax => "max",
        Clamp | NClamp => "clamp",
        Mix => "lerp",
        Step => "step",
        SmoothStep => "smoothstep",
        Fma if ty.scalar().is_some_and(|it| it.bits == 64) => "fma",
        Fma => "mad",
        Radians => "radians",
        Degrees => "degrees",
        Sin => "sin",
        Cos => "cos",
        Tan => "tan",
        Asin => "asin",
        Acos => "acos",
        Atan => "atan",
        Atan2 => "atan2",
        Sinh => "sinh",
        Cosh => "cosh",
        Tanh => "tanh",
        Pow => "pow",
        Exp => "exp",
        Exp2 => "exp2",
        Log => "log",
        Log2 => "log2",
        Sqrt => "sqrt",
        InverseSqrt => "rsqrt",
        QuantizeToF16 => "f16tof32(f32tof16($0))",
        Length => "length",
        Distance => "distance",
        Dot => "dot",
        Cross => "cross",
        Normalize => "normalize",
        Reflect => "reflect",
        Refract => "refract",
        Transpose => "transpose",
        Determinant => "determinant",
        Any => "any",
        All => "all",
        BitReverse => "reversebits",
        BitCount if is_word => "countbits",
        BitCount => "$T(countbits($0))",
        FindLsb if is_word => "firstbitlow",
        FindLsb => "$T(asint(firstbitlow($0)))",
        FindMsb if is_word => "firstbithigh",
        FindMsb => "$T(asint(firstbithigh($0)))",
        PackHalf2x16 => library::declare(w, library::PACK_HALF_2X16),
        UnpackHalf2x16 => library::declare(w, library::UNPACK_HALF_2X16),
        Dpdx => "ddx",
        DpdxCoarse => "ddx_coarse",
        DpdxFine => "ddx_fine",
        Dpdy => "ddy",
        DpdyCoarse => "ddy_coarse",
        DpdyFine => "ddy_fine",
        Fwidth => "fwidth",
        Asinh | Acosh | Atanh | ModfFraction | FrexpFraction | FrexpExponent | Ldexp | IsNan | IsInf | FaceForward
        | Inverse | OuterProduct | ExtractBits | InsertBits | MultiplyHigh | FwidthCoarse | FwidthFine
        | PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 | UnpackSnorm4x8 | UnpackUnorm4x8
        | UnpackSnorm2x16 | UnpackUnorm2x16 => {
            unreachable!("a pass writes {math:?} out")
        }
    }
}
