//! Floats in other encodings than IEEE 754's: bfloat16, and those of 8 bits or fewer.
//!
//! They exist to be stored and converted. So each is imported as the unsigned integer that has its bits, and a conversion
//! from one is written out.

use spirea_diagnostic::Diagnostic;
use spirea_number::Float;
use spirea_spirv::Inst as SpvInst;
use spirea_spirv::analysis::Type as SpvType;
use spirea_spirv::grammar::{ExtSet, FPEncoding, Op as Spv};

use super::Importer;
use crate::Binary::{Add, And, Equal, Greater, Less, Multiply, Or, ShiftLeft, ShiftRight};
use crate::{Kind, Math, Module, Result, Scalar, Type, Value, Values, unsupported_type};

const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;

pub(super) fn holder(bits: u32) -> Scalar {
    Scalar { kind: Kind::Unsigned, bits: bits.max(8) as u8 }
}

fn encoding(ty: SpvType<'_>) -> Option<Float> {
    ty.encoding().map(FPEncoding::float)
}

fn is_below_a_byte(ty: SpvType<'_>) -> bool {
    ty.encoding().is_some() && ty.bits() < 8
}

/// Whether an instruction means the same on a float's bits, or has a translation here.
fn is_known(op: Spv) -> bool {
    use Spv::*;
    matches!(op, Load | Store | CopyObject | Undef | Phi | Select | FunctionCall | FConvert | Bitcast)
        || matches!(op, CompositeConstruct | CompositeConstructReplicateEXT | CompositeExtract | CompositeInsert)
        || matches!(op, VectorShuffle | VectorExtractDynamic | VectorInsertDynamic | BitcastExtractEXT)
}

impl Importer<'_> {
    /// Refuses an instruction that computes with such floats.
    #[cold]
    pub(super) fn check_use_of_encodings(&self, inst: SpvInst<'_>) -> Result {
        let operands = inst.id_operands().map(|(_, id)| self.spirv.type_of(id));
        let mut types = operands.chain([self.spirv.ty(inst.type_id())]);
        let is_ignored = inst.extended().is_some_and(|(set, _)| match set {
            ExtSet::DebugPrintf => !self.options.admission.keeps_prints,
            _ => set.is_non_semantic() || set.is_debug_info(),
        });
        match types.find(|ty| ty.encoding().is_some()) {
            Some(ty) if !is_known(inst.op()) && !is_ignored => Err(self.refuse_encoding(ty, "in arithmetic")),
            _ => Ok(()),
        }
    }

    /// A float of less than a byte is held in a whole one, so it cannot keep its place in a layout.
    #[cold]
    pub(super) fn check_encodings_in_buffer(&self, block: SpvType<'_>) -> Result {
        let found = block.members().map(SpvType::without_arrays).find(|&member| is_below_a_byte(member));
        found.map_or(Ok(()), |member| Err(self.refuse_encoding(member, "in a buffer")))
    }

    #[cold]
    pub(super) fn refuse_encoding(&self, ty: SpvType<'_>, place: &str) -> Diagnostic {
        unsupported_type(&self.m, format_args!("the type {ty} has no translation {place}"))
            .help("keep such floats in buffers and variables, and convert them to 32 bits for any other use")
    }

    /// The result of a conversion or a bit cast of `operands`, if it depends on an encoding.
    #[cold]
    pub(super) fn cast_encoded(
        &mut self,
        op: Spv,
        [from, to]: [SpvType<'_>; 2],
        ty: Type,
        operands: &[Value],
    ) -> Result<Option<Value>> {
        Ok(Some(match (op, encoding(from)) {
            (Spv::FConvert, _) if to.encoding().is_some() => {
                return Err(self.refuse_encoding(to, "as the result of a conversion"));
            }
            (Spv::FConvert, Some(float)) => {
                let decoded = decode(&mut self.m, float, operands[0]);
                self.m.convert(decoded, ty)
            }
            (Spv::BitcastExtractEXT, None) if is_below_a_byte(to) && self.m.ty(operands[0]).is_integer() => {
                let m = &mut self.m;
                let [base, offset] = [operands[0], operands[1]].map(|it| m.with_kind(it, Kind::Unsigned));
                let offset = m.convert(offset, Type::U32);
                let offsets = m.splat(offset, ty.components());
                let lowered = m.binary(ShiftRight, base, offsets);
                low_bits(m, lowered, to.bits(), ty)
            }
            (Spv::Bitcast, _) if is_below_a_byte(from) || is_below_a_byte(to) => {
                let word = join_fields(&mut self.m, operands[0], from.bits());
                split_fields(&mut self.m, word, to.bits(), ty)
            }
            _ => return Ok(None),
        }))
    }
}

fn low_bits(m: &mut Module, value: Value, count: u32, ty: Type) -> Value {
    let bits = m.binary_with(And, value, (1u32 << count) - 1);
    m.convert(bits, ty)
}

/// The word that starts with the bits of `value`, whose components have `width` each. No such value has more than 24.
fn join_fields(m: &mut Module, value: Value, width: u32) -> Value {
    let bits = m.with_kind(value, Kind::Unsigned);
    let words = m.convert(bits, m.ty(bits).with_scalar(Scalar::U32));
    let components = m.components(words);
    (1..).zip(&components[1..]).fold(components[0], |word, (index, &component)| {
        let placed = m.binary_with(ShiftLeft, component, index * width);
        m.binary(Or, word, placed)
    })
}

/// The `ty` whose components are the fields of `width` bits that `word` starts with.
fn split_fields(m: &mut Module, word: Value, width: u32, ty: Type) -> Value {
    let offsets: Values = (0..ty.components()).map(|index| m.u32(index * width)).collect();
    let offsets = m.construct(ty.with_scalar(Scalar::U32), &offsets);
    let words = m.splat(word, ty.components());
    let lowered = m.binary(ShiftRight, words, offsets);
    let bits = low_bits(m, lowered, width, ty.with_kind(Kind::Unsigned));
    m.bitcast(bits, ty)
}

/// The 32-bit floats with the same values.
fn decode(m: &mut Module, float: Float, held: Value) -> Value {
    let floats = m.ty(held).with_scalar(Scalar::F32);
    if float == Float::MxInt8 {
        let steps = m.with_kind(held, Kind::Signed);
        let steps = m.convert(steps, floats);
        return m.binary_with(Multiply, steps, float.decode(1));
    }
    let bits = m.convert(held, floats.with_scalar(Scalar::U32));
    let decoded = match float.fraction_bits() {
        _ if float == Float::BFloat16 => m.binary_with(ShiftLeft, bits, 16),
        Some(fraction_bits) => decode_fields(m, float, fraction_bits, bits),
        None => decode_power(m, float, bits),
    };
    m.bitcast(decoded, floats)
}

/// For an encoding with a sign, an exponent and a fraction, all of whose numbers are normal in 32 bits.
fn decode_fields(m: &mut Module, float: Float, fraction_bits: u32, bits: Value) -> Value {
    let sign_bit = 1u32 << (float.width() - 1);
    let least_normal = 1u32 << fraction_bits;
    let size = m.binary_with(And, bits, sign_bit - 1);
    let aligned = m.binary_with(ShiftLeft, size, FRACTION_BITS - fraction_bits);
    let rebias = (float.decode(least_normal.into()) as f32).to_bits() - (1 << FRACTION_BITS);
    let normal = m.binary_with(Add, aligned, rebias);

    let steps = m.convert(size, m.ty(size).with_scalar(Scalar::F32));
    let subnormal = m.binary_with(Multiply, steps, float.decode(1));
    let subnormal = m.with_kind(subnormal, Kind::Unsigned);
    let is_subnormal = m.binary_with(Less, size, least_normal);
    let mut magnitude = m.select(is_subnormal, subnormal, normal);

    if let Some(first_special) = (0..sign_bit).find(|&size| !float.decode(size.into()).is_finite()) {
        let special = m.binary_with(Or, aligned, f32::INFINITY.to_bits());
        let is_special = m.binary_with(Greater, size, first_special - 1);
        magnitude = m.select(is_special, special, magnitude);
    }
    let sign = m.binary_with(And, bits, sign_bit);
    let sign = m.binary_with(ShiftLeft, sign, 32 - float.width());
    m.binary(Or, sign, magnitude)
}

/// For the encoding that is only an exponent. Its least is subnormal in 32 bits, and its last is a NaN.
fn decode_power(m: &mut Module, float: Float, bits: Value) -> Value {
    let [least, nan] = [float.decode(0) as f32, f32::NAN].map(|it| m.number(m.ty(bits), it.to_bits().into()));
    let normal = m.binary_with(ShiftLeft, bits, FRACTION_BITS);
    let number = m.math(Math::Max, &[normal, least]);
    let is_nan = m.binary_with(Equal, bits, u8::MAX);
    m.select(is_nan, nan, number)
}
