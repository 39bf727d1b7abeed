//! Identifiers: the source's names where WGSL allows them, made valid and unique.

use rustc_hash::FxHashMap;

use super::reserved::{hash, is_reserved, mix};

/// Longer names are cut, so that one long name in a module cannot multiply the output.
const MAX_LENGTH: usize = 120;

/// Follows the last name, for [`Names::write`].
const PADDING: &str = "                                ";

/// An identifier, as a range of [`Names`]' text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Identifier {
    start: u32,
    end: u32,
}

impl Identifier {
    pub(crate) fn is_none(self) -> bool {
        self.end == 0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Namespace {
    Module,
    /// Nothing in a function hides anything else, so one space serves all its blocks.
    Function,
    Struct,
}

pub(crate) struct Names {
    text: String,
    /// By the hash of each name that has been taken.
    taken: FxHashMap<u64, Taken>,
    /// By namespace, the number of the scope that is open. The module's is 0.
    scopes: [u32; 3],
}

#[derive(Clone, Copy)]
struct Taken {
    scope: u32,
    /// The last suffix that was tried on it.
    suffix: u32,
}

/// The bytes of a name that needs no mending.
const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

impl Names {
    pub(super) fn new() -> Self {
        let taken = FxHashMap::with_capacity_and_hasher(48, rustc_hash::FxBuildHasher);
        Self { text: String::with_capacity(1000), taken, scopes: [0, 1, 1] }
    }

    #[inline]
    pub(crate) fn get(&self, identifier: Identifier) -> &str {
        &self.text[identifier.start as usize..identifier.end as usize]
    }

    /// Copies a fixed number of bytes and takes some back, which spares a call and a branch on the length.
    #[inline]
    pub(super) fn write(&self, identifier: Identifier, out: &mut String) {
        let (start, length) = (identifier.start as usize, (identifier.end - identifier.start) as usize);
        match self.text.get(start..start + PADDING.len()).filter(|padded| length <= padded.len()) {
            Some(padded) => {
                let end = out.len() + length;
                out.push_str(padded);
                out.truncate(end);
            }
            None => out.push_str(self.get(identifier)),
        }
    }

    pub(super) fn clear(&mut self, namespace: Namespace) {
        self.scopes[namespace as usize] += 1;
    }

    /// A new identifier that is as close to `wanted` as it can be, or to `fallback` if nothing of that is left.
    pub(super) fn add(&mut self, namespace: Namespace, wanted: &[u8], fallback: &str) -> Identifier {
        let start = self.text.len().saturating_sub(PADDING.len());
        self.text.truncate(start);
        let base = self.push_valid(wanted).unwrap_or_else(|| {
            self.text.push_str(fallback);
            hash(fallback.as_bytes())
        });
        let (name, base_end) = (&self.text[start..], self.text.len());
        let is_reserved = is_reserved(name, base, namespace == Namespace::Struct);
        if let Some(mut suffix) = self.take(namespace, base).or(is_reserved.then_some(0)) {
            loop {
                suffix += 1;
                self.text.truncate(base_end);
                self.text.push('_');
                self.text.push_str(itoa::Buffer::new().format(suffix));
                if self.take(namespace, self.text[base_end..].bytes().fold(base, mix)).is_none() {
                    break;
                }
            }
            self.taken.entry(key(namespace, base)).and_modify(|taken| taken.suffix = suffix);
        }
        let end = self.text.len();
        self.text.push_str(PADDING);
        Identifier { start: start as u32, end: end as u32 }
    }

    /// Takes a name. If it is taken already, gives the last suffix that was tried on it.
    #[inline(always)]
    fn take(&mut self, namespace: Namespace, hash: u64) -> Option<u32> {
        let (scope, open) = (self.scopes[namespace as usize], self.scopes[(namespace as usize).max(1)]);
        let taken = self.taken.entry(key(namespace, hash)).or_insert(Taken { scope: u32::MAX, suffix: 0 });
        if taken.scope == 0 || taken.scope == open {
            return Some(taken.suffix);
        }
        *taken = Taken { scope, suffix: 0 };
        None
    }

    /// Adds `name`, mended if it must be. Returns the hash of that, if anything is left.
    fn push_valid(&mut self, name: &[u8]) -> Option<u64> {
        let starts_well = name.first()?.is_ascii_alphabetic() && name.len() <= MAX_LENGTH;
        let step = |hash, &byte| IS_PLAIN[usize::from(byte)].then(|| mix(hash, byte));
        if starts_well
            && let Some(hash) = name.iter().try_fold(hash(b""), step)
            && let Ok(name) = str::from_utf8(name)
        {
            self.text.push_str(name);
            return Some(hash);
        }
        let start = self.text.len();
        self.push_mended(name);
        self.text.truncate(start + MAX_LENGTH);
        (self.text.len() > start).then(|| hash(&self.text.as_bytes()[start..]))
    }

    /// Keeps ASCII letters and digits, with one underscore for each run of anything else between them.
    fn push_mended(&mut self, name: &[u8]) {
        let start = self.text.len();
        for word in name.split(|&byte| !IS_PLAIN[usize::from(byte)] || byte == b'_').filter(|word| !word.is_empty()) {
            if self.text.len() > start || word[0].is_ascii_digit() {
                self.text.push('_');
            }
            word.iter().for_each(|&byte| self.text.push((byte & 0x7f).into()));
        }
    }
}

/// Members are apart from all other names.
fn key(namespace: Namespace, hash: u64) -> u64 {
    if namespace == Namespace::Struct { !hash } else { hash }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(wanted: &[&str]) -> Vec<String> {
        let mut names = Names::new();
        let identifiers: Vec<_> =
            wanted.iter().map(|name| names.add(Namespace::Function, name.as_bytes(), "v")).collect();
        identifiers.into_iter().map(|identifier| names.get(identifier).to_owned()).collect()
    }

    #[test]
    fn any_text_becomes_an_identifier() {
        let wanted = ["in.var.COLOR0", "__x", "_", "2d", "a\n}\u{1b}[0m", "größe", "my__name"];
        assert_eq!(named(&wanted), ["in_var_COLOR0", "x", "v", "_2d", "a_0m", "gr_e", "my__name"]);
    }

    #[test]
    fn taken_and_reserved_names_get_a_suffix() {
        let wanted = ["a", "a_1", "a", "a", "loop", "length", "vec3f", "rgba8unorm"];
        assert_eq!(named(&wanted), ["a", "a_1", "a_2", "a_3", "loop_1", "length_1", "vec3f_1", "rgba8unorm_1"]);
    }
}
