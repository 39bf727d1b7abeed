//! Capabilities and extensions that a module needs and does not declare.

use std::fmt::Display;

use spirea_diagnostic::{Diagnostic, Place, codes};
use spirea_spirv::grammar::Capability;

use super::{Result, any_of, error};
use crate::context::Context;

codes! {
    /// An instruction or an operand needs a capability that the module does not declare.
    ///
    /// Add an `OpCapability` for any one of those that the error lists. Declaring a capability also declares the ones
    /// that it depends on.
    MISSING_CAPABILITY = "missing-capability";
    /// An instruction, an operand or a capability comes from an extension that the module does not declare.
    ///
    /// Add an `OpExtension` for any one of those that the error lists. What a later version of SPIR-V took over from an
    /// extension needs no `OpExtension` in modules of that version.
    MISSING_EXTENSION = "missing-extension";
}

/// Fails unless the module declares one of `capabilities`, for needs that the grammar cannot state.
#[inline]
pub(crate) fn needs(
    cx: &Context<'_>,
    place: impl Into<Place>,
    subject: impl Display,
    capabilities: &[Capability],
) -> Result {
    if cx.features.has_any(capabilities) {
        Ok(())
    } else {
        Err(missing_capability(place.into(), &subject, capabilities))
    }
}

#[cold]
pub(crate) fn missing_capability(place: Place, subject: &dyn Display, capabilities: &[Capability]) -> Diagnostic {
    let choices = any_of(capabilities);
    let error = error(place, MISSING_CAPABILITY, format_args!("{subject} needs the capability {choices}"));
    match capabilities {
        [only] => error.help(format_args!("add `OpCapability {only}`")),
        [first, ..] => error.help(format_args!("add `OpCapability {first}`, or one of the others")),
        [] => error,
    }
}
