//! Compiles WGSL to SPIR-V. This crate is internal: use the `spirea` crate.
//!
//! A source goes through `lex`, `parse`, `resolve`, `check`, `uniformity` and `emit`, and each imports only what is
//! before it. The built-ins are data below them all. `spirea/tests/imports.rs` has the whole order.
//!
//! An expression is a run of nodes in the order of its evaluation, operands first. So each stage after the parser
//! takes one in a loop, and keeps what it finds in a table beside the nodes.

mod builtins;
mod check;
mod chrome;
mod codes;
mod constant;
mod describe;
mod emit;
mod features;
mod foreign;
mod lex;
mod limits;
mod operator;
mod options;
mod parse;
mod predeclared;
mod resolve;
mod source;
mod syntax;
mod typed;
mod types;
mod uniformity;

use check::Overrides;
pub use options::{Options, Warnings};
use source::{Lines, Report, Reports};
use spirea_diagnostic::Diagnostic;
use spirea_wgsl_spec::interface::Interface;

pub const CODES: &[&[spirea_diagnostic::Explained]] = &[codes::CODES];

/// A module that has not been validated yet.
#[derive(Debug)]
pub struct Compiled {
    pub words: Vec<u32>,
    pub warnings: Vec<Diagnostic>,
}

/// Gives the verdict of `createShaderModule`: the warnings, or else at least one error among them.
pub fn check(source: &str) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let mut reports = Reports::default();
    let is_valid = analyze(source, &mut reports).is_some();
    let diagnostics = locate(source, reports);
    if is_valid { Ok(diagnostics) } else { Err(diagnostics) }
}

/// Compiles every entry point of a source. A failure has at least one error, and any warnings.
pub fn compile(source: &str, options: &Options) -> Result<Compiled, Vec<Diagnostic>> {
    let mut reports = Reports::default();
    let emitted = analyze(source, &mut reports).and_then(|module| emit::emit(&module, source, options, &mut reports));
    let diagnostics = locate(source, reports);
    match emitted {
        Some(words) => Ok(Compiled { words, warnings: diagnostics }),
        None => Err(diagnostics),
    }
}

/// What a valid source declares to its host.
pub fn describe(source: &str) -> Option<Interface<'_>> {
    let module = typed(source, Overrides::Open, &mut Reports::default())?;
    let defaults = typed(source, Overrides::AtDefaults, &mut Reports::default());
    Some(describe::describe(&module, defaults.as_ref()))
}

fn typed<'a>(source: &'a str, overrides: Overrides, reports: &mut Reports) -> Option<typed::Module<'a>> {
    let tokens = lex::lex(source, reports);
    let syntax = parse::parse(source, tokens, reports);
    reports.passed()?;
    let resolution = resolve::resolve(&syntax, reports)?;
    let module = check::check(syntax, resolution, overrides, reports);
    reports.passed().map(|()| module)
}

fn analyze<'a>(source: &'a str, reports: &mut Reports) -> Option<typed::Module<'a>> {
    let module = typed(source, Overrides::Open, reports)?;
    uniformity::analyze(&module, reports);
    chrome::warn(&module.syntax, reports);
    reports.passed().map(|()| module)
}

fn locate(source: &str, reports: Reports) -> Vec<Diagnostic> {
    let reports: Vec<Report> = reports.in_order();
    if reports.is_empty() {
        return Vec::new();
    }
    let lines = Lines::of(source);
    reports.into_iter().map(|report| lines.diagnostic(report)).collect()
}
