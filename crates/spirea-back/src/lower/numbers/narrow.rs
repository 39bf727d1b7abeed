//! Holds each integer of 8 or 16 bits in a word.
//!
//! In variables, composites and calls the word is *extended*: it has the integer's own value. In between, the upper
//! bits may be anything, and an instruction's result is extended only if something [sees them](seen_bits).

use spirea_ir::{Arena, Binary, Kind, Math, Module, Name, Op, Result, Scalar, Value};

use super::packing::{extend, low_bits, pack, unpack};
use super::retype::{Holding, Operand, Original, retype};
use super::seen_bits::seen_bits;
use super::{NumberRules, widened};

pub(super) fn lower_narrow_integers(m: &mut Module, rules: NumberRules) -> Result {
    let holding = Holding {
        covers: &|ty| rules.narrow(ty).is_some(),
        holder: |_, ty| widened(ty),
        constant: |m, scalar, bits| m.number(widened(scalar.times(1)), scalar.decode(bits)),
    };
    let mut lowering = Lowering { rules, seen_bits: seen_bits(m), is_ragged: m.value_table() };
    retype(m, &holding, |m, original| Ok(lowering.lower(m, original)))
}

struct Lowering {
    rules: NumberRules,
    seen_bits: Arena<Value, u8>,
    /// Whether the word that holds a value may not be extended.
    is_ragged: Arena<Value, bool>,
}

impl Lowering {
    fn lower(&mut self, m: &mut Module, original: &Original) -> Option<Value> {
        let Some(scalar) = self.rules.narrow(original.ty) else {
            return matches!(original.op, Op::Convert | Op::Bitcast).then(|| self.cast(m, original, false).0);
        };
        let must_extend = self.seen_bits[original.value] > scalar.bits;
        let (words, is_extended) = match original.op {
            Op::Load | Op::Call(_) => return None,
            Op::Convert | Op::Bitcast => self.cast(m, original, must_extend),
            Op::Math(Math::BitCount) => {
                let held = original.operands[0].held;
                let own_bits = if scalar.kind == Kind::Signed { low_bits(m, held, scalar.bits) } else { held };
                (m.math(Math::BitCount, &[own_bits]), true)
            }
            Op::Math(Math::BitReverse) => {
                let reversed = m.math(Math::BitReverse, &original.held_operands());
                (m.binary_with(Binary::ShiftRight, reversed, 32 - scalar.bits), true)
            }
            _ => (same_on_words(m, original), self.stays_extended(original, scalar)),
        };
        self.is_ragged[original.value] = !is_extended && !must_extend;
        Some(if must_extend && !is_extended { extend(m, words, scalar) } else { words })
    }

    fn is_extended(&self, operand: &Operand) -> bool {
        !self.is_ragged[operand.original]
    }

    /// Whether the same operation on words gives an extended result.
    fn stays_extended(&self, original: &Original, scalar: Scalar) -> bool {
        use Binary::{And, Divide, Or, Remainder, ShiftRight, Xor};
        let is_unsigned = scalar.kind == Kind::Unsigned;
        match original.op {
            Op::Binary(And) if is_unsigned => original.operands.iter().any(|it| self.is_extended(it)),
            Op::Binary(Divide) => is_unsigned,
            Op::Not if is_unsigned => false,
            Op::Let
            | Op::Construct
            | Op::Extract
            | Op::Swizzle(_)
            | Op::Select
            | Op::Not
            | Op::Binary(And | Or | Xor | ShiftRight | Remainder)
            | Op::Math(Math::Min | Math::Max | Math::Clamp | Math::Sign) => {
                original.operands.iter().all(|it| self.is_extended(it))
            }
            _ => false,
        }
    }

    /// A conversion or a bit cast, and whether its result is extended.
    fn cast(&self, m: &mut Module, original: &Original, must_extend: bool) -> (Value, bool) {
        let source = original.operands[0];
        let holder = m.ty(original.value);
        let [from, to] = [source.ty, original.ty].map(|ty| ty.scalar().unwrap_or(Scalar::U32));
        let are_integers = from.is_integer() && to.is_integer();
        if original.op == Op::Bitcast && !(are_integers && from.bits == to.bits) {
            let has_clear_tops = from.kind == Kind::Unsigned && self.is_extended(&source);
            let words = pack(m, self.rules, source.held, source.ty, has_clear_tops);
            return (unpack(m, self.rules, &words, original.ty, must_extend), must_extend);
        }
        let keeps_bits = are_integers && widened(holder) == holder && widened(m.ty(source.held)) == m.ty(source.held);
        let words = if keeps_bits { m.bitcast(source.held, holder) } else { m.convert(source.held, holder) };
        let has_room = from.bits < to.bits && (from.kind != Kind::Signed || to.kind == Kind::Signed);
        (words, from.kind != Kind::Float && has_room && self.is_extended(&source))
    }
}

fn same_on_words(m: &mut Module, original: &Original) -> Value {
    let operands = original.held_operands();
    match original.op {
        Op::Extract => m.extract(operands[0], operands[1]),
        Op::Swizzle(picks) => m.swizzle(operands[0], &picks[..original.ty.components() as usize]),
        op => {
            let same = m.emit(op, m.ty(original.value), &operands);
            // The host knows an override by its name.
            m[same].name = if let Op::Override(_) = op { m[original.value].name } else { Name::NONE };
            same
        }
    }
}
