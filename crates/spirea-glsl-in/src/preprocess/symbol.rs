//! Names, each kept once.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use spirea_spirv::hash_index::{HashIndex, Vacancy};

/// How many bytes of a name are compared at once.
pub(super) const HEAD: usize = 16;

/// A name. Symbols are numbered from 0 without gaps, so a `Vec` can hold what is known about each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The first [`HEAD`] bytes of a spelling as numbers, with zeros past its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Head([u64; 2]);

impl Head {
    /// The head of the first `length` of these bytes.
    #[inline]
    pub(super) fn new(bytes: &[u8; HEAD], length: usize) -> Self {
        static MASKS: [u128; HEAD + 1] = {
            let (mut masks, mut length) = ([0; HEAD + 1], 1);
            while length <= HEAD {
                masks[length] = masks[length - 1] << 8 | 0xff;
                length += 1;
            }
            masks
        };
        let bits = u128::from_le_bytes(*bytes) & MASKS[length.min(HEAD)];
        Self([bits as u64, (bits >> 64) as u64])
    }

    fn of(spelling: &[u8]) -> Self {
        let (mut bytes, length) = ([0; HEAD], spelling.len().min(HEAD));
        bytes[..length].copy_from_slice(&spelling[..length]);
        Self::new(&bytes, length)
    }

    /// The hash of the spelling that this is the head of.
    #[inline]
    fn hash(self, spelling: &[u8]) -> u64 {
        // Both halves of a wide product, so that every byte reaches the low bits.
        let [low, high] = self.0;
        let product = u128::from(low ^ 0x243f_6a88_85a3_08d3) * u128::from(high ^ 0x9e37_79b9_7f4a_7c95);
        let hash = (product as u64 ^ (product >> 64) as u64) >> 32;
        if spelling.len() <= HEAD { hash } else { hash ^ hash_tail(&spelling[HEAD..]) }
    }
}

#[inline(never)]
fn hash_tail(tail: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(tail);
    hasher.finish()
}

#[derive(Debug)]
struct Entry {
    head: Head,
    start: u32,
    length: u32,
}

/// The spellings of the symbols.
#[derive(Debug)]
pub struct Symbols {
    text: String,
    entries: Vec<Entry>,
    by_spelling: HashIndex,
}

impl Symbols {
    pub(super) fn with_capacity(count: usize) -> Self {
        let (text, entries) = (String::with_capacity(count * 10), Vec::with_capacity(count));
        Self { text, entries, by_spelling: HashIndex::with_capacity(count) }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        let head = Head::of(name.as_bytes());
        self.find_by_head(head, name.as_bytes()).unwrap_or_else(|vacancy| self.add(vacancy, head, name))
    }

    /// Adds a name that has no symbol yet.
    #[inline(always)]
    pub(super) fn add(&mut self, vacancy: Vacancy, head: Head, name: &str) -> Symbol {
        let index = self.entries.len();
        self.by_spelling.insert(vacancy, index);
        self.entries.push(Entry { head, start: self.text.len() as u32, length: name.len() as u32 });
        self.text.push_str(name);
        Symbol(index as u32)
    }

    /// The symbol of this spelling, if there is one.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.find_by_head(Head::of(name.as_bytes()), name.as_bytes()).ok()
    }

    #[inline(always)]
    pub(super) fn find_by_head(&self, head: Head, name: &[u8]) -> Result<Symbol, Vacancy> {
        let is_it = |index: usize| {
            let entry = &self.entries[index];
            entry.head == head
                && entry.length as usize == name.len()
                && (name.len() <= HEAD || self.text.as_bytes()[entry.start as usize..].starts_with(name))
        };
        self.by_spelling.find(head.hash(name) as u32, is_it).map(|index| Symbol(index as u32))
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        let entry = &self.entries[symbol.index()];
        &self.text[entry.start as usize..entry.start as usize + entry.length as usize]
    }

    /// Whether a name starts with `gl_`.
    #[inline]
    pub fn is_built_in(&self, symbol: Symbol) -> bool {
        self.entries[symbol.index()].head.0[0].to_le_bytes().starts_with(b"gl_")
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Every symbol with its spelling, in order of index.
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &str)> {
        self.iter_from(0)
    }

    pub(super) fn iter_from(&self, first: usize) -> impl Iterator<Item = (Symbol, &str)> {
        (first as u32..self.count() as u32).map(|index| (Symbol(index), self.text(Symbol(index))))
    }
}
