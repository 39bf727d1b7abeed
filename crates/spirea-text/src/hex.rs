//! Modules written as hexadecimal text, as a debugger or a C array shows them.

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::MAGIC;

use crate::excerpt::Lines;

codes! {
    /// A module written as hexadecimal text has something else in it.
    ///
    /// Such text starts with the magic number, or has one array that does. It is all words or all bytes, apart by
    /// spaces, commas or C's comments. Either every number starts with `0x` or `x`, or none does and each has all of
    /// its 8 or 2 digits.
    HEX_TEXT = "hex-text";
}

/// The words that `input` spells, or `None` if neither it nor an array in it starts with the magic number.
pub fn words_from_hex(input: &[u8]) -> Option<Result<Vec<u32>, Diagnostic>> {
    let start = skip_separators(input, if input.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
    Some(Reader::at(input, start, false).or_else(|| Reader::in_array(input, start))?.words())
}

#[derive(Clone)]
struct Reader<'i> {
    input: &'i [u8],
    position: usize,
    is_in_array: bool,
    has_prefix: bool,
    /// Of one number: 8 for words, 2 for bytes.
    digits: usize,
}

impl<'i> Reader<'i> {
    /// A reader of the module at `position`, if the magic number is there.
    fn at(input: &'i [u8], position: usize, is_in_array: bool) -> Option<Self> {
        let has_prefix = prefix_length(&input[position..]) > 0;
        let mut formats = [8, 2].into_iter().map(|digits| Self { input, position, is_in_array, has_prefix, digits });
        formats.find(|reader| reader.clone().word().is_some_and(|word| word == MAGIC || word.swap_bytes() == MAGIC))
    }

    /// A reader of the first array from `position` on that holds a module.
    fn in_array(input: &'i [u8], mut position: usize) -> Option<Self> {
        loop {
            position += input[position..].iter().position(|byte| matches!(byte, b'{' | b'[' | b'/'))?;
            let is_opening = input[position] != b'/';
            position = skip_separators(input, position + usize::from(is_opening)).max(position + 1);
            if is_opening && prefix_length(&input[position..]) == "0x".len() {
                let mut reader = Self { input, position, is_in_array: true, has_prefix: true, digits: 8 };
                if let found @ Some(_) = Self::at(input, position, true) {
                    return found;
                }
                // What was looked at is passed, so that no comment is read twice.
                position = (0..4).map_while(|_| reader.number()).last().map_or(position, |_| reader.position);
            }
        }
    }

    fn words(mut self) -> Result<Vec<u32>, Diagnostic> {
        let mut words = Vec::with_capacity(self.input.len() / 8);
        while !self.is_at_end() {
            words.push(self.word().ok_or_else(|| self.error(&self.expectation()))?);
        }
        if let Some(second) = Self::in_array(self.input, self.position) {
            return Err(second.error("a second module starts here, but a file can give only one"));
        }
        if words[0] != MAGIC {
            words.iter_mut().for_each(|word| *word = word.swap_bytes());
        }
        Ok(words)
    }

    fn is_at_end(&self) -> bool {
        self.input.get(self.position).map_or(!self.is_in_array, |byte| self.is_in_array && matches!(byte, b'}' | b']'))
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
            let suffix = usize::from(matches!(rest.get(count), Some(b'u' | b'U')));
            self.position = skip_separators(self.input, self.position + prefix + count + suffix);
            value
        })
    }

    fn expectation(&self) -> String {
        let unit = if self.digits == 8 { "word" } else { "byte" };
        match self.has_prefix {
            _ if self.position == self.input.len() => "the text is cut off before the module ends".to_owned(),
            true => format!("expected a {unit} in hexadecimal, with the `0x` or `x` that the first one has"),
            false => format!("expected a {unit} of {} hexadecimal digits", self.digits),
        }
    }

    fn error(&self, message: &str) -> Diagnostic {
        let mut diagnostic = Diagnostic::invalid(HEX_TEXT, message);
        let [before, rest] = [&self.input[..self.position], &self.input[self.position..]].map(String::from_utf8_lossy);
        let length = rest.find([' ', ',', '\r', '\n']).unwrap_or(rest.len());
        Lines::new(&[&*before, &rest].concat()).point_at(before.len()..before.len() + length, &mut diagnostic);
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

/// The first position from this one on that is not in white space, a comma or a comment.
fn skip_separators(input: &[u8], mut position: usize) -> usize {
    loop {
        position += match &input[position..] {
            [byte, ..] if byte.is_ascii_whitespace() || *byte == b',' => 1,
            rest @ [b'/', b'/', ..] => rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len()),
            [b'/', b'*', rest @ ..] => 2 + rest.windows(2).position(|it| it == b"*/").map_or(rest.len(), |at| at + 2),
            _ => return position,
        }
    }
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
    fn an_array_is_found_among_its_declarations() {
        let texts = [
            "\t// 1516.0.0\n\t0x07230203,0x000000ab\n",
            "#pragma once\nconst uint32_t a[] = { // {\n0x07230203u, /* } */ 0xabU };",
            "int b[] = {0x1}; char a[] = {0x03, 0x02, 0x23, 0x07, 0xab, 0x00, 0x00, 0x00};\nint a_len = 8;",
            "const A: [u32; 2] = [0x07230203, 0xab];",
        ];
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
        for (text, line, column) in [
            ("0x07230203,\n 0x1, 12", 2, 7),
            ("03 02 23 07 00", 1, 15),
            ("{0x07230203, 0x1", 1, 17),
            ("{0x07230203}\n{0x07230203}", 2, 2),
        ] {
            let error = words_from_hex(text.as_bytes()).unwrap().unwrap_err();
            assert_eq!(error.location.as_ref().map(|it| (it.line, it.column)), Some((line, Some(column))));
        }
    }
}
