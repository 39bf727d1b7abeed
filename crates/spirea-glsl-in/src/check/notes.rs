//! What the tree keeps only for debug symbols: where scopes are, and where names are declared.

use super::Checker;
use super::scope::Meaning;
use crate::options::DebugSymbols;
use crate::source::Span;
use crate::tree::{NamedConstant, Note, Stmt};

impl<'a> Checker<'a> {
    fn takes_notes(&self) -> bool {
        self.context.options.debug_symbols != DebugSymbols::Off
    }

    pub(super) fn note(&mut self, note: Note) {
        if self.takes_notes() && !self.scopes.is_global() {
            self.statements.push(Stmt::Note(note));
        }
    }

    /// Notes the declaration of a variable or a constant.
    pub(super) fn note_name(&mut self, name: &'a str, span: Span, meaning: Meaning) {
        match meaning {
            Meaning::Variable(id) => self.note(Note::Variable(id)),
            Meaning::Constant(value) if self.takes_notes() => {
                self.note(Note::Constant(self.shader.constants.len() as u32));
                self.shader.constants.push(NamedConstant { name, value, is_global: self.scopes.is_global(), span });
            }
            _ => {}
        }
    }

    /// Drops the statements from `first` on if they are all notes, since an empty branch gets no block.
    pub(super) fn drop_bare_notes(&mut self, first: usize) {
        if self.takes_notes() && self.statements[first..].iter().all(|it| matches!(it, Stmt::Note(_))) {
            self.statements.truncate(first);
        }
    }
}
