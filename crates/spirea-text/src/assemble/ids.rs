//! Gives the source's id names their numbers.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_spirv::Id;

use super::lexer::{Lexer, Token};
use crate::number::parse_unsigned;

pub(super) struct Ids<'s> {
    by_name: FxHashMap<&'s str, Id>,
    /// The numbers that the source uses as names, if those are to be kept.
    preserved: FxHashSet<u32>,
    last_given: u32,
    pub bound: u32,
    /// Where each id's name, without its `%`, first is in the source.
    pub names: Vec<(Id, Range<usize>)>,
}

impl<'s> Ids<'s> {
    pub(super) fn new(source: &str, expected: usize, preserve_numbers: bool) -> Self {
        let mut preserved = FxHashSet::default();
        if preserve_numbers {
            preserved.extend(Lexer::new(source).filter_map(|token| number_in(token.text.strip_prefix('%')?)));
        }
        let by_name = FxHashMap::with_capacity_and_hasher(expected, Default::default());
        Self { by_name, preserved, last_given: 0, bound: 1, names: Vec::with_capacity(expected) }
    }

    /// The id that `token` names, or `None` if it is not a well-formed name. Ids count up in order of first mention.
    #[inline]
    pub(super) fn get(&mut self, token: Token<'s>) -> Option<Id> {
        let name = token.text.strip_prefix('%')?;
        let vacant = match self.by_name.entry(name) {
            Entry::Occupied(known) => return Some(*known.get()),
            Entry::Vacant(vacant) => vacant,
        };
        if name.is_empty() || !name.bytes().all(crate::names::is_name_byte) {
            return None;
        }
        let kept = if self.preserved.is_empty() { None } else { number_in(name) };
        let number = match kept {
            Some(number) => number,
            None => {
                self.last_given = (self.last_given + 1..).find(|number| !self.preserved.contains(number))?;
                self.last_given
            }
        };
        self.bound = self.bound.max(number.wrapping_add(1));
        self.names.push((Id(number), token.start + 1..token.range().end));
        Some(*vacant.insert(Id(number)))
    }
}

fn number_in(name: &str) -> Option<u32> {
    parse_unsigned(name).ok()?.try_into().ok()
}
