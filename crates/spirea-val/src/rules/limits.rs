//! The universal limits, and those of the validator itself.

use spirea_diagnostic::{Diagnostic, Place, codes};
use spirea_spirv::analysis::Repeat;
use spirea_spirv::grammar::StorageClass;

use super::Uses;
use crate::rules::prelude::*;

codes! {
    /// The module has more of something than the universal limits of SPIR-V allow.
    ///
    /// A consumer may take more. Each limit has a `--max-` option that raises it.
    UNIVERSAL_LIMIT = "universal-limit";
    /// The module would take too long to check, though it may be valid.
    ///
    /// Code is checked for each entry point that reaches it, and a group's decorations for each of its targets. Each
    /// of those products has a limit.
    TOO_REPETITIVE = "too-repetitive";
}

/// No rule can run on analyses that stopped short.
pub(crate) fn check_repeats(cx: &Context<'_>) -> Result {
    let Some((repeat, instruction)) = cx.excess else { return Ok(()) };
    let (what, help) = match repeat {
        Repeat::SharedCode => ("instructions are shared by entry points", "split the entry points among modules"),
        Repeat::GroupDecorations => ("decorations come from groups", "give each decoration to a group once"),
    };
    let message = format_args!("more than {} {what}, counting each use", repeat.limit());
    Err(Diagnostic::unsupported(TOO_REPETITIVE, message).at(Place { instruction, word: None }).help(help))
}

/// `option` is what follows `--max-`.
#[inline]
pub(super) fn check_limit<P: Into<Place>>(
    place: impl FnOnce() -> P,
    count: usize,
    limit: u32,
    what: &str,
    option: &str,
) -> Result {
    ensure!(count <= limit as usize, place(), UNIVERSAL_LIMIT, "there are {count} {what}, but the limit is {limit}";
        .help(format_args!("if the consumer takes more, raise `--max-{option}`")));
    Ok(())
}

pub(super) fn check_variable_counts<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    let limits = &cx.options.limits;
    for (is_local, limit, what, option) in [
        (true, limits.local_variables, "local variables", "local-variables"),
        (false, limits.global_variables, "global variables", "global-variables"),
    ] {
        if cx.instruction_count() > limit {
            let is_counted = |inst: &spirea_spirv::Inst<'_>| {
                inst.op().is_variable() && (inst.get(0) == Some(StorageClass::Function)) == is_local
            };
            let mut excess = cx.instructions().filter(is_counted).skip(limit as usize);
            if let Some(first) = excess.next() {
                errors.check(check_limit(|| first, limit as usize + 1 + excess.count(), limit, what, option));
            }
        }
    }
}
