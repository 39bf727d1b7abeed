//! Reads files and streams, up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The largest input. A stream must be read this far to be refused.
const MAX_MIB: u64 = 200;

pub fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    limited(file, length)
}

/// Text is UTF-8, or UTF-16 after a byte order mark. A comment may be in any encoding.
pub fn text(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&bytes(path)?).0.into_owned())
}

pub fn standard_input() -> io::Result<Vec<u8>> {
    limited(io::stdin(), 0)
}

/// `expected` is 0 for a pipe or a device.
fn limited(input: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (MAX_MIB << 20, Vec::new());
    if expected <= limit {
        bytes.try_reserve_exact(expected as usize)?;
        if input.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is past the limit on input size, {MAX_MIB} MiB")))
}
