//! Reads files and streams, up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::job::{Job, Origin};

/// The largest input. A stream must be read this far to be refused.
const MAX_MIB: u64 = 200;

pub(super) fn read_input(job: &Job) -> io::Result<Vec<u8>> {
    match &job.origin {
        Origin::Stdin => read_limited(io::stdin(), 0),
        Origin::Named(path) | Origin::Found(path) => read_file(path),
        Origin::Unreadable(cause) => Err(io::Error::other(cause.clone())),
    }
}

pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    read_limited(file, length)
}

/// `expected` is 0 for a pipe or a device.
fn read_limited(input: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (MAX_MIB << 20, Vec::new());
    if expected <= limit {
        bytes.try_reserve_exact(expected as usize)?;
        if input.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is past the limit on input size, {MAX_MIB} MiB")))
}
