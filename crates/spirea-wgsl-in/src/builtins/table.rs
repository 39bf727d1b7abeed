//! Every built-in function but the constructors.

use spirea_spirv::grammar::GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
use spirea_spirv::grammar::{GlslOp, MemorySemantics, Op};

use super::Operation::{self, *};
use super::Shape::{self, *};
use super::Subgroup::{Arithmetic, Broadcast, Elect, QuadSwap, Relative, Shuffle, Vote};
use super::{Bits, Builtin, Form, Geometry, Math, Packing, TextureFunction};
use crate::types::Record::{Frexp, Modf};
use crate::types::{Scalar, Scalars};

#[rustfmt::skip]
pub(crate) const BUILTINS: &[Builtin] = &[
    // Functions of each component.
    real("acos", GlslOp::Acos, libm::acos),
    real("acosh", GlslOp::Acosh, libm::acosh),
    real("asin", GlslOp::Asin, libm::asin),
    real("asinh", GlslOp::Asinh, libm::asinh),
    real("atan", GlslOp::Atan, libm::atan),
    real("atanh", GlslOp::Atanh, libm::atanh),
    real("ceil", GlslOp::Ceil, f64::ceil),
    real("cos", GlslOp::Cos, libm::cos),
    real("cosh", GlslOp::Cosh, libm::cosh),
    real("degrees", GlslOp::Degrees, f64::to_degrees),
    real("exp", GlslOp::Exp, libm::exp),
    real("exp2", GlslOp::Exp2, libm::exp2),
    real("floor", GlslOp::Floor, f64::floor),
    real("fract", GlslOp::Fract, |x| x - x.floor()),
    real("inverseSqrt", GlslOp::InverseSqrt, |x| x.sqrt().recip()),
    real("log", GlslOp::Log, libm::log),
    real("log2", GlslOp::Log2, libm::log2),
    real("radians", GlslOp::Radians, f64::to_radians),
    real("round", GlslOp::RoundEven, f64::round_ties_even),
    real("sin", GlslOp::Sin, libm::sin),
    real("sinh", GlslOp::Sinh, libm::sinh),
    real("sqrt", GlslOp::Sqrt, f64::sqrt),
    real("tan", GlslOp::Tan, libm::tan),
    real("tanh", GlslOp::Tanh, libm::tanh),
    real("trunc", GlslOp::Trunc, f64::trunc),
    row("atan2", FLOAT, BINARY, Real2(GlslOp::Atan2, libm::atan2)),
    row("pow", FLOAT, BINARY, Real2(GlslOp::Pow, power)),
    row("step", FLOAT, BINARY, Real2(GlslOp::Step, |edge, x| f64::from(edge <= x))),
    row("abs", NUMBER, UNARY, Numeric(Math::Abs)),
    row("clamp", NUMBER, TERNARY, Numeric(Math::Clamp)),
    row("fma", FLOAT, TERNARY, Numeric(Math::Fma)),
    row("frexp", FLOAT, &[Form(&[T], Record(Frexp))], Numeric(Math::Frexp)),
    row("ldexp", FLOAT, &[Form(&[T, Exponent], T)], Numeric(Math::Ldexp)),
    row("max", NUMBER, BINARY, Numeric(Math::Max)),
    row("min", NUMBER, BINARY, Numeric(Math::Min)),
    row("mix", FLOAT, &[Form(&[T, T, T], T), Form(&[Vector, Vector, S], Vector)], Numeric(Math::Mix)),
    row("modf", FLOAT, &[Form(&[T], Record(Modf))], Numeric(Math::Modf)),
    row("quantizeToF16", Scalars::F32, UNARY, Numeric(Math::Quantize)),
    row("saturate", FLOAT, UNARY, Numeric(Math::Saturate)),
    row("select", Scalars::ANY, SELECT, Numeric(Math::Select)),
    row("sign", Scalars::SIGNED, UNARY, Numeric(Math::Sign)),
    row("smoothstep", FLOAT, TERNARY, Numeric(Math::Smoothstep)),
    // Functions of whole vectors and matrices.
    row("all", Scalars::BOOL, &[Form(&[T], S)], Geometric(Geometry::All)),
    row("any", Scalars::BOOL, &[Form(&[T], S)], Geometric(Geometry::Any)),
    row("cross", FLOAT, &[Form(&[Vec3, Vec3], Vec3)], Geometric(Geometry::Cross)),
    row("determinant", FLOAT, &[Form(&[Square], S)], Geometric(Geometry::Determinant)),
    row("distance", FLOAT, &[Form(&[T, T], S)], Geometric(Geometry::Distance)),
    row("dot", NUMBER, &[Form(&[Vector, Vector], S)], Geometric(Geometry::Dot)),
    row("faceForward", FLOAT, &[Form(&[Vector, Vector, Vector], Vector)], Geometric(Geometry::FaceForward)),
    row("length", FLOAT, &[Form(&[T], S)], Geometric(Geometry::Length)),
    row("normalize", FLOAT, &[Form(&[Vector], Vector)], Geometric(Geometry::Normalize)),
    row("reflect", FLOAT, &[Form(&[Vector, Vector], Vector)], Geometric(Geometry::Reflect)),
    row("refract", FLOAT, &[Form(&[Vector, Vector, S], Vector)], Geometric(Geometry::Refract)),
    row("transpose", FLOAT, &[Form(&[Matrix], Transposed)], Geometric(Geometry::Transpose)),
    // Bits.
    special("bitcast", Bitcast),
    row("countLeadingZeros", WORD, UNARY, Bits(Bits::CountLeadingZeros)),
    row("countOneBits", WORD, UNARY, Bits(Bits::CountOnes)),
    row("countTrailingZeros", WORD, UNARY, Bits(Bits::CountTrailingZeros)),
    row("extractBits", WORD, &[Form(&[T, U32, U32], T)], Bits(Bits::Extract)),
    row("firstLeadingBit", WORD, UNARY, Bits(Bits::FirstLeading)),
    row("firstTrailingBit", WORD, UNARY, Bits(Bits::FirstTrailing)),
    row("insertBits", WORD, &[Form(&[T, T, U32, U32], T)], Bits(Bits::Insert)),
    row("reverseBits", WORD, UNARY, Bits(Bits::Reverse)),
    fixed("dot4I8Packed", &[Form(&[U32, U32], I32)], Bits(Bits::DotPacked)),
    fixed("dot4U8Packed", &[Form(&[U32, U32], U32)], Bits(Bits::DotPacked)),
    fixed("pack2x16float", &[Form(&[VEC2F], U32)], Pack(Packing::Half)),
    fixed("pack2x16snorm", &[Form(&[VEC2F], U32)], Pack(Packing::Snorm)),
    fixed("pack2x16unorm", &[Form(&[VEC2F], U32)], Pack(Packing::Unorm)),
    fixed("pack4x8snorm", &[Form(&[VEC4F], U32)], Pack(Packing::Snorm)),
    fixed("pack4x8unorm", &[Form(&[VEC4F], U32)], Pack(Packing::Unorm)),
    fixed("pack4xI8", &[Form(&[VEC4I], U32)], Pack(Packing::Bytes)),
    fixed("pack4xU8", &[Form(&[VEC4U], U32)], Pack(Packing::Bytes)),
    fixed("pack4xI8Clamp", &[Form(&[VEC4I], U32)], Pack(Packing::ClampedBytes)),
    fixed("pack4xU8Clamp", &[Form(&[VEC4U], U32)], Pack(Packing::ClampedBytes)),
    fixed("unpack2x16float", &[Form(&[U32], VEC2F)], Unpack(Packing::Half)),
    fixed("unpack2x16snorm", &[Form(&[U32], VEC2F)], Unpack(Packing::Snorm)),
    fixed("unpack2x16unorm", &[Form(&[U32], VEC2F)], Unpack(Packing::Unorm)),
    fixed("unpack4x8snorm", &[Form(&[U32], VEC4F)], Unpack(Packing::Snorm)),
    fixed("unpack4x8unorm", &[Form(&[U32], VEC4F)], Unpack(Packing::Unorm)),
    fixed("unpack4xI8", &[Form(&[U32], VEC4I)], Unpack(Packing::Bytes)),
    fixed("unpack4xU8", &[Form(&[U32], VEC4U)], Unpack(Packing::Bytes)),
    // Derivatives and textures.
    row("dpdx", Scalars::F32, UNARY, Derivative(Op::DPdx)),
    row("dpdxCoarse", Scalars::F32, UNARY, Derivative(Op::DPdxCoarse)),
    row("dpdxFine", Scalars::F32, UNARY, Derivative(Op::DPdxFine)),
    row("dpdy", Scalars::F32, UNARY, Derivative(Op::DPdy)),
    row("dpdyCoarse", Scalars::F32, UNARY, Derivative(Op::DPdyCoarse)),
    row("dpdyFine", Scalars::F32, UNARY, Derivative(Op::DPdyFine)),
    row("fwidth", Scalars::F32, UNARY, Derivative(Op::Fwidth)),
    row("fwidthCoarse", Scalars::F32, UNARY, Derivative(Op::FwidthCoarse)),
    row("fwidthFine", Scalars::F32, UNARY, Derivative(Op::FwidthFine)),
    special("textureDimensions", Texture(TextureFunction::Dimensions)),
    special("textureGather", Texture(TextureFunction::Gather)),
    special("textureGatherCompare", Texture(TextureFunction::GatherCompare)),
    special("textureLoad", Texture(TextureFunction::Load)),
    special("textureNumLayers", Texture(TextureFunction::NumLayers)),
    special("textureNumLevels", Texture(TextureFunction::NumLevels)),
    special("textureNumSamples", Texture(TextureFunction::NumSamples)),
    special("textureSample", Texture(TextureFunction::Sample)),
    special("textureSampleBaseClampToEdge", Texture(TextureFunction::SampleBaseClampToEdge)),
    special("textureSampleBias", Texture(TextureFunction::SampleBias)),
    special("textureSampleCompare", Texture(TextureFunction::SampleCompare)),
    special("textureSampleCompareLevel", Texture(TextureFunction::SampleCompareLevel)),
    special("textureSampleGrad", Texture(TextureFunction::SampleGrad)),
    special("textureSampleLevel", Texture(TextureFunction::SampleLevel)),
    special("textureStore", Texture(TextureFunction::Store)),
    // Memory.
    special("arrayLength", ArrayLength),
    special("bufferArrayView", BufferArrayView),
    special("bufferLength", BufferLength),
    special("bufferView", BufferView),
    atomic("atomicAdd", Op::AtomicIAdd),
    atomic("atomicAnd", Op::AtomicAnd),
    atomic("atomicCompareExchangeWeak", Op::AtomicCompareExchange),
    atomic("atomicExchange", Op::AtomicExchange),
    atomic("atomicLoad", Op::AtomicLoad),
    atomic("atomicOr", Op::AtomicOr),
    atomic("atomicStore", Op::AtomicStore),
    atomic("atomicSub", Op::AtomicISub),
    atomic("atomicXor", Op::AtomicXor),
    special("atomicMax", Atomic(Op::AtomicSMax, Op::AtomicUMax)),
    special("atomicMin", Atomic(Op::AtomicSMin, Op::AtomicUMin)),
    special("atomicStoreMax", WideAtomic(Op::AtomicUMax)),
    special("atomicStoreMin", WideAtomic(Op::AtomicUMin)),
    fixed("storageBarrier", &[Form(&[], Void)], Barrier(MemorySemantics::UniformMemory)),
    fixed("textureBarrier", &[Form(&[], Void)], Barrier(MemorySemantics::ImageMemory)),
    fixed("workgroupBarrier", &[Form(&[], Void)], Barrier(MemorySemantics::WorkgroupMemory)),
    special("workgroupUniformLoad", UniformLoad),
    // Subgroups and quads.
    subgroup("subgroupAdd", UNARY, Arithmetic(SUM, Reduce)),
    subgroup("subgroupMul", UNARY, Arithmetic(PRODUCT, Reduce)),
    subgroup("subgroupExclusiveAdd", UNARY, Arithmetic(SUM, ExclusiveScan)),
    subgroup("subgroupExclusiveMul", UNARY, Arithmetic(PRODUCT, ExclusiveScan)),
    subgroup("subgroupInclusiveAdd", UNARY, Arithmetic(SUM, InclusiveScan)),
    subgroup("subgroupInclusiveMul", UNARY, Arithmetic(PRODUCT, InclusiveScan)),
    subgroup("subgroupMax", UNARY, Arithmetic(GREATEST, Reduce)),
    subgroup("subgroupMin", UNARY, Arithmetic(LEAST, Reduce)),
    row("subgroupAnd", WORD, UNARY, Subgroup(Arithmetic([Op::GroupNonUniformBitwiseAnd; 3], Reduce))),
    row("subgroupOr", WORD, UNARY, Subgroup(Arithmetic([Op::GroupNonUniformBitwiseOr; 3], Reduce))),
    row("subgroupXor", WORD, UNARY, Subgroup(Arithmetic([Op::GroupNonUniformBitwiseXor; 3], Reduce))),
    subgroup("subgroupAll", &[Form(&[BOOL], BOOL)], Vote(Op::GroupNonUniformAll)),
    subgroup("subgroupAny", &[Form(&[BOOL], BOOL)], Vote(Op::GroupNonUniformAny)),
    subgroup("subgroupBallot", &[Form(&[BOOL], VEC4U)], Vote(Op::GroupNonUniformBallot)),
    subgroup("subgroupBroadcast", FROM_ID, Broadcast(Op::GroupNonUniformBroadcast, 128)),
    subgroup("subgroupBroadcastFirst", UNARY, Vote(Op::GroupNonUniformBroadcastFirst)),
    subgroup("subgroupElect", &[Form(&[], BOOL)], Elect),
    subgroup("subgroupShuffle", FROM_ID, Shuffle),
    subgroup("subgroupShuffleDown", &[Form(&[T, U32], T)], Relative(Op::GroupNonUniformShuffleDown)),
    subgroup("subgroupShuffleUp", &[Form(&[T, U32], T)], Relative(Op::GroupNonUniformShuffleUp)),
    subgroup("subgroupShuffleXor", &[Form(&[T, U32], T)], Relative(Op::GroupNonUniformShuffleXor)),
    subgroup("quadBroadcast", FROM_ID, Broadcast(Op::GroupNonUniformQuadBroadcast, 4)),
    subgroup("quadSwapX", UNARY, QuadSwap(0)),
    subgroup("quadSwapY", UNARY, QuadSwap(1)),
    subgroup("quadSwapDiagonal", UNARY, QuadSwap(2)),
];

const FLOAT: Scalars = Scalars::FLOAT;
const NUMBER: Scalars = Scalars::NUMBER;
const WORD: Scalars = Scalars::WORD;

const BOOL: Shape = Exactly(Scalar::Bool.times(1));
const I32: Shape = Exactly(Scalar::I32.times(1));
const U32: Shape = Exactly(Scalar::U32.times(1));
const VEC2F: Shape = Exactly(Scalar::F32.times(2));
const VEC4F: Shape = Exactly(Scalar::F32.times(4));
const VEC4I: Shape = Exactly(Scalar::I32.times(4));
const VEC4U: Shape = Exactly(Scalar::U32.times(4));

const UNARY: &[Form] = &[Form(&[T], T)];
const BINARY: &[Form] = &[Form(&[T, T], T)];
const TERNARY: &[Form] = &[Form(&[T, T, T], T)];
const SELECT: &[Form] = &[Form(&[T, T, BOOL], T), Form(&[Vector, Vector, Bools], Vector)];
const FROM_ID: &[Form] = &[Form(&[T, Integer], T)];

const SUM: [Op; 3] = [Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformFAdd];
const PRODUCT: [Op; 3] = [Op::GroupNonUniformIMul, Op::GroupNonUniformIMul, Op::GroupNonUniformFMul];
const GREATEST: [Op; 3] = [Op::GroupNonUniformSMax, Op::GroupNonUniformUMax, Op::GroupNonUniformFMax];
const LEAST: [Op; 3] = [Op::GroupNonUniformSMin, Op::GroupNonUniformUMin, Op::GroupNonUniformFMin];

const fn row(name: &'static str, scalars: Scalars, forms: &'static [Form], operation: Operation) -> Builtin {
    Builtin { name, scalars, forms, operation }
}

const fn real(name: &'static str, op: GlslOp, function: fn(f64) -> f64) -> Builtin {
    row(name, FLOAT, UNARY, Real(op, function))
}

/// One that has no type parameter.
const fn fixed(name: &'static str, forms: &'static [Form], operation: Operation) -> Builtin {
    row(name, Scalars::ANY, forms, operation)
}

const fn special(name: &'static str, operation: Operation) -> Builtin {
    fixed(name, &[], operation)
}

const fn atomic(name: &'static str, op: Op) -> Builtin {
    special(name, Atomic(op, op))
}

const fn subgroup(name: &'static str, forms: &'static [Form], operation: super::Subgroup) -> Builtin {
    row(name, Scalars::CONCRETE_NUMBER, forms, Subgroup(operation))
}

/// Its domain is that of `exp2(y * log2(x))`.
fn power(x: f64, y: f64) -> f64 {
    if x < 0.0 || x == 0.0 && y <= 0.0 { f64::NAN } else { libm::pow(x, y) }
}
