//! Specialization constants, and what the constants built from them come to when none is overridden.

use spirea_spirv::analysis::{Form, Scalar, Type};
use spirea_spirv::grammar::{Decoration, FPEncoding, Op};
use spirea_spirv::{Id, IdMap, Inst, Program};

use crate::data::{Count, SpecializationConstant, Value};
use crate::name_of;
use crate::types::TypeTable;

pub(crate) fn describe(program: &Program, defaults: &Defaults, types: &mut TypeTable) -> Vec<SpecializationConstant> {
    let describe_one = |inst: Inst| {
        let id = program.decorations.value(inst.result(), Decoration::SpecId)?;
        let ty = program.ty(inst.type_id());
        let default = defaults.bits[inst.result()].and_then(|bits| value(ty, bits));
        Some(SpecializationConstant {
            name: name_of(program, inst.result()),
            id,
            type_index: types.index(ty.id()),
            default,
        })
    };
    let mut constants: Vec<_> = program.globals().filter_map(describe_one).collect();
    constants.sort_by_key(|constant| constant.id);
    constants
}

fn value(ty: Type, bits: u64) -> Option<Value> {
    let float = |value: f32| value.to_string().parse().ok().map(Value::Float);
    match (ty.scalar(), ty.bits(), ty.encoding()) {
        (Scalar::Bool, ..) => Some(Value::Bool(bits != 0)),
        (Scalar::Int, width, _) if ty.is_signed() => Some(Value::Int(sign_extended(bits, width))),
        (Scalar::Int, ..) => Some(Value::Uint(bits)),
        (Scalar::Float, 16, None) => float(widened_half(bits as u32)),
        (Scalar::Float, 16, Some(FPEncoding::BFloat16KHR)) => float(f32::from_bits((bits as u32) << 16)),
        (Scalar::Float, 32, None) => float(f32::from_bits(bits as u32)),
        (Scalar::Float, 64, None) => Some(Value::Float(f64::from_bits(bits))),
        _ => None,
    }
}

fn widened_half(bits: u32) -> f32 {
    let (sign, rest) = ((bits & 0x8000) << 16, (bits & 0x7fff) << 13);
    match bits & 0x7c00 {
        0x7c00 => f32::from_bits(sign | rest | f32::INFINITY.to_bits()),
        // Scaling makes up for the exponent's smaller bias, for subnormal numbers too.
        _ => f32::from_bits(sign | rest) * 2f32.powi(127 - 15),
    }
}

/// The bits of each scalar constant under the default specialization, zero-extended.
pub(crate) struct Defaults<'p> {
    program: &'p Program<'p>,
    bits: IdMap<Option<u64>>,
}

impl<'p> Defaults<'p> {
    /// A constant comes after its operands, so one pass evaluates them all.
    pub(crate) fn new(program: &'p Program<'p>) -> Self {
        let mut defaults = Self { program, bits: program.id_map() };
        for inst in program.globals().filter(|inst| inst.op().is_constant()) {
            let ty = program.ty(inst.type_id());
            if ty.form() == Form::Scalar && ty.bits() <= 64 {
                let mask = u64::MAX >> (64 - ty.bits().max(1));
                defaults.bits[inst.result()] = defaults.evaluate(inst).map(|bits| bits & mask);
            }
        }
        defaults
    }

    /// The integer constant `id`.
    pub(crate) fn count(&self, id: Id) -> Count {
        Count {
            value: self.bits[id],
            specializable: self.program.op_of(id).is_spec_constant(),
            spec_id: self.program.decorations.value(id, Decoration::SpecId),
        }
    }

    /// One part of a composite constant, or [`Id::NONE`].
    pub(crate) fn part(&self, composite: Id, index: u32) -> Id {
        self.program.def(composite).map_or(Id::NONE, |def| match def.op() {
            Op::ConstantComposite | Op::SpecConstantComposite => def.id(index as usize),
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => def.id(0),
            _ => Id::NONE,
        })
    }

    fn evaluate(&self, inst: Inst) -> Option<u64> {
        match inst.op() {
            Op::Constant | Op::SpecConstant => Some(u64::from(inst.word(1)) << 32 | u64::from(inst.word(0))),
            Op::ConstantTrue | Op::SpecConstantTrue => Some(1),
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => Some(0),
            Op::SpecConstantOp => self.operation(inst),
            _ => None,
        }
    }

    fn operation(&self, inst: Inst) -> Option<u64> {
        let unsigned = |position| self.bits[inst.id(position)];
        let signed =
            |position| Some(sign_extended(unsigned(position)?, self.program.type_of(inst.id(position)).bits()));
        let op = Op::from_word(inst.word(0))?;
        match op {
            Op::CompositeExtract => {
                self.bits[inst.words_from(2).iter().fold(inst.id(1), |whole, &index| self.part(whole, index))]
            }
            Op::Select => unsigned(if unsigned(1)? != 0 { 2 } else { 3 }),
            Op::UConvert => unsigned(1),
            Op::SConvert => Some(signed(1)? as u64),
            Op::SNegate => Some(unsigned(1)?.wrapping_neg()),
            Op::Not | Op::LogicalNot => Some(!unsigned(1)?),
            _ => unsigned_operation(op, unsigned(1)?, unsigned(2)?)
                .or_else(|| Some(signed_operation(op, signed(1)?, signed(2)?)? as u64)),
        }
    }
}

fn unsigned_operation(op: Op, left: u64, right: u64) -> Option<u64> {
    Some(match op {
        Op::IAdd => left.wrapping_add(right),
        Op::ISub => left.wrapping_sub(right),
        Op::IMul => left.wrapping_mul(right),
        Op::UDiv => left.checked_div(right)?,
        Op::UMod => left.checked_rem(right)?,
        Op::ShiftLeftLogical => left.checked_shl(right.try_into().ok()?)?,
        Op::ShiftRightLogical => left.checked_shr(right.try_into().ok()?)?,
        Op::BitwiseAnd | Op::LogicalAnd => left & right,
        Op::BitwiseOr | Op::LogicalOr => left | right,
        Op::BitwiseXor => left ^ right,
        Op::IEqual | Op::LogicalEqual => (left == right).into(),
        Op::INotEqual | Op::LogicalNotEqual => (left != right).into(),
        Op::ULessThan => (left < right).into(),
        Op::ULessThanEqual => (left <= right).into(),
        Op::UGreaterThan => (left > right).into(),
        Op::UGreaterThanEqual => (left >= right).into(),
        _ => return None,
    })
}

fn signed_operation(op: Op, left: i64, right: i64) -> Option<i64> {
    Some(match op {
        Op::SDiv => left.checked_div(right)?,
        Op::SRem => left.checked_rem(right)?,
        Op::SMod => match left.checked_rem(right)? {
            remainder if remainder != 0 && (remainder < 0) != (right < 0) => remainder + right,
            remainder => remainder,
        },
        Op::ShiftRightArithmetic => left.checked_shr(right.try_into().ok()?)?,
        Op::SLessThan => (left < right).into(),
        Op::SLessThanEqual => (left <= right).into(),
        Op::SGreaterThan => (left > right).into(),
        Op::SGreaterThanEqual => (left >= right).into(),
        _ => return None,
    })
}

fn sign_extended(bits: u64, width: u32) -> i64 {
    let unused = 64 - width.clamp(1, 64);
    (bits << unused) as i64 >> unused
}

impl Count {
    pub(crate) fn fixed(value: impl Into<u64>) -> Self {
        Self { value: Some(value.into()), specializable: false, spec_id: None }
    }

    pub(crate) fn times(self, other: Self) -> Self {
        let value = self.value.zip(other.value).and_then(|(left, right)| left.checked_mul(right));
        Self { value, specializable: self.specializable || other.specializable, spec_id: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_widens_exactly() {
        let widened = [0x3c00, 0xc100, 0x7bff, 0x0001, 0xfc00].map(widened_half);
        assert_eq!(widened, [1.0, -2.5, 65504.0, 2f32.powi(-24), f32::NEG_INFINITY]);
        assert!(widened_half(0x7e00).is_nan());
    }

    #[test]
    fn a_modulo_has_the_divisors_sign_and_a_remainder_the_dividends() {
        assert_eq!([Op::SMod, Op::SRem].map(|op| signed_operation(op, -7, 3)), [Some(2), Some(-1)]);
        assert_eq!(signed_operation(Op::SDiv, 1, 0), None);
    }
}
