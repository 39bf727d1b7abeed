//! What goes into a file or to standard output.

use std::io::{self, Write};

use spirea::tool::Sink;

/// Longer than the disassembly of any ordinary shader.
const SHORT_BYTES: usize = 256 << 10;

pub(crate) enum Contents {
    Whole(Vec<u8>),
    /// Text that is made as it is written, since it may be far larger than its input.
    Pieces(Box<dyn Fn(Sink) -> io::Result<()> + Send>),
}

impl Contents {
    pub(crate) fn pieces(make: impl Fn(Sink) -> io::Result<()> + Send + 'static) -> Self {
        Self::Pieces(Box::new(make))
    }

    pub(crate) fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Whole(bytes) => out.write_all(bytes),
            Self::Pieces(make) => make(&mut |piece| out.write_all(piece)),
        }
    }

    /// The same, but made now if that takes little memory.
    pub(super) fn whole_if_short(self) -> Self {
        let Self::Pieces(make) = &self else { return self };
        let mut text = Vec::new();
        let made = make(&mut |piece| match text.len() + piece.len() {
            ..=SHORT_BYTES => text.write_all(piece),
            _ => Err(io::ErrorKind::FileTooLarge.into()),
        });
        if made.is_ok() { Self::Whole(text) } else { self }
    }
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Whole(bytes)
    }
}

impl From<String> for Contents {
    fn from(text: String) -> Self {
        Self::Whole(text.into_bytes())
    }
}
