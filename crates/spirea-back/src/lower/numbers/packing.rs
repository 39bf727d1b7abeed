//! Moves numbers of 8 and 16 bits into and out of words.

use spirea_ir::Binary::{And, Or, ShiftLeft, ShiftRight};
use spirea_ir::{Effects, Kind, Module, Op, Scalar, Type, Value, Values};

use super::{NumberRules, widened};

/// Fills the upper bits of words whose low bits are `scalar`s: with zeros, or with the sign.
pub(super) fn extend(m: &mut Module, words: Value, scalar: Scalar) -> Value {
    if is_plainly_extended(m, words, scalar) {
        return words;
    }
    if scalar.kind == Kind::Unsigned {
        return low_bits(m, words, scalar.bits);
    }
    let raised = m.binary_with(ShiftLeft, words, 32 - scalar.bits);
    m.binary_with(ShiftRight, raised, 32 - scalar.bits)
}

pub(super) fn low_bits(m: &mut Module, words: Value, count: u8) -> Value {
    m.binary_with(And, words, (1u32 << count) - 1)
}

/// Whether the operation that gives `words` leaves nothing in them but `scalar`s.
fn is_plainly_extended(m: &Module, words: Value, scalar: Scalar) -> bool {
    let is_literal =
        |value, test: &dyn Fn(u64) -> bool| m.literal_bits(value).is_some_and(|it| it.into_iter().all(test));
    let [_, greatest] = scalar.limits();
    let bits = if m.op(words) == Op::Bitcast { m.arg(words, 0) } else { words };
    match m.op(bits) {
        Op::Binary(And) => m.args(bits).any(|operand| is_literal(operand, &|mask| mask <= greatest)),
        Op::Binary(ShiftRight) if bits == words => {
            is_literal(m.arg(bits, 1), &|distance| (32 - u64::from(scalar.bits)..32).contains(&distance))
        }
        _ => false,
    }
}

/// The bits of a value of type `ty`, which `held` holds. Those after its end are arbitrary.
///
/// `has_clear_tops` says that the words which hold its integers have only zeros above them.
pub(super) fn pack(m: &mut Module, rules: NumberRules, held: Value, ty: Type, has_clear_tops: bool) -> Values {
    let Some(scalar) = rules.narrow(ty) else {
        let words = word_count(ty);
        let whole = m.resize(held, words * per_word(ty));
        let words = m.bitcast(whole, Scalar::U32.times(words));
        return m.components(words);
    };
    if let Some(functions) = rules.packed_bytes(scalar.kind).filter(|_| is_four_bytes(m, ty, held)) {
        return smallvec::smallvec![m.call_intrinsic(functions.pack, Effects::empty(), Type::U32, &[held])];
    }
    let components = m.components(held);
    let pack_word = |parts: &[Value]| {
        let mut word = Value::NONE;
        for (index, &part) in parts.iter().enumerate() {
            let mut bits = m.with_kind(part, Kind::Unsigned);
            if index + 1 < parts.len() && !has_clear_tops {
                bits = extend(m, bits, Scalar { kind: Kind::Unsigned, ..scalar });
            }
            if index > 0 {
                let placed = m.binary_with(ShiftLeft, bits, index as u8 * scalar.bits);
                bits = m.binary(Or, word, placed);
            }
            word = bits;
        }
        word
    };
    components.chunks(per_word(ty) as usize).map(pack_word).collect()
}

/// What holds the value of type `ty` that `words` start with. Its integers are extended if that is asked for.
pub(super) fn unpack(m: &mut Module, rules: NumberRules, words: &[Value], ty: Type, must_extend: bool) -> Value {
    let Some(scalar) = rules.narrow(ty) else {
        let all = m.construct(Scalar::U32.times(word_count(ty)), words);
        let whole = m.bitcast(all, ty.scalar().map_or(ty, |it| it.times(word_count(ty) * per_word(ty))));
        return m.slice(whole, 0, ty.components());
    };
    if let Some(functions) = rules.packed_bytes(scalar.kind).filter(|_| is_four_bytes(m, ty, words[0])) {
        return m.call_intrinsic(functions.unpack, Effects::empty(), widened(ty), words);
    }
    let words: Values = words.iter().map(|&word| m.with_kind(word, scalar.kind)).collect();
    let unpack_component = |index: u32| {
        let mut part = words[(index / per_word(ty)) as usize];
        let distance = index % per_word(ty) * u32::from(scalar.bits);
        if distance > 0 {
            part = m.binary_with(ShiftRight, part, distance);
        }
        if must_extend { extend(m, part, scalar) } else { part }
    };
    let components: Values = (0..ty.components()).map(unpack_component).collect();
    m.construct(widened(ty), &components)
}

/// Shifts do better on a literal, since they fold.
fn is_four_bytes(m: &Module, ty: Type, source: Value) -> bool {
    matches!(ty, Type::Vector(Scalar { bits: 8, .. }, 4)) && !m.op(source).is_literal()
}

/// How many of the components of `ty` fit in a word.
fn per_word(ty: Type) -> u32 {
    ty.scalar().map_or(1, |scalar| (4 / scalar.bytes()).max(1))
}

fn word_count(ty: Type) -> u32 {
    ty.components().div_ceil(per_word(ty))
}
