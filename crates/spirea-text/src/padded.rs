//! Appends short text without a call or a branch on its length: copies a fixed number of bytes, and takes some back.
//!
//! With `write_word`, that saves 9% of the machine instructions of a disassembly.

/// As many bytes as are copied.
pub(crate) const PADDING: usize = 32;

pub(crate) trait Append {
    /// Appends the first `length` bytes of `padded`.
    fn append_start<const N: usize>(&mut self, padded: &[u8; N], length: usize);

    fn append_spaces(&mut self, count: usize);
}

impl Append for Vec<u8> {
    #[inline]
    fn append_start<const N: usize>(&mut self, padded: &[u8; N], length: usize) {
        let end = self.len() + length;
        self.extend_from_slice(padded);
        self.truncate(end);
    }

    #[inline]
    fn append_spaces(&mut self, count: usize) {
        if count <= PADDING {
            self.append_start(&[b' '; PADDING], count);
        } else {
            self.resize(self.len() + count, b' ');
        }
    }
}

/// As much of the start of `text` as fits.
#[cold]
pub(crate) const fn padded<const N: usize>(text: &[u8]) -> [u8; N] {
    let mut bytes = [0; N];
    let length = if text.len() < N { text.len() } else { N };
    bytes.split_at_mut(length).0.copy_from_slice(text.split_at(length).0);
    bytes
}
