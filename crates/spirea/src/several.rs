//! What the calls that take several modules share.

use std::fmt;

use spirea_diagnostic::Diagnostic as Found;
use spirea_val::ValidModule;

use crate::Error;
use crate::loaded::Loaded;

/// The result of `step` for each item, or the errors of all for which it fails.
pub(crate) fn each<'a, T, U>(items: &'a [T], step: impl Fn(&'a T) -> Result<U, Error>) -> Result<Vec<U>, LinkError> {
    let (mut results, mut errors) = (Vec::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        match step(item) {
            Ok(result) => results.push(result),
            Err(error) => errors.push((index, error)),
        }
    }
    if errors.is_empty() { Ok(results) } else { Err(LinkError(errors)) }
}

/// Why a call on several modules failed. A conflict between two modules is an error in each.
#[derive(Clone, Debug)]
pub struct LinkError(Vec<(usize, Error)>);

impl LinkError {
    /// `faults` point into `valid`, which are the modules of `inputs`, perhaps with their lines.
    pub(crate) fn located(inputs: &[Loaded<'_>], valid: &[ValidModule<'_>], mut faults: Vec<(usize, Found)>) -> Self {
        faults.sort_by_key(|fault| fault.0);
        let error = |faults: &[(usize, Found)]| {
            let (index, found) = (faults[0].0, faults.iter().map(|fault| fault.1.clone()).collect());
            (index, inputs[index].origin.error(&valid[index], found))
        };
        Self(faults.chunk_by(|a, b| a.0 == b.0).map(error).collect())
    }

    /// The index and the error of each module that is at fault, in order. There is at least one.
    pub fn errors(&self) -> &[(usize, Error)] {
        &self.0
    }

    /// Takes the errors.
    pub fn into_errors(self) -> Vec<(usize, Error)> {
        self.0
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, (index, error)) in self.0.iter().enumerate() {
            write!(f, "{}in module {index}:\n{error}", if position == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for LinkError {}
