//! Compiles Vulkan GLSL to SPIR-V. This crate is internal: use the `spirea` crate.

pub mod extensions;
pub mod options;
pub mod preprocess;
pub mod source;

pub use options::{Include, IncludeRequest, Includer, Options, Stage};

pub const CODES: &[&[&spirea_diagnostic::Code]] = &[preprocess::CODES];
