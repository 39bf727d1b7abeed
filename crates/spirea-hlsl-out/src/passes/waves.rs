//! Turns subgroup and quad operations into calls of the wave intrinsics.

use spirea_back::lower::numbers::{NumberRules, widen_subgroup_operations};
use spirea_back::lower::subgroups::{reduce_in_turns, shuffled_lane};
use spirea_ir::{Binary, Edit, Effects, Kind, Module, Op, Reduction, Result, Scalar, Subgroup, Type, Value, Values};

use crate::context::Context;
use crate::model::ShaderModel;

pub(super) fn require_waves(m: &Module, cx: &mut Context) -> Result {
    cx.features.insert("WAVE_OPS");
    cx.require(m, ShaderModel::six(0), "wave operations")
}

pub(super) fn lower_subgroups(m: &mut Module, cx: &mut Context) -> Result {
    widen_subgroup_operations(m, NumberRules { has_scalar: ShaderModel::FIRST.has_scalar(), ..cx.number_rules() });
    m.try_rewrite_all(|m, value| {
        let Op::Subgroup(op) = m.op(value) else { return Ok(Edit::Keep) };
        require_waves(m, cx)?;
        let (ty, mut args) = (m.ty(value), m.arg_list(value));
        if ty.kind() != Some(Kind::Bool) || reduction(op).is_none() {
            return Ok(Edit::Replace(lower(m, op, ty, args)));
        }
        args[0] = m.convert(args[0], ty.with_scalar(Scalar::U32));
        let bits = lower(m, op, m.ty(args[0]), args);
        Ok(Edit::Replace(m.convert(bits, ty)))
    })
}

fn reduction(op: Subgroup) -> Option<Reduction> {
    use Subgroup::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
    if let Reduce(it) | InclusiveScan(it) | ExclusiveScan(it) | ClusteredReduce(it) = op { Some(it) } else { None }
}

fn lower(m: &mut Module, op: Subgroup, ty: Type, mut args: Values) -> Value {
    use {Reduction::*, Subgroup::*};
    let name = match op {
        Elect => "WaveIsFirstLane",
        All => "WaveActiveAllTrue",
        Any => "WaveActiveAnyTrue",
        Ballot => "WaveActiveBallot",
        BroadcastFirst => "WaveReadLaneFirst",
        Broadcast | Shuffle => "WaveReadLaneAt",
        ShuffleXor | ShuffleUp | ShuffleDown => {
            args[1] = shuffled_lane(m, op, args[1]);
            "WaveReadLaneAt"
        }
        QuadBroadcast => "QuadReadLaneAt",
        QuadSwapX => "QuadReadAcrossX",
        QuadSwapY => "QuadReadAcrossY",
        QuadSwapDiagonal => "QuadReadAcrossDiagonal",
        Reduce(And | Or | Xor) if ty.kind() == Some(Kind::Signed) => {
            args[0] = m.with_kind(args[0], Kind::Unsigned);
            let bits = lower(m, op, m.ty(args[0]), args);
            return m.bitcast(bits, ty);
        }
        Reduce(Add) => "WaveActiveSum",
        Reduce(Multiply) => "WaveActiveProduct",
        Reduce(Min) => "WaveActiveMin",
        Reduce(Max) => "WaveActiveMax",
        Reduce(And) => "WaveActiveBitAnd",
        Reduce(Or) => "WaveActiveBitOr",
        Reduce(Xor) => "WaveActiveBitXor",
        ExclusiveScan(Add) => "WavePrefixSum",
        ExclusiveScan(Multiply) => "WavePrefixProduct",
        InclusiveScan(step @ (Add | Multiply)) => {
            let own = args[0];
            let before = lower(m, ExclusiveScan(step), ty, args);
            return m.binary(if step == Add { Binary::Add } else { Binary::Multiply }, before, own);
        }
        InclusiveScan(step) | ExclusiveScan(step) | ClusteredReduce(step) => {
            return reduce_in_turns(m, (op, step), &args, lower);
        }
    };
    m.call_intrinsic(name, Effects::CONVERGES, ty, &args)
}
