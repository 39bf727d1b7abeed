//! OpenCL.std.

use spirea_spirv::grammar::{Extension, OpenClOp, StorageClass};

use super::signature::Param::{self, *};
use super::signature::{FIRST, FLOATS, I32S, INTS, Signature, signature};
use crate::rules::prelude::*;

use StorageClass::CrossWorkgroup;
use StorageClass::Function;
use StorageClass::Generic;
use StorageClass::UniformConstant;
use StorageClass::Workgroup;

const WRITABLE: &[StorageClass] = &[Generic, CrossWorkgroup, Workgroup, Function];
const READABLE: &[StorageClass] = &[UniformConstant, Generic, CrossWorkgroup, Workgroup, Function];

const NUMBERS: Pattern = NUMBER.or_vector();
const HALF: Param = Is(FLOAT.bits(16));
const WIDE: Pattern = FLOAT.bits(32).bits(64);
const POINT: Param = Lengths(&[2, 3, 4], &SameScalar(FLOATS));
const SHUFFLE_LENGTHS: &[u32] = &[2, 4, 8, 16];
const SHUFFLED: Param = Lengths(SHUFFLE_LENGTHS, &Is(NUMBER.any_vector()));
const SHUFFLE_INPUT: Param = Lengths(SHUFFLE_LENGTHS, &SameScalar(NUMBER.any_vector()));
const SHUFFLE_MASK: Param = Shaped(INT.any_vector());

#[rustfmt::skip]
pub(super) fn signature(op: OpenClOp) -> &'static Signature {
    use OpenClOp::*;
    match op {
        acos | acosh | acospi | asin | asinh | asinpi | atan | atan2 | atanh | atanpi | atan2pi | cbrt | ceil | copysign
        | cos | cosh | cospi | erfc | erf | exp | exp2 | exp10 | expm1 | fabs | fdim | floor | fma | fmax | fmin | fmod
        | hypot | lgamma | log | log2 | log10 | log1p | logb | mad | maxmag | minmag | nextafter | pow | powr
        | remainder | rint | round | rsqrt | sin | sinh | sinpi | sqrt | tan | tanh | tanpi | tgamma | trunc
        | half_cos | half_divide | half_exp | half_exp2 | half_exp10 | half_log | half_log2 | half_log10 | half_powr
        | half_recip | half_rsqrt | half_sin | half_sqrt | half_tan
        | native_cos | native_divide | native_exp | native_exp2 | native_exp10 | native_log | native_log2
        | native_log10 | native_powr | native_recip | native_rsqrt | native_sin | native_sqrt | native_tan
        | fclamp | degrees | fmax_common | fmin_common | mix | radians | step | smoothstep | sign => {
            signature!(Same => Is(FLOATS))
        }
        fract | modf | sincos => signature!(Same, Pointer(WRITABLE, &Same) => Is(FLOATS)),
        frexp | lgamma_r => signature!(Same, Pointer(WRITABLE, &PerComponent(I32S)) => Is(FLOATS)),
        remquo => signature!(Same, Same, Pointer(WRITABLE, &PerComponent(I32S)) => Is(FLOATS)),
        ilogb => signature!(PerComponent(FLOATS) => Is(I32S)),
        ldexp | pown | rootn => signature!(Same, PerComponent(I32S) => Is(FLOATS)),
        nan => signature!(Shaped(INTS) => Is(FLOATS)),

        s_abs | u_abs | s_abs_diff | u_abs_diff | s_add_sat | u_add_sat | s_sub_sat | u_sub_sat | s_hadd | u_hadd
        | s_rhadd | u_rhadd | s_clamp | u_clamp | s_max | u_max | s_min | u_min | s_mul_hi | u_mul_hi | s_mad_hi
        | u_mad_hi | s_mad_sat | u_mad_sat | clz | ctz | rotate | popcount => signature!(Same => Is(INTS)),
        s_mad24 | u_mad24 | s_mul24 | u_mul24 => signature!(Same => Is(I32S)),
        s_upsample | u_upsample => signature!(Custom(half_as_wide), LikeFirst => Is(INTS.bits(16).bits(32).bits(64))),

        cross => signature!(Same => Lengths(&[3, 4], &Is(FLOAT.any_vector()))),
        distance | fast_distance | length | fast_length => signature!(POINT, LikeFirst => Is(FLOAT)),
        normalize | fast_normalize => signature!(Same => POINT),
        bitselect => signature!(Same => Is(NUMBERS)),
        select => signature!(Same, Same, Shaped(INTS) => Is(NUMBERS)),
        shuffle => signature!(SHUFFLE_INPUT, SHUFFLE_MASK => SHUFFLED),
        shuffle2 => signature!(SHUFFLE_INPUT, LikeFirst, SHUFFLE_MASK => SHUFFLED),

        vloadn => {
            signature!(Size, Pointer(READABLE, &SameScalar(NUMBER)), Literal => Custom(|it, _| loaded(it, NUMBER)))
        }
        vload_half => signature!(Size, Pointer(READABLE, &HALF) => Is(FLOAT)),
        vload_halfn | vloada_halfn => {
            signature!(Size, Pointer(READABLE, &HALF), Literal => Custom(|it, _| loaded(it, FLOAT)))
        }
        vstoren => signature!(Is(NUMBER.any_vector()), Size, Pointer(WRITABLE, &Custom(stored_component)) => Void),
        vstore_half | vstore_half_r => signature!(Is(WIDE), Size, Pointer(WRITABLE, &HALF), Literal => Void),
        vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r => {
            signature!(Is(WIDE.any_vector()), Size, Pointer(WRITABLE, &HALF), Literal => Void)
        }
        prefetch => signature!(Custom(prefetched), Size => Void),
        printf => signature!(Custom(format_string), Any => Is(I32)),
    }
}

fn half_as_wide<'v>(half: Subject<'v>, result: Subject<'v>) -> Result {
    half.is(INTS)?.same_count_as(result)?.like(result, half.bits() * 2 == result.bits(), "half the width of").done()
}

/// The result of a load is a vector whose length the last operand repeats.
fn loaded(result: Subject<'_>, scalar: Pattern) -> Result {
    let count = result.inst.word(FIRST + 2);
    result.is(scalar.any_vector())?.must(result.count() == count, format_args!("have {count} components")).done()
}

fn stored_component<'v>(pointee: Subject<'v>, _: Subject<'v>) -> Result {
    pointee.same_type_as(pointee.inst.operand(FIRST).element()).done()
}

fn prefetched<'v>(pointer: Subject<'v>, _: Subject<'v>) -> Result {
    pointer.pointer()?.pointer_in(&[CrossWorkgroup])?.pointee().is(NUMBERS).done()
}

fn format_string<'v>(format: Subject<'v>, _: Subject<'v>) -> Result {
    let is_relaxed = format.inst.cx.has_extension(Extension::SPV_EXT_relaxed_printf_string_address_space);
    format.pointer()?.pointer_in(if is_relaxed { READABLE } else { &[UniformConstant] })?;
    if format.is_untyped_pointer() {
        return Ok(());
    }
    format.pointee().is_any(&[INT.bits(8), INT.bits(8).array()]).done()
}
