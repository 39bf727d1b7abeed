//! From SPIR-V to GLSL. This crate is internal: use the `spirea` crate.
//!
//! The passes leave only what the chosen [`Version`] can say, and note the extensions that it takes. The writer cannot
//! refuse a feature.

mod back_end;
mod bindings;
mod context;
mod features;
mod layout;
mod options;
mod passes;
pub mod reflection;
mod slots;
mod type_names;
mod version;
mod write;

pub use context::Context;
pub use options::{OutputOptions, ShaderStage};
pub use version::Version;

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[features::CODES];
