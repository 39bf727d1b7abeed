//! What the small npm build does in place of the rules for things that no WGSL can express.

use crate::vocabulary::prelude::*;

codes! {
    /// The module uses an instruction that `spirea/wgsl`, the small JavaScript build, has no rules for.
    ///
    /// That build leaves out the rules of ray tracing, cooperative matrices and vectors, tensors, graphs and OpenCL.
    /// WGSL can express none of these, but the whole toolchain translates the entry points that do not use them.
    RULES_LEFT_OUT = "rules-left-out";
}

/// Whether this build validates only what can become WGSL. Nor does it check debug information, which never does.
pub(super) const IS_FOR_WGSL_ONLY: bool = cfg!(spirea_wgsl_only);

pub(super) fn refuse<'v>(inst: &'v Inst<'v>) -> Result {
    let message = format_args!("WGSL has nothing like `{}`, and this build cannot validate it", inst.name());
    let help = "if the entry point that you want does not use it, import `spirea` and not `spirea/wgsl`";
    Err(Diagnostic::unsupported(RULES_LEFT_OUT, message).at(inst).help(help))
}
