//! Turns subgroup and quad operations into calls of WGSL's functions, which take numbers but not Booleans.

use spirea_back::lower::numbers::widen_subgroup_operations;
use spirea_back::lower::subgroups::{reduce_in_turns, shuffled_lane};
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    Binary, Edit, Effects, Has, Kind, Length, Module, Op, Reduction, Result, Scalar, Stage, Subgroup, Type, Value,
    Values,
};
use spirea_wgsl_spec::Enable;

use super::numbers::number_rules;
use crate::context::{Context, add_once};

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
            args[1] = shuffled_lane(m, op, args[1]);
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
        Reduce(reduction) => reducer(reduction),
        InclusiveScan(Add) => "subgroupInclusiveAdd",
        InclusiveScan(Multiply) => "subgroupInclusiveMul",
        ExclusiveScan(Add) => "subgroupExclusiveAdd",
        ExclusiveScan(Multiply) => "subgroupExclusiveMul",
        InclusiveScan(reduction) | ExclusiveScan(reduction) | ClusteredReduce(reduction) => {
            return reduce_in_turns(m, (op, reduction), &args, lower);
        }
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

fn reducer(reduction: Reduction) -> &'static str {
    match reduction {
        Reduction::Add => "subgroupAdd",
        Reduction::Multiply => "subgroupMul",
        Reduction::Min => "subgroupMin",
        Reduction::Max => "subgroupMax",
        Reduction::And => "subgroupAnd",
        Reduction::Or => "subgroupOr",
        Reduction::Xor => "subgroupXor",
    }
}
