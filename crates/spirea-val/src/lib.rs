//! The SPIR-V validator. This crate is internal: use the `spirea` crate.
//!
//! `walk` visits each instruction once and hands it to its one rule in `rules`. Rules are written in `vocabulary`.
//! Imports run one way: `walk`, `rules`, `errors`, `vocabulary`, `context`.

mod context;
#[cfg(feature = "serde")]
mod deserialize;
mod errors;
mod options;
mod origin;
mod rules;
mod strictness;
mod vocabulary;
mod walk;

use std::ops::Deref;
use std::sync::Arc;

#[cfg(feature = "serde")]
pub use deserialize::{deserialize_changes, deserialize_permissive};
pub use errors::MAX_ERRORS;
pub use options::{DescriptorLayout, Limits, Options};
pub use rules::CODES;
use spirea_diagnostic::Diagnostic;
use spirea_spirv::{Module, Program};

/// A module that follows every rule. Later stages take this, and so need no checks of their own. Clones share it.
#[derive(Clone, Debug)]
pub struct ValidModule<'w>(Arc<Program<'w>>);

impl ValidModule<'_> {
    /// Checks the module against other rules.
    pub fn check(&self, options: &Options) -> Result<(), Vec<Diagnostic>> {
        check(self, options)
    }
}

impl<'w> Deref for ValidModule<'w> {
    type Target = Program<'w>;

    fn deref(&self) -> &Program<'w> {
        &self.0
    }
}

/// A module with the rules that it breaks: at least one, and at most [`MAX_ERRORS`].
#[derive(Debug)]
pub struct Rejected<'w> {
    pub module: Box<Module<'w>>,
    pub errors: Vec<Diagnostic>,
}

pub fn validate<'w>(module: Module<'w>, options: &Options) -> Result<ValidModule<'w>, Rejected<'w>> {
    let program = Arc::new(Program::new(module));
    let Err(errors) = check(&program, options) else { return Ok(ValidModule(program)) };
    let program = Arc::into_inner(program).expect("nothing shares it yet");
    Err(Rejected { module: Box::new(program.into_module()), errors })
}

fn check(program: &Program<'_>, options: &Options) -> Result<(), Vec<Diagnostic>> {
    let errors = walk::walk(&context::Context::new(program, options));
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
