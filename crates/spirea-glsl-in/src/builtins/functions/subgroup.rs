//! Operations among the invocations of a subgroup.

use smallvec::SmallVec;
use spirea_spirv::grammar::GroupOperation::{self, ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
use spirea_spirv::grammar::Op::{self, *};
use spirea_spirv::grammar::{Capability, Scope};
use spirea_spirv::{Id, Version};

use crate::availability::{Availability, NEVER, since, with};
use crate::builtins::call::Call;
use crate::builtins::lowering::Lowering::{self, Around, Core};
use crate::builtins::lowering::{ByFamily, operands, scalar_of};
use crate::builtins::overload::Pattern::{Exactly, Generic};
use crate::builtins::overload::{Overload, Pattern, Row, fixed, generic, uniform};
use crate::builtins::shorthand::*;
use crate::check::Checker;
use crate::emit::Emitter;
use crate::extensions::Extension::{self, *};
use crate::tree::{Constness, ExprId, Swizzle};
use crate::types::{Scalar, Type};

/// An instruction whose first operand is the subgroup's scope.
#[derive(Clone, Copy, Debug)]
pub(in crate::builtins) enum Subgroup {
    Plain(Op),
    /// One that takes a group operation.
    Combine(&'static Combiner, GroupOperation),
    /// A swap within a quad, in this direction.
    Swap(u32),
}

/// The instructions that combine values in one way.
#[derive(Debug)]
pub(in crate::builtins) struct Combiner {
    numbers: ByFamily<Op>,
    /// For `bool`, if the operation is logical.
    logical: Option<Op>,
}

const ADD: Combiner = Combiner::arithmetic(GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd);
const MUL: Combiner = Combiner::arithmetic(GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul);
const MIN: Combiner = Combiner::arithmetic(GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin);
const MAX: Combiner = Combiner::arithmetic(GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax);
const AND: Combiner = Combiner::bitwise(GroupNonUniformBitwiseAnd, GroupNonUniformLogicalAnd);
const OR: Combiner = Combiner::bitwise(GroupNonUniformBitwiseOr, GroupNonUniformLogicalOr);
const XOR: Combiner = Combiner::bitwise(GroupNonUniformBitwiseXor, GroupNonUniformLogicalXor);
const COUNT: Combiner = Combiner { numbers: ByFamily::all(GroupNonUniformBallotBitCount), logical: None };

pub(super) const BASIC: Availability = with(&[KHR_shader_subgroup_basic]);
const VOTE: Availability = with(&[KHR_shader_subgroup_vote]);
const BALLOT: Availability = with(&[KHR_shader_subgroup_ballot]);
const SHUFFLE: Availability = with(&[KHR_shader_subgroup_shuffle]);
const RELATIVE: Availability = with(&[KHR_shader_subgroup_shuffle_relative]);
const ROTATE: Availability = with(&[KHR_shader_subgroup_rotate]);
const QUAD: Availability = with(&[KHR_shader_subgroup_quad]);
const QUAD_VOTE: Availability = with(&[EXT_shader_quad_control, KHR_shader_subgroup_vote]);
const CORE_VOTE: Availability = since(460, NEVER);
const ARB_VOTE: Availability = with(&[ARB_shader_group_vote]);
const ARB_BALLOT: Availability = with(&[ARB_shader_ballot]);

const VALUE: &[Pattern] = &[Generic];
const VALUE_AND_UINT: &[Pattern] = &[Generic, Exactly(UINT)];
const SCALARS_32: &[Scalar] = &[Scalar::I32, Scalar::U32, Scalar::F32];

pub(super) const FUNCTIONS: &[Row] = &[
    ("subgroupElect", &[asking(BOOL, &[], GroupNonUniformElect, BASIC)]),
    ("subgroupAll", &[asking(BOOL, &[BOOL], GroupNonUniformAll, VOTE)]),
    ("subgroupAny", &[asking(BOOL, &[BOOL], GroupNonUniformAny, VOTE)]),
    (
        "subgroupAllEqual",
        &[generic(BOOL_AND_NUMBERS, Exactly(BOOL), VALUE, plain(GroupNonUniformAllEqual))
            .available(VOTE)
            .checked(check)],
    ),
    ("subgroupBallot", &[asking(UVEC4, &[BOOL], GroupNonUniformBallot, BALLOT)]),
    ("subgroupInverseBallot", &[asking(BOOL, &[UVEC4], GroupNonUniformInverseBallot, BALLOT)]),
    ("subgroupBallotBitExtract", &[asking(BOOL, &[UVEC4, UINT], GroupNonUniformBallotBitExtract, BALLOT)]),
    ("subgroupBallotFindLSB", &[asking(UINT, &[UVEC4], GroupNonUniformBallotFindLSB, BALLOT)]),
    ("subgroupBallotFindMSB", &[asking(UINT, &[UVEC4], GroupNonUniformBallotFindMSB, BALLOT)]),
    ("subgroupBallotBitCount", &[counting(Reduce)]),
    ("subgroupBallotInclusiveBitCount", &[counting(InclusiveScan)]),
    ("subgroupBallotExclusiveBitCount", &[counting(ExclusiveScan)]),
    ("subgroupBroadcast", &[moving(VALUE_AND_UINT, plain(GroupNonUniformBroadcast), BALLOT)]),
    ("subgroupBroadcastFirst", &[moving(VALUE, plain(GroupNonUniformBroadcastFirst), BALLOT)]),
    ("subgroupShuffle", &[moving(VALUE_AND_UINT, plain(GroupNonUniformShuffle), SHUFFLE)]),
    ("subgroupShuffleXor", &[moving(VALUE_AND_UINT, plain(GroupNonUniformShuffleXor), SHUFFLE)]),
    ("subgroupShuffleUp", &[moving(VALUE_AND_UINT, plain(GroupNonUniformShuffleUp), RELATIVE)]),
    ("subgroupShuffleDown", &[moving(VALUE_AND_UINT, plain(GroupNonUniformShuffleDown), RELATIVE)]),
    ("subgroupRotate", &[moving(VALUE_AND_UINT, plain(GroupNonUniformRotateKHR), ROTATE)]),
    (
        "subgroupClusteredRotate",
        &[moving(&[Generic, Exactly(UINT), Exactly(UINT)], plain(GroupNonUniformRotateKHR), ROTATE)],
    ),
    ("subgroupQuadBroadcast", &[moving(VALUE_AND_UINT, plain(GroupNonUniformQuadBroadcast), QUAD)]),
    ("subgroupQuadSwapHorizontal", &[moving(VALUE, Lowering::Subgroup(Subgroup::Swap(0)), QUAD)]),
    ("subgroupQuadSwapVertical", &[moving(VALUE, Lowering::Subgroup(Subgroup::Swap(1)), QUAD)]),
    ("subgroupQuadSwapDiagonal", &[moving(VALUE, Lowering::Subgroup(Subgroup::Swap(2)), QUAD)]),
    ("subgroupQuadAll", &[voting(GroupNonUniformQuadAllKHR, QUAD_VOTE).checked(require_subgroups)]),
    ("subgroupQuadAny", &[voting(GroupNonUniformQuadAnyKHR, QUAD_VOTE).checked(require_subgroups)]),
    ("subgroupAdd", &[ADD.overload(Reduce)]),
    ("subgroupInclusiveAdd", &[ADD.overload(InclusiveScan)]),
    ("subgroupExclusiveAdd", &[ADD.overload(ExclusiveScan)]),
    ("subgroupClusteredAdd", &[ADD.overload(ClusteredReduce)]),
    ("subgroupMul", &[MUL.overload(Reduce)]),
    ("subgroupInclusiveMul", &[MUL.overload(InclusiveScan)]),
    ("subgroupExclusiveMul", &[MUL.overload(ExclusiveScan)]),
    ("subgroupClusteredMul", &[MUL.overload(ClusteredReduce)]),
    ("subgroupMin", &[MIN.overload(Reduce)]),
    ("subgroupInclusiveMin", &[MIN.overload(InclusiveScan)]),
    ("subgroupExclusiveMin", &[MIN.overload(ExclusiveScan)]),
    ("subgroupClusteredMin", &[MIN.overload(ClusteredReduce)]),
    ("subgroupMax", &[MAX.overload(Reduce)]),
    ("subgroupInclusiveMax", &[MAX.overload(InclusiveScan)]),
    ("subgroupExclusiveMax", &[MAX.overload(ExclusiveScan)]),
    ("subgroupClusteredMax", &[MAX.overload(ClusteredReduce)]),
    ("subgroupAnd", &[AND.overload(Reduce)]),
    ("subgroupInclusiveAnd", &[AND.overload(InclusiveScan)]),
    ("subgroupExclusiveAnd", &[AND.overload(ExclusiveScan)]),
    ("subgroupClusteredAnd", &[AND.overload(ClusteredReduce)]),
    ("subgroupOr", &[OR.overload(Reduce)]),
    ("subgroupInclusiveOr", &[OR.overload(InclusiveScan)]),
    ("subgroupExclusiveOr", &[OR.overload(ExclusiveScan)]),
    ("subgroupClusteredOr", &[OR.overload(ClusteredReduce)]),
    ("subgroupXor", &[XOR.overload(Reduce)]),
    ("subgroupInclusiveXor", &[XOR.overload(InclusiveScan)]),
    ("subgroupExclusiveXor", &[XOR.overload(ExclusiveScan)]),
    ("subgroupClusteredXor", &[XOR.overload(ClusteredReduce)]),
    // What came before SPIR-V had subgroups.
    ("anyInvocation", &[voting(SubgroupAnyKHR, CORE_VOTE)]),
    ("allInvocations", &[voting(SubgroupAllKHR, CORE_VOTE)]),
    ("allInvocationsEqual", &[voting(SubgroupAllEqualKHR, CORE_VOTE)]),
    ("anyInvocationARB", &[voting(SubgroupAnyKHR, ARB_VOTE)]),
    ("allInvocationsARB", &[voting(SubgroupAllKHR, ARB_VOTE)]),
    ("allInvocationsEqualARB", &[voting(SubgroupAllEqualKHR, ARB_VOTE)]),
    ("ballotARB", &[fixed(UINT64, &[BOOL], Around(SubgroupBallotKHR, ballot)).available(ARB_BALLOT)]),
    ("readFirstInvocationARB", &[uniform(SCALARS_32, 1, Core(SubgroupFirstInvocationKHR)).available(ARB_BALLOT)]),
    (
        "readInvocationARB",
        &[generic(SCALARS_32, Generic, VALUE_AND_UINT, Core(SubgroupReadInvocationKHR)).available(ARB_BALLOT)],
    ),
];

/// Gives the first 64 bits of a mask of invocations.
pub(in crate::builtins) const NARROW_MASK: Overload = fixed(
    UINT64,
    &[UVEC4],
    Around(VectorShuffle, |emitter, _, arguments, _| {
        let mask = emitter.value(arguments[0]);
        narrow_mask(emitter, mask)
    }),
);

const fn plain(op: Op) -> Lowering {
    Lowering::Subgroup(Subgroup::Plain(op))
}

const fn asking(result: Type, parameters: &'static [Type], op: Op, availability: Availability) -> Overload {
    fixed(result, parameters, plain(op)).available(availability).checked(require_subgroups)
}

const fn counting(operation: GroupOperation) -> Overload {
    let lowering = Lowering::Subgroup(Subgroup::Combine(&COUNT, operation));
    fixed(UINT, &[UVEC4], lowering).available(BALLOT).checked(require_subgroups)
}

const fn moving(parameters: &'static [Pattern], lowering: Lowering, availability: Availability) -> Overload {
    generic(BOOL_AND_NUMBERS, Generic, parameters, lowering)
        .available(availability)
        .checked(check)
        .as_precise_as_first()
}

const fn voting(op: Op, availability: Availability) -> Overload {
    fixed(BOOL, &[BOOL], Core(op)).available(availability)
}

impl Combiner {
    const fn arithmetic(signed: Op, unsigned: Op, float: Op) -> Self {
        Self { numbers: ByFamily(signed, unsigned, float), logical: None }
    }

    const fn bitwise(integer: Op, logical: Op) -> Self {
        Self { numbers: ByFamily::all(integer), logical: Some(logical) }
    }

    const fn overload(&'static self, operation: GroupOperation) -> Overload {
        let scalars = if self.logical.is_some() { BOOL_AND_INTEGERS } else { NUMBERS };
        let (parameters, extensions): (_, &[_]) = match operation {
            ClusteredReduce => (VALUE_AND_UINT, &[KHR_shader_subgroup_clustered]),
            _ => (VALUE, &[KHR_shader_subgroup_arithmetic]),
        };
        generic(scalars, Generic, parameters, Lowering::Subgroup(Subgroup::Combine(self, operation)))
            .available(with(extensions))
            .checked(check)
            .as_precise_as_first()
    }
}

impl Subgroup {
    pub(in crate::builtins) fn emit(self, emitter: &mut Emitter, arguments: &[ExprId], result: Type) -> Id {
        let values = operands(emitter, arguments);
        let mut words = SmallVec::<[u32; 6]>::from_slice(&[emitter.scope(Scope::Subgroup).0]);
        words.extend(values.iter().map(|id| id.0));
        let op = match self {
            Self::Plain(op) => op,
            Self::Swap(direction) => {
                words.push(emitter.uint(direction).0);
                GroupNonUniformQuadSwap
            }
            Self::Combine(combiner, operation) => {
                words.insert(1, operation.word());
                let scalar = scalar_of(emitter.shader, arguments[0]);
                let op = combiner.logical.filter(|_| scalar == Scalar::Bool).unwrap_or(combiner.numbers.choose(scalar));
                emitter.module.capability(match operation {
                    _ if op == GroupNonUniformBallotBitCount => Capability::GroupNonUniformBallot,
                    ClusteredReduce => Capability::GroupNonUniformClustered,
                    _ => Capability::GroupNonUniformArithmetic,
                });
                op
            }
        };
        emitter.op(op, result, &words)
    }
}

pub(super) fn require_subgroups(cx: &mut Checker, call: &Call) {
    cx.require_spirv(Version::V1_3, call.span, format_args!("`{}`", call.name));
}

fn check(cx: &mut Checker, call: &Call) {
    require_subgroups(cx, call);
    let scalar = scalar_of(&cx.shader, call.arguments[0]);
    let extensions: &[Extension] = match scalar {
        Scalar::I8 | Scalar::U8 => &[EXT_shader_subgroup_extended_types_int8],
        Scalar::I16 | Scalar::U16 => &[EXT_shader_subgroup_extended_types_int16],
        Scalar::I64 | Scalar::U64 => &[EXT_shader_subgroup_extended_types_int64],
        Scalar::F16 => &[EXT_shader_subgroup_extended_types_float16],
        _ => &[],
    };
    if !extensions.is_empty() {
        call.require_extension_for(cx, extensions, scalar);
    }
    let last = call.arguments.len() - 1;
    match call.lowering {
        Lowering::Subgroup(Subgroup::Plain(GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast))
            if cx.options.target_env.spirv_version() < Version::V1_5 =>
        {
            call.require_known(cx, last, Constness::Specialized, "invocation");
        }
        Lowering::Subgroup(Subgroup::Plain(GroupNonUniformRotateKHR)) if last == 2 => check_cluster(cx, call, last),
        Lowering::Subgroup(Subgroup::Combine(_, ClusteredReduce)) => check_cluster(cx, call, last),
        _ => {}
    }
}

fn check_cluster(cx: &mut Checker, call: &Call, index: usize) {
    call.require_known(cx, index, Constness::Specialized, "cluster size");
    if cx.shader.constant_int(call.arguments[index]).is_some_and(|size| !(size as u32).is_power_of_two()) {
        call.reject_argument(cx, index, "needs a cluster size that is a power of 2");
    }
}

fn ballot(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let vote = emitter.value(arguments[0]);
    let mask = emitter.op(op, UVEC4, &[vote]);
    narrow_mask(emitter, mask)
}

fn narrow_mask(emitter: &mut Emitter, mask: Id) -> Id {
    let low = emitter.swizzle(mask, UVEC4, Swizzle { components: [0, 1, 0, 0], len: 2 });
    emitter.op(Bitcast, UINT64, &[low])
}
