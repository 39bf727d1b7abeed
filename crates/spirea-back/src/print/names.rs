//! Identifiers: the source's names where the target allows them, made valid and unique.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// Longer names are cut, so that one long name in a module cannot multiply the output.
const MAX_LENGTH: usize = 120;

/// The names that a target allows, among those of ASCII letters, digits and underscores.
#[derive(Clone, Copy)]
pub struct NameRules {
    pub is_reserved: fn(&str, Namespace) -> bool,
    /// GLSL and C++ reserve every name that has one.
    pub allows_double_underscore: bool,
}

/// An identifier, as a range of [`Names`]' text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identifier {
    start: u32,
    end: u32,
}

impl Identifier {
    pub fn is_none(self) -> bool {
        self.end == 0
    }

    fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    Module,
    /// Nothing in a function hides anything else, so one space serves all its blocks.
    Function,
    /// Members are apart from all other names.
    Struct,
}

pub struct Names {
    rules: NameRules,
    text: String,
    taken: HashTable<Taken>,
    /// How many functions and structs have been started. Each has its number as its scope, and the module has 0.
    functions: u32,
    structs: u32,
}

struct Taken {
    name: Identifier,
    hash: u64,
    is_member: bool,
    scope: u32,
    /// The last suffix that was tried on it.
    suffix: u32,
}

impl Names {
    pub fn new(rules: NameRules) -> Self {
        Self { rules, text: String::with_capacity(1000), taken: HashTable::with_capacity(48), functions: 1, structs: 1 }
    }

    #[inline]
    pub fn get(&self, identifier: Identifier) -> &str {
        identifier.of(&self.text)
    }

    /// Frees the names of the last function.
    pub fn start_function(&mut self) {
        self.functions += 1;
    }

    pub fn start_struct(&mut self) {
        self.structs += 1;
    }

    /// A new identifier that is as close to `wanted` as it can be, or to `fallback` if nothing of that is left.
    pub fn add(&mut self, namespace: Namespace, wanted: &[u8], fallback: &str) -> Identifier {
        let start = self.text.len();
        self.push_valid(wanted);
        if self.text.len() == start {
            self.text.push_str(fallback);
        }
        let base = self.since(start);
        let (is_free, entry) = self.take(namespace, base);
        let mut suffix = entry.suffix;
        if is_free && !(self.rules.is_reserved)(self.get(base), namespace) {
            return base;
        }
        let has_separator = self.text.ends_with('_') && !self.rules.allows_double_underscore;
        loop {
            suffix += 1;
            self.text.truncate(base.end as usize);
            self.text.push_str(if has_separator { "" } else { "_" });
            self.text.push_str(itoa::Buffer::new().format(suffix));
            if self.take(namespace, self.since(start)).0 {
                break;
            }
        }
        self.take(namespace, base).1.suffix = suffix;
        self.since(start)
    }

    fn since(&self, start: usize) -> Identifier {
        Identifier { start: start as u32, end: self.text.len() as u32 }
    }

    /// Takes a name. Returns whether it was free, and its entry.
    fn take(&mut self, namespace: Namespace, name: Identifier) -> (bool, &mut Taken) {
        let is_member = namespace == Namespace::Struct;
        let open = if is_member { self.structs } else { self.functions };
        let scope = if namespace == Namespace::Module { 0 } else { open };
        let spelling = |name: Identifier| &self.text.as_bytes()[name.start as usize..name.end as usize];
        let hash = FxBuildHasher.hash_one(spelling(name));
        let is_same = |it: &Taken| it.hash == hash && it.is_member == is_member && spelling(it.name) == spelling(name);
        let new = Taken { name, hash, is_member, scope, suffix: 0 };
        match self.taken.entry(hash, is_same, |it| it.hash) {
            Entry::Occupied(entry) if [0, open].contains(&entry.get().scope) => (false, entry.into_mut()),
            entry => (true, entry.insert(new).into_mut()),
        }
    }

    /// Adds `name`, mended if it must be.
    fn push_valid(&mut self, name: &[u8]) {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let starts_well = name.first().is_some_and(u8::is_ascii_alphabetic) && name.len() <= MAX_LENGTH;
        match str::from_utf8(name) {
            Ok(text)
                if starts_well
                    && name.iter().all(is_plain)
                    && (self.rules.allows_double_underscore || !text.contains("__")) =>
            {
                self.text.push_str(text);
            }
            _ => self.push_mended(name),
        }
    }

    /// Keeps ASCII letters and digits, with one underscore for each run of anything else between them.
    fn push_mended(&mut self, name: &[u8]) {
        let start = self.text.len();
        for word in name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
            if self.text.len() > start || word[0].is_ascii_digit() {
                self.text.push('_');
            }
            self.text.extend(word.iter().map(|&byte| char::from(byte)));
        }
        self.text.truncate(start + MAX_LENGTH);
    }
}

#[cfg(test)]
mod tests {
    use super::{NameRules, Names, Namespace};

    fn named(allows_double_underscore: bool, wanted: &[&str]) -> Vec<String> {
        let mut names = Names::new(NameRules { is_reserved: |name, _| name == "loop", allows_double_underscore });
        let identifiers: Vec<_> =
            wanted.iter().map(|name| names.add(Namespace::Function, name.as_bytes(), "v")).collect();
        identifiers.into_iter().map(|identifier| names.get(identifier).to_owned()).collect()
    }

    #[test]
    fn any_text_becomes_an_identifier() {
        let wanted = ["in.var.COLOR0", "__x", "_", "2d", "a\n}\u{1b}[0m", "größe", "my__name"];
        assert_eq!(named(true, &wanted), ["in_var_COLOR0", "x", "v", "_2d", "a_0m", "gr_e", "my__name"]);
    }

    #[test]
    fn taken_and_reserved_names_get_a_suffix() {
        assert_eq!(named(true, &["a", "a_1", "a", "a", "loop"]), ["a", "a_1", "a_2", "a_3", "loop_1"]);
    }

    #[test]
    fn no_name_has_a_double_underscore_where_that_is_reserved() {
        assert_eq!(named(false, &["my__name", "a_", "a_"]), ["my_name", "a_", "a_1"]);
    }
}
