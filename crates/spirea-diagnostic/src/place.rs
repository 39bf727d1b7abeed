//! Places in a binary module and in text.

use std::ops::Range;

/// An instruction of a binary module, or one word of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Counted from 0.
    pub instruction: u32,
    /// Counted from the opcode's word. `None` is the whole instruction.
    pub word: Option<u16>,
}

impl From<u32> for Place {
    fn from(instruction: u32) -> Self {
        Self { instruction, word: None }
    }
}

/// A place in a binary module with a few words about it.
#[derive(Clone, Debug)]
pub struct Label {
    pub place: Place,
    pub text: String,
}

/// A place in source text. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// `None` is the input itself.
    pub file: Option<String>,
    pub line: u32,
    pub column: Option<u32>,
}

/// Some lines of source or of disassembly, with parts of them marked.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The number of the first line. Disassembly has none.
    pub first_line: Option<u32>,
    pub text: String,
    pub highlights: Vec<Highlight>,
}

/// A marked part of an [`Excerpt`].
#[derive(Clone, Debug)]
pub struct Highlight {
    /// In bytes of the excerpt's text.
    pub range: Range<usize>,
    pub text: String,
    pub is_primary: bool,
}
