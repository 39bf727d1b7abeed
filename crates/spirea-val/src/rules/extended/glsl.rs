//! GLSL.std.450.

use spirea_spirv::analysis::{Form, Stages};
use spirea_spirv::grammar::{Capability, Extension, GlslOp, Op, StorageClass};

use super::signature::Param::*;
use super::signature::{FIRST, FLOATS, I32S, INTS, Signature, signature};
use crate::rules::prelude::*;
use crate::rules::requirements::reserved;

const HALF_OR_SINGLE: Pattern = FLOATS.bits(16).bits(32);
const F64: Pattern = FLOAT.bits(64);
const MATRIX: Pattern = FLOAT.only(Form::Matrix);

#[rustfmt::skip]
pub(super) fn signature(op: GlslOp) -> &'static Signature {
    use GlslOp::*;
    match op {
        Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | FMin | FMax | FClamp
        | NMin | NMax | NClamp | FMix | Step | SmoothStep | Fma | Normalize | FaceForward | Reflect => {
            signature!(Same => Is(FLOATS))
        }
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh
        | Pow | Exp | Log | Exp2 | Log2 => signature!(Same => Is(HALF_OR_SINGLE)),
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => {
            signature!(Shaped(INTS) => Is(INTS))
        }
        IMix => signature!(Any => Custom(|result, _| Err(reserved(result.inst)))),
        FindSMsb | FindUMsb => signature!(Shaped(INTS) => Is(I32S)),

        Determinant => signature!(Custom(|x, result| square(x)?.same_scalar_as(result).done()) => Is(FLOAT)),
        MatrixInverse => signature!(Same => Custom(|result, _| square(result).done())),
        Length => signature!(SameScalar(FLOATS) => Is(FLOAT)),
        Distance => signature!(SameScalar(FLOATS), Custom(second_point) => Is(FLOAT)),
        Cross => signature!(Same => Is(FLOAT.vector(3))),
        Refract => signature!(Same, Same, Is(FLOAT) => Is(FLOATS)),

        Modf => signature!(Same, TypedPointer(&Same) => Is(FLOATS)),
        Frexp => signature!(Same, TypedPointer(&Custom(exponent)) => Is(FLOATS)),
        ModfStruct => signature!(Custom(like_first_member) => Custom(fraction_and_whole)),
        FrexpStruct => signature!(Custom(like_first_member) => Custom(fraction_and_exponent)),
        Ldexp => signature!(Same, PerComponent(INTS) => Is(FLOATS)),

        PackSnorm4x8 | PackUnorm4x8 => signature!(Is(F32.vector(4)) => Is(I32)),
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => signature!(Is(F32.vector(2)) => Is(I32)),
        PackDouble2x32 => signature!(Is(I32.vector(2)) => Is(F64)),
        UnpackSnorm4x8 | UnpackUnorm4x8 => signature!(Is(I32) => Is(F32.vector(4))),
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => signature!(Is(I32) => Is(F32.vector(2))),
        UnpackDouble2x32 => signature!(Is(F64) => Is(I32.vector(2))),

        InterpolateAtCentroid => signature!(Custom(interpolant) => Custom(interpolated)),
        InterpolateAtSample => signature!(Custom(interpolant), Is(I32) => Custom(interpolated)),
        InterpolateAtOffset => signature!(Custom(interpolant), Custom(offset) => Custom(interpolated)),
    }
}

fn square(subject: Subject<'_>) -> Result<Subject<'_>> {
    subject.is(MATRIX)?.must(subject.count() == subject.element().count(), "be a square matrix")
}

fn second_point<'v>(point: Subject<'v>, result: Subject<'v>) -> Result {
    point.is(FLOATS)?.same_scalar_as(result)?.same_count_as(point.inst.operand(FIRST)).done()
}

fn like_first_member<'v>(operand: Subject<'v>, result: Subject<'v>) -> Result {
    operand.same_type_as(result.member(0)).done()
}

fn fraction_and_whole<'v>(result: Subject<'v>, _: Subject<'v>) -> Result {
    let fraction = result.struct_of(2)?.member(0).is(FLOATS)?;
    result.member(1).same_type_as(fraction).done()
}

fn fraction_and_exponent<'v>(result: Subject<'v>, _: Subject<'v>) -> Result {
    exponent(result.member(1), result.struct_of(2)?.member(0).is(FLOATS)?)
}

fn exponent<'v>(exponent: Subject<'v>, fraction: Subject<'v>) -> Result {
    exponent.is(widened_by(Extension::SPV_AMD_gpu_shader_int16, exponent, I32S))?.same_count_as(fraction).done()
}

fn interpolated<'v>(result: Subject<'v>, _: Subject<'v>) -> Result {
    let inst = result.inst;
    needs(inst.cx, inst, format_args!("`{}`", inst.name()), &[Capability::InterpolationFunction])?;
    result.is(widened_by(Extension::SPV_AMD_gpu_shader_half_float, result, F32.or_vector()))?;
    inst.only_in(Stages::FRAGMENT)
}

fn interpolant<'v>(operand: Subject<'v>, result: Subject<'v>) -> Result {
    let cx = operand.inst.cx;
    // An HLSL compiler passes the loaded value, and swaps in the pointer when it legalizes the module.
    let load = operand.source().filter(|source| cx.options.before_hlsl_legalization && source.op() == Op::Load);
    let mut pointer = operand;
    pointer.ty = load.map_or(operand.ty, |load| cx.type_of(load.id(0)));
    pointer.pointer()?.pointer_in(&[StorageClass::Input])?.pointee().same_type_as(result).done()
}

fn offset<'v>(offset: Subject<'v>, _: Subject<'v>) -> Result {
    offset.is(widened_by(Extension::SPV_AMD_gpu_shader_half_float, offset, F32.vector(2))).done()
}

/// `pattern`, with 16 bits allowed too where the module declares `extension`.
fn widened_by(extension: Extension, subject: Subject<'_>, pattern: Pattern) -> Pattern {
    if subject.inst.cx.has_extension(extension) { pattern.bits(16) } else { pattern }
}
