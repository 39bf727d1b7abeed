//! Bit casts that change the width of the components. GLSL has a function between each wide number and its pieces.

use spirea_ir::{Effects, Kind, Module, Op, Scalar, Type, Value, Values};

const DOUBLE: Scalar = Scalar { kind: Kind::Float, bits: 64 };
const PAIR: Type = Scalar::U32.times(2);

/// `None` if `cast` is between types of one width.
pub(super) fn lower_bitcast(m: &mut Module, cast: Value) -> Option<Value> {
    let (source, ty) = (m.arg(cast, 0), m.ty(cast));
    let bits = |ty: Type| ty.scalar().map(|scalar| scalar.bits);
    let as_held = |ty| if ty == Type::Address { PAIR } else { ty };
    if bits(as_held(m.ty(source))) == bits(as_held(ty)) && as_held(m.ty(source)).kind() != Some(Kind::Float)
        || bits(m.ty(source)) == bits(ty)
    {
        return None;
    }
    let source = if m.ty(source) == Type::Address { m.emit(Op::Bitcast, PAIR, &[source]) } else { source };
    let value = regroup(m, source, as_held(ty))?;
    Some(if ty == Type::Address { m.emit(Op::Bitcast, ty, &[value]) } else { value })
}

fn unsigned(bits: u8) -> Scalar {
    Scalar { kind: Kind::Unsigned, bits }
}

fn regroup(m: &mut Module, source: Value, ty: Type) -> Option<Value> {
    let (from, to) = (m.ty(source).scalar()?, ty.scalar()?);
    if from.bits == to.bits {
        return Some(same_width(m, source, ty));
    }
    let (narrow, wide) = if from.bits < to.bits { (from, to) } else { (to, from) };
    let count = u32::from(wide.bits / narrow.bits);
    // Without 64-bit integers, a double is still two words.
    let (whole, [pack, unpack]) = match (wide, narrow.bits) {
        (DOUBLE, 32) => (DOUBLE, ["packDouble2x32", "unpackDouble2x32"]),
        (_, bits) => {
            let pack = ["pack16", "pack32", "pack64"][usize::from(wide.bits / 32)];
            (unsigned(wide.bits), [pack, ["unpack8", "unpack16", "unpack32"][usize::from(bits / 16)]])
        }
    };
    let piece = unsigned(narrow.bits);
    let (given, made) = if from == narrow { (piece, whole) } else { (whole, piece) };
    let source = same_width(m, source, m.ty(source).with_scalar(given));
    let parts: Values = if from == narrow {
        let join = |index| {
            let pieces = m.slice(source, index * count, count);
            m.call_intrinsic(pack, Effects::empty(), Type::Scalar(whole), &[pieces])
        };
        (0..ty.components()).map(join).collect()
    } else {
        let numbers = m.components(source);
        numbers.into_iter().map(|it| m.call_intrinsic(unpack, Effects::empty(), piece.times(count), &[it])).collect()
    };
    let regrouped = m.construct(ty.with_scalar(made), &parts);
    Some(same_width(m, regrouped, ty))
}

/// The builder would merge it with a cast before it, into one that changes the width again.
fn same_width(m: &mut Module, value: Value, ty: Type) -> Value {
    if m.ty(value) == ty { value } else { m.emit(Op::Bitcast, ty, &[value]) }
}
