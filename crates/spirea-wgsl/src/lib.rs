//! From SPIR-V to WGSL. This crate is internal: use the `spirea` crate.
//!
//! `passes` leaves only what WGSL can say, so that `write` only prints. `link` runs them over the modules of a
//! pipeline, and `reflection` describes the result.

mod admission;
mod approximation;
mod context;
mod formats;
mod intrinsics;
mod link;
mod options;
mod parse;
mod passes;
mod reflection;
mod refusal;
mod sizes;
#[cfg(test)]
mod tests;
mod write;

pub use approximation::Approximation;
pub use formats::StorageFormat;
pub use link::{Fault, link, translate};
pub use options::{Descriptor, DescriptorOptions, Options, Part, Slot, Source};
pub use reflection::data as reflected;
use spirea_diagnostic::Diagnostic;

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[refusal::CODES, approximation::CODES];

#[derive(Clone, Debug)]
pub struct Translation {
    pub text: String,
    pub reflection: Option<reflected::Reflection>,
    pub warnings: Vec<Diagnostic>,
}
