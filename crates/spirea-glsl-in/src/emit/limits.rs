//! How large a module may grow. A short source can ask for any size, by comparing large structs for one.

use std::fmt;

use super::Emitter;
use crate::operator::BinaryOp;
use crate::source::Span;
use crate::tree::{Expr, ExprKind, Shader};

/// The most words in a module besides its source text, where a constant counts each time that it is looked up.
const MAX_WORDS: usize = 1 << 24;

/// How deep the emitter's recursion may go, in levels of about 750 bytes of stack when it is not optimized. The parser
/// cannot bound that, since it sees no conversions, and does not know what a call costs.
const MAX_DEPTH: u32 = 1250;
pub(super) const BLOCK_LEVELS: u32 = 2;
pub(super) const PLACE_LEVELS: u32 = 1;

// SPIR-V's own limits.
const MAX_IDS: u32 = 0x3f_ffff;
const MAX_GLOBALS: u32 = 65_535;
const MAX_LOCALS: u32 = 524_287;

/// What a module has too much of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Excess {
    Words,
    Ids,
    Globals,
    Locals,
    Operands,
    Nesting(Span),
}

/// What the builder does not count.
#[derive(Default)]
pub(super) struct Counts {
    /// The words of strings, and of the constants that were looked up.
    pub words: usize,
    pub globals: u32,
    /// In the current function, and in the one that had most.
    pub locals: u32,
    pub most_locals: u32,
    pub depth: u32,
    too_deep: Option<Span>,
}

/// What evaluating an expression adds to the depth.
pub(super) fn levels(shader: &Shader, expr: &Expr) -> u32 {
    match expr.kind {
        ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) | ExprKind::Select(..) => 2,
        ExprKind::Call(function, _) if !expr.assigns && shader[function].instruction.is_none() => 2,
        ExprKind::Binary(..) | ExprKind::Convert(_) => 1,
        ExprKind::Builtin(overload, _) if overload.is_plain() => 2,
        _ => 4,
    }
}

impl Emitter<'_> {
    /// Whether the module will be refused. From then on, whatever could take long does nothing.
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        let module = &self.module;
        let sections = module.names.len() + module.decorations.len() + module.globals.len() + module.functions.len();
        sections + self.counts.words > MAX_WORDS || module.bound() > MAX_IDS || self.counts.too_deep.is_some()
    }

    /// Like [`Self::is_full`], for an expression that may lead deeper.
    pub(super) fn must_stop_at(&mut self, expr: &Expr) -> bool {
        if self.counts.depth > MAX_DEPTH {
            self.counts.too_deep.get_or_insert(expr.span);
        }
        self.is_full()
    }

    pub(super) fn check_limits(&self) -> Result<(), Excess> {
        match () {
            () if let Some(span) = self.counts.too_deep => Err(Excess::Nesting(span)),
            () if self.module.bound() > MAX_IDS => Err(Excess::Ids),
            () if self.is_full() => Err(Excess::Words),
            () if self.counts.globals > MAX_GLOBALS => Err(Excess::Globals),
            () if self.counts.most_locals > MAX_LOCALS => Err(Excess::Locals),
            () => Ok(()),
        }
    }
}

impl Excess {
    pub(crate) fn span(self) -> Option<Span> {
        if let Self::Nesting(span) = self { Some(span) } else { None }
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (limit, what) = match self {
            Self::Nesting(_) => return f.write_str("this is nested too deeply in other operators and calls"),
            Self::Words => (MAX_WORDS, "words"),
            Self::Ids => (MAX_IDS as usize, "ids"),
            Self::Globals => (MAX_GLOBALS as usize, "global variables"),
            Self::Locals => (MAX_LOCALS as usize, "variables in one function"),
            Self::Operands => (u16::MAX.into(), "words in one instruction"),
        };
        write!(f, "the module would have more than {limit} {what}")
    }
}
