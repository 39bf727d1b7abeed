//! The instructions of subgroup operations.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::grammar::GroupOperation::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
use spirea_spirv::grammar::Op::{self, *};
use spirea_spirv::grammar::{Capability, Extension, Scope};

use super::operands;
use crate::builtins::functions::subgroup::Subgroup;
use crate::builtins::shorthand::{UINT64, UVEC4};
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::tree::Swizzle;
use crate::types::{Scalar, Type};

impl Subgroup {
    pub(super) fn emit(self, emitter: &mut Emitter, arguments: &[ExprId], result: Type) -> Id {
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
                let scalar = emitter.shader.scalar_of(arguments[0]);
                let op = combiner.logical.filter(|_| scalar == Scalar::Bool).unwrap_or(combiner.numbers.choose(scalar));
                emitter.module.capability(match operation {
                    _ if op == GroupNonUniformBallotBitCount => Capability::GroupNonUniformBallot,
                    ClusteredReduce => Capability::GroupNonUniformClustered,
                    Reduce | InclusiveScan | ExclusiveScan => Capability::GroupNonUniformArithmetic,
                    _ => Capability::GroupNonUniformPartitionedEXT,
                });
                if !matches!(operation, Reduce | InclusiveScan | ExclusiveScan | ClusteredReduce) {
                    emitter.module.extension(Extension::SPV_NV_shader_subgroup_partitioned);
                }
                op
            }
            Self::CombineInGroup(combiner, operation) => {
                words.insert(1, operation.word());
                emitter.module.extension(Extension::SPV_AMD_shader_ballot);
                combiner.numbers.choose(emitter.shader.scalar_of(arguments[0]))
            }
        };
        emitter.op(op, result, &words)
    }
}

pub(super) fn partition(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    // A later extension has this instruction too.
    emitter.module.extension(Extension::SPV_NV_shader_subgroup_partitioned);
    let operands = operands(emitter, arguments);
    emitter.op(op, result, &operands)
}

pub(super) fn ballot(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let vote = emitter.value(arguments[0]);
    let mask = emitter.op(op, UVEC4, &[vote]);
    narrow_mask(emitter, mask)
}

pub(super) fn narrow_mask(emitter: &mut Emitter, mask: Id) -> Id {
    let low = emitter.swizzle(mask, UVEC4, Swizzle { components: [0, 1, 0, 0], len: 2 });
    emitter.op(Bitcast, UINT64, &[low])
}
