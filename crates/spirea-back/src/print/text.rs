//! The code that a writer makes.

use std::fmt;

use smallvec::SmallVec;

use super::names::{Identifier, Names, SHORT};
use super::wrap::{self, Break, INDENT, WIDTH};

/// Code, kept as bytes until it is finished, so that identifiers need no checks of their encoding on the way.
pub struct Text {
    bytes: Vec<u8>,
    line_start: usize,
    trail: Vec<Boundary>,
}

/// Where the code for one instruction starts or ends. These nest, as statements and expressions do.
#[derive(Clone, Copy)]
pub struct Boundary {
    pub(super) offset: usize,
    /// The index of the instruction, at a start.
    pub(super) origin: Option<u32>,
}

/// Where code starts that belongs in another text.
#[must_use]
pub struct Aside {
    start: usize,
    line_start: usize,
    boundaries: usize,
}

impl Text {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), line_start: 0, trail: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// For a text that is mostly one character, which is not worth a call to copy.
    #[inline]
    pub fn push_short(&mut self, text: &str) {
        match *text.as_bytes() {
            [] => {}
            [only] => self.bytes.push(only),
            _ => self.push(text),
        }
    }

    #[inline]
    pub fn push_ascii(&mut self, character: u8) {
        self.bytes.push(character);
    }

    pub fn extend<const N: usize>(&mut self, parts: [&str; N]) {
        self.push_all(&parts);
    }

    fn push_all(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.push(part));
    }

    #[inline]
    pub fn push_identifier(&mut self, names: &Names, identifier: Identifier) {
        match names.padded(identifier) {
            Some((padded, length)) if self.bytes.spare_capacity_mut().len() >= SHORT => {
                self.push_start_of(padded, length);
            }
            _ => self.push_exactly(names, identifier),
        }
    }

    /// With the calls out of its way, [`Self::push_identifier`] saves no registers.
    #[cold]
    #[inline(never)]
    fn push_exactly(&mut self, names: &Names, identifier: Identifier) {
        self.bytes.extend_from_slice(names.bytes(identifier));
    }

    /// A copy of a fixed size takes no call, and no guess at the length.
    #[inline]
    fn push_start_of(&mut self, padded: &[u8; SHORT], length: usize) {
        let end = self.bytes.len() + length;
        self.bytes.extend_from_slice(padded);
        self.bytes.truncate(end);
    }

    pub fn push_integer(&mut self, number: i64) {
        match u8::try_from(number) {
            Ok(digit @ ..10) => self.bytes.push(b'0' + digit),
            _ => self.push_digits(number),
        }
    }

    #[inline(never)]
    fn push_digits(&mut self, number: i64) {
        self.push(itoa::Buffer::new().format(number));
    }

    pub fn indent(&mut self, levels: usize) {
        match levels * INDENT {
            width @ ..=SHORT => self.push_start_of(&[b' '; SHORT], width),
            width => self.bytes.resize(self.bytes.len() + width, b' '),
        }
    }

    /// Ends the line, and wraps it if it is long. A line break is written in no other way than these two.
    #[inline]
    pub fn end_line(&mut self) {
        if self.bytes.len() - self.line_start > WIDTH {
            self.wrap_line();
        }
        self.end_unbroken_line();
    }

    /// Ends a line that reads better long than wrapped.
    #[inline]
    pub fn end_unbroken_line(&mut self) {
        self.bytes.push(b'\n');
        self.line_start = self.bytes.len();
    }

    #[inline(never)]
    fn wrap_line(&mut self) {
        let start = self.line_start;
        let line = SmallVec::<[u8; 256]>::from_slice(&self.bytes[start..]);
        self.bytes.truncate(start);
        let first_moved = self.trail.partition_point(|boundary| boundary.offset < start);
        let mut boundaries = self.trail[first_moved..].iter_mut().peekable();
        let mut from = 0;
        // Copies the line from one byte up to another, and has the boundaries before that follow their code.
        let mut copy = |bytes: &mut Vec<u8>, from: usize, end: usize| {
            while let Some(boundary) = boundaries.next_if(|it| it.offset < start + end || end == line.len()) {
                boundary.offset = bytes.len() + (boundary.offset - start).saturating_sub(from);
            }
            bytes.extend_from_slice(&line[from..end]);
        };
        for Break { gap, indent } in wrap::breaks(&line).drain(..) {
            copy(&mut self.bytes, from, gap.start);
            self.bytes.push(b'\n');
            self.bytes.resize(self.bytes.len() + indent, b' ');
            from = gap.end;
        }
        copy(&mut self.bytes, from, line.len());
    }

    /// Notes for the source map that what follows, until [`Self::close`], is the code for this instruction.
    #[cold]
    pub fn open(&mut self, origin: u32) {
        self.trail.push(Boundary { offset: self.bytes.len(), origin: Some(origin) });
    }

    #[cold]
    pub fn close(&mut self) {
        self.trail.push(Boundary { offset: self.bytes.len(), origin: None });
    }

    /// Starts lines that are for another text, even in the middle of a line of this one.
    pub fn start_aside(&mut self) -> Aside {
        let start = self.bytes.len();
        Aside { start, line_start: std::mem::replace(&mut self.line_start, start), boundaries: self.trail.len() }
    }

    /// Moves those lines to the end of `other`.
    pub fn end_aside(&mut self, aside: Aside, other: &mut Self) {
        other.bytes.extend_from_slice(&self.bytes[aside.start..]);
        self.bytes.truncate(aside.start);
        self.trail.truncate(aside.boundaries);
        self.line_start = aside.line_start;
    }

    /// Puts `head` and then `prelude`, which has no boundaries, before this.
    pub fn prepend(&mut self, head: &str, prelude: &Self) {
        let (end, shift) = (self.len(), head.len() + prelude.len());
        self.bytes.resize(end + shift, 0);
        self.bytes.copy_within(..end, shift);
        self.bytes[..head.len()].copy_from_slice(head.as_bytes());
        self.bytes[head.len()..shift].copy_from_slice(&prelude.bytes);
        self.trail.iter_mut().for_each(|boundary| boundary.offset += shift);
    }

    /// The code, which ends in one line break, and the boundaries in it.
    pub fn finish(mut self) -> (String, Vec<Boundary>) {
        self.bytes.truncate(self.bytes.trim_ascii_end().len());
        self.bytes.push(b'\n');
        let code = String::from_utf8(self.bytes);
        (code.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()), self.trail)
    }
}

impl fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
