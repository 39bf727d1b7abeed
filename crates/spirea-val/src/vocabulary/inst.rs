//! An instruction as a rule sees it.

use std::fmt::{self, Display};
use std::ops::Deref;

use spirea_diagnostic::{Diagnostic, Place};
use spirea_spirv::Id;
use spirea_spirv::analysis::{EntryPoint, Function, Stages};
use spirea_spirv::grammar::ExecutionModel;

use super::subject::{Subject, WRONG_STAGE};
use super::{Refine, Result, ensure};
use crate::context::Context;

/// An instruction with its surroundings. It derefs to the plain instruction, whose positions it shares.
#[derive(Clone, Copy)]
pub(crate) struct Inst<'v> {
    pub cx: &'v Context<'v>,
    pub function: Option<&'v Function>,
    raw: spirea_spirv::Inst<'v>,
}

impl<'v> Inst<'v> {
    #[inline]
    pub(crate) fn new(cx: &'v Context<'v>, raw: spirea_spirv::Inst<'v>, function: Option<&'v Function>) -> Self {
        Self { cx, function, raw }
    }

    #[inline]
    pub(crate) fn result_type(&'v self) -> Subject<'v> {
        Subject::result(self)
    }

    /// The value at `position`, to be judged by its type.
    #[inline]
    pub(crate) fn operand(&'v self, position: usize) -> Subject<'v> {
        Subject::operand(self, position, self.cx.type_of(self.id(position)))
    }

    /// The values from `position` on.
    #[inline]
    pub(crate) fn operands_from(&'v self, position: usize) -> impl ExactSizeIterator<Item = Subject<'v>> + Clone {
        (position..self.args().len()).map(|position| self.operand(position))
    }

    /// The operands whose type is not the result's.
    #[inline]
    pub(crate) fn operands_unlike_result(&'v self) -> impl Iterator<Item = Subject<'v>> {
        let result = self.type_id();
        let unlike = self.ids_from(0).enumerate().filter(move |&(_, id)| self.cx.type_id_of(id) != result);
        unlike.map(|(position, _)| self.operand(position))
    }

    /// The type that the operand at `position` must name.
    #[inline]
    pub(crate) fn type_operand(&'v self, position: usize) -> Result<Subject<'v>> {
        let subject = Subject::operand(self, position, self.cx.ty(self.id(position)));
        subject.require_id(subject.exists(), "a type")
    }

    /// The stages of the entry points that reach this instruction.
    #[inline]
    pub(crate) fn stages(&self) -> Stages {
        self.function.map_or(Stages::NONE, |function| function.stages)
    }

    /// The entry points that reach this instruction.
    pub(crate) fn entry_points(&self) -> impl Iterator<Item = &'v EntryPoint> + use<'v> {
        let all = &self.cx.program.entry_points;
        let numbers = self.function.map_or(&[][..], |function| &function.entry_points);
        numbers.iter().map(move |&number| &all[number as usize])
    }

    /// Only entry points of these stages may reach this instruction.
    #[inline]
    pub(crate) fn only_in(&self, allowed: Stages) -> Result {
        self.feature_only_in(allowed, format_args!("`{}`", fmt::from_fn(|f| f.write_str(self.name()))))
    }

    /// Like [`Self::only_in`], where `feature` is what in the instruction has the restriction.
    #[inline]
    pub(crate) fn feature_only_in(&self, allowed: Stages, feature: impl Display) -> Result {
        if self.stages().without(allowed).is_empty() { Ok(()) } else { self.wrong_stage(allowed, &feature) }
    }

    #[cold]
    fn wrong_stage(&self, allowed: Stages, feature: &dyn Display) -> Result {
        self.for_each_entry_point(|entry| {
            let model = entry.model;
            let is_most = allowed.models().count() > ExecutionModel::ALL.len() / 2;
            ensure!(allowed.contains(model) || !is_most, self, WRONG_STAGE, "{feature} is not for {model} shaders");
            ensure!(allowed.contains(model), self, WRONG_STAGE, "{feature} is for {allowed} shaders, not {model} ones");
            Ok(())
        })
    }

    /// Runs `rule` for each entry point that reaches this instruction. An error gains the way from there to here.
    #[inline]
    pub(crate) fn for_each_entry_point(&self, rule: impl Fn(&'v EntryPoint) -> Result) -> Result {
        self.entry_points().try_for_each(|entry| rule(entry).refine(|error| self.reached_from(entry, error)))
    }

    /// Adds to `error` the entry point and the chain of calls that reaches this instruction.
    #[cold]
    pub(crate) fn reached_from(&self, entry: &EntryPoint, error: Diagnostic) -> Diagnostic {
        let here = self.function.map_or(entry.function, |function| function.id);
        let chain: Vec<_> = self.cx.functions.call_chain(entry.function, here).iter().map(Id::to_string).collect();
        let name = entry.name(self.cx.module());
        let note = format!("the {} entry point \"{name}\" reaches this through {}", entry.model, chain.join(" -> "));
        error.related(self.cx.inst(entry.instruction), "the entry point").note(note)
    }
}

impl<'v> Context<'v> {
    /// The instruction with this index, for rules that the walk does not call on it.
    pub(crate) fn at(&'v self, index: u32) -> Inst<'v> {
        Inst::new(self, self.program.inst(index), self.program.functions.containing(index))
    }
}

impl<'v> Deref for Inst<'v> {
    type Target = spirea_spirv::Inst<'v>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.raw
    }
}

impl From<&Inst<'_>> for Place {
    fn from(inst: &Inst<'_>) -> Self {
        inst.raw.into()
    }
}
