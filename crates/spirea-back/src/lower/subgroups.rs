//! Subgroup operations that some targets lack, written with plain shuffles, reductions and sums.

use smallvec::smallvec;
use spirea_ir::{Binary, BuiltIn, Kind, Module, Reduction, Subgroup, Type, Value, Values};

/// Builds an operation that the target has, with this result and these operands.
pub type Native = fn(&mut Module, Subgroup, Type, Values) -> Value;

/// The lane that a shuffle by a mask or a distance reads.
pub fn shuffled_lane(m: &mut Module, shuffle: Subgroup, distance: Value) -> Value {
    let step = match shuffle {
        Subgroup::ShuffleXor => Binary::Xor,
        Subgroup::ShuffleUp => Binary::Subtract,
        _ => Binary::Add,
    };
    let own = m.read_built_in(BuiltIn::SubgroupLocalInvocationId, Type::U32);
    m.binary(step, own, distance)
}

/// Makes a scan or a clustered reduction of floats or words, from one whole reduction for each lane or cluster.
pub fn reduce_in_turns(
    m: &mut Module,
    (op, reduction): (Subgroup, Reduction),
    args: &[Value],
    native: Native,
) -> Value {
    let (value, ty) = (args[0], m.ty(args[0]));
    let [own, turns] = if let Subgroup::ClusteredReduce(_) = op {
        [BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupSize].map(|built_in| {
            let lanes = m.read_built_in(built_in, Type::U32);
            m.binary(Binary::Divide, lanes, args[1])
        })
    } else {
        let one = m.u32(1);
        [Subgroup::ExclusiveScan, Subgroup::Reduce].map(|sum| native(m, sum(Reduction::Add), Type::U32, smallvec![one]))
    };
    let covers = match op {
        Subgroup::InclusiveScan(_) => Binary::LessEqual,
        Subgroup::ExclusiveScan(_) => Binary::Less,
        _ => Binary::Equal,
    };
    let identity = m.number(ty, identity(reduction, ty));
    let result = m.named_local("reduced", ty);
    m.count_to(turns, |m, turn| {
        let (is_covered, is_own) = (m.binary(covers, own, turn), m.binary(Binary::Equal, own, turn));
        let share = m.select(is_covered, value, identity);
        let reduced = native(m, Subgroup::Reduce(reduction), ty, smallvec![share]);
        let kept = m.load(result);
        let chosen = m.select(is_own, reduced, kept);
        m.store(result, chosen);
    });
    m.load(result)
}

/// The value that adds nothing to a reduction.
fn identity(reduction: Reduction, ty: Type) -> f64 {
    let (lowest, highest) = match ty.kind() {
        Some(Kind::Float) => (f64::NEG_INFINITY, f64::INFINITY),
        Some(Kind::Signed) => (i32::MIN.into(), i32::MAX.into()),
        _ => (0.0, u32::MAX.into()),
    };
    match reduction {
        Reduction::Add | Reduction::Or | Reduction::Xor => 0.0,
        Reduction::Multiply => 1.0,
        Reduction::Min => highest,
        Reduction::Max => lowest,
        Reduction::And => -1.0,
    }
}
