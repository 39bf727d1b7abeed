//! What each name means where.

use super::Checker;
use crate::codes;
use crate::extensions::Extension;
use crate::ids::{ExprId, FunctionId, VariableId};
use crate::preprocess::Symbol;
use crate::qualifiers::{Precision, Storage};
use crate::source::{Report, Span};
use crate::syntax::Name;
use crate::types::Type;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Meaning {
    #[default]
    Nothing,
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Constant(ExprId),
    Type(Type),
    /// The first of the overloads.
    Function(FunctionId),
    /// The name of a block, which only a block of another interface may share.
    Block(Storage),
    /// A name whose trouble has been reported.
    Error,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    meaning: Meaning,
    depth: u32,
    span: Span,
    usage: Use,
}

/// How far a name has got, for the declarations that must come before its first use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    #[default]
    Unused,
    Used,
    /// It has been declared again, which may be repeated anywhere.
    Redeclared,
}

pub(super) struct Scopes {
    /// By symbol.
    entries: Vec<Entry>,
    /// The entries that open scopes hide.
    hidden: Vec<(Symbol, Entry)>,
    /// What `precision` statements in open scopes said, in order.
    pub precisions: Vec<(Type, Precision)>,
    /// Where those of the current scope start.
    first_precision: usize,
    depth: u32,
}

/// What closing a scope goes back to.
pub(super) struct Outer {
    hidden: usize,
    first_precision: usize,
}

impl Scopes {
    pub(super) fn new(symbols: usize) -> Self {
        Self {
            entries: vec![Entry::default(); symbols],
            hidden: Vec::with_capacity(24),
            precisions: Vec::new(),
            first_precision: 0,
            depth: 0,
        }
    }

    pub(super) fn open(&mut self) -> Outer {
        let outer = Outer { hidden: self.hidden.len(), first_precision: self.first_precision };
        self.first_precision = self.precisions.len();
        self.depth += 1;
        outer
    }

    pub(super) fn close(&mut self, outer: Outer) {
        self.depth -= 1;
        self.precisions.truncate(self.first_precision);
        self.first_precision = outer.first_precision;
        for (symbol, entry) in self.hidden.drain(outer.hidden..).rev() {
            self.entries[symbol.index()] = entry;
        }
    }

    pub(super) fn is_global(&self) -> bool {
        self.depth == 0
    }

    pub(super) fn get(&self, symbol: Symbol) -> Meaning {
        self.entries[symbol.index()].meaning
    }

    pub(super) fn note_use(&mut self, symbol: Symbol) {
        let usage = &mut self.entries[symbol.index()].usage;
        *usage = Use::Used.max(*usage);
    }

    pub(super) fn is_used(&self, symbol: Symbol) -> bool {
        self.entries[symbol.index()].usage == Use::Used
    }

    /// Notes that a built-in is declared again, and gives what had happened to it before.
    pub(super) fn redeclare(&mut self, symbol: Symbol) -> Use {
        std::mem::replace(&mut self.entries[symbol.index()].usage, Use::Redeclared)
    }

    /// What a name means, if the current scope declares it.
    pub(super) fn own(&self, symbol: Symbol) -> Meaning {
        let entry = &self.entries[symbol.index()];
        if entry.depth == self.depth { entry.meaning } else { Meaning::Nothing }
    }

    /// Gives a name a meaning until the end of the current scope.
    pub(super) fn set(&mut self, name: Name, meaning: Meaning) {
        let entry = Entry { meaning, depth: self.depth, span: name.span, usage: Use::Unused };
        let old = std::mem::replace(&mut self.entries[name.symbol.index()], entry);
        if self.depth > 0 {
            self.hidden.push((name.symbol, old));
        }
    }

    pub(super) fn set_precision(&mut self, ty: Type, precision: Precision) {
        match self.precisions[self.first_precision..].iter_mut().find(|(known, _)| *known == ty) {
            Some((_, earlier)) => *earlier = precision,
            None => self.precisions.push((ty, precision)),
        }
    }

    /// Gives a meaning for good to a name that has none.
    pub(super) fn set_global(&mut self, name: Name, meaning: Meaning) {
        self.entries[name.symbol.index()] = Entry { meaning, depth: 0, span: name.span, usage: Use::Unused };
    }
}

impl Checker<'_> {
    /// Runs `inside` in a scope of its own.
    pub(super) fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.open();
        let result = inside(self);
        self.scopes.close(outer);
        result
    }

    pub(super) fn declare(&mut self, name: Name, meaning: Meaning) {
        self.check_not_reserved(name);
        if self.version.is_es() && self.scopes.is_global() {
            self.check_es_global(name);
        }
        match (self.scopes.own(name.symbol), meaning) {
            (Meaning::Block(first), Meaning::Block(second)) if first != second => {}
            (Meaning::Nothing | Meaning::Error, _) => self.scopes.set(name, meaning),
            _ => self.redeclared(name),
        }
    }

    #[inline(never)]
    fn check_es_global(&mut self, name: Name) {
        let text = self.text(name.symbol);
        if self.has_built_in_function(text, name.span) {
            let message = format!("in GLSL ES no global can share a name with the built-in `{text}`");
            self.error(codes::REDECLARED, name.span, message);
        }
    }

    pub(super) fn check_not_reserved(&mut self, name: Name) {
        if self.source.symbols.is_built_in(name.symbol) {
            self.check_reserved(name);
        }
    }

    #[cold]
    fn check_reserved(&mut self, name: Name) {
        if !self.has(Extension::EXT_spirv_intrinsics, name.span) {
            let text = self.text(name.symbol);
            self.error(codes::RESERVED, name.span, format!("`{text}` starts with `gl_`, which only built-ins may"));
        }
    }

    #[cold]
    pub(super) fn redeclared(&mut self, name: Name) {
        let message = format!("`{}` is already declared in this scope", self.text(name.symbol));
        let first = self.scopes.entries[name.symbol.index()].span;
        let mut report = Report::invalid(codes::REDECLARED, name.span, message).related(first, "first declared here");
        let has_sources = !self.context.options.more_sources.is_empty();
        if has_sources && self.source.source_of(first) != self.source.source_of(name.span) {
            report = report.help("a source may repeat another's struct or block only in the same tokens");
        }
        self.report(report);
    }
}
