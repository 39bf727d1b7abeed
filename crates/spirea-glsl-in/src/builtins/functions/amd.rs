//! AMD's instruction sets, and its operations among invocations.

use spirea_spirv::grammar::Extension as SpirvExtension;
use spirea_spirv::grammar::GroupOperation::{self, ExclusiveScan, InclusiveScan, Reduce};
use spirea_spirv::grammar::Op::*;

use super::subgroup::{Combiner, SCALARS_32, Subgroup};
use crate::availability::{Availability, Stages, with};
use crate::builtins::lowering::{ByFamily, Lowering};
use crate::builtins::overload::Pattern::{self, Exactly, Generic, InPlace};
use crate::builtins::overload::{Overload, Row, Rule, fixed, generic, uniform};
use crate::builtins::shorthand::{FLOAT, UINT, UINT64, UVEC3, UVEC4, VEC2, VEC3};
use crate::extensions::Extension::*;
use crate::types::Scalar::{self, *};
use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AmdSet {
    Ballot,
    ExplicitVertex,
    Gcn,
    Trinary,
}

impl AmdSet {
    /// The set has the name of its extension.
    pub(crate) fn extension(self) -> SpirvExtension {
        match self {
            Self::Ballot => SpirvExtension::SPV_AMD_shader_ballot,
            Self::ExplicitVertex => SpirvExtension::SPV_AMD_shader_explicit_vertex_parameter,
            Self::Gcn => SpirvExtension::SPV_AMD_gcn_shader,
            Self::Trinary => SpirvExtension::SPV_AMD_shader_trinary_minmax,
        }
    }

    const fn instruction(self, opcode: u8) -> Lowering {
        Lowering::Amd(self, ByFamily::all(opcode))
    }
}

const BALLOT: Availability = with(&[AMD_shader_ballot]);
const UP_TO_32: &[Scalar] = &[I16, U16, I32, U32, F16, F32];

const ADD: Combiner = Combiner::arithmetic(GroupIAdd, GroupIAdd, GroupFAdd);
const ADD_ACTIVE: Combiner =
    Combiner::arithmetic(GroupIAddNonUniformAMD, GroupIAddNonUniformAMD, GroupFAddNonUniformAMD);
const MIN: Combiner = Combiner::arithmetic(GroupSMin, GroupUMin, GroupFMin);
const MIN_ACTIVE: Combiner =
    Combiner::arithmetic(GroupSMinNonUniformAMD, GroupUMinNonUniformAMD, GroupFMinNonUniformAMD);
const MAX: Combiner = Combiner::arithmetic(GroupSMax, GroupUMax, GroupFMax);
const MAX_ACTIVE: Combiner =
    Combiner::arithmetic(GroupSMaxNonUniformAMD, GroupUMaxNonUniformAMD, GroupFMaxNonUniformAMD);

pub(super) const FUNCTIONS: &[Row] = &[
    ("min3", &[of_three(ByFamily(3, 2, 1))]),
    ("max3", &[of_three(ByFamily(6, 5, 4))]),
    ("mid3", &[of_three(ByFamily(9, 8, 7))]),
    ("cubeFaceIndexAMD", &[gcn(FLOAT, &[VEC3], 1)]),
    ("cubeFaceCoordAMD", &[gcn(VEC2, &[VEC3], 2)]),
    ("timeAMD", &[gcn(UINT64, &[], 3)]),
    (
        "interpolateAtVertexAMD",
        &[generic(UP_TO_32, Generic, &[InPlace, Exactly(UINT)], AmdSet::ExplicitVertex.instruction(1))
            .available(with(&[AMD_shader_explicit_vertex_parameter]).only_in(Stages::FRAGMENT))
            .checked(Rule::ExplicitVertex)],
    ),
    ("swizzleInvocationsAMD", &[moving(&[Generic, Exactly(UVEC4)], 1).checked(Rule::Lanes(4))]),
    ("swizzleInvocationsMaskedAMD", &[moving(&[Generic, Exactly(UVEC3)], 2).checked(Rule::Lanes(32))]),
    ("writeInvocationAMD", &[moving(&[Generic, Generic, Exactly(UINT)], 3)]),
    ("mbcntAMD", &[fixed(UINT, &[UINT64], AmdSet::Ballot.instruction(4)).available(BALLOT)]),
    ("addInvocationsAMD", &[combining(&ADD, Reduce)]),
    ("addInvocationsNonUniformAMD", &[combining(&ADD_ACTIVE, Reduce)]),
    ("addInvocationsInclusiveScanAMD", &[combining(&ADD, InclusiveScan)]),
    ("addInvocationsInclusiveScanNonUniformAMD", &[combining(&ADD_ACTIVE, InclusiveScan)]),
    ("addInvocationsExclusiveScanAMD", &[combining(&ADD, ExclusiveScan)]),
    ("addInvocationsExclusiveScanNonUniformAMD", &[combining(&ADD_ACTIVE, ExclusiveScan)]),
    ("minInvocationsAMD", &[combining(&MIN, Reduce)]),
    ("minInvocationsNonUniformAMD", &[combining(&MIN_ACTIVE, Reduce)]),
    ("minInvocationsInclusiveScanAMD", &[combining(&MIN, InclusiveScan)]),
    ("minInvocationsInclusiveScanNonUniformAMD", &[combining(&MIN_ACTIVE, InclusiveScan)]),
    ("minInvocationsExclusiveScanAMD", &[combining(&MIN, ExclusiveScan)]),
    ("minInvocationsExclusiveScanNonUniformAMD", &[combining(&MIN_ACTIVE, ExclusiveScan)]),
    ("maxInvocationsAMD", &[combining(&MAX, Reduce)]),
    ("maxInvocationsNonUniformAMD", &[combining(&MAX_ACTIVE, Reduce)]),
    ("maxInvocationsInclusiveScanAMD", &[combining(&MAX, InclusiveScan)]),
    ("maxInvocationsInclusiveScanNonUniformAMD", &[combining(&MAX_ACTIVE, InclusiveScan)]),
    ("maxInvocationsExclusiveScanAMD", &[combining(&MAX, ExclusiveScan)]),
    ("maxInvocationsExclusiveScanNonUniformAMD", &[combining(&MAX_ACTIVE, ExclusiveScan)]),
];

const fn of_three(opcodes: ByFamily<u8>) -> Overload {
    uniform(UP_TO_32, 3, Lowering::Amd(AmdSet::Trinary, opcodes)).available(with(&[AMD_shader_trinary_minmax]))
}

const fn gcn(result: Type, parameters: &'static [Type], opcode: u8) -> Overload {
    fixed(result, parameters, AmdSet::Gcn.instruction(opcode)).available(with(&[AMD_gcn_shader]))
}

const fn moving(parameters: &'static [Pattern], opcode: u8) -> Overload {
    generic(SCALARS_32, Generic, parameters, AmdSet::Ballot.instruction(opcode)).available(BALLOT).as_precise_as_first()
}

const fn combining(combiner: &'static Combiner, operation: GroupOperation) -> Overload {
    let scalars = &[I16, U16, I32, U32, I64, U64, F16, F32, F64];
    uniform(scalars, 1, Lowering::Subgroup(Subgroup::CombineInGroup(combiner, operation))).available(BALLOT)
}
