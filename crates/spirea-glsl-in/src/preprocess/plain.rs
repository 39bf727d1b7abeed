//! Reads plain text, which is most of a shader, straight into tokens.
//!
//! Plain text is blanks, comments, operators, short decimal numbers and names that are not macros. The loop stops at
//! anything else, and leaves it to the lexer and the expander, which can read everything.

use super::lexer::MAX_TOKEN_LENGTH;
use super::symbol::{HEAD, Head};
use super::{MAX_TOKENS, NumberId, Output, Preprocessor, Punct, Token, TokenKind, lexer, literal};
use crate::source::Span;

/// What a byte starts.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Start {
    /// A token of one byte, whatever follows.
    Single(Punct),
    Name,
    Digit,
    Dot,
    Slash,
    Operator,
    Other,
}

static STARTS: [Start; 256] = {
    let (mut starts, mut index) = ([Start::Other; 256], 0);
    while index < 128 {
        starts[index] = match index as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Start::Name,
            b'0'..=b'9' => Start::Digit,
            b'.' => Start::Dot,
            b'/' => Start::Slash,
            b'#' => Start::Other,
            // Only the start of a longer operator reads otherwise when it is doubled, or comes before `=`.
            byte => match (lexer::scan_punct(&[byte, byte]), lexer::scan_punct(&[byte, b'='])) {
                (Some(a), Some(b)) if a.text().len() == 1 && b.text().len() == 1 => Start::Single(a),
                (Some(_), _) => Start::Operator,
                _ => Start::Other,
            },
        };
        index += 1;
    }
    starts
};

impl Preprocessor<'_> {
    /// Adds the tokens up to the first that is not plain. The zeros after each file are not.
    #[inline(never)]
    pub(super) fn read_plain_text(&mut self, output: &mut Output) {
        let text = self.sources.all_text();
        let (bytes, context) = (text.as_bytes(), self.extensions.stamp(Span::default()));
        // No token is shorter than a byte, so this keeps to their limit.
        let (start, end) = (self.file.lexer.rest.start, self.file.lexer.rest.end);
        let reach = &bytes[..bytes.len().min(start + HEAD + MAX_TOKENS.saturating_sub(output.tokens.len()))];
        // What lies between the last token and the stop is read again, as it may start a directive's line.
        let (mut at, mut done) = (start, start);
        loop {
            while let Some(b' ' | b'\t' | b'\n' | b'\r') = reach.get(at) {
                at += 1;
            }
            let Some(window) = reach.get(at..at + HEAD).and_then(<[u8]>::as_array::<HEAD>) else { break };
            let (kind, length) = match STARTS[usize::from(window[0])] {
                Start::Single(punct) => (TokenKind::Punct(punct), 1),
                Start::Name => {
                    let mut length = short_word_length(window);
                    if length == HEAD {
                        length = lexer::word_length(&bytes[at..]);
                    }
                    let (head, name) = (Head::new(window, length), &bytes[at..at + length]);
                    if bytes[at + length] == b'\\' || length > MAX_TOKEN_LENGTH {
                        break;
                    }
                    let known = self.symbols.find_by_head(head, name);
                    let symbol =
                        known.unwrap_or_else(|vacancy| self.symbols.add(vacancy, head, &text[at..at + length]));
                    if !self.macros.is_plain(symbol, window) {
                        break;
                    }
                    (TokenKind::Identifier(symbol), length)
                }
                Start::Dot if !matches!(window[1], b'0'..=b'9' | b'.' | b'\\') => (TokenKind::Punct(Punct::Dot), 1),
                Start::Digit | Start::Dot => {
                    let Some((number, length)) = literal::short_number(window) else { break };
                    output.numbers.push(number);
                    (TokenKind::Number(NumberId(output.numbers.len() as u32 - 1)), length)
                }
                Start::Slash if window[1] == b'/' => {
                    at = lexer::line_end(&bytes[..end], at + 2);
                    if lexer::is_continued(&bytes[..end], at) {
                        break;
                    }
                    continue;
                }
                Start::Slash if window[1] == b'*' => {
                    let Some(after) = lexer::comment_end(&bytes[..end], at + 2) else { break };
                    at = after;
                    continue;
                }
                Start::Slash | Start::Operator => match lexer::scan_punct(window) {
                    Some(punct) if window[punct.text().len()] != b'\\' => (TokenKind::Punct(punct), punct.text().len()),
                    _ => break,
                },
                Start::Other => break,
            };
            output.tokens.push(Token { kind, span: context.at(at, at + length) });
            at += length;
            done = at;
        }
        self.file.is_at_line_start &= done == start;
        self.file.lexer.rest.start = done;
    }
}

/// How many of these bytes are letters, digits and underscores before one is not.
#[inline]
fn short_word_length(window: &[u8; HEAD]) -> usize {
    let bytes = u128::from_le_bytes(*window);
    match word_stops(bytes as u64) {
        0 => 8 + word_stops((bytes >> 64) as u64).trailing_zeros() as usize / 8,
        stops => stops.trailing_zeros() as usize / 8,
    }
}

/// Sets the top bit of the first of eight bytes that cannot be in a word, and of none before it.
#[inline]
fn word_stops(bytes: u64) -> u64 {
    let each = |byte: u8| u64::from_ne_bytes([byte; 8]);
    // Only a byte that is not ASCII carries into the next.
    let within = |bytes: u64, first: u8, last: u8| {
        bytes.wrapping_add(each(0x80 - first)) ^ bytes.wrapping_add(each(0x7f - last))
    };
    let is_in_word = within(bytes | each(0x20), b'a', b'z') | within(bytes, b'0', b'9') | within(bytes, b'_', b'_');
    (!is_in_word | bytes) & each(0x80)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_where_the_lexer_ends_it() {
        for (at, byte) in (0..HEAD).flat_map(|at| (0..=u8::MAX).map(move |byte| (at, byte))) {
            let mut window = *b"azAZ09_m_90ZAza_";
            window[at] = byte;
            assert_eq!(short_word_length(&window), lexer::word_length(&window), "{byte:#x} at {at}");
        }
    }
}
