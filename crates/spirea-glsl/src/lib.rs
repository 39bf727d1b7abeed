//! Compiles Vulkan GLSL to SPIR-V. This crate is internal: use the `spirea` crate.

mod arena;
mod availability;
mod builtins;
mod check;
mod codes;
mod emit;
pub mod extensions;
pub mod options;
mod parse;
pub mod preprocess;
pub mod source;
mod syntax;
mod tree;
mod types;

pub use options::{Include, IncludeRequest, Includer, Options, Stage};
use source::Report;
use spirea_diagnostic::Diagnostic;

pub const CODES: &[&[&spirea_diagnostic::Code]] = &[preprocess::CODES, codes::CODES, builtins::CODES];

/// A module that has not been validated yet.
#[derive(Debug)]
pub struct Compiled {
    pub words: Vec<u32>,
    pub warnings: Vec<Diagnostic>,
    /// The name of each file that was included, once.
    pub included: Vec<String>,
}

/// Compiles a shader. A failure has at least one error, and any warnings.
pub fn compile(source: &str, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    let mut source = preprocess::preprocess(source, options)?;
    let mut reports = std::mem::take(&mut source.reports);
    let syntax = parse::parse(&source);
    let (shader, found) = check::check(&source, &syntax, options);
    reports.extend(found);
    let mut words = None;
    if !reports.iter().any(Report::is_error) {
        words = emit::emit(&shader, &source, options).ok();
        if words.is_none() {
            let message = "the shader needs an instruction with more operands than SPIR-V allows";
            reports.push(Report::invalid(codes::LIMIT, source.version.span, message));
        }
    }
    let diagnostics = reports.into_iter().map(|report| source.sources.diagnostic(report)).collect();
    match words {
        Some(words) => Ok(Compiled { words, warnings: diagnostics, included: source.sources.included() }),
        None => Err(diagnostics),
    }
}
