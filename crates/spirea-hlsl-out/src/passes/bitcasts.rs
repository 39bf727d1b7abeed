//! HLSL reinterprets only between numbers of one width. Any other bit cast goes through words.

use spirea_ir::{Binary, Edit, Effects, Kind, Module, Op, Scalar, Type, Value, Values};

use super::doubles::F64;

pub(super) fn split_bitcasts(m: &mut Module) {
    // A module that has been refused keeps its numbers as they were.
    if !m.refusals.is_empty() {
        return;
    }
    m.rewrite_all(|m, value| {
        let (Op::Bitcast, source, ty) = (m.op(value), m.arg(value, 0), m.ty(value)) else { return Edit::Keep };
        let Some((from, to)) = m.ty(source).scalar().zip(ty.scalar()) else { return Edit::Keep };
        if from.bits == to.bits && from != F64 && to != F64 {
            return Edit::Keep;
        }
        let words = to_words(m, source, from);
        let components = from_words(m, &words, to);
        Edit::Replace(m.construct(ty, &components))
    });
}

/// Unlike [`Module::bitcast`], it does not look through an earlier cast.
fn cast(m: &mut Module, value: Value, kind: Kind) -> Value {
    let ty = m.ty(value).with_kind(kind);
    if ty == m.ty(value) { value } else { m.emit(Op::Bitcast, ty, &[value]) }
}

fn to_words(m: &mut Module, value: Value, scalar: Scalar) -> Values {
    let bits = if scalar == F64 { value } else { cast(m, value, Kind::Unsigned) };
    let components = m.components(bits);
    match scalar.bits {
        16 => components.chunks(2).map(|pair| join(m, pair, Type::U32)).collect(),
        32 => components,
        _ if scalar == F64 => components.iter().flat_map(|&double| words_of_double(m, double)).collect(),
        _ => components.iter().flat_map(|&long| halves(m, long, Scalar::U32)).collect(),
    }
}

fn from_words(m: &mut Module, words: &[Value], scalar: Scalar) -> Values {
    let unsigned = Scalar { kind: Kind::Unsigned, ..scalar };
    let parts: Values = match scalar.bits {
        16 => words.iter().flat_map(|&word| halves(m, word, unsigned)).collect(),
        32 => words.into(),
        _ if scalar == F64 => {
            words.chunks(2).map(|pair| m.call_intrinsic("asdouble", Effects::empty(), F64.times(1), pair)).collect()
        }
        _ => words.chunks(2).map(|pair| join(m, pair, unsigned.times(1))).collect(),
    };
    parts.into_iter().map(|part| cast(m, part, scalar.kind)).collect()
}

fn words_of_double(m: &mut Module, double: Value) -> [Value; 2] {
    let pair = m.call_intrinsic("words_of_double", Effects::empty(), Scalar::U32.times(2), &[double]);
    [0, 1].map(|index| m.part(pair, index))
}

fn halves(m: &mut Module, whole: Value, half: Scalar) -> [Value; 2] {
    let high = m.binary_with(Binary::ShiftRight, whole, half.bits);
    [whole, high].map(|it| m.convert(it, half.times(1)))
}

fn join(m: &mut Module, halves: &[Value], whole: Type) -> Value {
    let [low, high] = [0, 1].map(|index| m.convert(halves[index], whole));
    let raised = m.binary_with(Binary::ShiftLeft, high, whole.scalar().map_or(0, |it| it.bits / 2));
    m.binary(Binary::Or, low, raised)
}
