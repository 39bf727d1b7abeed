//! What each entry point statically accesses, and the rules about that.

use spirea_arena::Arena;
use spirea_wgsl_spec::Stages;

use super::Checker;
use crate::codes;
use crate::source::{Outcome, Report, Span};
use crate::syntax::{DeclarationId, DeclarationKind, FunctionId, VariableId};
use crate::typed::{Phase, Stage};
use crate::types::Space;

/// For each stage, the first thing in a function that the stage does not have.
pub(super) type Restrictions<'a> = [Option<Restriction<'a>>; Stage::ALL.len()];

#[derive(Clone, Copy)]
pub(super) struct Restriction<'a> {
    span: Span,
    /// The words before its name.
    kind: &'static str,
    name: &'a str,
}

impl<'a> Checker<'_, 'a> {
    /// Notes that the function in hand uses something that only these `stages` have.
    pub(super) fn restrict(&mut self, stages: Stages, span: Span, kind: &'static str, name: &'a str) {
        let Some(body) = self.body else { return };
        for &stage in Stage::ALL.iter().filter(|it| !stages.contains(it.flag())) {
            self.restrictions[body.function][stage as usize].get_or_insert(Restriction { span, kind, name });
        }
    }

    /// Pays for work that is done again for each entry point.
    pub(super) fn spend(&mut self, steps: usize, span: Span) -> Outcome {
        self.budget.spend(steps);
        if self.budget.is_spent() {
            let report = Report::unsupported(codes::LIMIT, span, "too many entry points share too many declarations");
            return Err(self.reports.add(report.help("split the source")));
        }
        Ok(())
    }

    pub(super) fn reach_from_entry_points(&mut self) {
        let syntax = self.syntax;
        let mut declared_as: Arena<FunctionId, DeclarationId> = syntax.functions.side_table();
        let mut ranks: Arena<DeclarationId, usize> = syntax.declarations.side_table();
        for (rank, &id) in self.resolution.order.iter().enumerate() {
            ranks[id] = rank;
            if let DeclarationKind::Function(function) = syntax.declarations[id].kind {
                declared_as[function] = id;
            }
        }
        let mut last_reached_by = syntax.declarations.side_table();
        for index in 0..self.entry_points.len() {
            let function = self.entry_points[index].function;
            let Ok(mut reached) = self.reached_from(declared_as[function], function, &mut last_reached_by) else {
                return;
            };
            reached.sort_unstable_by_key(|&it| ranks[it]);
            let mut globals = Vec::with_capacity(reached.len());
            for id in reached {
                match syntax.declarations[id].kind {
                    DeclarationKind::Function(callee) => self.check_stage(function, callee),
                    DeclarationKind::Variable(id) if self.variables[id].value.phase != Phase::Const => globals.push(id),
                    _ => {}
                }
            }
            self.check_resources(function, &globals);
            self.entry_points[index].globals = globals;
        }
    }

    fn reached_from(
        &mut self,
        start: DeclarationId,
        entry: FunctionId,
        last_reached_by: &mut Arena<DeclarationId, Option<FunctionId>>,
    ) -> Outcome<Vec<DeclarationId>> {
        let (mut reached, mut next) = (Vec::with_capacity(16), 0);
        reached.push(start);
        while let Some(&current) = reached.get(next) {
            let uses = self.resolution.uses(current);
            self.spend(uses.len(), self.syntax.functions[entry].name.span)?;
            reached.extend(uses.iter().map(|it| it.of).filter(|&it| last_reached_by[it].replace(entry) != Some(entry)));
            next += 1;
        }
        Ok(reached)
    }

    fn check_stage(&mut self, entry: FunctionId, callee: FunctionId) {
        let Some(stage) = self.functions[entry].stage else { return };
        // It is taken, so that it is reported once however many entry points reach it.
        if let Some(Restriction { span, kind, name }) = self.restrictions[callee][stage as usize].take() {
            let report =
                Report::invalid(codes::WRONG_STAGE, span, format!("a {stage} shader cannot use {kind}`{name}`"));
            self.reports.add(report.related(self.syntax.functions[entry].name.span, "this entry point reaches it"));
        }
    }

    fn check_resources(&mut self, entry: FunctionId, globals: &[VariableId]) {
        let place = |&id: &VariableId| {
            let variable = &self.variables[id];
            let is_immediate = variable.value.memory.is_some_and(|it| it.space == Space::Immediate);
            (is_immediate || variable.slot.is_some()).then_some((variable.slot, id))
        };
        let mut places: Vec<_> = globals.iter().filter_map(place).collect();
        places.sort_unstable();
        if let Some(&[(slot, first), (_, second)]) = places.array_windows().find(|[one, other]| one.0 == other.0) {
            let [entry, first, second] = [
                self.syntax.functions[entry].name,
                self.syntax.variables[first].name,
                self.syntax.variables[second].name,
            ];
            let what = slot.map_or("immediate variables".to_owned(), |(group, binding)| {
                format!("resources at group {group}, binding {binding}")
            });
            let report = Report::invalid(
                codes::INTERFACE,
                second.span,
                format!("`{}` uses two {what}", self.syntax.text(entry)),
            );
            self.reports.add(report.related(first.span, "the other is here"));
        }
    }
}
