//! Compiles Vulkan GLSL to SPIR-V. This crate is internal: use the `spirea` crate.

#![allow(dead_code, unused_imports)]

mod arena;
mod availability;
mod builtins;
mod check;
mod codes;
mod emit;
pub mod extensions;
pub mod options;
pub mod preprocess;
pub mod source;
mod tree;
mod types;

pub use options::{Include, IncludeRequest, Includer, Options, Stage};

pub const CODES: &[&[&spirea_diagnostic::Code]] = &[preprocess::CODES, codes::CODES, builtins::CODES];

/// A module that has not been validated yet.
#[derive(Debug)]
pub struct Compiled {
    pub words: Vec<u32>,
    pub warnings: Vec<spirea_diagnostic::Diagnostic>,
    /// The name of each file that was included, once.
    pub included: Vec<String>,
}

/// Compiles a shader. A failure has at least one error, and any warnings.
pub fn compile(source: &str, options: &Options) -> Result<Compiled, Vec<spirea_diagnostic::Diagnostic>> {
    let source = preprocess::preprocess(source, options)?;
    let report = source::Report::unsupported(codes::UNSUPPORTED, source.version.span, "this build has no GLSL parser");
    Err(vec![source.sources.diagnostic(report)])
}
