//! How an input, and a whole run, ends.

use std::io::{self, StdoutLock, Write};
use std::process::ExitCode;

use clap::builder::styling::AnsiColor;
use serde::Serialize;
use spirea::ErrorKind;

pub(crate) const HELP: &str = "Exit status: 0 done, 1 an input is invalid, 2 usage or I/O, \
    3 the target cannot express an input, 70 a fault in spirea";

/// The outcome of one input. The number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Ok = 0,
    Invalid = 1,
    Error = 2,
    Unsupported = 3,
    Internal = 70,
}

impl Status {
    /// The status of a run that met both: the lowest that is not `Ok`.
    pub(crate) fn and(self, other: Self) -> Self {
        if self == Self::Ok || other == Self::Ok { self.max(other) } else { self.min(other) }
    }
}

impl From<ErrorKind> for Status {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::Invalid => Self::Invalid,
            ErrorKind::Unsupported => Self::Unsupported,
            _ => Self::Internal,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// An error of the run as a whole: bad usage, or a standard output that cannot be written.
#[derive(Debug)]
pub(crate) struct Fatal(pub(crate) String);

impl Fatal {
    pub(crate) fn report(self) -> Status {
        let style = AnsiColor::Red.on_default().bold();
        // If standard error fails too, only the exit status is left.
        let _ = writeln!(anstream::stderr(), "{style}error:{style:#} {}", spirea::tool::printable(&self.0));
        Status::Error
    }
}

pub(crate) fn print(bytes: &[u8]) -> Result<(), Fatal> {
    print_with(|stdout| stdout.write_all(bytes))
}

/// Writes to standard output. A reader that has gone away, as `head` does, is no error.
pub(crate) fn print_with(write: impl FnOnce(&mut StdoutLock) -> io::Result<()>) -> Result<(), Fatal> {
    let mut stdout = io::stdout().lock();
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Fatal(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::Status::*;

    #[test]
    fn a_run_ends_with_its_lowest_failure() {
        assert_eq!(Ok.and(Ok), Ok);
        assert_eq!(Ok.and(Internal).and(Ok), Internal);
        assert_eq!(Internal.and(Unsupported).and(Ok), Unsupported);
        assert_eq!(Invalid.and(Error), Invalid);
    }
}
