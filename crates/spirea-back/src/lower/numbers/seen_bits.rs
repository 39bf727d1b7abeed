//! Finds how many of the low bits of each integer can change what the shader does.

use spirea_ir::{Arena, Binary, Math, Module, Op, Value};

const ALL: u8 = u8::MAX;

/// A count above a value's own width says that something sees how it is extended.
pub(super) fn seen_bits(m: &Module) -> Arena<Value, u8> {
    let mut seen = m.value_table::<u8>();
    m.visit_declared_values(&mut |value| seen[value] = ALL);
    let mut instructions = Vec::new();
    for root in m.roots() {
        m.visit(root, &mut |value| instructions.push(value));
    }
    for user in instructions.into_iter().rev() {
        for (index, operand) in m.args(user).enumerate() {
            if m.op(operand).is_derived_place() {
                m.inputs(operand, &mut |index| seen[index] = ALL);
            } else {
                seen[operand] = seen[operand].max(asked_of(m, user, index, seen[user]));
            }
        }
    }
    seen
}

/// How many low bits of the operand at `index` decide the `seen` low bits of `user`.
fn asked_of(m: &Module, user: Value, index: usize, seen: u8) -> u8 {
    use Binary::{Add, And, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
    let (op, ty) = (m.op(user), m.ty(user));
    let Some((result, operand)) = ty.scalar().zip(m.ty(m.arg(user, index)).scalar()) else { return ALL };
    let seen = seen.min(result.bits);
    let largest_literal = |index| m.literal_bits(m.arg(user, index))?.into_iter().max();
    match (op, index) {
        (Op::Bitcast, _) if !result.is_integer() || result.bits != operand.bits => operand.bits,
        _ if !result.is_integer() => ALL,
        (Op::Binary(And), _) => {
            largest_literal(1 - index).map_or(seen, |mask| seen.min((u64::BITS - mask.leading_zeros()) as u8))
        }
        (Op::Binary(ShiftRight), 0) => {
            largest_literal(1).and_then(|distance| seen.checked_add(distance.try_into().ok()?)).unwrap_or(ALL)
        }
        (Op::Binary(Add | Subtract | Multiply | Or | Xor) | Op::Math(Math::Dot) | Op::Negate | Op::Not, _)
        | (Op::Let | Op::Construct | Op::Swizzle(_) | Op::Select | Op::Convert | Op::Bitcast, _)
        | (Op::Binary(ShiftLeft) | Op::Extract, 0) => seen,
        _ => ALL,
    }
}
