//! Atomics, barriers and subgroup instructions.

use spirea_spirv::Inst as SpvInst;
use spirea_spirv::grammar::{GroupOperation, MemorySemantics, Op as Spv, Scope as SpvScope};

use super::Importer;
use crate::refusal::UNSUPPORTED_INSTRUCTION;
use crate::{
    Atomic, Barrier, Binary, BuiltIn, Kind, Math, Op, Ordering, Reduction, Result, Scalar, Scope, Subgroup, Type, Value,
};

const BALLOT: Type = Type::Vector(Scalar::U32, 4);

pub(super) fn scope(word: u32) -> Scope {
    match SpvScope::from_word(word) {
        Some(SpvScope::Invocation) => Scope::Invocation,
        Some(SpvScope::Subgroup) => Scope::Subgroup,
        Some(SpvScope::Workgroup) => Scope::Workgroup,
        _ => Scope::Device,
    }
}

fn orders_memory(semantics: MemorySemantics) -> bool {
    use MemorySemantics as S;
    semantics.intersects(S::Acquire | S::Release | S::AcquireRelease | S::SequentiallyConsistent)
}

fn atomic(op: Spv) -> Option<(Atomic, Option<Kind>)> {
    use Spv::*;
    Some(match op {
        AtomicLoad => (Atomic::Load, None),
        AtomicStore => (Atomic::Store, None),
        AtomicExchange => (Atomic::Exchange, None),
        AtomicCompareExchange | AtomicCompareExchangeWeak => (Atomic::CompareExchange, None),
        AtomicIAdd | AtomicIIncrement | AtomicFAddEXT => (Atomic::Add, None),
        AtomicISub | AtomicIDecrement => (Atomic::Subtract, None),
        AtomicSMin => (Atomic::Min, Some(Kind::Signed)),
        AtomicUMin => (Atomic::Min, Some(Kind::Unsigned)),
        AtomicFMinEXT => (Atomic::Min, None),
        AtomicSMax => (Atomic::Max, Some(Kind::Signed)),
        AtomicUMax => (Atomic::Max, Some(Kind::Unsigned)),
        AtomicFMaxEXT => (Atomic::Max, None),
        AtomicAnd => (Atomic::And, None),
        AtomicOr => (Atomic::Or, None),
        AtomicXor => (Atomic::Xor, None),
        _ => return None,
    })
}

fn reduction(op: Spv) -> Option<(Reduction, Option<Kind>)> {
    use Spv::*;
    Some(match op {
        GroupNonUniformIAdd | GroupNonUniformFAdd => (Reduction::Add, None),
        GroupNonUniformIMul | GroupNonUniformFMul => (Reduction::Multiply, None),
        GroupNonUniformSMin => (Reduction::Min, Some(Kind::Signed)),
        GroupNonUniformUMin => (Reduction::Min, Some(Kind::Unsigned)),
        GroupNonUniformFMin => (Reduction::Min, None),
        GroupNonUniformSMax => (Reduction::Max, Some(Kind::Signed)),
        GroupNonUniformUMax => (Reduction::Max, Some(Kind::Unsigned)),
        GroupNonUniformFMax => (Reduction::Max, None),
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => (Reduction::And, None),
        GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => (Reduction::Or, None),
        GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => (Reduction::Xor, None),
        _ => return None,
    })
}

/// The instructions that are one operation, with the position of their first value.
fn exchange(op: Spv) -> Option<(Subgroup, usize)> {
    use Spv::*;
    Some(match op {
        GroupNonUniformElect => (Subgroup::Elect, 1),
        GroupNonUniformAll => (Subgroup::All, 1),
        GroupNonUniformAny => (Subgroup::Any, 1),
        GroupNonUniformBallot => (Subgroup::Ballot, 1),
        GroupNonUniformBroadcast => (Subgroup::Broadcast, 1),
        GroupNonUniformBroadcastFirst => (Subgroup::BroadcastFirst, 1),
        GroupNonUniformShuffle => (Subgroup::Shuffle, 1),
        GroupNonUniformShuffleXor => (Subgroup::ShuffleXor, 1),
        GroupNonUniformShuffleUp => (Subgroup::ShuffleUp, 1),
        GroupNonUniformShuffleDown => (Subgroup::ShuffleDown, 1),
        GroupNonUniformQuadBroadcast => (Subgroup::QuadBroadcast, 1),
        SubgroupAllKHR => (Subgroup::All, 0),
        SubgroupAnyKHR => (Subgroup::Any, 0),
        SubgroupBallotKHR => (Subgroup::Ballot, 0),
        SubgroupReadInvocationKHR => (Subgroup::Broadcast, 0),
        SubgroupFirstInvocationKHR => (Subgroup::BroadcastFirst, 0),
        _ => return None,
    })
}

impl Importer<'_> {
    fn literal_operand(&self, inst: SpvInst<'_>, position: usize) -> Result<u32> {
        self.spirv.constant_u32(inst.id(position)).ok_or_else(|| {
            self.m
                .refuse(UNSUPPORTED_INSTRUCTION, format_args!("{} must be a plain constant here", inst.id(position)))
                .help("use a literal in place of the specialization constant")
        })
    }

    fn semantics(&self, inst: SpvInst<'_>, position: usize) -> Result<MemorySemantics> {
        self.literal_operand(inst, position).map(MemorySemantics::from_bits_retain)
    }

    fn scope(&self, inst: SpvInst<'_>, position: usize) -> Result<Scope> {
        self.literal_operand(inst, position).map(scope)
    }

    pub(super) fn atomic(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let (op, kind) = atomic(inst.op()).ok_or_else(|| self.unsupported(inst))?;
        let place = self.place(inst, 0)?;
        let declared = self.m.ty(place);
        let ty = kind.map_or(declared, |kind| declared.with_kind(kind));
        let mut args = self.operands_from(inst, if op == Atomic::CompareExchange { 4 } else { 3 })?;
        if matches!(inst.op(), Spv::AtomicIIncrement | Spv::AtomicIDecrement) {
            args.push(self.m.number(ty, 1.0));
        }
        args.iter_mut().for_each(|arg| *arg = self.m.bitcast(*arg, ty));
        args.insert(0, place);
        let ordering =
            if orders_memory(self.semantics(inst, 2)?) { Ordering::AcquireRelease } else { Ordering::Relaxed };
        if op == Atomic::Store {
            self.m.statement(Op::Atomic(op, ordering), &args);
            return Ok(Value::NONE);
        }
        let old = self.m.emit(Op::Atomic(op, ordering), ty, &args);
        Ok(self.m.bitcast(old, declared))
    }

    pub(super) fn barrier(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let (waits, position) = match inst.op() {
            Spv::ControlBarrier => (Some(self.scope(inst, 0)?), 1),
            Spv::MemoryBarrier => (None, 0),
            _ => return Err(self.unsupported(inst)),
        };
        let scope = self.scope(inst, position)?;
        let semantics = self.semantics(inst, position + 1)?;
        let barrier = Barrier {
            waits,
            scope,
            orders_workgroup: semantics.contains(MemorySemantics::WorkgroupMemory),
            orders_buffers: semantics.contains(MemorySemantics::UniformMemory),
            orders_images: semantics.contains(MemorySemantics::ImageMemory),
        };
        self.m.statement(Op::Barrier(barrier), &[]);
        Ok(Value::NONE)
    }

    pub(super) fn subgroup(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        let ty = self.ty(inst.type_id())?;
        self.check_subgroup_extension(inst, ty)?;
        let result = if let Some((op, first)) = exchange(inst.op()) {
            let mut args = self.operands_from(inst, first)?;
            args.iter_mut().skip(1).for_each(|lane| *lane = self.m.with_kind(*lane, Kind::Unsigned));
            self.m.emit(Op::Subgroup(op), if op == Subgroup::Ballot { BALLOT } else { ty }, &args)
        } else if let Some((reduction, kind)) = reduction(inst.op()) {
            let op = match inst.get(1) {
                Some(GroupOperation::Reduce) => Subgroup::Reduce(reduction),
                Some(GroupOperation::InclusiveScan) => Subgroup::InclusiveScan(reduction),
                Some(GroupOperation::ExclusiveScan) => Subgroup::ExclusiveScan(reduction),
                Some(GroupOperation::ClusteredReduce) if inst.has(3) => Subgroup::ClusteredReduce(reduction),
                _ => {
                    return Err(self
                        .m
                        .refuse(UNSUPPORTED_INSTRUCTION, "partitioned reductions have no translation")
                        .help("reduce over the whole subgroup, once for each partition"));
                }
            };
            let mut args = self.operands_from(inst, 2)?;
            args.truncate(1 + usize::from(op == Subgroup::ClusteredReduce(reduction)));
            args.iter_mut().skip(1).for_each(|size| *size = self.m.with_kind(*size, Kind::Unsigned));
            args[0] = kind.map_or(args[0], |kind| self.m.with_kind(args[0], kind));
            self.m.emit(Op::Subgroup(op), self.m.ty(args[0]), &args)
        } else {
            self.derived_subgroup(inst)?
        };
        Ok(self.m.bitcast(result, ty))
    }

    /// Validators check no types of the instructions that came before the `GroupNonUniform` ones.
    fn check_subgroup_extension(&mut self, inst: SpvInst<'_>, result: Type) -> Result {
        let fits: fn(Type, Type, Type) -> bool = match inst.op() {
            Spv::SubgroupAllKHR | Spv::SubgroupAnyKHR => |result, value, _| [result, value] == [Type::BOOL; 2],
            Spv::SubgroupAllEqualKHR => |result, value, _| result == Type::BOOL && value.is_scalar_or_vector(),
            Spv::SubgroupBallotKHR => |result, value, _| {
                result.is_integer() && result.with_kind(Kind::Unsigned) == BALLOT && value == Type::BOOL
            },
            Spv::SubgroupFirstInvocationKHR | Spv::SubgroupReadInvocationKHR => |result, value, lane| {
                result == value && value.is_scalar_or_vector() && matches!(lane, Type::Void | Type::I32 | Type::U32)
            },
            _ => return Ok(()),
        };
        let args = self.operands_from(inst, 0)?;
        let [value, lane] = [0, 1].map(|index| args.get(index).map_or(Type::Void, |&arg| self.m.ty(arg)));
        if !fits(result, value, lane) || args.iter().any(|&arg| self.m.op(arg).is_place()) {
            return Err(self.malformed("the types are not those of this subgroup operation"));
        }
        Ok(())
    }

    /// The instructions that are made of other operations.
    fn derived_subgroup(&mut self, inst: SpvInst<'_>) -> Result<Value> {
        Ok(match inst.op() {
            Spv::GroupNonUniformQuadSwap => {
                let directions = [Subgroup::QuadSwapX, Subgroup::QuadSwapY, Subgroup::QuadSwapDiagonal];
                let op =
                    directions.get(self.literal_operand(inst, 2)? as usize).ok_or_else(|| self.unsupported(inst))?;
                let value = self.operand(inst, 1)?;
                self.m.emit(Op::Subgroup(*op), self.m.ty(value), &[value])
            }
            Spv::GroupNonUniformAllEqual | Spv::SubgroupAllEqualKHR => {
                let value = self.operand(inst, inst.args().len() - 1)?;
                let m = &mut self.m;
                let first = m.emit(Op::Subgroup(Subgroup::BroadcastFirst), m.ty(value), &[value]);
                let equal = m.binary(Binary::Equal, value, first);
                let equal = m.emit(Op::Math(Math::All), Type::BOOL, &[equal]);
                m.emit(Op::Subgroup(Subgroup::All), Type::BOOL, &[equal])
            }
            Spv::GroupNonUniformRotateKHR => {
                let value = self.operand(inst, 1)?;
                let delta = self.lane_operand(inst, 2)?;
                let size = if inst.has(3) {
                    self.lane_operand(inst, 3)?
                } else {
                    self.m.read_built_in(BuiltIn::SubgroupSize, Type::U32)
                };
                let lane = self.m.read_built_in(BuiltIn::SubgroupLocalInvocationId, Type::U32);
                let m = &mut self.m;
                let moved = m.binary(Binary::Add, lane, delta);
                let mask = m.binary_with(Binary::Subtract, size, 1);
                let within = m.binary(Binary::And, moved, mask);
                let outside = m.not(mask);
                let cluster = m.binary(Binary::And, lane, outside);
                let source = m.binary(Binary::Or, cluster, within);
                m.emit(Op::Subgroup(Subgroup::Shuffle), m.ty(value), &[value, source])
            }
            Spv::GroupNonUniformInverseBallot | Spv::GroupNonUniformBallotBitExtract => {
                let lane = match inst.has(2) {
                    true => self.lane_operand(inst, 2)?,
                    false => self.m.read_built_in(BuiltIn::SubgroupLocalInvocationId, Type::U32),
                };
                let ballot = self.ballot(inst, 1)?;
                let m = &mut self.m;
                let (index, shift) =
                    (m.binary_with(Binary::Divide, lane, 32), m.binary_with(Binary::Remainder, lane, 32));
                let word = m.extract(ballot, index);
                let shifted = m.binary(Binary::ShiftRight, word, shift);
                let bit = m.binary_with(Binary::And, shifted, 1);
                m.binary_with(Binary::NotEqual, bit, 0)
            }
            Spv::GroupNonUniformBallotBitCount => {
                let ballot = self.counted_lanes(inst, 2, inst.get(1))?;
                let m = &mut self.m;
                let counts = m.math(Math::BitCount, &[ballot]);
                let ones = m.number(BALLOT, 1.0);
                m.emit(Op::Math(Math::Dot), Type::U32, &[counts, ones])
            }
            Spv::GroupNonUniformBallotFindLSB | Spv::GroupNonUniformBallotFindMSB => {
                let ballot = self.counted_lanes(inst, 1, None)?;
                let m = &mut self.m;
                let is_lowest = inst.op() == Spv::GroupNonUniformBallotFindLSB;
                let (find, order) =
                    if is_lowest { (Math::FindLsb, [3, 2, 1, 0]) } else { (Math::FindMsb, [0, 1, 2, 3]) };
                let found = m.math(find, &[ballot]);
                let none = m.u32(u32::MAX);
                order.into_iter().fold(none, |best, index| {
                    let (word, bit) = (m.part(ballot, index), m.part(found, index));
                    let (is_set, lane) =
                        (m.binary_with(Binary::NotEqual, word, 0), m.binary_with(Binary::Add, bit, 32 * index));
                    m.select(is_set, lane, best)
                })
            }
            _ => return Err(self.unsupported(inst)),
        })
    }

    /// A lane or a number of lanes, which may be an integer of any width, as a `u32`.
    fn lane_operand(&mut self, inst: SpvInst<'_>, position: usize) -> Result<Value> {
        let value = self.operand(inst, position)?;
        let unsigned = self.m.with_kind(value, Kind::Unsigned);
        Ok(self.m.convert(unsigned, Type::U32))
    }

    /// The ballot at `position`, with only the bits of the lanes that `operation` covers.
    fn counted_lanes(
        &mut self,
        inst: SpvInst<'_>,
        position: usize,
        operation: Option<GroupOperation>,
    ) -> Result<Value> {
        let mut covered = self.m.read_built_in(
            if operation == Some(GroupOperation::ExclusiveScan) {
                BuiltIn::SubgroupLtMask
            } else {
                BuiltIn::SubgroupLeMask
            },
            BALLOT,
        );
        if matches!(operation, None | Some(GroupOperation::Reduce)) {
            let above = self.m.read_built_in(BuiltIn::SubgroupGtMask, BALLOT);
            covered = self.m.binary(Binary::Or, covered, above);
        }
        let ballot = self.ballot(inst, position)?;
        Ok(self.m.binary(Binary::And, ballot, covered))
    }

    fn ballot(&mut self, inst: SpvInst<'_>, position: usize) -> Result<Value> {
        let ballot = self.operand(inst, position)?;
        if self.m.ty(ballot) == BALLOT { Ok(ballot) } else { Err(self.malformed("a ballot is not four 32-bit words")) }
    }
}
