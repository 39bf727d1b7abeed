//! From SPIR-V to the Metal Shading Language. This crate is internal: use the `spirea` crate.
//!
//! The passes leave only what MSL can say, but globals stay globals. The writer hands each down from its entry point.

mod back_end;
mod context;
mod options;
mod passes;
pub mod reflection;
mod sizes;
mod slots;
mod write;

pub use context::Context;
pub use options::{Options, Platform, Version};

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[];
