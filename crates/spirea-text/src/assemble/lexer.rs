//! Splits assembly into tokens.

use std::ops::Range;

/// A run of text between separators, or one of `(`, `,` and `)`. It is empty at the end of the source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'s> {
    pub text: &'s str,
    pub start: usize,
}

impl Token<'_> {
    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    #[inline]
    pub(super) fn first_byte(self) -> Option<u8> {
        self.text.bytes().next()
    }

    #[inline]
    pub(super) fn is_opcode(self) -> bool {
        matches!(self.text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Ordinary,
    Space,
    Break,
    Comment,
    Punctuation,
    Quote,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class::Ordinary; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b' ' | b'\t' | b'\r' => Class::Space,
            b'\n' => Class::Break,
            b';' => Class::Comment,
            b'(' | b',' | b')' => Class::Punctuation,
            b'"' => Class::Quote,
            _ => Class::Ordinary,
        };
        byte += 1;
    }
    classes
};

pub(crate) struct Lexer<'s> {
    source: &'s str,
    position: usize,
}

impl<'s> Lexer<'s> {
    pub(crate) fn new(source: &'s str) -> Self {
        let byte_order_mark = source.len() - source.trim_start_matches('\u{feff}').len();
        // Text copied out of a C program may still have its terminator.
        Self { source: source.trim_end_matches('\0'), position: byte_order_mark }
    }

    #[inline]
    pub(super) fn token(&mut self) -> Token<'s> {
        let bytes = self.source.as_bytes();
        let class_at = |at: usize| bytes.get(at).map(|&byte| CLASSES[usize::from(byte)]);
        let mut start = self.position;
        loop {
            match class_at(start) {
                Some(Class::Space) => start += 1,
                Some(Class::Break) => start += 1 + indentation(bytes, start + 1),
                Some(Class::Comment) => start = self.source[start..].find('\n').map_or(bytes.len(), |it| start + it),
                _ => break,
            }
        }
        let mut end = start;
        loop {
            while class_at(end) == Some(Class::Ordinary) {
                end += 1 + ordinary_run(bytes, end + 1);
            }
            match class_at(end) {
                Some(Class::Quote) => end = end_of_string(bytes, end + 1).unwrap_or(bytes.len()),
                Some(Class::Punctuation) if end == start => break end += 1,
                _ => break,
            }
        }
        self.position = end;
        Token { text: &self.source[start..end], start }
    }
}

impl<'s> Iterator for Lexer<'s> {
    type Item = Token<'s>;

    fn next(&mut self) -> Option<Token<'s>> {
        Some(self.token()).filter(|token| !token.text.is_empty())
    }
}

const fn in_each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// How many of the eight bytes at `position` are surely [`Class::Ordinary`]. All others are `;` or at most `,`.
#[inline]
fn ordinary_run(bytes: &[u8], position: usize) -> usize {
    let Some(&eight) = bytes.get(position..).and_then(<[u8]>::first_chunk) else { return 0 };
    let eight = u64::from_le_bytes(eight);
    // Sets the top bit of the first byte that is below `limit`, and of none before it.
    let below = |eight: u64, limit| eight.wrapping_sub(in_each_byte(limit)) & !eight & in_each_byte(0x80);
    (below(eight, b',' + 1) | below(eight ^ in_each_byte(b';'), 1)).trailing_zeros() as usize / 8
}

/// How many spaces are at `position`, or 16 of them.
#[inline]
fn indentation(bytes: &[u8], position: usize) -> usize {
    let sixteen = bytes.get(position..).and_then(<[u8]>::first_chunk);
    sixteen.map_or(0, |&it| (u128::from_le_bytes(it) ^ u128::from_le_bytes([b' '; 16])).trailing_zeros() as usize / 8)
}

/// The position after the quote that closes the string whose contents start at `position`.
pub(super) fn end_of_string(bytes: &[u8], mut position: usize) -> Option<usize> {
    loop {
        position += bytes.get(position..)?.iter().position(|byte| matches!(byte, b'"' | b'\\'))?;
        if bytes[position] == b'"' {
            return Some(position + 1);
        }
        position += 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_hide_separators_and_comments_hide_quotes() {
        let source = "\u{feff}%a = f(1,2) ; it's \"\r\n\"x; \\\" y\" \"open";
        let tokens: Vec<_> = Lexer::new(source).map(|token| token.text).collect();
        assert_eq!(tokens, ["%a", "=", "f", "(", "1", ",", "2", ")", "\"x; \\\" y\"", "\"open"]);
    }
}
