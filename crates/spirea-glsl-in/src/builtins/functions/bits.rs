//! Functions on the bits of numbers: integer functions, reinterpretation and packing.

use spirea_spirv::grammar::GlslOp::{self, *};
use spirea_spirv::grammar::Op;

use crate::availability::{Availability, NEVER, since, with};
use crate::builtins::lowering::Lowering::{self, Around, AroundGlsl, Core};
use crate::builtins::lowering::{GlslRecipe, Recipe};
use crate::builtins::overload::Pattern::{self, Exactly, Generic, Out, Shaped, Signed};
use crate::builtins::overload::{Form, Overload, Row, custom, fixed, generic};
use crate::builtins::shorthand::{INT, INTEGERS, UINT, VEC2, VEC4, VOID};
use crate::extensions::Extension::*;
use crate::types::Scalar::{self, *};
use crate::types::Type;

const SHADER_5: Availability = since(400, 310).or(&[ARB_gpu_shader5]);
const BIT_ENCODING: Availability = since(330, 300).or(&[ARB_shader_bit_encoding, ARB_gpu_shader5]);
const PACKING: Availability = since(400, 310).or(&[ARB_shading_language_packing, ARB_gpu_shader5]);
const LATER_PACKING: Availability = since(420, 300).or(&[ARB_shading_language_packing]);
const DOUBLES: Availability = since(400, NEVER).or(&[ARB_gpu_shader_fp64]);
const INT64: Availability =
    with(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64, ARB_shader_ballot, ARB_shader_clock]);
const INT16: Availability = with(&[EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16]);
const FLOAT16: Availability = with(&[EXT_shader_explicit_arithmetic_types_float16, AMD_gpu_shader_half_float]);
const BFLOAT16: Availability = with(&[EXT_bfloat16]);
const SIZED_INTEGERS: Availability = with(&[
    EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_explicit_arithmetic_types_int32,
    EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_8bit_storage,
    EXT_shader_16bit_storage,
    ARB_gpu_shader_int64,
]);
const DOT_PRODUCT: Availability = with(&[EXT_integer_dot_product]);
const E2M1_FLOATS: Availability = with(&[EXT_float_e2m1]);
const E2M3_FLOATS: Availability = with(&[EXT_float_e2m3]);
const E3M2_FLOATS: Availability = with(&[EXT_float_e3m2]);
const SIGNED: &[Scalar] = &[I8, I16, I32];
const UNSIGNED: &[Scalar] = &[U8, U16, U32];
const UP_TO_32: &[Scalar] = &[I8, U8, I16, U16, I32, U32];
const WIDE: &[Scalar] = &[I64, U64];
const AN_INT: Pattern = Exactly(INT);
const BITCAST: Lowering = Core(Op::Bitcast);

/// The overload that takes the first vector, given as component type and count, and returns its bits as the second.
macro_rules! repack {
    ($from:ident $from_count:literal => $to:ident $to_count:literal, $availability:expr) => {
        fixed(Type::vector($to, $to_count), &[Type::vector($from, $from_count)], BITCAST).available($availability)
    };
}

pub(super) const FUNCTIONS: &[Row] = &[
    ("uaddCarry", &[with_carry(Op::IAddCarry)]),
    ("usubBorrow", &[with_carry(Op::ISubBorrow)]),
    ("umulExtended", &[extended_product(&[U32], Op::UMulExtended)]),
    ("imulExtended", &[extended_product(&[I32], Op::SMulExtended)]),
    ("bitfieldExtract", &[extracting(SIGNED, Op::BitFieldSExtract), extracting(UNSIGNED, Op::BitFieldUExtract)]),
    ("bitfieldInsert", &[on_bits(UP_TO_32, &[Generic, Generic, AN_INT, AN_INT], Op::BitFieldInsert)]),
    ("bitfieldReverse", &[on_bits(UP_TO_32, &[Generic], Op::BitReverse).in_full_precision()]),
    (
        "bitCount",
        &[
            counting(UP_TO_32, Around(Op::BitCount, Recipe::In32Bits)),
            counting(WIDE, Around(Op::BitCount, Recipe::CountWide)),
        ],
    ),
    ("findLSB", &[finding(INTEGERS, FindILsb)]),
    (
        "findMSB",
        &[
            finding(&[I8, I16, I32, I64], FindSMsb).in_full_precision(),
            finding(&[U8, U16, U32, U64], FindUMsb).in_full_precision(),
        ],
    ),
    ("dotEXT", &[dot_product(Form::IntegerDot { is_packed: false, accumulates: false })]),
    ("dotAccSatEXT", &[dot_product(Form::IntegerDot { is_packed: false, accumulates: true })]),
    ("dotPacked4x8EXT", &[dot_product(Form::IntegerDot { is_packed: true, accumulates: false })]),
    ("dotPacked4x8AccSatEXT", &[dot_product(Form::IntegerDot { is_packed: true, accumulates: true })]),
    // The same bits in the same shape.
    ("floatBitsToInt", &[reinterpret(&[F32], I32, BIT_ENCODING)]),
    ("floatBitsToUint", &[reinterpret(&[F32], U32, BIT_ENCODING)]),
    ("intBitsToFloat", &[reinterpret(&[I32], F32, BIT_ENCODING)]),
    ("uintBitsToFloat", &[reinterpret(&[U32], F32, BIT_ENCODING)]),
    ("doubleBitsToInt64", &[reinterpret(&[F64], I64, INT64)]),
    ("doubleBitsToUint64", &[reinterpret(&[F64], U64, INT64)]),
    ("int64BitsToDouble", &[reinterpret(&[I64], F64, INT64)]),
    ("uint64BitsToDouble", &[reinterpret(&[U64], F64, INT64)]),
    ("float16BitsToInt16", &[reinterpret(&[F16], I16, INT16)]),
    ("float16BitsToUint16", &[reinterpret(&[F16], U16, INT16)]),
    ("int16BitsToFloat16", &[reinterpret(&[I16], F16, INT16)]),
    ("uint16BitsToFloat16", &[reinterpret(&[U16], F16, INT16)]),
    ("halfBitsToInt16", &[reinterpret(&[F16], I16, INT16)]),
    ("halfBitsToUint16", &[reinterpret(&[F16], U16, INT16)]),
    ("int16BitsToHalf", &[reinterpret(&[I16], F16, INT16)]),
    ("uint16BitsToHalf", &[reinterpret(&[U16], F16, INT16)]),
    ("bfloat16BitsToIntEXT", &[reinterpret(&[BF16], I16, BFLOAT16)]),
    ("bfloat16BitsToUintEXT", &[reinterpret(&[BF16], U16, BFLOAT16)]),
    ("intBitsToBFloat16EXT", &[reinterpret(&[I16], BF16, BFLOAT16)]),
    ("uintBitsToBFloat16EXT", &[reinterpret(&[U16], BF16, BFLOAT16)]),
    ("floate5m2BitsToIntEXT", &[reinterpret(&[E5M2], I8, with(&[EXT_float_e5m2]))]),
    ("floate5m2BitsToUintEXT", &[reinterpret(&[E5M2], U8, with(&[EXT_float_e5m2]))]),
    ("intBitsToFloate5m2EXT", &[reinterpret(&[I8], E5M2, with(&[EXT_float_e5m2]))]),
    ("uintBitsToFloate5m2EXT", &[reinterpret(&[U8], E5M2, with(&[EXT_float_e5m2]))]),
    ("floate4m3BitsToIntEXT", &[reinterpret(&[E4M3], I8, with(&[EXT_float_e4m3]))]),
    ("floate4m3BitsToUintEXT", &[reinterpret(&[E4M3], U8, with(&[EXT_float_e4m3]))]),
    ("intBitsToFloate4m3EXT", &[reinterpret(&[I8], E4M3, with(&[EXT_float_e4m3]))]),
    ("uintBitsToFloate4m3EXT", &[reinterpret(&[U8], E4M3, with(&[EXT_float_e4m3]))]),
    ("floatue8m0BitsToIntEXT", &[reinterpret(&[UE8M0], I8, with(&[EXT_float_ue8m0]))]),
    ("floatue8m0BitsToUintEXT", &[reinterpret(&[UE8M0], U8, with(&[EXT_float_ue8m0]))]),
    ("intBitsToFloatue8m0EXT", &[reinterpret(&[I8], UE8M0, with(&[EXT_float_ue8m0]))]),
    ("uintBitsToFloatue8m0EXT", &[reinterpret(&[U8], UE8M0, with(&[EXT_float_ue8m0]))]),
    ("floatmxint8BitsToIntEXT", &[reinterpret(&[MxInt8], I8, with(&[EXT_float_mxint8]))]),
    ("floatmxint8BitsToUintEXT", &[reinterpret(&[MxInt8], U8, with(&[EXT_float_mxint8]))]),
    ("intBitsToFloatmxint8EXT", &[reinterpret(&[I8], MxInt8, with(&[EXT_float_mxint8]))]),
    ("uintBitsToFloatmxint8EXT", &[reinterpret(&[U8], MxInt8, with(&[EXT_float_mxint8]))]),
    // Floats as fractions and halves.
    ("packUnorm2x16", &[packing(UINT, &[VEC2], PackUnorm2x16, PACKING)]),
    ("packSnorm2x16", &[packing(UINT, &[VEC2], PackSnorm2x16, LATER_PACKING)]),
    ("packUnorm4x8", &[packing(UINT, &[VEC4], PackUnorm4x8, PACKING)]),
    ("packSnorm4x8", &[packing(UINT, &[VEC4], PackSnorm4x8, PACKING)]),
    ("packHalf2x16", &[packing(UINT, &[VEC2], PackHalf2x16, LATER_PACKING)]),
    ("unpackUnorm2x16", &[packing(VEC2, &[UINT], UnpackUnorm2x16, PACKING)]),
    ("unpackSnorm2x16", &[packing(VEC2, &[UINT], UnpackSnorm2x16, LATER_PACKING)]),
    ("unpackUnorm4x8", &[packing(VEC4, &[UINT], UnpackUnorm4x8, PACKING).medium_in_es()]),
    ("unpackSnorm4x8", &[packing(VEC4, &[UINT], UnpackSnorm4x8, PACKING).medium_in_es()]),
    ("unpackHalf2x16", &[packing(VEC2, &[UINT], UnpackHalf2x16, LATER_PACKING).medium_in_es()]),
    // The same bits in another shape.
    ("packDouble2x32", &[repack!(U32 2 => F64 1, DOUBLES)]),
    ("unpackDouble2x32", &[repack!(F64 1 => U32 2, DOUBLES)]),
    ("packInt2x32", &[repack!(I32 2 => I64 1, INT64)]),
    ("unpackInt2x32", &[repack!(I64 1 => I32 2, INT64)]),
    ("packUint2x32", &[repack!(U32 2 => U64 1, INT64)]),
    ("unpackUint2x32", &[repack!(U64 1 => U32 2, INT64)]),
    ("packFloat2x16", &[repack!(F16 2 => U32 1, FLOAT16)]),
    ("unpackFloat2x16", &[repack!(U32 1 => F16 2, FLOAT16)]),
    ("packInt2x16", &[repack!(I16 2 => I32 1, INT16)]),
    ("unpackInt2x16", &[repack!(I32 1 => I16 2, INT16)]),
    ("packUint2x16", &[repack!(U16 2 => U32 1, INT16)]),
    ("unpackUint2x16", &[repack!(U32 1 => U16 2, INT16)]),
    ("packInt4x16", &[repack!(I16 4 => I64 1, INT16)]),
    ("unpackInt4x16", &[repack!(I64 1 => I16 4, INT16)]),
    ("packUint4x16", &[repack!(U16 4 => U64 1, INT16)]),
    ("unpackUint4x16", &[repack!(U64 1 => U16 4, INT16)]),
    ("packFloat2xfe2m1EXT", &[repack!(E2M1 2 => U8 1, E2M1_FLOATS)]),
    ("unpackFloat2xfe2m1EXT", &[repack!(U8 1 => E2M1 2, E2M1_FLOATS)]),
    ("packFloat4xfe2m1EXT", &[repack!(E2M1 4 => U16 1, E2M1_FLOATS)]),
    ("unpackFloat4xfe2m1EXT", &[repack!(U16 1 => E2M1 4, E2M1_FLOATS)]),
    ("packFloat8xfe2m1EXT", &[repack!(E2M1 8 => U32 1, E2M1_FLOATS)]),
    ("unpackFloat8xfe2m1EXT", &[repack!(U32 1 => E2M1 8, E2M1_FLOATS)]),
    ("packFloat16xfe2m1EXT", &[repack!(E2M1 16 => U32 2, E2M1_FLOATS)]),
    ("unpackFloat16xfe2m1EXT", &[repack!(U32 2 => E2M1 16, E2M1_FLOATS)]),
    ("packFloat4xfe2m3EXT", &[repack!(E2M3 4 => U8 3, E2M3_FLOATS)]),
    ("unpackFloat4xfe2m3EXT", &[repack!(U8 3 => E2M3 4, E2M3_FLOATS)]),
    ("packFloat8xfe2m3EXT", &[repack!(E2M3 8 => U16 3, E2M3_FLOATS)]),
    ("unpackFloat8xfe2m3EXT", &[repack!(U16 3 => E2M3 8, E2M3_FLOATS)]),
    ("packFloat16xfe2m3EXT", &[repack!(E2M3 16 => U32 3, E2M3_FLOATS)]),
    ("unpackFloat16xfe2m3EXT", &[repack!(U32 3 => E2M3 16, E2M3_FLOATS)]),
    ("packFloat4xfe3m2EXT", &[repack!(E3M2 4 => U8 3, E3M2_FLOATS)]),
    ("unpackFloat4xfe3m2EXT", &[repack!(U8 3 => E3M2 4, E3M2_FLOATS)]),
    ("packFloat8xfe3m2EXT", &[repack!(E3M2 8 => U16 3, E3M2_FLOATS)]),
    ("unpackFloat8xfe3m2EXT", &[repack!(U16 3 => E3M2 8, E3M2_FLOATS)]),
    ("packFloat16xfe3m2EXT", &[repack!(E3M2 16 => U32 3, E3M2_FLOATS)]),
    ("unpackFloat16xfe3m2EXT", &[repack!(U32 3 => E3M2 16, E3M2_FLOATS)]),
    ("pack16", &[custom(Form::Packed(16), BITCAST).available(SIZED_INTEGERS)]),
    ("pack32", &[custom(Form::Packed(32), BITCAST).available(SIZED_INTEGERS)]),
    ("pack64", &[custom(Form::Packed(64), BITCAST).available(SIZED_INTEGERS)]),
    ("unpack8", &[custom(Form::Unpacked(8), BITCAST).available(SIZED_INTEGERS)]),
    ("unpack16", &[custom(Form::Unpacked(16), BITCAST).available(SIZED_INTEGERS)]),
    ("unpack32", &[custom(Form::Unpacked(32), BITCAST).available(SIZED_INTEGERS)]),
    ("bitcastExtractfe2m1EXT", &[narrow_field(E2M1, E2M1_FLOATS)]),
    ("bitcastExtractfe2m3EXT", &[narrow_field(E2M3, E2M3_FLOATS)]),
    ("bitcastExtractfe3m2EXT", &[narrow_field(E3M2, E3M2_FLOATS)]),
    (
        "saturatedConvertEXT",
        &[custom(Form::Saturating, Around(Op::FConvert, Recipe::Saturate))
            .available(with(&[EXT_float_e4m3, EXT_float_e5m2]))],
    ),
];

const fn dot_product(form: Form) -> Overload {
    custom(form, Around(Op::SDot, Recipe::IntegerDot)).available(DOT_PRODUCT)
}

const fn with_carry(op: Op) -> Overload {
    let parameters = &[Generic, Generic, Out(&Generic)];
    generic(&[U32], Generic, parameters, Around(op, Recipe::InTwoWords)).available(SHADER_5).in_full_precision()
}

const fn extended_product(scalars: &'static [Scalar], op: Op) -> Overload {
    let parameters = &[Generic, Generic, Out(&Generic), Out(&Generic)];
    generic(scalars, Exactly(VOID), parameters, Around(op, Recipe::InTwoWords)).available(SHADER_5)
}

const fn on_bits(scalars: &'static [Scalar], parameters: &'static [Pattern], op: Op) -> Overload {
    generic(scalars, Generic, parameters, Around(op, Recipe::In32Bits)).available(SHADER_5)
}

const fn extracting(scalars: &'static [Scalar], op: Op) -> Overload {
    on_bits(scalars, &[Generic, AN_INT, AN_INT], op).as_precise_as_first()
}

const fn counting(scalars: &'static [Scalar], lowering: Lowering) -> Overload {
    // A relaxed result would let the operand lose its upper bits.
    generic(scalars, Signed, &[Generic], lowering).available(SHADER_5).as_precise_as_first()
}

const fn finding(scalars: &'static [Scalar], op: GlslOp) -> Overload {
    counting(scalars, AroundGlsl(op, GlslRecipe::FindBit))
}

const fn reinterpret(from: &'static [Scalar], to: Scalar, availability: Availability) -> Overload {
    generic(from, Shaped(to), &[Generic], BITCAST).available(availability).in_full_precision()
}

const fn packing(result: Type, parameters: &'static [Type], op: GlslOp, availability: Availability) -> Overload {
    fixed(result, parameters, AroundGlsl(op, GlslRecipe::AsGiven)).available(availability)
}

const fn narrow_field(to: Scalar, availability: Availability) -> Overload {
    generic(&[U8], Shaped(to), &[Generic, Exactly(UINT)], Core(Op::BitcastExtractEXT)).available(availability)
}
