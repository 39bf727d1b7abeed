//! Global variables and constants that several sources of a stage declare, each in its own words.

use rustc_hash::FxHashMap;

use super::Checker;
use super::scope::Meaning;
use crate::codes;
use crate::ids::ExprId;
use crate::preprocess::Symbol;
use crate::qualifiers::{Qualifiers, Storage};
use crate::source::{Report, Span};
use crate::syntax::Name;
use crate::types::Type;

/// A declaration as it was written, before any slot is shifted or filled in.
#[derive(Clone, Copy)]
pub(super) struct Written {
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    pub ty: Type,
    pub value: Option<ExprId>,
}

/// What the sources have said of each name, and where last.
#[derive(Default)]
pub(super) struct Repeats(FxHashMap<Symbol, (Written, Span)>);

impl Checker<'_> {
    /// Joins a declaration to that of an earlier source, and tells whether there is one.
    #[cold]
    pub(super) fn join_earlier(&mut self, name: Name, later: Written) -> bool {
        let (earlier, place) = *self.repeats.0.entry(name.symbol).or_insert((later, name.span));
        if self.source.source_of(place) == self.source.source_of(name.span) {
            return false;
        }
        let are_values_equal = earlier.value.zip(later.value).is_none_or(|(first, second)| {
            self.shader.constant(first).is_some_and(|first| Some(first) == self.shader.constant(second))
        });
        let difference = match () {
            () if earlier.ty.is_error() || later.ty.is_error() => None,
            () if earlier.ty != later.ty => Some("another type"),
            () if earlier.storage != later.storage || !earlier.qualifiers.covers(later.qualifiers) => {
                Some("other qualifiers")
            }
            () => (!are_values_equal).then_some("another initializer"),
        };
        if let Some(difference) = difference {
            let message = format!("`{}` has {difference} in an earlier source", self.text(name.symbol));
            self.report(Report::invalid(codes::REDECLARED, name.span, message).related(place, "declared here"));
        } else if let (None, Some(value), Meaning::Variable(id)) =
            (earlier.value, later.value, self.scopes.own(name.symbol))
            && !self.ty(value).is_error()
        {
            self.initialize(id, value);
        }
        self.repeats.0.insert(name.symbol, (Written { value: earlier.value.or(later.value), ..earlier }, name.span));
        true
    }
}
