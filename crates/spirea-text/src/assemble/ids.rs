//! Gives the source's id names their numbers.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_spirv::Id;

use super::lexer::{Lexer, Token};
use crate::number::parse_unsigned;

pub(super) struct Ids<'s> {
    by_name: FxHashMap<&'s str, Id>,
    /// The numbers that the source uses as names, if those are to be kept.
    preserved: FxHashSet<u32>,
    /// The names that are small plain numbers, as most are, by that number.
    by_number: Vec<Option<Id>>,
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
        let by_name = FxHashMap::with_capacity_and_hasher(expected / 2, Default::default());
        Self {
            by_name,
            by_number: vec![None; 2 * expected],
            preserved,
            last_given: 0,
            bound: 1,
            names: Vec::with_capacity(expected),
        }
    }

    /// The id that `token` names, or `None` if it is not a well-formed name. Ids count up in order of first mention.
    #[inline]
    pub(super) fn get(&mut self, token: Token<'s>) -> Option<Id> {
        let name = token.text.strip_prefix('%')?;
        let number = plain_number(name).filter(|&number| number < self.by_number.len());
        if let known @ Some(_) = number.map_or_else(|| self.by_name.get(name).copied(), |it| self.by_number[it]) {
            return known;
        }
        let id = self.add(name, token)?;
        match number {
            Some(number) => self.by_number[number] = Some(id),
            None => _ = self.by_name.insert(name, id),
        }
        Some(id)
    }

    fn add(&mut self, name: &'s str, token: Token<'s>) -> Option<Id> {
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
        Some(Id(number))
    }
}

/// The value of a name that is the one shortest way to write a number in decimal.
#[inline]
fn plain_number(name: &str) -> Option<usize> {
    let digits @ [b'1'..=b'9', ..] = name.as_bytes() else { return None };
    let next = |number: usize, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + usize::from(digit - b'0'));
    if digits.len() < 10 { digits.iter().try_fold(0, next) } else { None }
}

fn number_in(name: &str) -> Option<u32> {
    parse_unsigned(name).ok()?.try_into().ok()
}
