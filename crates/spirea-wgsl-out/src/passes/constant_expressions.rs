//! Keeps WGSL from working out at compile time what SPIR-V leaves to run time.
//!
//! There an overflow, a division by zero, a large shift, an index out of range or an infinity is an error, even in code
//! that never runs. An operand that has been through a `let` is no longer known. naga still finds a divisor, a shift or
//! an index behind one, so those go through a variable. A divisor or a shift that the pipeline sets is made safe
//! instead, and the driver still knows it.

use spirea_back::print::literals::is_finite_literal;
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::{Arena, Binary, Edit, Handle, Has, Kind, Length, Math, Module, Name, Op, Scalar, Type, Value, Values};

use super::subgroups::MAX_LANES;

/// When WGSL knows a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    #[default]
    AtRunTime,
    /// At run time by the specification, but naga works it out.
    BehindLet,
    WithThePipeline,
    AtOnce,
}

pub(super) fn defer_constant_expressions(m: &mut Module) {
    if !m.blocks[m.overrides].is_empty() {
        m.rewrite(m.overrides, |m, value| without_failure(m, value).map_or(Edit::Keep, Edit::Replace));
    }
    let mut deferrer = Deferrer { known: m.value_table(), has_overrides: !m.blocks[m.overrides].is_empty() };
    let has_infinities = m.has(Has::INFINITY);
    for value in m.blocks[m.overrides].clone() {
        m.origin = m[value].origin;
        if m.args(value).any(|arg| m.op(arg).is_literal() && !is_finite_literal(m, arg)) || overflows_f16(m, value) {
            let error = m.refuse(UNSUPPORTED_OPERATION, "an override cannot be infinite or NaN");
            m.refusals.push(error.help("use a default that is finite, also as a 16-bit float if it is made one"));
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
}

/// Whether `value` narrows a literal, or the default of an override, that is too large for 16 bits.
fn overflows_f16(m: &Module, value: Value) -> bool {
    const LARGEST: f64 = 65_504.0;
    let op = m.op(value);
    let source = m.arg(value, 0);
    let default = if let Op::Override(_) = m.op(source) { m.arg(source, 0) } else { source };
    let narrows = op == Op::Math(Math::QuantizeToF16) || op == Op::Convert && m.ty(value).scalar() == Some(Scalar::F16);
    narrows && m.literal_numbers(default).is_some_and(|numbers| numbers.iter().any(|it| it.abs() > LARGEST))
}

/// An override's expression has no `let`, so it gets a form that no values can make an error of.
fn without_failure(m: &mut Module, value: Value) -> Option<Value> {
    let (Op::Binary(op), [left, right]) = (m.op(value), m.first_args(value)) else { return None };
    let is_safe = right_operand_rule(m, op, right).is_none_or(|rule| always_obeys(m, right, &rule));
    let right = if is_safe { right } else { made_safe(m, op, right) };
    if op != Binary::ShiftLeft {
        return (!is_safe).then(|| m.binary(op, left, right));
    }
    // To shift a set bit out is an error, while a product wraps.
    let one = m.number(m.ty(right), 1.0);
    let power = m.binary(Binary::ShiftLeft, one, right);
    let power = m.bitcast(power, m.ty(left));
    Some(if all_numbers(m, left, |it| it == 1.0) { power } else { m.binary(Binary::Multiply, left, power) })
}

/// A right operand that obeys its [rule](right_operand_rule), and gives what WGSL gives at run time.
fn made_safe(m: &mut Module, op: Binary, right: Value) -> Value {
    if matches!(op, Binary::ShiftLeft | Binary::ShiftRight) {
        return m.binary_with(Binary::And, right, 31);
    }
    let one = m.number(m.ty(right), 1.0);
    if m.ty(right).kind() == Some(Kind::Unsigned) && !m.op(right).is_literal() {
        return m.math(Math::Max, &[right, one]);
    }
    let is_zero = m.binary_with(Binary::Equal, right, 0);
    m.select(is_zero, one, right)
}

/// Whether `value` is a literal that obeys `rule`, or a choice between two.
fn always_obeys(m: &Module, value: Value, rule: &impl Fn(f64) -> bool) -> bool {
    match m.op(value) {
        Op::Select => m.args(value).skip(1).all(|choice| all_numbers(m, choice, rule)),
        _ => all_numbers(m, value, rule),
    }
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

fn defer_through_variable(m: &mut Module, value: Value) -> Value {
    let variable = m.named_local("value", m.ty(value));
    m.store(variable, value);
    m.load(variable)
}

fn all_numbers(m: &Module, value: Value, test: impl Fn(f64) -> bool) -> bool {
    m.literal_numbers(value).is_some_and(|numbers| numbers.into_iter().all(test))
}

/// What WGSL asks of each component of a right operand that it knows, whatever the left one is.
fn right_operand_rule(m: &Module, op: Binary, right: Value) -> Option<fn(f64) -> bool> {
    match op {
        Binary::Divide | Binary::Remainder if m.ty(right).is_integer() => Some(|divisor| divisor != 0.0),
        Binary::ShiftLeft | Binary::ShiftRight => Some(|distance| distance < 32.0),
        _ => None,
    }
}

struct Deferrer {
    known: Arena<Value, Known>,
    /// naga puts the overrides' values in, and then works out all that it can, through every `let`.
    has_overrides: bool,
}

impl Deferrer {
    #[inline]
    fn when(&self, m: &Module, value: Value) -> Known {
        if m.op(value).is_literal() { Known::AtOnce } else { self.known.get(value).copied().unwrap_or_default() }
    }

    /// A quick test that clears most instructions.
    #[inline]
    fn is_plainly_safe(&self, m: &Module, value: Value) -> bool {
        let first = m.arg(value, 0);
        let is_late = |operand| self.when(m, operand) == Known::AtRunTime;
        match m.op(value) {
            Op::Load | Op::Store if !m.has(Has::OPEN_INDEX) => true,
            Op::Load | Op::Store => !matches!(m.op(first), Op::Access) || self.has_safe_indices(m, first),
            Op::Extract => is_late(first) && self.is_safe_index(m, m.ty(first), m.arg(value, 1)),
            Op::Binary(op) if right_operand_rule(m, op, m.arg(value, 1)).is_some() => false,
            Op::Math(math) if has_checked_argument(math) => false,
            Op::Construct | Op::Binary(_) | Op::Math(_) | Op::Select => m.args(value).any(is_late),
            Op::Let | Op::Swizzle(_) | Op::Negate | Op::Not | Op::Convert | Op::Bitcast => is_late(first),
            Op::If(..) | Op::Loop(..) | Op::Break(_) | Op::Return => true,
            _ => false,
        }
    }

    fn defer_operands(&mut self, m: &mut Module, value: Value) {
        let mut known = Known::AtOnce;
        for index in 0..m.arg_count(value) {
            let deferred = self.defer_operand(m, value, index);
            deferred.into_iter().for_each(|deferred| m.set_arg(value, index, deferred));
            known = known.min(self.when(m, m.arg(value, index)));
        }
        if known == Known::AtRunTime {
            return;
        }
        let op = m.op(value);
        let behind_let = if self.has_overrides { Known::BehindLet } else { Known::AtRunTime };
        self.known[value] = match can_fail(m, value, known) {
            None if op == Op::Let => Known::BehindLet,
            None => Known::AtRunTime,
            Some(_) if known == Known::BehindLet => behind_let,
            Some(false) if m[value].name == Name::NONE => known,
            Some(false) => Known::BehindLet,
            Some(true) => {
                let deferred = defer(m, m.arg(value, 0));
                m.set_arg(value, 0, deferred);
                behind_let
            }
        };
    }

    /// WGSL checks some operands whenever it knows them, whatever the others are.
    fn defer_operand(&mut self, m: &mut Module, value: Value, index: usize) -> Option<Value> {
        let operand = m.arg(value, index);
        let is_safe = match (m.op(value), index) {
            _ if matches!(m.op(operand), Op::Access) => {
                return (!self.has_safe_indices(m, operand)).then(|| self.defer_indices(m, operand));
            }
            (Op::Binary(op), 1) if let Some(rule) = right_operand_rule(m, op, operand) => {
                let is_safe = self.obeys(m, operand, &rule);
                if !is_safe && self.depends_on_overrides(m, operand) {
                    return Some(self.made_safe(m, op, operand));
                }
                is_safe
            }
            (Op::Extract, 1) => self.is_safe_index(m, m.ty(m.arg(value, 0)), operand),
            (Op::Math(_) | Op::Intrinsic(_), _) if self.when(m, operand) > Known::BehindLet => {
                return (!is_safe_argument(m, value, index)).then(|| defer(m, operand));
            }
            _ => true,
        };
        (!is_safe).then(|| defer_through_variable(m, operand))
    }

    fn depends_on_overrides(&self, m: &Module, operand: Value) -> bool {
        self.has_overrides && matches!(self.when(m, m.under_lets(operand)), Known::WithThePipeline | Known::BehindLet)
    }

    fn made_safe(&mut self, m: &mut Module, op: Binary, right: Value) -> Value {
        let known = self.when(m, right);
        let safe = made_safe(m, op, right);
        while self.known.len() <= safe.index() {
            self.known.push(Known::AtRunTime);
        }
        self.known[safe] = known;
        safe
    }

    /// Whether `rule` holds of each component of `operand` that a compiler can find.
    fn obeys(&self, m: &Module, operand: Value, rule: &impl Fn(f64) -> bool) -> bool {
        let value = m.under_lets(operand);
        match m.op(value) {
            op if op.is_literal() => all_numbers(m, value, rule),
            Op::Construct => m.args(value).all(|part| self.obeys(m, part, rule)),
            _ => self.when(m, value) == Known::AtRunTime || always_obeys(m, value, rule),
        }
    }

    #[inline]
    fn is_safe_index(&self, m: &Module, ty: Type, index: Value) -> bool {
        if matches!(ty, Type::Struct(_)) || self.when(m, index) == Known::AtRunTime {
            return true;
        }
        let is_runtime = m.types.as_array(ty).is_some_and(|array| array.length == Length::Runtime);
        let count = m.types.part_count(ty).unwrap_or(if is_runtime { i32::MAX as u32 } else { 1 });
        m.constant_index(m.under_lets(index)).is_some_and(|index| index < count)
    }

    fn has_safe_indices(&self, m: &Module, place: Value) -> bool {
        let is_member = m.arg_count(place) == 2 && matches!(m.ty(m.arg(place, 0)), Type::Struct(_));
        is_member || m.steps(place).all(|(ty, index)| self.is_safe_index(m, ty, index))
    }

    #[cold]
    fn defer_indices(&self, m: &mut Module, place: Value) -> Value {
        m.path(place).collect::<Values>().into_iter().fold(m.root(place), |outer, index| {
            let is_safe = self.is_safe_index(m, m.ty(outer), index);
            let index = if is_safe { index } else { defer_through_variable(m, index) };
            m.access(outer, &[index])
        })
    }
}

/// Whether [`is_safe_argument`] has a rule for the function.
fn has_checked_argument(math: Math) -> bool {
    matches!(math, Math::Clamp | Math::SmoothStep | Math::ExtractBits | Math::InsertBits | Math::Ldexp)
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
        Op::Binary(Divide | Remainder) if has_type && is_exact => {
            m.ty(value).kind() == Some(Kind::Signed) && !all_numbers(m, m.arg(value, 1), |divisor| divisor != -1.0)
        }
        Op::Not | Op::Negate | Op::Select => !has_type,
        Op::Convert => !(has_type && m.ty(value).scalar() == Some(Scalar::F32)),
        Op::Bitcast => !(has_type && is_exact),
        Op::Binary(_) | Op::Math(_) => true,
        Op::Intrinsic(_) if m.effects(value).is_empty() => true,
        _ => return None,
    })
}
