//! What the passes have to tell the user, in the target's name.

use spirea_diagnostic::Diagnostic;
use spirea_ir::{Module, Result};

use crate::approximation::Approximation;

/// A target, as messages name it.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Such as "WGSL".
    pub language: &'static str,
    /// Such as "WebGPU".
    pub api: &'static str,
}

pub struct Report {
    pub target: Target,
    pub warnings: Vec<Diagnostic>,
    allowed: Vec<Approximation>,
    /// Whether even those that are on by default must be allowed.
    is_strict: bool,
}

impl Report {
    pub fn new(target: Target, allowed: Vec<Approximation>, is_strict: bool) -> Self {
        Self { target, warnings: Vec::new(), allowed, is_strict }
    }

    /// Whether the user has asked for `approximation` by name.
    pub fn allows(&self, approximation: Approximation) -> bool {
        self.allowed.contains(&approximation)
    }

    /// Warns, once, that the current instruction needs `approximation`; or refuses it.
    pub fn approximate(&mut self, m: &Module, approximation: Approximation) -> Result {
        let (code, is_default, lack) = approximation.row();
        let language = self.target.language;
        if !(self.allows(approximation) || is_default && !self.is_strict) {
            let help =
                format_args!("`--allow {approximation}` goes on without it; `spirea explain {approximation}` says how");
            return Err(m.refuse(code, format_args!("{language} {lack}")).help(help));
        }
        if !self.warnings.iter().any(|warning| warning.code == code) {
            let message = format_args!("{language} {lack}, so results may differ");
            self.warnings.push(Diagnostic::warning(code, message).at(m.here()));
        }
        Ok(())
    }
}
