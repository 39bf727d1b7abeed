//! Modules written as hexadecimal text, as a debugger or a C array shows them.

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::MAGIC;

use crate::excerpt::Lines;

codes! {
    /// A module written as hexadecimal text has something else in it.
    ///
    /// Such text starts with the magic number, and is all words or all bytes, apart by spaces or commas. Either every
    /// number starts with `0x` or `x`, or none does and each has all of its 8 or 2 digits.
    HEX_TEXT = "hex-text";
}

/// The words that `input` spells, or `None` if it does not start with the magic number in hexadecimal.
pub fn words_from_hex(input: &[u8]) -> Option<Result<Vec<u32>, Diagnostic>> {
    let start = skip_separators(input, if input.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
    let has_prefix = prefix_length(&input[start..]) > 0;
    let mut formats = [8, 2].into_iter().map(|digits| Reader { input, position: start, has_prefix, digits });
    let is_magic = |word: u32| word == MAGIC || word.swap_bytes() == MAGIC;
    let reader = formats.find(|reader| reader.clone().word().is_some_and(is_magic))?;
    Some(reader.words())
}

#[derive(Clone)]
struct Reader<'i> {
    input: &'i [u8],
    position: usize,
    has_prefix: bool,
    /// Of one number: 8 for words, 2 for bytes.
    digits: usize,
}

impl Reader<'_> {
    fn words(mut self) -> Result<Vec<u32>, Diagnostic> {
        let mut words = Vec::with_capacity(self.input.len() / 8);
        while self.position < self.input.len() {
            words.push(self.word().ok_or_else(|| self.error())?);
        }
        if words[0] != MAGIC {
            words.iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        Ok(words)
    }

    fn word(&mut self) -> Option<u32> {
        match self.digits {
            8 => self.number(),
            _ => (0..4).try_fold(0, |word, byte| Some(word | self.number()? << (8 * byte))),
        }
    }

    fn number(&mut self) -> Option<u32> {
        let prefix = prefix_length(&self.input[self.position..]);
        let rest = &self.input[self.position + prefix..];
        let digits = rest.iter().take(self.digits).map_while(|&byte| char::from(byte).to_digit(16));
        let (count, value) = digits.fold((0, 0), |(count, value), digit| (count + 1, value << 4 | digit));
        let is_whole = if self.has_prefix { prefix > 0 && count > 0 } else { prefix == 0 && count == self.digits };
        is_whole.then(|| {
            self.position = skip_separators(self.input, self.position + prefix + count);
            value
        })
    }

    fn error(&self) -> Diagnostic {
        let unit = if self.digits == 8 { "word" } else { "byte" };
        let message = match self.has_prefix {
            _ if self.position == self.input.len() => "the text ends in the middle of a word".to_owned(),
            true => format!("expected a {unit} in hexadecimal, with the `0x` or `x` that the first one has"),
            false => format!("expected a {unit} of {} hexadecimal digits", self.digits),
        };
        let mut diagnostic = Diagnostic::invalid(HEX_TEXT, message);
        // Everything before the fault is well formed, so a lossy copy has it at the same place.
        let text = String::from_utf8_lossy(self.input);
        let length = text[self.position..].find([' ', ',', '\r', '\n']).unwrap_or(text.len() - self.position);
        Lines::new(&text).point_at(self.position..self.position + length, &mut diagnostic);
        diagnostic
    }
}

fn prefix_length(text: &[u8]) -> usize {
    match text {
        [b'0', b'x' | b'X', ..] => 2,
        [b'x' | b'X', ..] => 1,
        _ => 0,
    }
}

fn skip_separators(input: &[u8], position: usize) -> usize {
    position + input[position..].iter().take_while(|&&byte| byte.is_ascii_whitespace() || byte == b',').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_bytes_are_read_with_or_without_a_prefix() {
        let texts = ["0x7230203, 0xAb,\n", " 07230203 000000ab", "x3,x2,x23,x7,xab,x0,x0,x0", "03022307ab000000"];
        for text in texts {
            assert_eq!(words_from_hex(text.as_bytes()).unwrap().unwrap(), [MAGIC, 0xab], "{text}");
        }
    }

    #[test]
    fn other_input_is_left_alone() {
        for input in [&MAGIC.to_le_bytes()[..], b"", b"0x12345678", b"OpNop"] {
            assert!(words_from_hex(input).is_none());
        }
    }

    #[test]
    fn a_fault_has_a_place() {
        for (text, line, column) in [("0x07230203,\n 0x1, 12", 2, 7), ("03 02 23 07 00", 1, 15)] {
            let error = words_from_hex(text.as_bytes()).unwrap().unwrap_err();
            assert_eq!(error.location.as_ref().map(|it| (it.line, it.column)), Some((line, Some(column))));
        }
    }
}
