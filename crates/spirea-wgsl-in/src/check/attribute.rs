//! Which attributes a declaration has, and their arguments.

use spirea_arena::List;
use spirea_diagnostic::Code;
use spirea_front::suggest;

use super::{Checker, ensure};
use crate::codes;
use crate::source::{Outcome, Report};
use crate::syntax::{Arguments, Attribute, AttributeKind, Expr, Name};
use crate::typed::Phase;

impl<'s> Checker<'s, '_> {
    /// Checks that each attribute is `allowed` on `what`, and is there once.
    pub(super) fn admit(&mut self, attributes: List<Attribute>, allowed: &[AttributeKind], what: &str) -> Outcome {
        let mut seen = 0_u32;
        for &Attribute { kind, span, .. } in &self.syntax.attributes[attributes] {
            ensure!(self, allowed.contains(&kind), ATTRIBUTE, span, "`@{kind}` cannot be used on {what}");
            let is_new = seen & 1 << kind as u32 == 0;
            ensure!(self, is_new || kind == AttributeKind::Diagnostic, ATTRIBUTE, span, "`@{kind}` is given twice");
            seen |= 1 << kind as u32;
        }
        Ok(())
    }

    pub(super) fn attribute(&self, attributes: List<Attribute>, kind: AttributeKind) -> Option<&'s Attribute> {
        self.syntax.attributes[attributes].iter().find(|it| it.kind == kind)
    }

    pub(super) fn arguments(&self, attribute: &Attribute) -> &'s [Expr] {
        if let Arguments::Exprs(exprs) = attribute.arguments { &self.syntax.exprs[exprs] } else { &[] }
    }

    /// The argument of an attribute that takes a constant that is not negative.
    pub(super) fn number_in(&mut self, attribute: &Attribute) -> Outcome<u32> {
        let (kind, expr) = (attribute.kind, self.arguments(attribute)[0]);
        self.evaluate(expr);
        self.integer(expr.root(), format_args!("the argument of `@{kind}`"))?;
        self.known_by(Phase::Const, expr.root(), format_args!("the argument of `@{kind}`"))?;
        let value = self.constant_integer(expr.root()).unwrap_or(0);
        ensure!(self, value >= 0, ATTRIBUTE, self.syntax.span(expr), "the argument of `@{kind}` cannot be negative");
        Ok(value as u32)
    }

    /// The same, if the attribute is among these.
    pub(super) fn number_of(&mut self, attributes: List<Attribute>, kind: AttributeKind) -> Outcome<Option<u32>> {
        self.attribute(attributes, kind).map(|it| self.number_in(it)).transpose()
    }

    /// The meaning of a word that must be one of `names`.
    pub(super) fn word<T>(
        &mut self,
        name: Name,
        meaning: impl FnOnce(&str) -> Option<T>,
        names: &[&str],
        code: &'static Code,
        what: &str,
    ) -> Outcome<T> {
        let text = self.syntax.text(name);
        meaning(text).ok_or_else(|| {
            let mut report = Report::invalid(code, name.span, format!("`{text}` is not {what}"));
            if names.len() <= 5 {
                report = report.note(format!("the choices are `{}`", names.join("`, `")));
            }
            self.reports.add(suggest(report, text, names.iter().copied()))
        })
    }

    pub(super) fn attribute_word<T>(
        &mut self,
        name: Name,
        meaning: impl FnOnce(&str) -> Option<T>,
        names: &[&str],
        what: &str,
    ) -> Outcome<T> {
        self.word(name, meaning, names, codes::ATTRIBUTE, what)
    }
}
