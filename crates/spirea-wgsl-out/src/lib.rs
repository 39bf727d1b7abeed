//! From SPIR-V to WGSL. This crate is internal: use the `spirea` crate.
//!
//! `passes` leaves only what WGSL can say, and `write` spells that. `link` runs them over the modules of a pipeline, and
//! `reflection` describes the result. What other targets need too is in `spirea-back`.

mod admission;
mod context;
mod formats;
mod link;
mod options;
mod passes;
mod reflection;
mod refusal;
mod sizes;
#[cfg(test)]
mod tests;
mod write;

pub use formats::StorageFormat;
pub use link::{Translation, link, translate};
pub use options::{DescriptorOptions, Options};
pub use reflection::{data as reflected, reflect_as_written};

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[refusal::CODES];
