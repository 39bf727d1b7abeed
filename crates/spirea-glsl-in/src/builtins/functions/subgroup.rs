//! Operations among the invocations of a subgroup.

use spirea_spirv::grammar::GroupOperation::{self, *};
use spirea_spirv::grammar::Op::{self, *};

use crate::availability::{Availability, NEVER, since, with};
use crate::builtins::lowering::Lowering::{self, Around, Core};
use crate::builtins::lowering::{ByFamily, Recipe};
use crate::builtins::overload::Pattern::{self, Exactly, Generic};
use crate::builtins::overload::{Overload, Row, Rule, fixed, generic, uniform};
use crate::builtins::shorthand::{BOOL, BOOL_AND_INTEGERS, BOOL_AND_NUMBERS, NUMBERS, UINT, UINT64, UVEC4};
use crate::extensions::Extension::*;
use crate::types::{Scalar, Type};

/// An instruction whose first operand is the subgroup's scope.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Subgroup {
    Plain(Op),
    /// One that takes a group operation.
    Combine(&'static Combiner, GroupOperation),
    /// Likewise, of the older instructions that need the `Groups` capability.
    CombineInGroup(&'static Combiner, GroupOperation),
    /// A swap within a quad, in this direction.
    Swap(u32),
}

/// The instructions that combine values in one way.
#[derive(Debug)]
pub(crate) struct Combiner {
    pub numbers: ByFamily<Op>,
    /// For `bool`, if the operation is logical.
    pub logical: Option<Op>,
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
const NV_VOTE: Availability = with(&[NV_gpu_shader5]);
const ARB_BALLOT: Availability = with(&[ARB_shader_ballot]);
const VALUE: &[Pattern] = &[Generic];
const VALUE_AND_UINT: &[Pattern] = &[Generic, Exactly(UINT)];
pub(super) const SCALARS_32: &[Scalar] = &[Scalar::I32, Scalar::U32, Scalar::F32];

pub(super) const FUNCTIONS: &[Row] = &[
    ("subgroupElect", &[asking(BOOL, &[], GroupNonUniformElect, BASIC)]),
    ("subgroupAll", &[asking(BOOL, &[BOOL], GroupNonUniformAll, VOTE)]),
    ("subgroupAny", &[asking(BOOL, &[BOOL], GroupNonUniformAny, VOTE)]),
    (
        "subgroupAllEqual",
        &[generic(BOOL_AND_NUMBERS, Exactly(BOOL), VALUE, plain(GroupNonUniformAllEqual))
            .available(VOTE)
            .checked(Rule::SubgroupValue)],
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
    ("subgroupQuadAll", &[voting(GroupNonUniformQuadAllKHR, QUAD_VOTE).checked(Rule::Subgroups)]),
    ("subgroupQuadAny", &[voting(GroupNonUniformQuadAnyKHR, QUAD_VOTE).checked(Rule::Subgroups)]),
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
    (
        "subgroupPartitionNV",
        &[generic(BOOL_AND_NUMBERS, Exactly(UVEC4), VALUE, Around(GroupNonUniformPartitionEXT, Recipe::Partition))
            .available(with(&[NV_shader_subgroup_partitioned]))
            .checked(Rule::SubgroupValue)
            .in_full_precision()],
    ),
    ("subgroupPartitionedAddNV", &[ADD.overload(PartitionedReduceEXT)]),
    ("subgroupPartitionedInclusiveAddNV", &[ADD.overload(PartitionedInclusiveScanEXT)]),
    ("subgroupPartitionedExclusiveAddNV", &[ADD.overload(PartitionedExclusiveScanEXT)]),
    ("subgroupPartitionedMulNV", &[MUL.overload(PartitionedReduceEXT)]),
    ("subgroupPartitionedInclusiveMulNV", &[MUL.overload(PartitionedInclusiveScanEXT)]),
    ("subgroupPartitionedExclusiveMulNV", &[MUL.overload(PartitionedExclusiveScanEXT)]),
    ("subgroupPartitionedMinNV", &[MIN.overload(PartitionedReduceEXT)]),
    ("subgroupPartitionedInclusiveMinNV", &[MIN.overload(PartitionedInclusiveScanEXT)]),
    ("subgroupPartitionedExclusiveMinNV", &[MIN.overload(PartitionedExclusiveScanEXT)]),
    ("subgroupPartitionedMaxNV", &[MAX.overload(PartitionedReduceEXT)]),
    ("subgroupPartitionedInclusiveMaxNV", &[MAX.overload(PartitionedInclusiveScanEXT)]),
    ("subgroupPartitionedExclusiveMaxNV", &[MAX.overload(PartitionedExclusiveScanEXT)]),
    ("subgroupPartitionedAndNV", &[AND.overload(PartitionedReduceEXT)]),
    ("subgroupPartitionedInclusiveAndNV", &[AND.overload(PartitionedInclusiveScanEXT)]),
    ("subgroupPartitionedExclusiveAndNV", &[AND.overload(PartitionedExclusiveScanEXT)]),
    ("subgroupPartitionedOrNV", &[OR.overload(PartitionedReduceEXT)]),
    ("subgroupPartitionedInclusiveOrNV", &[OR.overload(PartitionedInclusiveScanEXT)]),
    ("subgroupPartitionedExclusiveOrNV", &[OR.overload(PartitionedExclusiveScanEXT)]),
    ("subgroupPartitionedXorNV", &[XOR.overload(PartitionedReduceEXT)]),
    ("subgroupPartitionedInclusiveXorNV", &[XOR.overload(PartitionedInclusiveScanEXT)]),
    ("subgroupPartitionedExclusiveXorNV", &[XOR.overload(PartitionedExclusiveScanEXT)]),
    // What came before SPIR-V had subgroups.
    ("anyInvocation", &[voting(SubgroupAnyKHR, CORE_VOTE)]),
    ("allInvocations", &[voting(SubgroupAllKHR, CORE_VOTE)]),
    ("allInvocationsEqual", &[voting(SubgroupAllEqualKHR, CORE_VOTE)]),
    ("anyInvocationARB", &[voting(SubgroupAnyKHR, ARB_VOTE)]),
    ("allInvocationsARB", &[voting(SubgroupAllKHR, ARB_VOTE)]),
    ("allInvocationsEqualARB", &[voting(SubgroupAllEqualKHR, ARB_VOTE)]),
    ("anyThreadNV", &[voting(SubgroupAnyKHR, NV_VOTE)]),
    ("allThreadsNV", &[voting(SubgroupAllKHR, NV_VOTE)]),
    ("allThreadsEqualNV", &[voting(SubgroupAllEqualKHR, NV_VOTE)]),
    ("ballotARB", &[fixed(UINT64, &[BOOL], Around(SubgroupBallotKHR, Recipe::Ballot)).available(ARB_BALLOT)]),
    ("readFirstInvocationARB", &[uniform(SCALARS_32, 1, Core(SubgroupFirstInvocationKHR)).available(ARB_BALLOT)]),
    (
        "readInvocationARB",
        &[generic(SCALARS_32, Generic, VALUE_AND_UINT, Core(SubgroupReadInvocationKHR)).available(ARB_BALLOT)],
    ),
];

/// Gives the first 64 bits of a mask of invocations.
pub(crate) const NARROW_MASK: Overload = fixed(UINT64, &[UVEC4], Around(VectorShuffle, Recipe::NarrowMask));

const fn plain(op: Op) -> Lowering {
    Lowering::Subgroup(Subgroup::Plain(op))
}

const fn asking(result: Type, parameters: &'static [Type], op: Op, availability: Availability) -> Overload {
    fixed(result, parameters, plain(op)).available(availability).checked(Rule::Subgroups)
}

const fn counting(operation: GroupOperation) -> Overload {
    let lowering = Lowering::Subgroup(Subgroup::Combine(&COUNT, operation));
    fixed(UINT, &[UVEC4], lowering).available(BALLOT).checked(Rule::Subgroups)
}

const fn moving(parameters: &'static [Pattern], lowering: Lowering, availability: Availability) -> Overload {
    generic(BOOL_AND_NUMBERS, Generic, parameters, lowering)
        .available(availability)
        .checked(Rule::SubgroupValue)
        .as_precise_as_first()
}

const fn voting(op: Op, availability: Availability) -> Overload {
    fixed(BOOL, &[BOOL], Core(op)).available(availability)
}

impl Combiner {
    pub(super) const fn arithmetic(signed: Op, unsigned: Op, float: Op) -> Self {
        Self { numbers: ByFamily(signed, unsigned, float), logical: None }
    }

    const fn bitwise(integer: Op, logical: Op) -> Self {
        Self { numbers: ByFamily::all(integer), logical: Some(logical) }
    }

    const fn overload(&'static self, operation: GroupOperation) -> Overload {
        let scalars = if self.logical.is_some() { BOOL_AND_INTEGERS } else { NUMBERS };
        let (parameters, extensions): (_, &[_]) = match operation {
            ClusteredReduce => (VALUE_AND_UINT, &[KHR_shader_subgroup_clustered]),
            Reduce | InclusiveScan | ExclusiveScan => (VALUE, &[KHR_shader_subgroup_arithmetic]),
            _ => (&[Generic, Exactly(UVEC4)], &[NV_shader_subgroup_partitioned]),
        };
        generic(scalars, Generic, parameters, Lowering::Subgroup(Subgroup::Combine(self, operation)))
            .available(with(extensions))
            .checked(Rule::SubgroupValue)
            .as_precise_as_first()
    }
}
