//! A module as text that a program in C can include.

use std::fmt::Write;

/// What goes around the words of a module that is spelt in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WordList<'a> {
    /// Nothing: only commas come between them.
    Numbers,
    /// Braces.
    Initializer,
    /// A header that defines a `const uint32_t` array of this name.
    Array(&'a str),
}

/// Spells a module as text for a C compiler.
///
/// # Examples
///
/// ```
/// use spirea::glsl::{WordList, spell_words};
///
/// assert_eq!(spell_words(&[0x0723_0203, 1], WordList::Initializer), "{0x07230203,0x00000001}\n");
/// ```
pub fn spell_words(words: &[u32], list: WordList) -> String {
    // Scripts cut up the output of glslc and glslang by lines, so these are laid out as theirs are.
    let (mut text, per_line, line_break, end) = match list {
        WordList::Numbers => (String::new(), 4, ",\n", "\n"),
        WordList::Initializer => ("{".to_owned(), 4, ",\n", "}\n"),
        WordList::Array(name) => {
            (format!("// Written by spirea.\n#pragma once\nconst uint32_t {name}[] = {{\n\t"), 8, ",\n\t", "\n};\n")
        }
    };
    for (index, word) in words.iter().enumerate() {
        let separator = match index {
            0 => "",
            _ if index % per_line == 0 => line_break,
            _ => ",",
        };
        _ = write!(text, "{separator}{word:#010x}");
    }
    text + end
}
