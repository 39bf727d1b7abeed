//! Makes signed arithmetic wrap, as SPIR-V's does, for a target in which an overflow is undefined.
//!
//! The arithmetic is done on unsigned numbers. The step of a counter that its loop's test keeps in range stays as it is,
//! since readers and unrollers both look for that.

use rustc_hash::FxHashSet;
use spirea_ir::{Binary, Block, Edit, Has, Inst, Kind, Marks, Math, Module, Name, Op, Value};

/// It runs after each lowering that adds signed arithmetic.
pub fn wrap_signed_arithmetic(m: &mut Module) {
    let mut safe_steps = FxHashSet::default();
    if m.has(Has::LOOP) {
        m.visit_constructs(&mut |value| safe_steps.extend(bounded_step(m, value)));
    }
    m.rewrite_all(|m, value| {
        let Inst { op, ty, name, marks, .. } = m[value];
        if matches!(op, Op::Bitcast)
            && matches!(m.op(m.arg(value, 0)), Op::Bitcast)
            && name == Name::NONE
            && marks.is_empty()
        {
            return Edit::Replace(m.bitcast(m.arg(value, 0), ty));
        } else if ty.kind() != Some(Kind::Signed) {
            return Edit::Keep;
        }
        let [left, right] = m.first_args(value);
        let wrapped = match op {
            Op::Binary(op @ (Binary::Add | Binary::Subtract | Binary::Multiply | Binary::ShiftLeft))
                if !safe_steps.contains(&value) =>
            {
                let [left, right] = [left, right].map(|it| m.with_kind(it, Kind::Unsigned));
                let bits = m.binary(op, left, right);
                m.bitcast(bits, ty)
            }
            Op::Negate => negate(m, left),
            Op::Math(Math::Abs) => {
                let negated = negate(m, left);
                m.math(Math::Max, &[left, negated])
            }
            _ => return Edit::Keep,
        };
        m[wrapped].marks |= marks & Marks::NON_UNIFORM;
        Edit::Replace(wrapped)
    });
}

fn negate(m: &mut Module, value: Value) -> Value {
    let bits = m.with_kind(value, Kind::Unsigned);
    let zero = m.zero(m.ty(bits));
    let negated = m.binary(Binary::Subtract, zero, bits);
    m.bitcast(negated, m.ty(value))
}

/// The addition or subtraction that steps the counter of a loop, if the loop ends before that can overflow.
fn bounded_step(m: &Module, repeat: Value) -> Option<Value> {
    let Op::Loop(body, continuing) = m.op(repeat) else { return None };
    let exit = opening_test(m, repeat, body)?;
    let (Op::Binary(comparison), [tested, bound]) = (m.op(exit), m.first_args(exit)) else { return None };
    let (counter, scalar) = (m.arg(tested, 0), m.ty(tested).scalar()?);
    if !matches!(m.op(tested), Op::Load) || !matches!(m.op(counter), Op::Local) || !m.blocks[body].contains(&tested) {
        return None;
    }
    let store = only_write(m, [body, continuing], counter).filter(|it| m.blocks[continuing].contains(it))?;
    let step = m.arg(store, 1);
    let [old, stride] = m.first_args(step);
    let reads_counter =
        |it| matches!(m.op(it), Op::Load) && m.arg(it, 0) == counter && m.blocks[continuing].contains(&it);
    let follows_test = m.blocks[continuing].contains(&step) || is_after(m, body, step, exit);
    if scalar.kind != Kind::Signed || scalar.bits != 32 || !follows_test || old != tested && !reads_counter(old) {
        return None;
    }
    let number = |value| m.literal_numbers(value).map(|numbers| numbers[0]);
    let change = match m.op(step) {
        Op::Binary(Binary::Add) => number(stride)?,
        Op::Binary(Binary::Subtract) => -number(stride)?,
        _ => return None,
    };
    let [least, greatest] = [i32::MIN, i32::MAX].map(f64::from);
    let (low, high) = match comparison {
        Binary::GreaterEqual => (least, number(bound).unwrap_or(greatest) - 1.0),
        Binary::Greater => (least, number(bound).unwrap_or(greatest)),
        Binary::LessEqual => (number(bound).unwrap_or(least) + 1.0, greatest),
        Binary::Less => (number(bound).unwrap_or(least), greatest),
        _ => return None,
    };
    (low + change >= least && high + change <= greatest).then_some(step)
}

/// The condition on which the first branch of `body` leaves the loop.
fn opening_test(m: &Module, repeat: Value, body: Block) -> Option<Value> {
    let test = m.blocks[body].iter().copied().find(|&it| m.op(it).affects_control())?;
    let Op::If(then, _) = m.op(test) else { return None };
    let jump = m.blocks[then].iter().copied().find(|&it| m.op(it).affects_control())?;
    (m.op(jump) == Op::Break(repeat)).then(|| m.arg(test, 0))
}

/// Whether `value` is in `body`, behind the branch on `condition`.
fn is_after(m: &Module, body: Block, value: Value, condition: Value) -> bool {
    let is_test = |it: Value| matches!(m.op(it), Op::If(..)) && m.arg(it, 0) == condition;
    m.blocks[body].iter().skip_while(|&&it| !is_test(it)).any(|&it| it == value)
}

/// The store to `variable`, if nothing else in `blocks` may write that.
fn only_write(m: &Module, blocks: [Block; 2], variable: Value) -> Option<Value> {
    let (mut last, mut count) = (Value::NONE, 0);
    for block in blocks {
        m.visit(block, &mut |value| {
            if !matches!(m.op(value), Op::Load) && m.args(value).any(|it| it == variable) {
                last = value;
                count += 1;
            }
        });
    }
    (count == 1 && matches!(m.op(last), Op::Store)).then_some(last)
}
