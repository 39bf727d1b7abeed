//! What a build without the feature `all-rules` does in place of the rules for things that no WGSL can express.

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::grammar::{Capability, Op};

use crate::rules::prelude::*;

codes! {
    /// The module uses an instruction that `spirea/wgsl`, the small JavaScript build, has no rules for.
    ///
    /// That build leaves out the rules of OpenCL, of vendors' extensions, of stages other than vertex, fragment and
    /// compute, and of cooperative matrices and untyped or physical pointers. WGSL can express none of
    /// these, but the whole toolchain translates the entry points that do not use them.
    RULES_LEFT_OUT = "rules-left-out";
}

/// Whether this build validates only what can become WGSL. Nor does it check debug information, which never does.
pub(super) const IS_FOR_WGSL_ONLY: bool = cfg!(not(feature = "all-rules"));

/// What this build has in place of the `rule` of `op`.
pub(super) const fn instead_of(rule: Option<Rule>, op: Op) -> Option<Rule> {
    if IS_FOR_WGSL_ONLY && rule.is_some() && !may_become_wgsl(op) { Some(refuse) } else { rule }
}

const fn may_become_wgsl(op: Op) -> bool {
    let mut enabling = op.info().requires().capabilities;
    while let [first, rest @ ..] = enabling {
        if has_instructions_in_wgsl(*first) {
            return true;
        }
        enabling = rest;
    }
    op.info().requires().capabilities.is_empty()
}

/// Whether the translator knows any instruction of this capability.
#[rustfmt::skip]
const fn has_instructions_in_wgsl(capability: Capability) -> bool {
    use Capability::*;
    matches!(
        capability,
        Shader | Matrix | ImageQuery | DerivativeControl | DemoteToHelperInvocation | DotProduct
            | GroupNonUniform | GroupNonUniformVote | GroupNonUniformBallot | GroupNonUniformArithmetic
            | GroupNonUniformShuffle | GroupNonUniformShuffleRelative | GroupNonUniformQuad | GroupNonUniformRotateKHR
            | SubgroupBallotKHR | SubgroupVoteKHR | AtomicFloat32AddEXT | AtomicFloat32MinMaxEXT
            | VariablePointersStorageBuffer | ReplicatedCompositesEXT | ExpectAssumeKHR | AbortKHR | SparseResidency
    )
}

pub(super) fn refuse<'v>(inst: &'v Inst<'v>) -> Result {
    let message = format_args!("WGSL has nothing like `{}`, and this build cannot validate it", inst.name());
    let help = "if the entry point that you want does not use it, import `spirea` and not `spirea/wgsl`";
    Err(Diagnostic::unsupported(RULES_LEFT_OUT, message).at(inst).help(help))
}
