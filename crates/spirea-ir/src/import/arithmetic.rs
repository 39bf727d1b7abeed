//! Operations on values. SPIR-V's opcode gives the signedness, so operands are cast to the type that says the same.

use smallvec::SmallVec;
use spirea_spirv::Inst as SpvInst;
use spirea_spirv::grammar::Op as Spv;

use super::Importer;
use crate::{Binary, Kind, Math, Module, Op, Result, Scalar, Type, Value, Values, few};

/// The operands of an operation, which in `OpSpecConstantOp` come after the opcode.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub inst: SpvInst<'a>,
    pub first: usize,
}

const SIGNED: Option<Kind> = Some(Kind::Signed);
const UNSIGNED: Option<Kind> = Some(Kind::Unsigned);

/// The operation, and the signedness that the opcode gives it, if it cares.
#[inline]
pub(super) fn binary(op: Spv) -> Option<(Binary, Option<Kind>)> {
    use {Binary::*, Spv::*};
    Some(match op {
        IAdd | FAdd => (Add, None),
        ISub | FSub => (Subtract, None),
        IMul | FMul => (Multiply, None),
        FDiv => (Divide, None),
        SDiv => (Divide, SIGNED),
        UDiv => (Divide, UNSIGNED),
        FRem => (Remainder, None),
        SRem => (Remainder, SIGNED),
        UMod => (Remainder, UNSIGNED),
        FMod => (Modulo, None),
        SMod => (Modulo, SIGNED),
        BitwiseAnd | LogicalAnd => (And, None),
        BitwiseOr | LogicalOr => (Or, None),
        BitwiseXor => (Xor, None),
        ShiftLeftLogical => (ShiftLeft, None),
        ShiftRightArithmetic => (ShiftRight, SIGNED),
        ShiftRightLogical => (ShiftRight, UNSIGNED),
        IEqual | LogicalEqual | FOrdEqual => (Equal, None),
        INotEqual | LogicalNotEqual | FUnordNotEqual => (NotEqual, None),
        FOrdLessThan => (Less, None),
        SLessThan => (Less, SIGNED),
        ULessThan => (Less, UNSIGNED),
        FOrdLessThanEqual => (LessEqual, None),
        SLessThanEqual => (LessEqual, SIGNED),
        ULessThanEqual => (LessEqual, UNSIGNED),
        FOrdGreaterThan => (Greater, None),
        SGreaterThan => (Greater, SIGNED),
        UGreaterThan => (Greater, UNSIGNED),
        FOrdGreaterThanEqual => (GreaterEqual, None),
        SGreaterThanEqual => (GreaterEqual, SIGNED),
        UGreaterThanEqual => (GreaterEqual, UNSIGNED),
        _ => return None,
    })
}

/// An unordered comparison holds just when this ordered one does not.
fn negated(op: Spv) -> Option<Spv> {
    use Spv::*;
    Some(match op {
        FUnordEqual => FOrdNotEqual,
        FUnordLessThan => FOrdGreaterThanEqual,
        FUnordLessThanEqual => FOrdGreaterThan,
        FUnordGreaterThan => FOrdLessThanEqual,
        FUnordGreaterThanEqual => FOrdLessThan,
        _ => return None,
    })
}

/// Operations that take their operands as they are.
#[inline]
fn plain(op: Spv) -> Option<Op> {
    use Spv::*;
    Some(Op::Math(match op {
        VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix => {
            return Some(Op::Binary(Binary::Multiply));
        }
        Dot => Math::Dot,
        OuterProduct => Math::OuterProduct,
        Transpose => Math::Transpose,
        Any => Math::Any,
        All => Math::All,
        IsNan => Math::IsNan,
        IsInf => Math::IsInf,
        BitReverse => Math::BitReverse,
        QuantizeToF16 => Math::QuantizeToF16,
        DPdx => Math::Dpdx,
        DPdxCoarse => Math::DpdxCoarse,
        DPdxFine => Math::DpdxFine,
        DPdy => Math::Dpdy,
        DPdyCoarse => Math::DpdyCoarse,
        DPdyFine => Math::DpdyFine,
        Fwidth => Math::Fwidth,
        FwidthCoarse => Math::FwidthCoarse,
        FwidthFine => Math::FwidthFine,
        _ => return None,
    }))
}

impl Importer<'_> {
    pub(super) fn operation(&mut self, op: Spv, ty: Type, operands: Operands<'_>) -> Result<Value> {
        let Operands { inst, first } = operands;
        let id_count = match op {
            Spv::CompositeExtract => 1,
            Spv::CompositeInsert | Spv::VectorShuffle | Spv::SDot | Spv::UDot | Spv::SUDot => 2,
            Spv::SDotAccSat | Spv::UDotAccSat | Spv::SUDotAccSat => 3,
            Spv::CompositeConstructReplicateEXT => return self.replicate(ty, inst),
            _ => usize::MAX,
        };
        let mut args = Values::new();
        for id in inst.ids_from(first).take(id_count) {
            args.push(self.value(id)?);
        }
        if self.unusual.has_encodings && !args.is_empty() {
            let types = [self.spirv.type_of(inst.id(first)), self.spirv.ty(inst.type_id())];
            if let Some(cast) = self.cast_encoded(op, types, ty, &args)? {
                return Ok(cast);
            }
        }
        match op {
            // It takes apart, and puts together again, each level of its path.
            Spv::CompositeInsert if self.m.is_overgrown() => self.m.check_growth().map(|()| Value::NONE),
            Spv::CompositeConstruct => self.composite(ty, &args),
            Spv::CopyLogical => self.copy_logical(args[0], ty),
            _ => build(&mut self.m, op, ty, &args, inst.words_from(first + args.len()))
                .ok_or_else(|| self.unsupported(inst)),
        }
    }
}

fn build(m: &mut Module, op: Spv, ty: Type, args: &[Value], literals: &[u32]) -> Option<Value> {
    use Spv::*;
    if let (Some((op, kind)), &[left, right]) = (binary(op), args) {
        return Some(signed_binary(m, op, kind, ty, left, right));
    }
    if let Some(op) = plain(op) {
        return Some(m.emit(op, ty, args));
    }
    let value = match (op, args) {
        (CompositeExtract, &[whole]) => return Some(extract(m, whole, literals)),
        (CompositeInsert, &[part, whole]) => {
            let path: Values = literals.iter().map(|&index| m.u32(index)).collect();
            m.insert(whole, &path, part)
        }
        (VectorExtractDynamic, &[vector, index]) => m.extract(vector, index),
        (VectorInsertDynamic, &[vector, part, index]) => m.insert(vector, &[index], part),
        (VectorShuffle, &[left, right]) => shuffle(m, ty, left, right, literals),
        (Select, &[condition, if_true, if_false]) => m.select(condition, if_true, if_false),
        (FNegate, &[value]) => m.negate(value),
        (SNegate, &[value]) => {
            let value = m.with_kind(value, Kind::Signed);
            m.negate(value)
        }
        (Not | LogicalNot, &[value]) => m.not(value),
        (Bitcast, &[value]) if !m.op(value).is_place() => value,
        (FConvert | ConvertSToF | ConvertUToF | ConvertFToS | ConvertFToU | SConvert | UConvert, &[value]) => {
            let kind = if matches!(op, ConvertSToF | ConvertFToS | SConvert) { Kind::Signed } else { Kind::Unsigned };
            let signed = |ty: Type| if ty.is_integer() { ty.with_kind(kind) } else { ty };
            let value = m.bitcast(value, signed(m.ty(value)));
            m.convert(value, signed(ty))
        }
        (FOrdNotEqual, &[left, right]) => {
            let (less, greater) = (m.binary(Binary::Less, left, right), m.binary(Binary::Greater, left, right));
            m.binary(Binary::Or, less, greater)
        }
        (BitCount, &[value]) => {
            let count = m.math(Math::BitCount, &[value]);
            m.convert(count, ty.with_kind(m.ty(count).kind()?))
        }
        (BitFieldSExtract | BitFieldUExtract, &[base, offset, count]) => {
            let base = m.with_kind(base, if op == BitFieldSExtract { Kind::Signed } else { Kind::Unsigned });
            let [offset, count] = [offset, count].map(|it| m.with_kind(it, Kind::Unsigned));
            m.math(Math::ExtractBits, &[base, offset, count])
        }
        (BitFieldInsert, &[base, bits, offset, count]) => {
            let [offset, count] = [offset, count].map(|it| m.with_kind(it, Kind::Unsigned));
            m.math(Math::InsertBits, &[base, bits, offset, count])
        }
        (IAddCarry | ISubBorrow | UMulExtended | SMulExtended, &[left, right]) => two_halves(m, op, ty, left, right),
        (SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat, _) => integer_dot(m, op, ty, args)?,
        _ => {
            let ordered = build(m, negated(op)?, ty, args, literals)?;
            m.not(ordered)
        }
    };
    Some(m.bitcast(value, ty))
}

#[inline]
pub(super) fn signed_binary(
    m: &mut Module,
    op: Binary,
    kind: Option<Kind>,
    ty: Type,
    left: Value,
    right: Value,
) -> Value {
    if !m.ty(left).is_integer() {
        return m.binary(op, left, right);
    }
    let either = if op.is_comparison() { m.ty(left) } else { ty };
    let operand_type = kind.map_or(either, |kind| either.with_kind(kind));
    let left = m.bitcast(left, operand_type);
    let right = match op {
        Binary::ShiftLeft | Binary::ShiftRight => m.with_kind(right, Kind::Unsigned),
        _ => m.bitcast(right, operand_type),
    };
    let result = m.binary(op, left, right);
    m.bitcast(result, ty)
}

#[inline(always)]
pub(super) fn extract(m: &mut Module, mut whole: Value, indices: &[u32]) -> Value {
    for &index in indices {
        let index = m.u32(index);
        whole = if m.op(whole).is_place() { m.access(whole, &[index]) } else { m.extract(whole, index) };
    }
    whole
}

fn shuffle(m: &mut Module, ty: Type, left: Value, right: Value, picks: &[u32]) -> Value {
    let split = m.ty(left).components();
    if picks.iter().all(|&pick| pick < split) {
        return m.swizzle(left, &few::<[u8; 4]>(picks.iter().map(|&pick| pick as u8)));
    }
    // An undefined component may be any one.
    let source = |&pick: &u32| match pick {
        u32::MAX => (left, 0),
        _ if pick < split => (left, pick as u8),
        _ => (right, (pick - split) as u8),
    };
    let sources: SmallVec<[(Value, u8); 4]> = few(picks.iter().map(source));
    let mut parts = Values::new();
    for run in sources.chunk_by(|a, b| a.0 == b.0) {
        parts.push(m.swizzle(run[0].0, &few::<[u8; 4]>(run.iter().map(|it| it.1))));
    }
    m.construct(ty, &parts)
}

fn two_halves(m: &mut Module, op: Spv, ty: Type, left: Value, right: Value) -> Value {
    let half = m.ty(left);
    let (low, high) = match op {
        Spv::IAddCarry => {
            let sum = m.binary(Binary::Add, left, right);
            (sum, m.binary(Binary::Less, sum, left))
        }
        Spv::ISubBorrow => (m.binary(Binary::Subtract, left, right), m.binary(Binary::Less, left, right)),
        _ => {
            let kind = if op == Spv::SMulExtended { Kind::Signed } else { Kind::Unsigned };
            let factors = [left, right].map(|it| m.with_kind(it, kind));
            let high = m.math(Math::MultiplyHigh, &factors);
            (m.binary(Binary::Multiply, left, right), m.bitcast(high, half))
        }
    };
    let high = m.convert(high, half);
    m.construct(ty, &[low, high])
}

/// The low bits of a dot product do not depend on signedness once the factors are as wide as the result.
fn integer_dot(m: &mut Module, op: Spv, ty: Type, args: &[Value]) -> Option<Value> {
    use Kind::{Signed, Unsigned};
    let kinds = match op {
        Spv::SDot | Spv::SDotAccSat => [Signed, Signed],
        Spv::UDot | Spv::UDotAccSat => [Unsigned, Unsigned],
        _ => [Signed, Unsigned],
    };
    let ty = ty.with_kind(kinds[0]);
    let scalar = ty.scalar()?;
    let factors = [0, 1].map(|index| {
        let (factor, kind) = (args[index], kinds[index]);
        let is_packed = m.ty(factor).components() == 1;
        let factor =
            if is_packed { m.bitcast(factor, Scalar { kind, bits: 8 }.times(4)) } else { m.with_kind(factor, kind) };
        let wide = m.convert(factor, m.ty(factor).with_scalar(Scalar { kind, ..scalar }));
        m.with_kind(wide, scalar.kind)
    });
    let dot = m.emit(Op::Math(Math::Dot), ty, &factors);
    let Some(&total) = args.get(2) else { return Some(dot) };
    // Saturate by first limiting the product to the room that the total leaves.
    let total = m.bitcast(total, ty);
    let room = if scalar.kind == Unsigned {
        let above = m.not(total);
        m.math(Math::Min, &[dot, above])
    } else {
        let zero = m.zero(ty);
        let [least, greatest] = scalar.limits();
        let [below, above] = [(least, Math::Min), (greatest, Math::Max)].map(|(end, toward)| {
            let end = m.constant(scalar, end);
            let used = m.math(toward, &[total, zero]);
            m.binary(Binary::Subtract, end, used)
        });
        m.math(Math::Clamp, &[dot, below, above])
    };
    Some(m.binary(Binary::Add, total, room))
}
