//! From SPIR-V to GLSL. This crate is internal: use the `spirea` crate.

mod context;
mod options;
pub mod reflection;

pub use context::Context;
pub use options::OutputOptions;

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[];
