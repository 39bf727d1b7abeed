//! Collects errors, and keeps out those that only follow from an earlier one.

use std::ops::Range;

use rustc_hash::FxHashSet;
use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::Op;
use spirea_spirv::{Id, Module};

use crate::vocabulary::Result;
use crate::vocabulary::undeclared::{MISSING_CAPABILITY, MISSING_EXTENSION};

/// The most errors that one run reports.
pub const MAX_ERRORS: usize = 20;

/// An error costs time to word even if it is then left out, so a run also ends after this many in all.
const MAX_FAULTS: usize = 1000;

pub(crate) struct Errors<'v> {
    module: &'v Module<'v>,
    found: Vec<Diagnostic>,
    faults: usize,
    /// Results that cannot be trusted: of instructions that failed, and of types and constants built on those.
    broken_ids: FxHashSet<Id>,
    /// The instructions that failed, or that were passed over because they use a broken id.
    broken_instructions: FxHashSet<u32>,
}

impl<'v> Errors<'v> {
    pub(crate) fn new(module: &'v Module<'v>) -> Self {
        Self {
            module,
            found: Vec::new(),
            faults: 0,
            broken_ids: FxHashSet::default(),
            broken_instructions: FxHashSet::default(),
        }
    }

    /// Keeps the error of `result`, if it has one. Returns whether the rule held.
    #[inline]
    pub(crate) fn check(&mut self, result: Result) -> bool {
        result.map_err(|error| self.push(error)).is_ok()
    }

    /// Keeps the errors of `results`, and stops once there have been as many as can be shown, kept or not.
    /// This is for rules whose errors take a search to word.
    #[inline]
    pub(crate) fn check_each(&mut self, results: impl Iterator<Item = Result>) {
        results.filter_map(Result::err).take(MAX_ERRORS).for_each(|error| self.push(error));
    }

    /// Keeps `error`, unless it repeats one or points at an instruction that is already known to be broken.
    #[cold]
    pub(crate) fn push(&mut self, error: Diagnostic) {
        self.faults += 1;
        let mut places = error.primary.iter().chain(&error.related).map(|label| label.place.instruction);
        let follows = places.any(|index| self.broken_instructions.contains(&index));
        let repeated = self.found.iter().position(|earlier| is_same_fault(earlier, &error));
        if let Some(index) = error.instruction() {
            self.broken_instructions.insert(index);
            self.broken_ids.extend(Some(self.module.inst(index).result()).filter(|&id| id != Id::NONE));
        }
        match repeated {
            _ if follows => {}
            None if !self.is_full() => self.found.push(error),
            Some(earlier) if self.is_clearer(&error, &self.found[earlier]) => self.found[earlier] = error,
            _ => {}
        }
    }

    /// A fault that shows at a name or a decoration is easier to find where the code has it.
    fn is_clearer(&self, error: &Diagnostic, earlier: &Diagnostic) -> bool {
        error.message == earlier.message && self.is_at_mention(earlier) && !self.is_at_mention(error)
    }

    fn is_at_mention(&self, error: &Diagnostic) -> bool {
        error.instruction().is_some_and(|index| matches!(self.module.inst(index).op(), Op::Name | Op::Decorate))
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.found.len() == MAX_ERRORS || self.faults > MAX_FAULTS
    }

    /// Whether `id` or its type has an error, so that rules about it would only repeat that.
    #[inline]
    pub(crate) fn is_broken(&self, id: Id) -> bool {
        !self.is_empty() && self.has_failed(id)
    }

    #[cold]
    fn has_failed(&self, id: Id) -> bool {
        [id, self.module.type_id_of(id)].iter().any(|id| self.broken_ids.contains(id))
    }

    /// The instructions in `range` that failed or were passed over.
    pub(crate) fn broken_within(&self, range: Range<u32>) -> impl Iterator<Item = spirea_spirv::Inst<'v>> {
        let range = if self.is_empty() { 0..0 } else { range };
        self.module.range(range).filter(|inst| self.broken_instructions.contains(&inst.index()))
    }

    /// Whether to pass over `inst` because it uses a broken id.
    #[cold]
    pub(crate) fn excuses(&mut self, inst: spirea_spirv::Inst<'_>) -> bool {
        let is_excused = self.is_broken(inst.type_id()) || inst.id_operands().any(|(_, id)| self.is_broken(id));
        if is_excused {
            self.broken_instructions.insert(inst.index());
            // Any other result still has the type that it claims, which is all that its users look at.
            if inst.op().is_type() || inst.op().is_constant() {
                self.broken_ids.insert(inst.result());
            }
        }
        is_excused
    }

    pub(crate) fn finish(self, is_vulkan: bool) -> Vec<Diagnostic> {
        let mut found = self.found;
        if !is_vulkan {
            found.iter_mut().for_each(|error| error.vuid = None);
        }
        found
    }
}

/// Errors that one missing declaration causes have the same help, which names it.
fn is_same_fault(one: &Diagnostic, other: &Diagnostic) -> bool {
    let is_undeclared = [MISSING_CAPABILITY, MISSING_EXTENSION].contains(&one.code);
    let lacks_the_same = is_undeclared && one.help == other.help;
    one.code == other.code && (one.message == other.message || lacks_the_same)
}
