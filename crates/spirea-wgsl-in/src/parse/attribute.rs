//! Attributes.

use spirea_arena::List;
use spirea_front::suggest;
use spirea_wgsl_spec::Keyword;

use super::Parser;
use crate::codes;
use crate::lex::Kind;
use crate::source::{Failed, Outcome, Report};
use crate::syntax::{Arguments, Attribute, AttributeKind, Filter};

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn attributes(&mut self) -> Outcome<List<Attribute>> {
        let mut list = List::EMPTY;
        while self.peek() == Kind::At {
            let attribute = self.attribute()?;
            list = self.syntax.attributes.append(list, attribute);
        }
        Ok(list)
    }

    fn attribute(&mut self) -> Outcome<Attribute> {
        use AttributeKind::*;
        let start = self.advance().span;
        if !matches!(self.peek(), Kind::Name | Kind::Keyword(Keyword::Diagnostic | Keyword::Const)) {
            return Err(self.expected("the name of an attribute"));
        }
        let kind =
            AttributeKind::from_name(&self.source[self.span().range()]).ok_or_else(|| self.unknown_attribute())?;
        self.advance();
        let arguments = match kind {
            Compute | Fragment | Vertex | Invariant | MustUse if self.peek() == Kind::OpenParen => {
                return Err(self.reports.error(codes::ATTRIBUTE, self.span(), format!("`@{kind}` takes no arguments")));
            }
            Compute | Fragment | Vertex | Invariant | MustUse => Arguments::Exprs(List::EMPTY),
            Diagnostic => Arguments::Filter(self.filter()?),
            BuiltIn | Interpolate => self.words()?,
            _ => {
                self.expect(Kind::OpenParen, "`(`")?;
                let exprs = self.exprs(Kind::CloseParen, "`,` or `)`")?;
                let (most, count) =
                    if kind == WorkgroupSize { (3, "one to three arguments") } else { (1, "one argument") };
                if !(1..=most).contains(&exprs.len()) {
                    return Err(self.reports.error(
                        codes::ATTRIBUTE,
                        self.since(start),
                        format!("`@{kind}` takes {count}"),
                    ));
                }
                Arguments::Exprs(exprs)
            }
        };
        Ok(Attribute { kind, span: self.since(start), arguments })
    }

    #[cold]
    fn unknown_attribute(&mut self) -> Failed {
        let (span, name) = (self.span(), &self.source[self.span().range()]);
        if name == "const" {
            return self.reports.error(codes::ATTRIBUTE, span, "only built-in functions can be `@const`");
        }
        let report = Report::invalid(codes::ATTRIBUTE, span, format!("there is no attribute named `{name}`"));
        self.reports.add(suggest(report, name, AttributeKind::NAMES.iter().copied()))
    }

    fn words(&mut self) -> Outcome<Arguments> {
        self.expect(Kind::OpenParen, "`(`")?;
        let first = self.name("a name")?;
        let mut second = None;
        if self.eat(Kind::Comma) && self.peek() != Kind::CloseParen {
            second = Some(self.name("a name")?);
            self.eat(Kind::Comma);
        }
        self.expect(Kind::CloseParen, "`)`")?;
        Ok(Arguments::Words(first, second))
    }

    pub(super) fn filter(&mut self) -> Outcome<Filter> {
        self.expect(Kind::OpenParen, "`(`")?;
        let severity = self.name("a severity")?;
        self.expect(Kind::Comma, "`,`")?;
        let rule = self.name("the name of a rule")?;
        let detail = if self.eat(Kind::Dot) { Some(self.name("the name of a rule")?.symbol) } else { None };
        self.eat(Kind::Comma);
        self.expect(Kind::CloseParen, "`)`")?;
        Ok(Filter { severity, rule, detail })
    }

    /// The error for attributes before something that takes none.
    pub(super) fn no_attributes(&mut self, attributes: List<Attribute>) -> Outcome {
        match self.syntax.attributes[attributes].first() {
            Some(it) => {
                Err(self.reports.error(codes::ATTRIBUTE, it.span, format!("`@{}` cannot be used here", it.kind)))
            }
            None => Ok(()),
        }
    }
}
