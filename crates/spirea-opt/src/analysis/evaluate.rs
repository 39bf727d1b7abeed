//! What instructions give for known operands. Only results that every device must agree on are computed.

use spirea_number::{Binary, Comparison, Fault, Float, Number, Scalar};
use spirea_spirv::Id;
use spirea_spirv::grammar::{ExtSet, GlslOp, Op};

use crate::form::{Inst, Marks, Module};

/// One component of the result of `inst`, given that component of each operand that `value` knows.
pub(crate) fn evaluate(module: &Module, inst: &Inst, mut value: impl FnMut(Id) -> Option<Number>) -> Option<Number> {
    let first = if inst.op == Op::ExtInst { 2 } else { 0 };
    let mut operands = [Number::from_bool(false); 3];
    let operands = operands.get_mut(..inst.operands.len() - first).filter(|it| !it.is_empty())?;
    for (index, operand) in operands.iter_mut().enumerate() {
        *operand = value(inst.id(first + index))?;
    }
    let ty = module.scalar(module.lane_type(inst.ty))?;
    if inst.marks.contains(Marks::SPECIAL) {
        return None;
    }
    let result = match (inst.op, &*operands) {
        (Op::CopyObject, &[operand]) => return Some(operand),
        (Op::Select, &[condition, yes, no]) => return Some(if condition.bits() == 0 { no } else { yes }),
        (Op::Bitcast, &[operand]) => return (operand.ty().width() == ty.width()).then(|| operand.reinterpret(ty)),
        (Op::ExtInst, _) => match module.extended(inst)? {
            (ExtSet::Glsl, opcode) => glsl(GlslOp::from_word(opcode)?, operands)?.reinterpret(ty),
            _ => return None,
        },
        (op, _) => core(op, ty, operands)?,
    };
    operands.iter().chain([&result]).all(|&number| is_portable(module, number)).then_some(result)
}

/// Devices differ on subnormal numbers, infinities and NaNs, and a module may choose its own rounding.
fn is_portable(module: &Module, number: Number) -> bool {
    let Scalar::Float(float) = number.ty() else { return true };
    let least_normal = match float {
        Float::Half => 2f64.powi(-14),
        Float::Single => f32::MIN_POSITIVE.into(),
        Float::Double => f64::MIN_POSITIVE,
        _ => return false,
    };
    let size = number.to_f64().abs();
    !module.traits.has_float_controls && (size == 0.0 || (least_normal..=f64::MAX).contains(&size))
}

fn core(op: Op, ty: Scalar, operands: &[Number]) -> Option<Number> {
    use {Comparison::*, Op::*};
    // No operand is a NaN where a result is used, so the ordered and unordered forms agree.
    let comparison = match op {
        FOrdEqual | FUnordEqual => Equal,
        FOrdNotEqual | FUnordNotEqual => NotEqual,
        FOrdLessThan | FUnordLessThan => Less,
        FOrdLessThanEqual | FUnordLessThanEqual => LessEqual,
        FOrdGreaterThan | FUnordGreaterThan => Greater,
        FOrdGreaterThanEqual | FUnordGreaterThanEqual => GreaterEqual,
        // Devices compute these from a rounded quotient, which can differ by the whole divisor.
        FRem | FMod => return None,
        // Vulkan leaves these undefined for negative operands.
        SRem | SMod if operands.iter().any(|it| signed(*it).to_i128() < 0) => return None,
        _ => {
            let outcome = spirea_spirv::evaluate(if op == VectorTimesScalar { FMul } else { op }, ty, operands)?;
            let wraps = outcome.fault == Some(Fault::Overflow) && ty.is_integer() && op != SDiv;
            return (outcome.fault.is_none() || wraps).then_some(outcome.value);
        }
    };
    Some(Number::from_bool(operands[0].compare(comparison, operands[1])))
}

fn signed(number: Number) -> Number {
    number.reinterpret(Scalar::Signed(number.ty().width() as u8))
}

fn unsigned(number: Number) -> Number {
    number.reinterpret(Scalar::Unsigned(number.ty().width() as u8))
}

/// The functions of GLSL.std.450 that are exact.
fn glsl(op: GlslOp, operands: &[Number]) -> Option<Number> {
    use GlslOp::*;
    let read = match op {
        SAbs | SMin | SMax | SClamp => signed,
        UMin | UMax | UClamp => unsigned,
        _ => std::convert::identity,
    };
    let is_less = |left: Number, right: Number| read(left).compare(Comparison::Less, read(right));
    let least = |left, right| if is_less(right, left) { right } else { left };
    let greatest = |left, right| if is_less(left, right) { right } else { left };
    let float = |x: Number, function: fn(f64) -> f64| Number::from_f64(x.ty(), function(x.to_f64()));
    Some(match (op, operands) {
        (FAbs, &[x]) => float(x, f64::abs),
        (Floor, &[x]) => float(x, f64::floor),
        (Ceil, &[x]) => float(x, f64::ceil),
        (Trunc, &[x]) => float(x, f64::trunc),
        (RoundEven, &[x]) => float(x, f64::round_ties_even),
        (Fract, &[x]) => x.binary(Binary::Subtract, float(x, f64::floor)).checked().ok()?,
        (SAbs, &[x]) => Number::from_bits(x.ty(), read(x).to_i128().unsigned_abs() as u64),
        (FMin | NMin | SMin | UMin, &[x, y]) => least(x, y),
        (FMax | NMax | SMax | UMax, &[x, y]) => greatest(x, y),
        (FClamp | NClamp | SClamp | UClamp, &[x, low, high]) if !is_less(high, low) => least(greatest(x, low), high),
        _ => return None,
    })
}

/// The label that a conditional branch or a switch goes to when its first operand is `selector`.
pub(crate) fn taken_target(terminator: &Inst, selector: Number) -> Id {
    if terminator.op == Op::BranchConditional {
        return terminator.id(if selector.bits() == 0 { 2 } else { 1 });
    }
    let words = selector.ty().width().div_ceil(32) as usize;
    let is_taken = |&case: &usize| {
        let high = if words == 2 { terminator.word(case + 1) } else { 0 };
        Number::from_bits(selector.ty(), u64::from(high) << 32 | u64::from(terminator.word(case))) == selector
    };
    let taken = (2..terminator.operands.len()).step_by(words + 1).find(is_taken);
    terminator.id(taken.map_or(1, |case| case + words))
}
