//! Turns subgroup and quad operations into calls of WGSL's functions, which take numbers but not Booleans.

use spirea_back::lower::numbers::widen_subgroup_operations;
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    Binary, BuiltIn, Edit, Effects, Has, Kind, Length, Module, Op, Reduction, Result, Scalar, Stage, Subgroup, Type,
    Value, Values,
};

use super::numbers::number_rules;
use crate::context::{Context, Enable, add_once};

/// The most invocations in a subgroup.
pub(super) const MAX_LANES: u32 = 128;

pub(super) fn lower_subgroups(m: &mut Module, cx: &mut Context) -> Result {
    if !m.has(Has::SUBGROUP) {
        return Ok(());
    }
    widen_subgroup_operations(m, number_rules(cx));
    let is_in_vertex_shader = Usage::of(m).reached_from(m, |stage| stage == Stage::Vertex);
    for function in m.live_functions() {
        m.try_rewrite(m.functions[function].body, &mut |m, value| {
            let Op::Subgroup(op) = m.op(value) else { return Ok(Edit::Keep) };
            if is_in_vertex_shader[function] {
                return Err(m
                    .refuse(UNSUPPORTED_OPERATION, "WGSL has no subgroup operations in vertex shaders")
                    .help("do this work in a compute shader"));
            }
            cx.enable(Enable::Subgroups);
            add_once(&mut cx.silenced, "subgroup_uniformity");
            let ty = m.ty(value);
            let mut args = m.arg_list(value);
            if ty.kind() != Some(Kind::Bool) || matches!(op, Subgroup::Elect | Subgroup::All | Subgroup::Any) {
                return Ok(Edit::Replace(lower(m, op, ty, args)));
            }
            let numbers = ty.with_scalar(Scalar::U32);
            args[0] = m.convert(args[0], numbers);
            let result = lower(m, op, numbers, args);
            Ok(Edit::Replace(m.binary_with(Binary::NotEqual, result, 0)))
        })?;
    }
    Ok(())
}

fn lower(m: &mut Module, op: Subgroup, ty: Type, mut args: Values) -> Value {
    use {Reduction::*, Subgroup::*};
    let literal_lane = args.get(1).and_then(|&lane| m.constant_index(lane));
    let name = match op {
        Elect => "subgroupElect",
        All => "subgroupAll",
        Any => "subgroupAny",
        Ballot => "subgroupBallot",
        Broadcast if literal_lane.is_some_and(|lane| lane < MAX_LANES) => "subgroupBroadcast",
        BroadcastFirst => "subgroupBroadcastFirst",
        Broadcast | Shuffle => "subgroupShuffle",
        // WGSL wants the same distance in every invocation, and SPIR-V does not.
        ShuffleXor | ShuffleUp | ShuffleDown if literal_lane.is_none() => {
            let step = match op {
                ShuffleXor => Binary::Xor,
                ShuffleUp => Binary::Subtract,
                _ => Binary::Add,
            };
            let own = m.read_built_in(BuiltIn::SubgroupLocalInvocationId, Type::U32);
            args[1] = m.binary(step, own, args[1]);
            "subgroupShuffle"
        }
        ShuffleXor => "subgroupShuffleXor",
        ShuffleUp => "subgroupShuffleUp",
        ShuffleDown => "subgroupShuffleDown",
        QuadBroadcast if literal_lane.is_some_and(|lane| lane < 4) => "quadBroadcast",
        QuadBroadcast => return quad_broadcast(m, args[0], args[1]),
        QuadSwapX => "quadSwapX",
        QuadSwapY => "quadSwapY",
        QuadSwapDiagonal => "quadSwapDiagonal",
        Reduce(reduction) => reducer(reduction, ty).0,
        InclusiveScan(Add) => "subgroupInclusiveAdd",
        InclusiveScan(Multiply) => "subgroupInclusiveMul",
        ExclusiveScan(Add) => "subgroupExclusiveAdd",
        ExclusiveScan(Multiply) => "subgroupExclusiveMul",
        InclusiveScan(reduction) => return scan(m, reduction, args[0], Binary::LessEqual),
        ExclusiveScan(reduction) => return scan(m, reduction, args[0], Binary::Less),
        ClusteredReduce(reduction) => return reduce_clusters(m, reduction, args[0], args[1]),
    };

    m.call_intrinsic(name, Effects::CONVERGES, ty, &args)
}

/// WGSL wants a literal lane, so this reads all four.
fn quad_broadcast(m: &mut Module, value: Value, lane: Value) -> Value {
    let ty = m.ty(value);
    let all = m.types.array(ty, Length::Fixed(4));
    let all =
        m.construct_with(all, |m, each| m.call_intrinsic("quadBroadcast", Effects::CONVERGES, ty, &[value, each]));
    m.extract(all, lane)
}

/// WGSL's function for a reduction, and the value that adds nothing to it.
fn reducer(reduction: Reduction, ty: Type) -> (&'static str, f64) {
    let (lowest, highest) = match ty.kind() {
        Some(Kind::Float) => (f64::NEG_INFINITY, f64::INFINITY),
        Some(Kind::Signed) => (i32::MIN.into(), i32::MAX.into()),
        _ => (0.0, u32::MAX.into()),
    };
    match reduction {
        Reduction::Add => ("subgroupAdd", 0.0),
        Reduction::Multiply => ("subgroupMul", 1.0),
        Reduction::Min => ("subgroupMin", highest),
        Reduction::Max => ("subgroupMax", lowest),
        Reduction::And => ("subgroupAnd", -1.0),
        Reduction::Or => ("subgroupOr", 0.0),
        Reduction::Xor => ("subgroupXor", 0.0),
    }
}

fn scan(m: &mut Module, reduction: Reduction, value: Value, covers: Binary) -> Value {
    let one = m.u32(1);
    let [rank, active] = ["subgroupExclusiveAdd", "subgroupAdd"]
        .map(|name| m.call_intrinsic(name, Effects::CONVERGES, Type::U32, &[one]));
    reduce_in_turns(m, reduction, value, [rank, active], covers)
}

fn reduce_clusters(m: &mut Module, reduction: Reduction, value: Value, size: Value) -> Value {
    let turns = [BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupSize].map(|built_in| {
        let lanes = m.read_built_in(built_in, Type::U32);
        m.binary(Binary::Divide, lanes, size)
    });
    reduce_in_turns(m, reduction, value, turns, Binary::Equal)
}

/// Makes one reduction of the whole subgroup for each turn, over the invocations whose own turn `covers` that one.
fn reduce_in_turns(
    m: &mut Module,
    reduction: Reduction,
    value: Value,
    [own, turns]: [Value; 2],
    covers: Binary,
) -> Value {
    let ty = m.ty(value);
    let (name, identity) = reducer(reduction, ty);
    let identity = m.number(ty, identity);
    let result = m.named_local("reduced", ty);
    m.count_to(turns, |m, turn| {
        let (is_covered, is_own) = (m.binary(covers, own, turn), m.binary(Binary::Equal, own, turn));
        let share = m.select(is_covered, value, identity);
        let reduced = m.call_intrinsic(name, Effects::CONVERGES, ty, &[share]);
        let kept = m.load(result);
        let chosen = m.select(is_own, reduced, kept);
        m.store(result, chosen);
    });
    m.load(result)
}
