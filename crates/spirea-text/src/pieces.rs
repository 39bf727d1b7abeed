//! Hands text on in pieces as it is made.

use std::io;

/// Takes one piece after another. Each is made of whole lines.
pub type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// Enough to make a system call worth its cost, and little enough to stay in the processor's first cache.
const PIECE_BYTES: usize = 16 << 10;

/// It has room for the line that fills it.
pub(crate) fn buffer() -> Vec<u8> {
    Vec::with_capacity(PIECE_BYTES + PIECE_BYTES / 4)
}

/// To be called between lines.
#[inline]
pub(crate) fn pass_on_if_full(buffer: &mut Vec<u8>, sink: Sink) -> io::Result<()> {
    if buffer.len() >= PIECE_BYTES {
        sink(buffer)?;
        buffer.clear();
    }
    Ok(())
}
