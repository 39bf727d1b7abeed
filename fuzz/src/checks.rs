//! What the targets share. Options come from the input too, so that a file is all that a find needs.

use fastrand::Rng;
use spirea::{Diagnostic, Error, ErrorKind};

/// The source of a module's options. Its seed is the generator's word, which changes nothing else.
pub(crate) fn options_of(module: &[u8]) -> Rng {
    Rng::with_seed(module.as_chunks().0.get(2).map_or(0, |&word| u32::from_le_bytes(word).into()))
}

/// The result of a call. Its error must be the input's fault, and fit to print.
pub(crate) fn shown<T>(result: Result<T, Error>) -> Option<T> {
    let check = |error: &Error| {
        assert!(error.kind() != ErrorKind::Internal, "{error}");
        show(error.diagnostics());
    };
    result.inspect_err(check).ok()
}

/// Laying a diagnostic out takes far longer than finding it, so only two are.
pub(crate) fn show(diagnostics: &[Diagnostic]) {
    let ends = diagnostics.first().into_iter().chain(diagnostics.iter().skip(1).last());
    ends.for_each(|diagnostic| assert_printable(&diagnostic.to_string()));
}

pub(crate) fn assert_printable(text: &str) {
    let steers =
        |it: char| it.is_control() && it != '\n' || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!text.contains(steers), "this would steer a terminal:\n{}", text.escape_debug());
}
