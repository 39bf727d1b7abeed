//! Keeps WGSL from working out at compile time what SPIR-V leaves to run time.
//!
//! There an overflow, a division by zero, a large shift, an index out of range or an infinity is an error, even in code
//! that never runs. An operand that has been through a `let` is no longer known.

use rustc_hash::FxHashSet;

use super::prelude::*;
use super::subgroups::MAX_LANES;

/// When WGSL knows a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    #[default]
    AtRunTime,
    WithThePipeline,
    AtOnce,
}

pub(super) fn defer_constant_expressions(m: &mut Module, _: &mut Context<'_>) -> Result {
    m.rewrite(m.overrides, |m, value| without_failure(m, value).map_or(Edit::Keep, Edit::Replace));
    let mut deferrer = Deferrer { known: m.value_table() };
    let has_infinities = m.has(Has::INFINITY);
    for value in m.blocks[m.overrides].clone() {
        m.origin = m[value].origin;
        if m.args(value).any(|arg| m.op(arg).is_literal() && !is_finite_literal(m, arg)) || overflows_f16(m, value) {
            return Err(m
                .refuse(UNSUPPORTED_OPERATION, "an override cannot be infinite or NaN")
                .help("use a default that is finite, also as a 16-bit float if it is made one"));
        }
        deferrer.known[value] = Known::WithThePipeline;
    }

    for function in m.live_functions() {
        m.rewrite(m.functions[function].body, |m, value| {
            if has_infinities {
                m.map_inputs(value, &mut without_infinities);
            }
            if !deferrer.is_plainly_safe(m, value) {
                deferrer.defer_operands(m, value);
            }
            Edit::Keep
        });
    }
    Ok(())
}

/// Whether `value` narrows a literal, or the default of an override, that is too large for 16 bits.
fn overflows_f16(m: &Module, value: Value) -> bool {
    const LARGEST: f64 = 65_504.0;
    let (op, source) = (m.op(value), m.arg(value, 0));
    let default = if let Op::Override(_) = m.op(source) { m.arg(source, 0) } else { source };
    let narrows = op == Op::Math(Math::QuantizeToF16) || op == Op::Convert && m.ty(value).scalar() == Some(Scalar::F16);
    narrows && m.literal_numbers(default).is_some_and(|numbers| numbers.iter().any(|it| it.abs() > LARGEST))
}

/// An override's expression has no `let`, so it gets a form that no values can make an error of.
fn without_failure(m: &mut Module, value: Value) -> Option<Value> {
    let (Op::Binary(op), [left, mut right]) = (m.op(value), m.first_args(value)) else { return None };
    let is_safe = is_safe_right_operand(m, op, right);
    if !is_safe && matches!(op, Binary::ShiftLeft | Binary::ShiftRight) {
        right = m.binary_with(Binary::And, right, 31);
    } else if !is_safe {
        let (is_zero, one) = (m.binary_with(Binary::Equal, right, 0), m.number(m.ty(right), 1.0));
        right = m.select(is_zero, one, right);
    }
    if op != Binary::ShiftLeft {
        return (!is_safe).then(|| m.binary(op, left, right));
    }
    // To shift a set bit out is an error, while a product wraps.
    let one = m.number(m.ty(right), 1.0);
    let power = m.binary(Binary::ShiftLeft, one, right);
    let power = m.bitcast(power, m.ty(left));
    Some(if all_numbers(m, left, |it| it == 1.0) { power } else { m.binary(Binary::Multiply, left, power) })
}

pub(super) fn is_finite_literal(m: &Module, value: Value) -> bool {
    /// A literal may hold another one twice, so each is looked at once.
    fn is_finite(m: &Module, literal: Value, seen: &mut FxHashSet<Value>) -> bool {
        match (m.op(literal), m.ty(literal)) {
            (Op::Constant(bits), Type::Scalar(scalar)) => scalar.kind != Kind::Float || scalar.decode(bits).is_finite(),
            _ => !seen.insert(literal) || m.args(literal).all(|part| is_finite(m, part, seen)),
        }
    }
    m.op(value).is_literal() && (!m.has(Has::INFINITY) || is_finite(m, value, &mut FxHashSet::default()))
}

/// WGSL has no way to write an infinity or a NaN, but can cast the bits of one.
fn without_infinities(m: &mut Module, value: Value) -> Value {
    match (m.op(value), m.ty(value)) {
        (op, _) if !op.is_literal() || m.is_overgrown() || is_finite_literal(m, value) => value,
        (Op::Constant(bits), Type::Scalar(scalar)) => {
            let number = scalar.decode(bits);
            let bits = m.constant(Scalar::U32, if scalar == Scalar::F32 { bits } else { Scalar::F32.encode(number) });
            let bits = defer(m, bits);
            m[bits].name = m.add_name(if number.is_nan() { "nan_bits" } else { "infinity_bits" });
            let float = m.bitcast(bits, Type::F32);
            m.convert(float, Type::Scalar(scalar))
        }
        (_, ty) => {
            let parts: Values = m.arg_list(value).into_iter().map(|part| without_infinities(m, part)).collect();
            m.emit(Op::Construct, ty, &parts)
        }
    }
}

fn defer(m: &mut Module, value: Value) -> Value {
    m.emit(Op::Let, m.ty(value), &[value])
}

fn all_numbers(m: &Module, value: Value, test: impl Fn(f64) -> bool) -> bool {
    m.literal_numbers(value).is_some_and(|numbers| numbers.into_iter().all(test))
}

fn is_safe_right_operand(m: &Module, op: Binary, right: Value) -> bool {
    match op {
        Binary::Divide | Binary::Remainder => !m.ty(right).is_integer() || all_numbers(m, right, |it| it != 0.0),
        Binary::ShiftLeft | Binary::ShiftRight => all_numbers(m, right, |it| it < 32.0),
        _ => true,
    }
}

struct Deferrer {
    known: Arena<Value, Known>,
}

impl Deferrer {
    #[inline(always)]
    fn when(&self, m: &Module, value: Value) -> Known {
        if m.op(value).is_literal() { Known::AtOnce } else { self.known.get(value).copied().unwrap_or_default() }
    }

    /// A quick test that clears most instructions.
    #[inline(always)]
    fn is_plainly_safe(&self, m: &Module, value: Value) -> bool {
        let first = m.arg(value, 0);
        match m.op(value) {
            Op::Load | Op::Store => !matches!(m.op(first), Op::Access) || self.has_safe_indices(m, first),
            Op::Construct | Op::Swizzle(_) | Op::Binary(Binary::Add | Binary::Subtract | Binary::Multiply) => {
                self.when(m, first) == Known::AtRunTime
            }
            _ => false,
        }
    }

    fn defer_operands(&mut self, m: &mut Module, value: Value) {
        let mut known = Known::AtOnce;
        for index in 0..m.arg_count(value) {
            let arg = m.arg(value, index);
            let mut when = self.when(m, arg);
            if matches!(m.op(arg), Op::Access) && !self.has_safe_indices(m, arg) {
                let place = self.defer_indices(m, arg);
                m.set_arg(value, index, place);
            } else if when != Known::AtRunTime && !is_safe_operand(m, value, index) {
                let deferred = defer(m, arg);
                m.set_arg(value, index, deferred);
                when = Known::AtRunTime;
            }
            known = known.min(when);
        }
        if known == Known::AtRunTime {
            return;
        }
        match can_fail(m, value, known) {
            Some(true) => {
                let deferred = defer(m, m.arg(value, 0));
                m.set_arg(value, 0, deferred);
            }
            Some(false) if m[value].name == Name::NONE => self.known[value] = known,
            _ => {}
        }
    }

    #[inline(always)]
    fn is_safe_index(&self, m: &Module, ty: Type, index: Value) -> bool {
        matches!(ty, Type::Struct(_)) || self.when(m, index) == Known::AtRunTime || is_in_range(m, ty, index)
    }

    fn has_safe_indices(&self, m: &Module, place: Value) -> bool {
        let mut ty = m.ty(m.root(place));
        (1..m.arg_count(place)).map(|step| m.arg(place, step)).all(|index| {
            let part = m.part_type(ty, index);
            self.is_safe_index(m, std::mem::replace(&mut ty, part), index)
        })
    }

    fn defer_indices(&self, m: &mut Module, place: Value) -> Value {
        m.path(place).collect::<Values>().into_iter().fold(m.root(place), |outer, index| {
            let index = if self.is_safe_index(m, m.ty(outer), index) { index } else { defer(m, index) };
            m.access(outer, &[index])
        })
    }
}

fn is_in_range(m: &Module, ty: Type, index: Value) -> bool {
    let is_runtime = m.types.as_array(ty).is_some_and(|array| array.length == Length::Runtime);
    let count = m.types.part_count(ty).unwrap_or(if is_runtime { i32::MAX as u32 } else { 1 });
    m.constant_index(index).is_some_and(|index| index < count)
}

/// WGSL checks some operands whenever it knows them, whatever the others are.
#[inline(always)]
fn is_safe_operand(m: &Module, value: Value, index: usize) -> bool {
    match (m.op(value), index) {
        (Op::Binary(op), 1) => is_safe_right_operand(m, op, m.arg(value, 1)),
        (Op::Extract, 1) => is_in_range(m, m.ty(m.arg(value, 0)), m.arg(value, 1)),
        (Op::Math(_) | Op::Intrinsic(_), _) => is_safe_argument(m, value, index),
        _ => true,
    }
}

fn is_safe_argument(m: &Module, value: Value, index: usize) -> bool {
    let [first, second, third, fourth] = m.first_args(value);

    let both = |a, b, test: fn(f64, f64) -> bool| match (m.literal_numbers(a), m.literal_numbers(b)) {
        (Some(a), Some(b)) => a.into_iter().zip(b).all(|(a, b)| test(a, b)),
        // One that is only known at run time stops the check.
        _ => [a, b].iter().any(|&it| matches!(m.op(it), Op::Load | Op::Param | Op::Let)),
    };
    match (m.op(value), index) {
        (Op::Math(Math::Clamp), 1) => both(second, third, |low, high| low <= high),
        (Op::Math(Math::SmoothStep), 0) => both(first, second, |low, high| low < high),
        (Op::Math(Math::ExtractBits), 1) => both(second, third, |offset, count| offset + count <= 32.0),
        (Op::Math(Math::InsertBits), 2) => both(third, fourth, |offset, count| offset + count <= 32.0),
        (Op::Intrinsic(id), 1) if m.intrinsics[id].name.starts_with("subgroupShuffle") => {
            all_numbers(m, second, |lane| lane < MAX_LANES.into())
        }
        (Op::Math(Math::Ldexp), 1) => all_numbers(m, second, |exponent| exponent <= 16.0),
        _ => true,
    }
}

/// Whether working `value` out early can be an error. `None` for what is never worked out early.
fn can_fail(m: &Module, value: Value, known: Known) -> Option<bool> {
    use Binary::*;
    // Literals are written without a type, and WGSL would compute with them at another precision.
    let has_type = known == Known::WithThePipeline;
    let is_exact = m.ty(value).kind() != Some(Kind::Float);
    Some(match m.op(value) {
        Op::Construct | Op::Extract | Op::Swizzle(_) => false,
        Op::Binary(op) if op.is_comparison() => false,
        Op::Binary(Add | Subtract | Multiply | And | Or | Xor | ShiftRight) => !(has_type && is_exact),
        Op::Not | Op::Negate | Op::Select => !has_type,
        Op::Convert => !(has_type && m.ty(value).scalar() == Some(Scalar::F32)),
        Op::Bitcast => !(has_type && is_exact),
        Op::Binary(_) | Op::Math(_) => true,
        _ => return None,
    })
}
