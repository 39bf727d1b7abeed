//! The code that a writer makes.

use std::fmt;

use super::names::{Identifier, Names};

/// Code, kept as bytes until it is finished, so that identifiers need no checks of their encoding on the way.
pub struct Text(Vec<u8>);

impl Text {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }

    /// For a text that is mostly one character, which is not worth a call to copy.
    #[inline]
    pub fn push_short(&mut self, text: &str) {
        match *text.as_bytes() {
            [] => {}
            [only] => self.0.push(only),
            _ => self.push(text),
        }
    }

    #[inline]
    pub fn push_ascii(&mut self, character: u8) {
        self.0.push(character);
    }

    pub fn extend<const N: usize>(&mut self, parts: [&str; N]) {
        self.push_all(&parts);
    }

    fn push_all(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.push(part));
    }

    #[inline]
    pub fn push_identifier(&mut self, names: &Names, identifier: Identifier) {
        self.0.extend_from_slice(names.bytes(identifier));
    }

    pub fn push_integer(&mut self, number: i64) {
        match u8::try_from(number) {
            Ok(digit @ ..10) => self.0.push(b'0' + digit),
            _ => self.push_digits(number),
        }
    }

    #[inline(never)]
    fn push_digits(&mut self, number: i64) {
        self.push(itoa::Buffer::new().format(number));
    }

    /// Moves to this text all that `other` has from `start` on.
    pub fn take_from(&mut self, other: &mut Self, start: usize) {
        self.0.extend_from_slice(&other.0[start..]);
        other.0.truncate(start);
    }

    pub fn prepend(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.splice(..0, text.bytes());
        }
    }

    /// The code, which ends in one line break.
    pub fn finish(mut self) -> String {
        self.0.truncate(self.0.trim_ascii_end().len());
        self.0.push(b'\n');
        String::from_utf8(self.0).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}

impl fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}
