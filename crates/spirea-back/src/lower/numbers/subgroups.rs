//! Makes subgroup operations on words of those on integers that a target lacks.

use spirea_ir::{Binary, BuiltIn, Edit, Has, Kind, Math, Module, Op, Reduction, Scalar, Subgroup, Type, Value, Values};

use super::pair_arithmetic::{PAIR, words};
use super::{NumberRules, widened};

pub fn widen_subgroup_operations(m: &mut Module, rules: NumberRules) {
    if !m.has(Has::NARROW_INTEGER | Has::LONG_INTEGER) {
        return;
    }
    m.rewrite_all(|m, value| {
        let Op::Subgroup(op) = m.op(value) else { return Edit::Keep };
        let [operand, lane] = m.first_args(value);
        let lane = lane.get().map(|lane| m.convert(lane, Type::U32));
        lane.into_iter().for_each(|lane| m.set_arg(value, 1, lane));
        let (operation, ty) = (Operation { op, lane }, m.ty(value));
        if let Some(scalar) = rules.narrow(ty) {
            Edit::Replace(operation.on_narrow(m, operand, scalar))
        } else if rules.is_long(ty) {
            let components = m.components(operand);
            let results: Values = components.into_iter().map(|it| operation.on_long(m, it)).collect();
            Edit::Replace(m.construct(ty, &results))
        } else {
            Edit::Keep
        }
    });
}

#[derive(Clone, Copy)]
struct Operation {
    op: Subgroup,
    /// Or the size of a cluster.
    lane: Option<Value>,
}

impl Operation {
    fn on(self, m: &mut Module, value: Value) -> Value {
        let operands: Values = [value].into_iter().chain(self.lane).collect();
        m.emit(Op::Subgroup(self.op), m.ty(value), &operands)
    }

    fn on_narrow(self, m: &mut Module, value: Value, scalar: Scalar) -> Value {
        let ty = m.ty(value);
        let wide = m.convert(value, widened(ty));
        let mut result = self.on(m, wide);
        // The first invocation gets the identity of words.
        if let Subgroup::ExclusiveScan(reduction @ (Reduction::Min | Reduction::Max)) = self.op {
            let identity = m.number(widened(ty), scalar.decode(identity(reduction, scalar)));
            result = combine(m, reduction, result, identity);
        }
        m.convert(result, ty)
    }

    fn on_long(self, m: &mut Module, value: Value) -> Value {
        use Subgroup::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
        let (Reduce(reduction) | InclusiveScan(reduction) | ExclusiveScan(reduction) | ClusteredReduce(reduction)) =
            self.op
        else {
            return self.on_each_word(m, value);
        };
        match reduction {
            Reduction::And | Reduction::Or | Reduction::Xor => self.on_each_word(m, value),
            Reduction::Add => self.add_in_digits(m, value),
            Reduction::Multiply | Reduction::Min | Reduction::Max => self.lane_by_lane(m, reduction, value),
        }
    }

    fn on_each_word(self, m: &mut Module, value: Value) -> Value {
        let pair = m.bitcast(value, PAIR);
        let result = self.on(m, pair);
        m.bitcast(result, m.ty(value))
    }

    /// The halves of the low word are added apart, so that their sums keep what they carry.
    fn add_in_digits(self, m: &mut Module, value: Value) -> Value {
        let pair = m.bitcast(value, PAIR);
        let [low, high] = words(m, pair);
        let digits = [m.binary_with(Binary::And, low, u16::MAX), m.binary_with(Binary::ShiftRight, low, 16), high];
        let digits = m.construct(Scalar::U32.times(3), &digits);
        let sums = self.on(m, digits);
        let outer = m.swizzle(sums, &[0, 2]);
        let outer = m.bitcast(outer, m.ty(value).with_kind(Kind::Unsigned));
        let middle = m.part(sums, 1);
        let middle = m.convert(middle, m.ty(outer));
        let middle = m.binary_with(Binary::ShiftLeft, middle, 16);
        let sum = m.binary(Binary::Add, outer, middle);
        m.bitcast(sum, m.ty(value))
    }

    /// Each invocation looks at the value of every active lane in turn.
    fn lane_by_lane(self, m: &mut Module, reduction: Reduction, value: Value) -> Value {
        let ty = m.ty(value);
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let result = m.named_local("reduced", ty);
        let identity = m.constant(scalar, identity(reduction, scalar));
        m.store(result, identity);
        let always = m.bool(true);
        let active = m.emit(Op::Subgroup(Subgroup::Ballot), Scalar::U32.times(4), &[always]);
        let own = m.read_built_in(BuiltIn::SubgroupLocalInvocationId, Type::U32);
        let size = m.read_built_in(BuiltIn::SubgroupSize, Type::U32);
        m.count_to(size, |m, lane| {
            let other = Self { op: Subgroup::Shuffle, lane: Some(lane) }.on_each_word(m, value);
            let mut counts = has_lane(m, active, lane);
            if let Some(is_covered) = self.covers(m, lane, own) {
                counts = m.binary(Binary::And, counts, is_covered);
            }
            let share = m.select(counts, other, identity);
            let so_far = m.load(result);
            let combined = combine(m, reduction, so_far, share);
            m.store(result, combined);
        });
        m.load(result)
    }

    /// Whether the result in the lane `own` takes in the value of `lane`, unless all do.
    fn covers(self, m: &mut Module, lane: Value, own: Value) -> Option<Value> {
        Some(match self.op {
            Subgroup::InclusiveScan(_) => m.binary(Binary::LessEqual, lane, own),
            Subgroup::ExclusiveScan(_) => m.binary(Binary::Less, lane, own),
            _ => {
                let cluster_size = self.lane?;
                let differences = m.binary(Binary::Xor, lane, own);
                m.binary(Binary::Less, differences, cluster_size)
            }
        })
    }
}

fn has_lane(m: &mut Module, ballot: Value, lane: Value) -> Value {
    let [index, position] = [Binary::Divide, Binary::Remainder].map(|op| m.binary_with(op, lane, 32));
    let word = m.extract(ballot, index);
    let lowered = m.binary(Binary::ShiftRight, word, position);
    let bit = m.binary_with(Binary::And, lowered, 1);
    m.binary_with(Binary::Equal, bit, 1)
}

/// The bits of what adds nothing to a minimum, a maximum or a product.
fn identity(reduction: Reduction, scalar: Scalar) -> u64 {
    let [least, greatest] = scalar.limits();
    match reduction {
        Reduction::Min => greatest,
        Reduction::Max => least,
        _ => 1,
    }
}

fn combine(m: &mut Module, reduction: Reduction, left: Value, right: Value) -> Value {
    match reduction {
        Reduction::Min => m.math(Math::Min, &[left, right]),
        Reduction::Max => m.math(Math::Max, &[left, right]),
        _ => m.binary(Binary::Multiply, left, right),
    }
}
