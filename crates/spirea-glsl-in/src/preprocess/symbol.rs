//! Names, each kept once.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A name. Symbols are numbered from 0 without gaps, so a `Vec` can hold what is known about each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The spellings of the symbols, in one string.
#[derive(Debug)]
pub struct Symbols {
    text: String,
    ranges: Vec<Range<usize>>,
    by_spelling: HashTable<Symbol>,
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

impl Symbols {
    pub(super) fn with_capacity(count: usize) -> Self {
        Self {
            text: String::with_capacity(count * 10),
            ranges: Vec::with_capacity(count),
            by_spelling: HashTable::with_capacity(count),
        }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        self.find(name).unwrap_or_else(|| self.add(name))
    }

    fn add(&mut self, name: &str) -> Symbol {
        let symbol = Symbol(self.ranges.len() as u32);
        self.ranges.push(self.text.len()..self.text.len() + name.len());
        self.text.push_str(name);
        self.by_spelling.insert_unique(hash(name), symbol, |it| hash(&self.text[self.ranges[it.index()].clone()]));
        symbol
    }

    /// The symbol of this spelling, if there is one.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.by_spelling.find(hash(name), |&symbol| self.text(symbol) == name).copied()
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.text[self.ranges[symbol.index()].clone()]
    }

    pub fn is_built_in(&self, symbol: Symbol) -> bool {
        self.text(symbol).starts_with("gl_")
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// Every symbol with its spelling, in order of index.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &str)> {
        self.iter_from(0)
    }

    pub(super) fn iter_from(&self, first: usize) -> impl Iterator<Item = (Symbol, &str)> {
        (first as u32..self.count() as u32).map(|index| (Symbol(index), self.text(Symbol(index))))
    }
}
