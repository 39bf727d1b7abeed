//! Turns subgroup and quad operations into calls of Metal's functions, which take no Booleans or 64-bit integers.

use spirea_back::lower::numbers::{NumberRules, widen_subgroup_operations};
use spirea_back::lower::subgroups::{reduce_in_turns, shuffled_lane};
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    Binary, BuiltIn, Edit, Effects, Kind, Module, Op, Reduction, Result, Scalar, Stage, Subgroup, Type, Value, Values,
};

use crate::context::{Context, MSL};

const WORDS: NumberRules =
    NumberRules { target: MSL, has_scalar: |scalar| !scalar.is_integer() || scalar.bits == 32, packed_bytes: None };

pub(super) fn lower_subgroups(m: &mut Module, _: &mut Context) -> Result {
    widen_subgroup_operations(m, WORDS);
    let is_in_vertex_shader = Usage::of(m).reached_from(m, |stage| stage == Stage::Vertex);
    for function in m.live_functions() {
        m.try_rewrite(m.functions[function].body, &mut |m, value| match m.op(value) {
            Op::Subgroup(_) if is_in_vertex_shader[function] => Err(m
                .refuse(UNSUPPORTED_OPERATION, "MSL has no SIMD-group functions in vertex functions")
                .help("do this work in a compute shader")),
            Op::Subgroup(op) => Ok(Edit::Replace(lower(m, op, m.ty(value), m.arg_list(value)))),
            _ => Ok(Edit::Keep),
        })?;
    }
    Ok(())
}

fn lower(m: &mut Module, op: Subgroup, ty: Type, mut args: Values) -> Value {
    use {Reduction::*, Subgroup::*};
    let has_literal_lane = args.get(1).is_some_and(|&lane| m.op(lane).is_literal());
    let template = match op {
        Elect => "simd_is_first",
        All => "simd_all",
        Any => "simd_any",
        Ballot => return ballot(m, args[0]),
        _ if ty.kind() == Some(Kind::Bool) => {
            let numbers = ty.with_scalar(Scalar::U32);
            args[0] = m.convert(args[0], numbers);
            let result = lower(m, op, numbers, args);
            return m.convert(result, ty);
        }
        Broadcast => "simd_broadcast",
        BroadcastFirst => "simd_broadcast_first",
        Shuffle => "simd_shuffle",
        ShuffleXor if has_literal_lane && ty.is_integer() => "simd_shuffle_xor",
        ShuffleUp if has_literal_lane => "simd_shuffle_up",
        ShuffleDown if has_literal_lane => "simd_shuffle_down",
        // Metal wants the same distance in every thread, and SPIR-V does not.
        ShuffleXor | ShuffleUp | ShuffleDown => {
            args[1] = shuffled_lane(m, op, args[1]);
            "simd_shuffle"
        }
        QuadBroadcast => "quad_broadcast",
        QuadSwapX => "quad_shuffle_xor($0, 1)",
        QuadSwapY => "quad_shuffle_xor($0, 2)",
        QuadSwapDiagonal => "quad_shuffle_xor($0, 3)",
        Reduce(Add) => "simd_sum",
        Reduce(Multiply) => "simd_product",
        Reduce(Min) => "simd_min",
        Reduce(Max) => "simd_max",
        Reduce(And) => "simd_and",
        Reduce(Or) => "simd_or",
        Reduce(Xor) => "simd_xor",
        InclusiveScan(Add) => "simd_prefix_inclusive_sum",
        InclusiveScan(Multiply) => "simd_prefix_inclusive_product",
        ExclusiveScan(Add) => "simd_prefix_exclusive_sum",
        ExclusiveScan(Multiply) => "simd_prefix_exclusive_product",
        InclusiveScan(reduction) | ExclusiveScan(reduction) | ClusteredReduce(reduction) => {
            return reduce_in_turns(m, (op, reduction), &args, lower);
        }
    };
    m.call_intrinsic(template, Effects::CONVERGES, ty, &args)
}

/// The bits of a vote beyond the size of the SIMD-group are undefined.
fn ballot(m: &mut Module, condition: Value) -> Value {
    const VOTES: Scalar = Scalar { kind: Kind::Unsigned, bits: 64 };
    let template = "ulong(simd_vote::vote_t(simd_ballot($0)))";
    let votes = m.call_intrinsic(template, Effects::CONVERGES, Type::Scalar(VOTES), &[condition]);
    let size = m.read_built_in(BuiltIn::SubgroupSize, Type::U32);
    let (width, ones) = (m.u32(64), m.constant(VOTES, u64::MAX));
    let excess = m.binary(Binary::Subtract, width, size);
    let lanes = m.binary(Binary::ShiftRight, ones, excess);
    let votes = m.binary(Binary::And, votes, lanes);
    let words = m.bitcast(votes, Scalar::U32.times(2));
    m.resize(words, 4)
}
