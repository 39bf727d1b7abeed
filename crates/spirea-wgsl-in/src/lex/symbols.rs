//! Names, each kept once.

use spirea_arena::{Arena, Handle};
use spirea_spirv::hash_index::HashIndex;

use crate::predeclared::{self, Word};

spirea_arena::handles! {
    Symbol,
}

struct Entry<'a> {
    text: &'a str,
    word: Option<&'static Word>,
}

pub(crate) struct Symbols<'a> {
    entries: Arena<Symbol, Entry<'a>>,
    by_text: HashIndex,
}

impl<'a> Symbols<'a> {
    pub(super) fn with_capacity(count: usize) -> Self {
        Self { entries: Arena::with_capacity(count), by_text: HashIndex::with_capacity(count) }
    }

    #[inline]
    pub(super) fn intern(&mut self, text: &'a str) -> Symbol {
        let hash = predeclared::hash(text.as_bytes());
        match self.by_text.find(hash, |index| self.text(Symbol::from_index(index)) == text) {
            Ok(index) => Symbol::from_index(index),
            Err(vacancy) => {
                self.by_text.insert(vacancy, self.entries.len());
                self.entries.push(Entry { text, word: predeclared::find(text, hash) })
            }
        }
    }

    #[inline]
    pub(crate) fn text(&self, symbol: Symbol) -> &'a str {
        self.entries[symbol].text
    }

    /// What it means unless the source declares it.
    #[inline]
    pub(crate) fn word(&self, symbol: Symbol) -> Option<&'static Word> {
        self.entries[symbol].word
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Symbol> + use<'a> {
        self.entries.handles()
    }

    pub(crate) fn side_table<T: Clone + Default>(&self) -> Arena<Symbol, T> {
        self.entries.side_table()
    }
}
