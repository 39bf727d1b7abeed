//! Turns subgroup and quad operations into calls of WGSL's functions, which take numbers but not Booleans.

use super::prelude::*;

/// The most invocations in a subgroup.
const MAX_LANES: u32 = 128;

pub(super) fn lower_subgroups(m: &mut Module, cx: &mut Context<'_>) -> Result {
    if !m.has(|op| matches!(op, Op::Subgroup(_))) {
        return Ok(());
    }
    let usage = Usage::of(m);
    let vertex_shaders = m.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex);
    let in_vertex_shaders: Vec<_> = vertex_shaders.map(|entry| usage.reached_from(m, entry.function)).collect();
    for function in m.call_order.clone() {
        m.try_rewrite(m.functions[function].body, &mut |m, value| {
            let Op::Subgroup(op) = m.op(value) else { return Ok(Edit::Keep) };
            if in_vertex_shaders.iter().any(|is_reached| is_reached[function]) {
                return Err(m.refuse(UNSUPPORTED_OPERATION, "WGSL has no subgroup operations in vertex shaders"));
            }
            cx.enable(Enable::Subgroups);
            add_once(&mut cx.silenced, "subgroup_uniformity");
            let (ty, mut args) = (m.ty(value), m.arg_list(value));
            if ty.kind() != Some(Kind::Bool) || matches!(op, Subgroup::Elect | Subgroup::All | Subgroup::Any) {
                return lower(m, op, ty, args).map(Edit::Replace);
            }
            let numbers = ty.with_scalar(Scalar::U32);
            args[0] = m.convert(args[0], numbers);
            let result = lower(m, op, numbers, args)?;
            Ok(Edit::Replace(m.binary_with(Binary::NotEqual, result, 0)))
        })?;
    }
    Ok(())
}

fn lower(m: &mut Module, op: Subgroup, ty: Type, mut args: Values) -> Result<Value> {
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
        ShuffleXor => "subgroupShuffleXor",
        ShuffleUp => "subgroupShuffleUp",
        ShuffleDown => "subgroupShuffleDown",
        QuadBroadcast if literal_lane.is_some_and(|lane| lane < 4) => "quadBroadcast",
        QuadBroadcast => return Ok(quad_broadcast(m, args[0], args[1])),
        QuadSwapX => "quadSwapX",
        QuadSwapY => "quadSwapY",
        QuadSwapDiagonal => "quadSwapDiagonal",
        Reduce(Add) => "subgroupAdd",
        Reduce(Multiply) => "subgroupMul",
        Reduce(Min) => "subgroupMin",
        Reduce(Max) => "subgroupMax",
        Reduce(And) => "subgroupAnd",
        Reduce(Or) => "subgroupOr",
        Reduce(Xor) => "subgroupXor",
        InclusiveScan(Add) => "subgroupInclusiveAdd",
        InclusiveScan(Multiply) => "subgroupInclusiveMul",
        ExclusiveScan(Add) => "subgroupExclusiveAdd",
        ExclusiveScan(Multiply) => "subgroupExclusiveMul",
        InclusiveScan(reduction) => return Ok(scan(m, reduction, args[0], Binary::LessEqual)),
        ExclusiveScan(reduction) => return Ok(scan(m, reduction, args[0], Binary::Less)),
    };
    if literal_lane >= Some(MAX_LANES) {
        args[1] = m.emit(Op::Let, Type::U32, &args[1..]);
    }
    Ok(call(m, name, Effects::CONVERGES, ty, &args))
}

/// WGSL wants a literal lane, so this reads all four.
fn quad_broadcast(m: &mut Module, value: Value, lane: Value) -> Value {
    let ty = m.ty(value);
    let all = m.types.array(ty, Length::Fixed(4));
    let all = m.construct_with(all, |m, each| call(m, "quadBroadcast", Effects::CONVERGES, ty, &[value, each]));
    m.extract(all, lane)
}

/// A scan that WGSL lacks, as one reduction for each active invocation, over those whose rank `covers` its own.
fn scan(m: &mut Module, reduction: Reduction, value: Value, covers: Binary) -> Value {
    let ty = m.ty(value);
    let scalar = ty.scalar().unwrap_or(Scalar::U32);
    let (lowest, highest) = match scalar.kind {
        Kind::Float => (f64::NEG_INFINITY, f64::INFINITY),
        Kind::Signed => (i32::MIN.into(), i32::MAX.into()),
        _ => (0.0, u32::MAX.into()),
    };
    let (name, identity) = match reduction {
        Reduction::Min => ("subgroupMin", highest),
        Reduction::Max => ("subgroupMax", lowest),
        Reduction::And => ("subgroupAnd", -1.0),
        Reduction::Or => ("subgroupOr", 0.0),
        _ => ("subgroupXor", 0.0),
    };
    let (identity, one, result) = (m.number(ty, identity), m.u32(1), m.named_local("scanned", ty));
    let [rank, active] =
        ["subgroupExclusiveAdd", "subgroupAdd"].map(|name| call(m, name, Effects::CONVERGES, Type::U32, &[one]));
    m.count_to(active, |m, turn| {
        let (is_covered, is_own) = (m.binary(covers, rank, turn), m.binary(Binary::Equal, rank, turn));
        let share = m.select(is_covered, value, identity);
        let (reduced, kept) = (call(m, name, Effects::CONVERGES, ty, &[share]), m.load(result));
        let chosen = m.select(is_own, reduced, kept);
        m.store(result, chosen);
    });
    m.load(result)
}
