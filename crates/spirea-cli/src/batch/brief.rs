//! Diagnostics as `file:line: error: message`, which editors and scripts parse in the output of other compilers.

use std::fmt::Write;
use std::path::Path;

use spirea::tool::printable;
use spirea::{Diagnostic, Severity};

/// The warnings that glslang gives too. Some builds take any other output for a failure.
const SHARED_WARNINGS: [&str; 5] =
    ["glsl-continued-comment", "glsl-control-flow", "glsl-extension-directive", "glsl-not-vulkan", "glsl-qualifier"];

#[derive(Clone, Copy, Default)]
pub(crate) struct Brief {
    pub(crate) has_columns: bool,
    pub(crate) has_absolute_paths: bool,
    pub(crate) is_silent: bool,
}

impl Brief {
    pub(crate) fn shows(diagnostic: &Diagnostic) -> bool {
        match diagnostic.severity() {
            // The input that caused it has its own error.
            Severity::Error => diagnostic.code() != "skipped",
            _ => SHARED_WARNINGS.contains(&diagnostic.code()),
        }
    }

    /// A line for the diagnostic, and one for each of its notes.
    pub(super) fn render(self, diagnostic: &Diagnostic, input: &str) -> String {
        if self.is_silent || !Self::shows(diagnostic) {
            return String::new();
        }
        let place = self.place(diagnostic, input);
        let message = printable(diagnostic.message());
        let mut text = format!("{place}: {}: {message} [{}]\n", diagnostic.severity(), diagnostic.code());
        for note in diagnostic.notes().chain(diagnostic.help()) {
            _ = writeln!(text, "{place}: note: {}", printable(note));
        }
        text
    }

    fn place(self, diagnostic: &Diagnostic, input: &str) -> String {
        let file = Path::new(diagnostic.file().unwrap_or(input));
        let absolute = (self.has_absolute_paths && file.exists()).then(|| std::path::absolute(file).ok()).flatten();
        let mut place = printable(&absolute.as_deref().unwrap_or(file).to_string_lossy()).to_string();
        let column = diagnostic.column().filter(|_| self.has_columns);
        diagnostic.line().into_iter().chain(column).for_each(|number| _ = write!(place, ":{number}"));
        place
    }
}
