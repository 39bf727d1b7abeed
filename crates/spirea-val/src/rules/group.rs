//! Instructions that the invocations of a subgroup or a workgroup run together.

use spirea_diagnostic::codes;
use spirea_spirv::Version;
use spirea_spirv::grammar::{AddressingModel, GroupOperation, Op, Scope, StorageClass};

use crate::rules::prelude::*;
use crate::vocabulary::scope::EXECUTION_SCOPE;

codes! {
    /// A group operation does not fit its instruction.
    ///
    /// `ClusteredReduce` needs a cluster size as the last operand, and the partitioned operations need a ballot there.
    /// In Vulkan, `OpGroupNonUniformBallotBitCount` takes only `Reduce`, `InclusiveScan` and `ExclusiveScan`.
    GROUP_OPERATION = "group-operation";
    /// The cluster size of a rotation is not a power of two.
    CLUSTER_SIZE = "cluster-size";
}

/// What invocations can hand to one another.
const VALUE: Pattern = ANY_SCALAR.or_vector();
/// A bit for each invocation.
const BALLOT: Pattern = UINT.vector(4);

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        GroupNonUniformElect => |inst| in_subgroup(inst, BOOL).done(),
        GroupNonUniformAll | GroupNonUniformAny => |inst| converts(inst, BOOL, BOOL),
        GroupNonUniformAllEqual => |inst| converts(inst, VALUE, BOOL),
        GroupNonUniformBallot => |inst| converts(inst, BOOL, BALLOT),
        GroupNonUniformInverseBallot => |inst| converts(inst, BALLOT, BOOL),
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => |inst| converts(inst, BALLOT, UINT),
        GroupNonUniformBallotBitExtract => |inst| {
            converts(inst, BALLOT, BOOL)?;
            inst.operand(2).is(UINT).done()
        },
        GroupNonUniformBallotBitCount => bit_count,
        GroupNonUniformBroadcastFirst => |inst| inst.operand(1).same_type_as(in_subgroup(inst, VALUE)?).done(),
        GroupNonUniformShuffle | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => {
            |inst| exchange(inst).done()
        }
        GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast => |inst| match exchange(inst)? {
            _ if inst.cx.version() >= Version::V1_5 => Ok(()),
            source => source.constant().help("from SPIR-V 1.5 on, it need only be the same in all invocations").done(),
        },
        GroupNonUniformQuadSwap => |inst| exchange(inst)?.constant().done(),
        GroupNonUniformRotateKHR => rotate,
        GroupNonUniformIAdd
        | GroupNonUniformIMul
        | GroupNonUniformSMin
        | GroupNonUniformSMax
        | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr
        | GroupNonUniformBitwiseXor => |inst| reduce(inst, INT),
        GroupNonUniformUMin | GroupNonUniformUMax => |inst| reduce(inst, UINT),
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax => {
            |inst| reduce(inst, FLOAT)
        }
        GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor => |inst| reduce(inst, BOOL),

        GroupAll | GroupAny => |inst| keeps_type(inst, 1, BOOL),
        GroupBroadcast => |inst| keeps_type(inst, 1, VALUE),
        GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax => |inst| keeps_type(inst, 2, INT.or_vector()),
        GroupFAdd | GroupFMin | GroupFMax => |inst| keeps_type(inst, 2, FLOAT.or_vector()),
        GroupAsyncCopy => async_copy,
        GroupWaitEvents => |inst| {
            inst.operand(1).is(I32)?;
            inst.operand(2).pointer()?.pointee().declared_by(&[TypeEvent]).done()
        },
        _ => return None,
    })
}

/// Checks the scope of a non-uniform instruction, and that it `gives` the right type.
fn in_subgroup<'v>(inst: &'v Inst<'v>, gives: Pattern) -> Result<Subject<'v>> {
    let execution = inst.operand(0);
    let cx = inst.cx;
    if let Some(scope) = execution.scope()? {
        let allowed: &[Scope] = match inst.op() {
            Op::GroupNonUniformRotateKHR if !cx.is_vulkan() => &[Scope::Subgroup, Scope::Workgroup],
            _ => &[Scope::Subgroup],
        };
        ensure!(allowed.contains(&scope), execution, EXECUTION_SCOPE,
            "{execution} must be the {} scope, but it is {scope}", any_of(allowed);
            .vuid("StandaloneSpirv-None-04642"));
    }
    inst.result_type().is(gives)
}

fn converts<'v>(inst: &'v Inst<'v>, takes: Pattern, gives: Pattern) -> Result {
    in_subgroup(inst, gives)?;
    inst.operand(1).is(takes).done()
}

/// The result is another invocation's value. Gives the operand that says whose.
fn exchange<'v>(inst: &'v Inst<'v>) -> Result<Subject<'v>> {
    inst.operand(1).same_type_as(in_subgroup(inst, VALUE)?)?;
    inst.operand(2).is(UINT)
}

fn rotate<'v>(inst: &'v Inst<'v>) -> Result {
    exchange(inst)?;
    if inst.has(3) {
        let cluster = inst.operand(3).is(UINT)?.constant()?;
        let size = inst.cx.constant_u64(cluster.value()).unwrap_or(1);
        ensure!(size.is_power_of_two(), cluster, CLUSTER_SIZE, "{cluster} must be a power of two, but it is {size}");
    }
    Ok(())
}

fn bit_count<'v>(inst: &'v Inst<'v>) -> Result {
    const IN_VULKAN: [GroupOperation; 3] =
        [GroupOperation::Reduce, GroupOperation::InclusiveScan, GroupOperation::ExclusiveScan];
    in_subgroup(inst, UINT)?;
    inst.operand(2).is(BALLOT)?;
    if let Some(operation) = inst.get::<GroupOperation>(1).filter(|_| inst.cx.is_vulkan()) {
        ensure!(IN_VULKAN.contains(&operation), inst.place_of(1), GROUP_OPERATION,
            "in Vulkan, `{}` takes {}, not {operation}", inst.name(), any_of(&IN_VULKAN);
            .vuid("StandaloneSpirv-OpGroupNonUniformBallotBitCount-04685"));
    }
    Ok(())
}

fn reduce<'v>(inst: &'v Inst<'v>, scalar: Pattern) -> Result {
    use GroupOperation::*;
    inst.operand(2).same_type_as(in_subgroup(inst, scalar.or_vector())?)?;
    let operation = inst.get(1).unwrap_or(Reduce);
    let is_partitioned =
        matches!(operation, PartitionedReduceEXT | PartitionedInclusiveScanEXT | PartitionedExclusiveScanEXT);
    if !inst.has(3) {
        ensure!(
            !is_partitioned && operation != ClusteredReduce,
            inst.place_of(1),
            GROUP_OPERATION,
            "with {operation}, `{}` needs a {} as its last operand",
            inst.name(),
            if is_partitioned { "ballot" } else { "cluster size" }
        );
        return Ok(());
    }
    let last = inst.operand(3);
    if is_partitioned { last.is(INT.vector(4)).done() } else { last.is(UINT)?.constant().done() }
}

/// The result has the type of the operand at `position`.
fn keeps_type<'v>(inst: &'v Inst<'v>, position: usize, pattern: Pattern) -> Result {
    inst.operand(position).same_type_as(inst.result_type().is(pattern)?).done()
}

fn async_copy<'v>(inst: &'v Inst<'v>) -> Result {
    use StorageClass::{CrossWorkgroup, Workgroup};
    inst.result_type().declared_by(&[Op::TypeEvent])?;
    let destination = inst.operand(1).pointer_in(&[Workgroup, CrossWorkgroup])?;
    let copied = destination.pointee().is(NUMBER.or_vector())?;
    let other_side = if destination.storage_class() == Some(Workgroup) { CrossWorkgroup } else { Workgroup };
    inst.operand(2).pointer_in(&[other_side])?.pointee().same_type_as(copied)?;
    let size = if inst.cx.features.addressing_model == Some(AddressingModel::Physical64) { INT.bits(64) } else { I32 };
    inst.operand(3).is(size)?;
    inst.operand(4).is(size)?;
    inst.operand(5).declared_by(&[Op::TypeEvent]).done()
}
