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
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Ordinary,
    Quote,
    Space,
    Break,
    Comment,
    Punctuation,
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

fn class(byte: u8) -> Class {
    CLASSES[usize::from(byte)]
}

/// A token that has been found. Opcodes and ids, which are most tokens, are read from this and never become text.
#[derive(Clone, Copy)]
pub(super) struct Peeked<'s> {
    pub bytes: &'s [u8],
    pub start: usize,
    /// Where the token after it starts.
    pub after: usize,
}

impl Peeked<'_> {
    #[inline]
    pub(super) fn end(self) -> usize {
        self.start + self.bytes.len()
    }
}

pub(crate) struct Lexer<'s> {
    source: &'s str,
    pub(super) previous: Range<usize>,
    /// Where the next token starts.
    pub(super) position: usize,
}

impl<'s> Lexer<'s> {
    pub(crate) fn new(source: &'s str) -> Self {
        let byte_order_mark = source.len() - source.trim_start_matches('\u{feff}').len();
        // Text copied out of a C program may still have its terminator.
        let source = source.trim_end_matches('\0');
        let position = skip_blanks(source, byte_order_mark);
        Self { source, previous: position..position, position }
    }

    #[inline]
    pub(super) fn token(&self, range: Range<usize>) -> Token<'s> {
        Token { start: range.start, text: &self.source[range] }
    }

    /// The source from the next token on.
    #[inline]
    pub(super) fn rest(&self) -> &'s [u8] {
        &self.source.as_bytes()[self.position..]
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Peeked<'s> {
        let start = self.position;
        let rest = self.rest();
        if let Some(window) = rest.first_chunk()
            && let Some((length, stride)) = plain_token(window)
        {
            return Peeked { bytes: &window[..length], start, after: start + stride };
        }
        let (end, after) = any_token(self.source, start);
        Peeked { bytes: &rest[..end - start], start, after }
    }

    #[inline]
    pub(super) fn pass(&mut self, token: Peeked<'s>) {
        self.previous = token.start..token.end();
        self.position = token.after;
    }

    /// Passes the next token, and returns it.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> Token<'s> {
        self.pass(self.peek());
        self.token(self.previous.clone())
    }

    /// If `=` follows `token`, the start of what follows that.
    #[inline]
    pub(super) fn after_equals(&self, token: Peeked<'s>) -> Option<usize> {
        match self.source.as_bytes()[token.after..] {
            [b'=', b' ', b'O', ..] => Some(token.after + "= ".len()),
            [b'=', ..] => Some(any_token(self.source, token.after)).filter(|it| it.0 == token.after + 1).map(|it| it.1),
            _ => None,
        }
    }
}

impl<'s> Iterator for Lexer<'s> {
    type Item = Token<'s>;

    fn next(&mut self) -> Option<Token<'s>> {
        Some(self.advance()).filter(|token| !token.text.is_empty())
    }
}

/// The length of the token that starts `text`, and the distance to the one after it, if they are laid out as a
/// disassembler does it. The fixed size spares every bounds check.
#[inline(always)]
fn plain_token(text: &[u8; 80]) -> Option<(usize, usize)> {
    let mut from = 1;
    let run = loop {
        match first_doubtful(*text[from..].first_chunk()?) {
            Some(index) => break from + index,
            None if from < 48 => from += 8,
            None => return None,
        }
    };
    let length = match class(text[0]) {
        Class::Ordinary => run,
        Class::Quote if text[run] == b'"' && text[run - 1] != b'\\' => run + 1,
        _ => return None,
    };
    let stride = match text[length] {
        b' ' => length + 1,
        b'\n' => length + 1 + indentation(text[length + 1..].first_chunk()?),
        b'\r' if text[length + 1] == b'\n' => length + 2 + indentation(text[length + 2..].first_chunk()?),
        _ => return None,
    };
    matches!(class(text[stride]), Class::Ordinary | Class::Quote).then_some((length, stride))
}

/// The first of these bytes that may not be [`Class::Ordinary`]. All that are not are `;` or at most `,`.
#[inline]
fn first_doubtful(eight: [u8; 8]) -> Option<usize> {
    let eight = u64::from_le_bytes(eight);
    let each = |byte| u64::from_le_bytes([byte; 8]);
    // A subtraction sets the top bit of the first byte that is too small for it. Bytes above ASCII may be marked too.
    let marks = (eight.wrapping_sub(each(b',' + 1)) | (eight ^ each(b';')).wrapping_sub(each(1))) & each(0x80);
    (marks != 0).then(|| marks.trailing_zeros() as usize / 8)
}

/// How many spaces these bytes start with.
#[inline]
fn indentation(sixteen: &[u8; 16]) -> usize {
    (u128::from_le_bytes(*sixteen) ^ u128::from_le_bytes([b' '; 16])).trailing_zeros() as usize / 8
}

/// The end of the token at `start`, and the start of the one after it.
#[cold]
fn any_token(source: &str, start: usize) -> (usize, usize) {
    let bytes = source.as_bytes();
    let mut end = start;
    loop {
        match bytes.get(end).copied().map(class) {
            Some(Class::Ordinary) => end += 1,
            Some(Class::Quote) => end = end_of_string(bytes, end + 1).unwrap_or(bytes.len()),
            Some(Class::Punctuation) if end == start => break end += 1,
            _ => break,
        }
    }
    (end, skip_blanks(source, end))
}

/// The first position from this one on that is not in white space or a comment.
fn skip_blanks(source: &str, mut position: usize) -> usize {
    let bytes = source.as_bytes();
    loop {
        position += match bytes.get(position).copied().map(class) {
            Some(Class::Space) => 1,
            Some(Class::Break) => 1 + bytes[position + 1..].first_chunk().map_or(0, indentation),
            Some(Class::Comment) => source[position..].find('\n').unwrap_or(bytes.len() - position),
            _ => return position,
        }
    }
}

/// The position after the quote that closes the string whose contents start at `position`.
#[inline]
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

    #[test]
    fn the_short_cut_agrees_with_the_full_rules() {
        for (length, byte) in (0..60).flat_map(|length| ('\0'..='\u{ff}').map(move |byte| (length, byte))) {
            for (first, after) in ["%", "\""].into_iter().flat_map(|first| {
                ["x", "\" x", " x", "\n   x", "\n                    x", ";x"].map(|after| (first, after))
            }) {
                let text = format!("{:a<length$.length$}{byte}{after}{:80}", first, "");
                let quick = plain_token(text.as_bytes().first_chunk().unwrap());
                assert!(quick.is_none_or(|quick| quick == any_token(&text, 0)), "{text:?}");
            }
        }
    }
}
