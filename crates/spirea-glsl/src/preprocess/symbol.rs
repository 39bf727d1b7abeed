//! Names, each kept once.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// A name. Symbols are numbered from 0 without gaps, so a `Vec` can hold what is known about each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The spellings of the symbols.
#[derive(Debug)]
pub struct Symbols {
    text: String,
    /// Where each spelling starts in `text`, and then where the last ends.
    bounds: Vec<u32>,
    by_spelling: HashTable<Symbol>,
}

fn hash(spelling: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(spelling);
    hasher.finish()
}

fn spelling<'a>(text: &'a str, bounds: &[u32], symbol: Symbol) -> &'a [u8] {
    &text.as_bytes()[bounds[symbol.index()] as usize..bounds[symbol.index() + 1] as usize]
}

impl Symbols {
    pub(super) fn with_capacity(count: usize) -> Self {
        let mut bounds = Vec::with_capacity(count + 1);
        bounds.push(0);
        Self { text: String::with_capacity(count * 8), bounds, by_spelling: HashTable::with_capacity(count) }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        self.find(name).unwrap_or_else(|| self.add(name))
    }

    fn add(&mut self, name: &str) -> Symbol {
        let symbol = Symbol(self.count() as u32);
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
        let rehash = |&symbol: &Symbol| hash(spelling(&self.text, &self.bounds, symbol));
        self.by_spelling.insert_unique(hash(name.as_bytes()), symbol, rehash);
        symbol
    }

    /// The symbol of this spelling, if there is one.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        let name = name.as_bytes();
        self.by_spelling.find(hash(name), |&symbol| spelling(&self.text, &self.bounds, symbol) == name).copied()
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize]
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Every symbol with its spelling, in order of index.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &str)> {
        self.iter_from(0)
    }

    pub(super) fn iter_from(&self, first: usize) -> impl Iterator<Item = (Symbol, &str)> {
        (first as u32..self.count() as u32).map(|index| (Symbol(index), self.text(Symbol(index))))
    }
}
