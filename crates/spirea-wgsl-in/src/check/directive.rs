//! Extensions and diagnostic filters.

use std::fmt::Display;

use rustc_hash::FxHashMap;
use spirea_arena::List;
use spirea_front::suggest;
use spirea_wgsl_spec::{Enable, LANGUAGE_EXTENSIONS};

use super::Checker;
use crate::builtins::Collective;
use crate::codes;
use crate::source::{Outcome, Report, Span};
use crate::syntax::{Arguments, Attribute, AttributeKind, Filter, Name};
use crate::typed::Severity;

#[derive(Default)]
pub(super) struct Enables([bool; Enable::ALL.len()]);

impl Enables {
    pub(super) fn has(&self, enable: Enable) -> bool {
        self.0[enable as usize]
    }
}

/// The severity of each rule, at the place that is being checked.
#[derive(Clone, Copy)]
pub(super) struct Severities([Severity; Collective::ALL.len()]);

impl Severities {
    pub(super) const DEFAULT: Self = Self([Severity::Error; Collective::ALL.len()]);

    pub(super) fn of(self, rule: Collective) -> Severity {
        self.0[rule as usize]
    }
}

/// Whether filters may repeat each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    Allowed,
    Refused,
}

impl Checker<'_, '_> {
    pub(super) fn directives(&mut self) {
        let syntax = self.syntax;
        for &name in &syntax.enables {
            match Enable::from_name(syntax.text(name)) {
                Some(enable) => self.enables.0[enable as usize] = true,
                None => self.unknown_extension(name, Enable::NAMES),
            }
        }
        self.enables.0[Enable::Subgroups as usize] |= self.enables.has(Enable::SubgroupSizeControl);
        for &name in syntax.requirements.iter().filter(|&&it| !LANGUAGE_EXTENSIONS.contains(&syntax.text(it))) {
            self.unknown_extension(name, LANGUAGE_EXTENSIONS);
        }
        self.apply_filters(syntax.filters.iter().copied(), Repeats::Allowed);
    }

    #[cold]
    fn unknown_extension(&mut self, name: Name, known: &[&str]) {
        let text = self.syntax.text(name);
        let report = |message| Report::invalid(codes::EXTENSION, name.span, message);
        self.reports.add(if Enable::NAMES.contains(&text) {
            report(format!("`{text}` is not a language extension")).help(format!("write `enable {text};`"))
        } else if LANGUAGE_EXTENSIONS.contains(&text) {
            report(format!("`{text}` needs no `enable`")).help(format!("write `requires {text};`, or nothing"))
        } else if text.starts_with("chromium_") || text.starts_with("wgpu_") {
            report(format!("`{text}` is one implementation's own extension, and not part of WGSL"))
        } else {
            suggest(report(format!("there is no extension named `{text}`")), text, known.iter().copied())
        });
    }

    #[inline]
    pub(super) fn require(&mut self, enable: Enable, span: Span, what: impl Display) -> Outcome {
        if self.enables.has(enable) {
            return Ok(());
        }
        let report = Report::invalid(codes::EXTENSION, span, format!("{what} needs the extension `{enable}`"));
        Err(self.reports.add(report.help(format!("start the source with `enable {enable};`"))))
    }

    /// Runs `check` under the filters among `attributes`, which can have nothing else.
    #[inline]
    pub(super) fn filtered<T>(&mut self, attributes: List<Attribute>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.severities;
        if !attributes.is_empty() {
            self.statement_attributes(attributes);
        }
        let result = check(self);
        self.severities = outer;
        result
    }

    #[cold]
    fn statement_attributes(&mut self, attributes: List<Attribute>) {
        _ = self.admit(attributes, &[AttributeKind::Diagnostic], "a statement");
        self.apply_filters_among(attributes);
    }

    pub(super) fn apply_filters_among(&mut self, attributes: List<Attribute>) {
        let filter = |it: &Attribute| if let Arguments::Filter(filter) = it.arguments { Some(filter) } else { None };
        self.apply_filters(self.syntax.attributes[attributes].iter().filter_map(filter), Repeats::Refused);
    }

    fn apply_filters(&mut self, filters: impl Iterator<Item = Filter>, repeats: Repeats) {
        let mut seen = FxHashMap::default();
        for filter in filters {
            let Ok(severity) =
                self.word(filter.severity, Severity::from_name, Severity::NAMES, codes::FILTER, "a severity")
            else {
                continue;
            };
            let rule = self.syntax.text(filter.rule);
            if let Some((old, span)) = seen.insert((filter.rule.symbol, filter.detail), (severity, filter.rule.span))
                && (old != severity || repeats == Repeats::Refused)
            {
                let detail = filter.detail.map(|it| format!(".{}", self.syntax.symbols.text(it))).unwrap_or_default();
                let report =
                    Report::invalid(codes::FILTER, filter.rule.span, format!("`{rule}{detail}` already has a filter"));
                self.reports.add(report.related(span, format!("set to `{old}` here")));
            }
            match (Collective::from_name(rule), filter.detail) {
                (Some(rule), None) => self.severities.0[rule as usize] = severity,
                (None, None) => {
                    let report =
                        Report::warning(codes::FILTER, filter.rule.span, format!("there is no rule named `{rule}`"));
                    self.reports.add(suggest(report, rule, Collective::NAMES.iter().copied()));
                }
                (_, Some(_)) => {}
            }
        }
    }
}
