//! The first step of every call that needs a valid module, and the last: putting its diagnostics in the input's terms.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use spirea_diagnostic::Diagnostic as Found;
use spirea_spirv::Module;
use spirea_spirv::grammar::Op;
use spirea_val::{Options as ValidateOptions, ValidModule};

#[cfg(feature = "text")]
use crate::assembly::Assembly;
#[cfg(feature = "_source")]
use crate::source::{Compiled, Source};
use crate::{Diagnostic, Error};

/// A valid module with what it was made from. Clones share both.
#[derive(Clone)]
pub(crate) struct Loaded<'a> {
    pub(crate) valid: ValidModule<'a>,
    pub(crate) origin: Origin<'a>,
    /// What the module is known to follow.
    rules: ValidateOptions,
}

/// What diagnostics point into.
#[derive(Clone)]
pub(crate) enum Origin<'a> {
    /// The marker is for a build that has no other variant.
    Binary(PhantomData<&'a ()>),
    #[cfg(feature = "text")]
    Assembly(Arc<Assembly<'a>>),
    #[cfg(feature = "_source")]
    Source(Arc<Source<'a>>),
}

/// A product with its warnings, or the errors.
pub(crate) type Outcome<T> = Result<(T, Vec<Found>), Vec<Found>>;

impl<'a> Loaded<'a> {
    pub(crate) fn validate(module: Module<'a>, origin: Origin<'a>, rules: &ValidateOptions) -> Result<Self, Error> {
        match spirea_val::validate(module, rules) {
            Ok(valid) => Ok(Self { valid, origin, rules: rules.clone() }),
            Err(rejected) => Err(origin.error(&rejected.module, rejected.errors)),
        }
    }

    #[cfg(feature = "_source")]
    pub(crate) fn compiled((source, valid, both): Compiled<'a>, rules: &ValidateOptions) -> Result<Self, Error> {
        match both {
            Some(rules) => Ok(Self { valid, origin: Origin::Source(source), rules }),
            None => Self { valid, rules: source.own_rules.clone(), origin: Origin::Source(source) }.under(rules),
        }
    }

    /// Checks the module against `rules`, unless those that it has passed imply them.
    pub(crate) fn under(mut self, rules: &ValidateOptions) -> Result<Self, Error> {
        if !self.rules.implies(rules) {
            self.run(|valid| valid.check(rules).map(|()| ((), Vec::new())))?;
            self.rules = rules.clone();
        }
        Ok(self)
    }

    /// Does `job` on the module, and locates what it finds.
    pub(crate) fn run<T>(&self, job: impl Fn(&ValidModule<'_>) -> Outcome<T>) -> Result<(T, Vec<Diagnostic>), Error> {
        let (mut valid, mut outcome) = (&self.valid, job(&self.valid));
        let is_silent = outcome.as_ref().is_ok_and(|(_, warnings)| warnings.is_empty());
        if !is_silent && let Some(with_lines) = self.with_lines() {
            (valid, outcome) = (with_lines, job(with_lines));
        }
        match outcome {
            Ok((product, warnings)) => Ok((product, self.origin.locate(valid, warnings))),
            Err(errors) => Err(self.origin.error(valid, errors)),
        }
    }

    /// Makes this the module with the lines of its source.
    #[cfg(feature = "_back")]
    pub(crate) fn record_lines(&mut self) {
        if let Some(with_lines) = self.with_lines() {
            self.valid = with_lines.clone();
        }
    }

    /// The same module with the lines of its source, if it lacks them. They cost time, and few calls need them.
    pub(crate) fn with_lines(&self) -> Option<&ValidModule<'a>> {
        match &self.origin {
            #[cfg(feature = "_source")]
            Origin::Source(source) => source.with_lines(),
            _ => None,
        }
    }
}

#[cfg(feature = "optimize")]
impl Loaded<'_> {
    pub(crate) fn of_binary(valid: ValidModule<'static>, rules: &ValidateOptions) -> Loaded<'static> {
        Loaded { valid, origin: Origin::BINARY, rules: rules.clone() }
    }

    pub(crate) fn rules(&self) -> &ValidateOptions {
        &self.rules
    }

    /// The module that `options` made of this one. Its lines are found by doing the same to the one with lines.
    pub(crate) fn optimized(&self, valid: ValidModule<'static>, options: &spirea_opt::Options) -> Loaded<'static> {
        self.derived(valid, &self.rules, Some(options))
    }

    /// A module that was made of this one in a way that cannot be repeated. It keeps the compiler's warnings.
    pub(crate) fn succeeded_by(&self, valid: ValidModule<'static>, rules: &ValidateOptions) -> Loaded<'static> {
        self.derived(valid, rules, None)
    }

    #[cfg_attr(not(feature = "_source"), expect(unused_variables))]
    fn derived(
        &self,
        valid: ValidModule<'static>,
        rules: &ValidateOptions,
        step: Option<&spirea_opt::Options>,
    ) -> Loaded<'static> {
        let origin = match &self.origin {
            #[cfg(feature = "_source")]
            Origin::Source(source) => Origin::Source(Arc::new(source.followed_by(step))),
            _ => Origin::BINARY,
        };
        Loaded { valid, origin, rules: rules.clone() }
    }
}

impl fmt::Debug for Loaded<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.valid.words().len();
        f.debug_struct("Loaded").field("words", &words).field("rules", &self.rules).finish_non_exhaustive()
    }
}

impl Origin<'_> {
    pub(crate) const BINARY: Self = Self::Binary(PhantomData);

    /// Adds names, excerpts and source places to diagnostics about `module`. The compiler's warnings come first.
    pub(crate) fn locate(&self, module: &Module, mut found: Vec<Found>) -> Vec<Diagnostic> {
        match self {
            #[cfg(feature = "text")]
            Self::Assembly(assembly) => spirea_text::locate_in_assembly(module, assembly.origin(), &mut found),
            _ => spirea_text::locate(module, &mut found),
        }
        match self {
            #[cfg(feature = "_source")]
            Self::Source(source) => source.in_source(found),
            _ => found.into_iter().map(Diagnostic).collect(),
        }
    }

    /// The error that holds these diagnostics about `module`, located.
    pub(crate) fn error(&self, module: &Module, mut found: Vec<Found>) -> Error {
        if let (Self::Binary(_), Some(first)) = (self, found.first_mut())
            && ends_early(module)
        {
            first.notes.push("the module ends before its code does, so it may be cut off".to_owned());
        }
        Error { diagnostics: self.locate(module, found) }
    }
}

/// A module that is cut between two instructions can be read, and its errors are then about what is missing.
fn ends_early(module: &Module) -> bool {
    let milestones = module.ops().filter(|op| matches!(op, Op::EntryPoint | Op::Function | Op::FunctionEnd));
    milestones.last().map_or(module.instruction_count() == 0, |last| last != Op::FunctionEnd)
}
