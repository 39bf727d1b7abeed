//! Identifiers: the source's names where WGSL allows them, made valid and unique.

use rustc_hash::FxHashMap;

use super::reserved::{hash, is_keyword, is_predeclared};

/// Longer names are cut, so that one long name in a module cannot multiply the output.
const MAX_LENGTH: usize = 120;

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
    /// By namespace: the hash of each taken name, with the last suffix that was tried on it.
    taken: [FxHashMap<u64, u32>; 3],
}

impl Names {
    pub(super) fn new() -> Self {
        let map = || FxHashMap::with_capacity_and_hasher(28, rustc_hash::FxBuildHasher);
        Self { text: String::with_capacity(1024), taken: [map(), map(), map()] }
    }

    #[inline]
    pub(crate) fn get(&self, identifier: Identifier) -> &str {
        &self.text[identifier.start as usize..identifier.end as usize]
    }

    pub(super) fn clear(&mut self, namespace: Namespace) {
        self.taken[namespace as usize].clear();
    }

    /// A new identifier that is as close to `wanted` as it can be, or to `fallback` if nothing of that is left.
    pub(super) fn add(&mut self, namespace: Namespace, wanted: &str, fallback: &str) -> Identifier {
        let start = self.text.len();
        self.push_valid(wanted);
        if self.text.len() == start {
            self.text.push_str(fallback);
        }
        let (base, base_end) = (hash(&self.text[start..]), self.text.len());
        let name = &self.text[start..];
        let mut key = base;
        if is_keyword(base)
            || namespace != Namespace::Struct && is_predeclared(name, base)
            || self.is_taken(namespace, base)
        {
            let mut suffix = self.taken[namespace as usize].get(&base).copied().unwrap_or(0);
            while key == base || self.is_taken(namespace, key) {
                suffix += 1;
                self.text.truncate(base_end);
                self.text.push('_');
                self.text.push_str(itoa::Buffer::new().format(suffix));
                key = hash(&self.text[start..]);
            }
            self.taken[namespace as usize].insert(base, suffix);
        }
        self.taken[namespace as usize].insert(key, 0);
        Identifier { start: start as u32, end: self.text.len() as u32 }
    }

    fn is_taken(&self, namespace: Namespace, key: u64) -> bool {
        match namespace {
            Namespace::Struct => self.taken[2].contains_key(&key),
            _ => self.taken[..2].iter().any(|taken| taken.contains_key(&key)),
        }
    }

    /// Keeps ASCII letters and digits, with one underscore for each run of anything else between them.
    fn push_valid(&mut self, name: &str) {
        let start = self.text.len();
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if name.len() <= MAX_LENGTH && name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.bytes().all(is_plain)
        {
            return self.text.push_str(name);
        }
        for word in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
            if self.text.len() > start || word.starts_with(|c: char| c.is_ascii_digit()) {
                self.text.push('_');
            }
            self.text.push_str(word);
        }
        self.text.truncate(start + MAX_LENGTH);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(wanted: &[&str]) -> Vec<String> {
        let mut names = Names::new();
        let identifiers: Vec<_> = wanted.iter().map(|name| names.add(Namespace::Function, name, "v")).collect();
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
