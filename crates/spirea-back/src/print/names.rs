//! Identifiers: the source's names where the target allows them, made valid and unique.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

/// Longer names are cut, so that one long name in a module cannot multiply the output.
const MAX_LENGTH: usize = 120;

/// Most identifiers and indents have no more bytes than this.
pub(super) const SHORT: usize = 16;

/// The names that a target allows, among those of ASCII letters, digits and underscores.
#[derive(Clone, Copy)]
pub struct NameRules {
    pub is_reserved: fn(&[u8], Namespace) -> bool,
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

    fn of(self, text: &[u8]) -> &[u8] {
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
    /// All of it is ASCII. It ends in [`SHORT`] bytes of padding, except while a name is added.
    text: Vec<u8>,
    taken: HashTable<Taken>,
    /// How many functions and structs have been started. Each has its number as its scope, and the module has 0.
    functions: u32,
    structs: u32,
}

struct Taken {
    name: Identifier,
    is_member: bool,
    scope: u32,
    /// The last suffix that was tried on it.
    suffix: u32,
}

impl Names {
    /// It has room for so many names.
    pub fn new(rules: NameRules, count: usize) -> Self {
        let mut text = Vec::with_capacity(1000);
        text.extend_from_slice(&[0; SHORT]);
        Self { rules, text, taken: HashTable::with_capacity(count), functions: 1, structs: 1 }
    }

    pub fn get(&self, identifier: Identifier) -> &str {
        str::from_utf8(self.bytes(identifier)).unwrap_or_default()
    }

    #[inline]
    pub fn bytes(&self, identifier: Identifier) -> &[u8] {
        identifier.of(&self.text)
    }

    /// The bytes that start with the identifier, and its length. It is `None` for a long one.
    #[inline]
    pub(super) fn padded(&self, Identifier { start, end }: Identifier) -> Option<(&[u8; SHORT], usize)> {
        let length = (end - start) as usize;
        self.text[start as usize..].first_chunk().filter(|_| length <= SHORT).map(|padded| (padded, length))
    }

    /// Frees the names of the last function.
    pub fn start_function(&mut self) {
        self.functions += 1;
    }

    pub fn start_struct(&mut self) {
        self.structs += 1;
    }

    /// Keeps the current struct's members from having this name.
    pub fn keep_from_members(&mut self, name: Identifier) {
        self.take(Namespace::Struct, name);
    }

    /// A new identifier that is as close to `wanted` as it can be, or to `fallback` if nothing of that is left.
    pub fn add(&mut self, namespace: Namespace, wanted: &[u8], fallback: &str) -> Identifier {
        self.text.truncate(self.text.len() - SHORT);
        let name = self.push_unique(namespace, wanted, fallback);
        self.text.extend_from_slice(&[0; SHORT]);
        name
    }

    fn push_unique(&mut self, namespace: Namespace, wanted: &[u8], fallback: &str) -> Identifier {
        let start = self.text.len();
        if self.is_valid(wanted) {
            self.text.extend_from_slice(wanted);
        } else {
            self.push_mended(wanted, fallback);
        }
        if matches!(self.text[start..], [b'g', b'l', ..] | [b'G', b'L', ..] | [b'w', b'e', b'b', ..]) {
            self.escape_prefix(namespace, start);
        }
        let base = self.since(start);
        let (is_free, entry) = self.take(namespace, base);
        let suffix = entry.suffix;
        if is_free && !(self.rules.is_reserved)(self.bytes(base), namespace) {
            return base;
        }
        self.add_numbered(namespace, base, suffix)
    }

    /// No suffix frees a name of GLSL's own prefixes, in a target that reserves them. A suffix would give `gl` one.
    #[cold]
    fn escape_prefix(&mut self, namespace: Namespace, start: usize) {
        let escape = match self.text[start..].split(|&byte| byte == b'_').next() {
            Some(b"gl" | b"GL") => b'_',
            // WebGL reserves `_webgl_` too.
            Some(b"webgl") => b'x',
            _ => return,
        };
        if (self.rules.is_reserved)(b"gl_", namespace) {
            self.text.insert(start, escape);
        }
    }

    /// Lengthens `base`, which ends the text, by the first free number after `suffix`.
    #[inline(never)]
    fn add_numbered(&mut self, namespace: Namespace, base: Identifier, mut suffix: u32) -> Identifier {
        let start = base.start as usize;
        let has_separator = self.text.ends_with(b"_") && !self.rules.allows_double_underscore;
        loop {
            suffix += 1;
            self.text.truncate(base.end as usize);
            if !has_separator {
                self.text.push(b'_');
            }
            self.text.extend_from_slice(itoa::Buffer::new().format(suffix).as_bytes());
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
        let spelling = |name: Identifier| name.of(&self.text);
        let hash = |name: Identifier| {
            let mut hasher = FxHasher::default();
            hasher.write(spelling(name));
            hasher.finish()
        };
        let is_same = |it: &Taken| it.is_member == is_member && spelling(it.name) == spelling(name);
        let new = Taken { name, is_member, scope, suffix: 0 };
        match self.taken.entry(hash(name), is_same, |it| hash(it.name)) {
            Entry::Occupied(entry) if [0, open].contains(&entry.get().scope) => (false, entry.into_mut()),
            entry => (true, entry.insert(new).into_mut()),
        }
    }

    fn is_valid(&self, name: &[u8]) -> bool {
        name.len() <= MAX_LENGTH
            && name.first().is_some_and(u8::is_ascii_alphabetic)
            && name[1..].iter().all(|&byte| IS_IN_WORD[usize::from(byte)])
            && (self.rules.allows_double_underscore || name.array_windows().all(|pair| pair != b"__"))
    }

    /// Keeps ASCII letters and digits, with one underscore for each run of anything else between them.
    #[inline(never)]
    fn push_mended(&mut self, name: &[u8], fallback: &str) {
        let Some(first) = name.iter().position(u8::is_ascii_alphanumeric) else {
            return self.text.extend_from_slice(fallback.as_bytes());
        };
        let last = name.iter().rposition(u8::is_ascii_alphanumeric).unwrap_or(first);
        let start = self.text.len();
        if name[first].is_ascii_digit() {
            self.text.push(b'_');
        }
        let mut end = self.text.len();
        self.text.extend_from_slice(&name[first..=last]);
        let mut follows_word = true;
        for &byte in &name[first..=last] {
            let is_kept = IS_IN_WORD[usize::from(byte)] & (byte != b'_');
            self.text[end] = if is_kept { byte } else { b'_' };
            end += usize::from(is_kept | follows_word);
            follows_word = is_kept;
        }
        self.text.truncate(end.min(start + MAX_LENGTH));
    }
}

static IS_IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::{NameRules, Names, Namespace};

    fn named(allows_double_underscore: bool, wanted: &[&str]) -> Vec<String> {
        let mut names = Names::new(NameRules { is_reserved: |name, _| name == b"loop", allows_double_underscore }, 0);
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
    fn names_stay_unique_among_many() {
        let first: Vec<_> = (0..300).map(|number| format!("n{number}")).collect();
        let again = first.iter().map(|name| format!("{name}_1"));
        let wanted: Vec<_> = first.iter().chain(&first).map(String::as_str).collect();
        assert_eq!(named(true, &wanted), first.iter().cloned().chain(again).collect::<Vec<_>>());
    }

    #[test]
    fn no_name_has_a_double_underscore_where_that_is_reserved() {
        assert_eq!(named(false, &["my__name", "a_", "a_"]), ["my_name", "a_", "a_1"]);
    }
}
