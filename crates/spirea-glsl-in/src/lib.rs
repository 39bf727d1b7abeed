//! Compiles Vulkan GLSL to SPIR-V. This crate is internal: use the `spirea` crate.
//!
//! A source goes through `lex`, `preprocess`, `parse`, `check` and `emit`, and each imports only what is before it.
//! The built-ins are data below the last four. `spirea/tests/imports.rs` has the whole order.

mod availability;
mod builtins;
mod check;
mod codes;
mod emit;
pub mod extensions;
mod ids;
mod lex;
mod loose;
mod operator;
pub mod options;
mod parse;
pub mod preprocess;
mod qualifiers;
pub mod source;
mod syntax;
mod tree;
mod types;
pub mod version;

pub use loose::LooseUniforms;
pub use options::{
    BindingShift, DebugSymbols, DefaultBlock, Include, IncludeRequest, Includer, Options, ResourceKind, Stage, Warnings,
};
use source::Report;
use spirea_diagnostic::Diagnostic;
pub use tree::BlockLayouts;
use tree::Shader;

pub const CODES: &[&[spirea_diagnostic::Explained]] = &[preprocess::CODES, codes::CODES];

/// A module that has not been validated yet.
#[derive(Debug)]
pub struct Compiled {
    pub words: Vec<u32>,
    pub warnings: Vec<Diagnostic>,
    /// The name of each file that was included, once.
    pub included: Vec<String>,
    pub loose_uniforms: LooseUniforms,
    pub block_layouts: BlockLayouts,
    /// Whether the source spells out SPIR-V of its own, so that it can make the module invalid.
    pub has_intrinsics: bool,
}

/// Compiles a shader. A failure has at least one error, and any warnings.
pub fn compile(source: &str, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    compile_as(source, options.file_name.as_deref(), options)
}

/// The same, with the name that messages, debug information and the includer know the source by.
pub fn compile_as(source: &str, file_name: Option<&str>, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    let mut source = preprocess::preprocess(source, file_name, options)?;
    if let Some((last, _)) = options.more_sources.last() {
        source.drop_repeated_declarations(last);
    }
    let mut reports = std::mem::take(&mut source.reports);
    let syntax = parse::parse(&source);
    let (shader, found) = check::check(&source, &syntax, options);
    reports.extend(found);
    let mut words = None;
    if !reports.iter().any(Report::is_error) {
        match emit::emit(&shader, &source, options) {
            Ok(module) => words = Some(module),
            Err(report) => reports.push(report),
        }
    }
    let diagnostics = reports.into_iter().map(|report| source.sources.diagnostic(report)).collect();
    let Some(words) = words else { return Err(diagnostics) };
    let Shader { loose_uniforms, block_layouts, has_intrinsics, .. } = shader;
    let included = source.sources.included();
    Ok(Compiled { words, warnings: diagnostics, included, loose_uniforms, block_layouts, has_intrinsics })
}
