//! Gives the source's id names their numbers.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};
use spirea_number::parse_unsigned;
use spirea_spirv::Id;

use super::lexer::{Lexer, Peeked};
use crate::names::is_name_byte;
use crate::number::plain_number;
use crate::padded::padded;

pub(super) struct Ids<'s> {
    source: &'s str,
    /// The names that `by_number` does not hold, and their indices by hash.
    named: Vec<(Name<'s>, Id)>,
    by_name: HashTable<u32>,
    /// The numbers that the source uses as names, if those are to be kept.
    preserved: FxHashSet<u32>,
    /// The names that are small plain numbers, as most are, by that number. It has 0 until their first mention.
    by_number: Vec<u32>,
    last_given: u32,
    /// Where each id's name, without its `%`, first is in the source.
    pub names: Vec<(Id, Range<usize>)>,
}

/// A name whose first bytes, which are mostly all of them, are hashed and compared without a loop or a call.
/// That saves 1% of the assembler's work.
#[derive(Clone, Copy)]
struct Name<'s> {
    head: [u64; 2],
    bytes: &'s [u8],
}

const HEAD: usize = 16;

impl<'s> Name<'s> {
    /// `window` is the source from the name on, if enough of that is left.
    #[inline]
    fn new(bytes: &'s [u8], window: Option<&[u8; HEAD]>) -> Self {
        const MASKS: &[u8] = [[u8::MAX; HEAD], [0; HEAD]].as_flattened();
        let halves = |bytes: &[u8]| [0, 1].map(|index| u64::from_ne_bytes(bytes.as_chunks().0[index]));
        let Some(window) = window else { return Self { head: halves(&padded::<HEAD>(bytes)), bytes } };
        let (window, mask) = (halves(window), halves(&MASKS[HEAD - bytes.len().min(HEAD)..]));
        Self { head: [window[0] & mask[0], window[1] & mask[1]], bytes }
    }

    #[inline]
    fn is(&self, other: &Self) -> bool {
        let length = self.bytes.len();
        let starts_alike = self.head == other.head && length == other.bytes.len();
        starts_alike && (length <= HEAD || self.bytes == other.bytes)
    }

    #[inline]
    fn hash(&self) -> u64 {
        // Both halves of the product count, since a multiplication carries only upward and names often differ only at
        // their ends. The masks have bytes that no name has, so neither factor is 0.
        let [low, high] = [self.head[0] ^ 0x9e37_79b9_7f4a_7c15, self.head[1] ^ 0xc2b2_ae3d_27d4_eb4f];
        let product = u128::from(low) * u128::from(high);
        let tail = if self.bytes.len() > HEAD { FxBuildHasher.hash_one(&self.bytes[HEAD..]) } else { 0 };
        let folded = product as u64 ^ (product >> 64) as u64;
        folded ^ tail
    }
}

impl<'s> Ids<'s> {
    pub(super) fn new(source: &'s str, expected: usize, preserve_numbers: bool) -> Self {
        let mut preserved = FxHashSet::default();
        if preserve_numbers {
            preserved.extend(Lexer::new(source).filter_map(|token| number_in(token.text.strip_prefix('%')?)));
        }
        Self {
            source,
            named: Vec::with_capacity(expected / 3),
            by_name: HashTable::with_capacity(expected / 3),
            by_number: vec![0; 2 * expected],
            preserved,
            last_given: 0,
            names: Vec::with_capacity(expected),
        }
    }

    /// The id that a token names, or `None` if it is not a well-formed name. Ids count up in order of first mention.
    #[inline(always)]
    pub(super) fn get(&mut self, token: Peeked<'s>) -> Option<Id> {
        let bytes = token.bytes.strip_prefix(b"%")?;
        let start = token.start + 1;
        if let Some(number) = plain_number(bytes)
            && let Some(&known) = self.by_number.get(number as usize)
        {
            return if known != 0 { Some(Id(known)) } else { self.add_number(number as usize, start..token.end()) };
        }
        let name = Name::new(bytes, self.source.as_bytes().get(start..start + HEAD).and_then(<[u8]>::first_chunk));
        let hash = name.hash();
        let mut candidates = self.by_name.iter_hash(hash).map(|&index| &self.named[index as usize]);
        match candidates.find(|(known, _)| known.is(&name)) {
            Some(&(_, id)) => Some(id),
            None => self.add_name(name, hash, start..token.end()),
        }
    }

    /// One more than the greatest id.
    pub(super) fn bound(&self) -> u32 {
        let bounds = self.preserved.iter().chain([&self.last_given]).map(|number| number.wrapping_add(1));
        bounds.fold(1, u32::max)
    }

    #[inline]
    fn add_number(&mut self, number: usize, place: Range<usize>) -> Option<Id> {
        self.add(place).inspect(|id| self.by_number[number] = id.0)
    }

    #[inline(never)]
    fn add_name(&mut self, name: Name<'s>, hash: u64, place: Range<usize>) -> Option<Id> {
        if name.bytes.is_empty() || !name.bytes.iter().all(|&byte| is_name_byte(byte)) {
            return None;
        }
        let id = self.add(place)?;
        self.by_name.insert_unique(hash, self.named.len() as u32, |&index| self.named[index as usize].0.hash());
        self.named.push((name, id));
        Some(id)
    }

    #[inline]
    fn add(&mut self, place: Range<usize>) -> Option<Id> {
        let number = if self.preserved.is_empty() {
            self.last_given = self.last_given.checked_add(1)?;
            self.last_given
        } else {
            self.number_beside_preserved(place.clone())?
        };
        self.names.push((Id(number), place));
        Some(Id(number))
    }

    #[cold]
    fn number_beside_preserved(&mut self, place: Range<usize>) -> Option<u32> {
        number_in(&self.source[place]).or_else(|| {
            self.last_given = (self.last_given + 1..).find(|number| !self.preserved.contains(number))?;
            Some(self.last_given)
        })
    }
}

fn number_in(name: &str) -> Option<u32> {
    parse_unsigned(name).ok()?.try_into().ok()
}
