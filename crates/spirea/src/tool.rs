//! What only the `spirea` command, `spirea-build` and the npm package need. This is not part of the public API. The
//! command's own codes are here so that they are listed and rendered with the rest.

use std::ops::Range;

use spirea_diagnostic::{Code, Excerpt, Highlight, Location, codes};
use spirea_spirv::FileKind;
pub use spirea_text::{Disassembler, Graph, Sink, first_undecoded_line, printable};

#[cfg(all(feature = "glsl-out", feature = "text"))]
pub use crate::declared::{Declarations, declarations, entry_points, with_entry_point};
#[cfg(feature = "serde")]
pub use crate::serialize::{DiagnosticFields, fields as diagnostic_fields};
#[cfg(all(feature = "reflect", feature = "wgsl"))]
pub use crate::unused::Audit;
use crate::{Diagnostic, Error};
#[cfg(feature = "_back")]
pub use spirea_back::options::{Common, TargetOptions};
#[cfg(feature = "_back")]
pub use spirea_back::print::SIGNATURE;

codes! {
    /// A file cannot be read or written.
    ///
    /// The message gives the system's reason. An output that cannot be written is left as it was.
    IO = "io";

    /// An input is larger than 200 MiB.
    ///
    /// No shader is near that size, so the file or the stream is likely the wrong one.
    INPUT_SIZE = "input-size";

    /// The input is of a kind that the command does not read.
    ///
    /// `spirea as` reads assembly, and `spirea compile` reads GLSL and WGSL. The other commands read all three, and
    /// binary modules. A file named `.spv` is always taken as a module, and WGSL needs the name `.wgsl` or `--from wgsl`.
    /// No command reads HLSL or DXIL.
    INPUT_KIND = "input-kind";

    /// An assembly file is not Unicode text.
    ///
    /// Assembly is read as UTF-8, or as UTF-16 if it starts with a byte order mark. Other bytes may be only in comments.
    /// Save the file as UTF-8.
    ENCODING = "encoding";

    /// An input was not processed, because another that it goes with failed.
    ///
    /// The stages of one pipeline are linked together or not at all. Mend the input that the message names.
    SKIPPED = "skipped";

    /// A manifest of `spirea build` is not TOML, has a key or a value that it may not, or asks for what cannot be built.
    ///
    /// Its keys are in camelCase, as are the options of the compiler and of each target. No two shaders may have the same
    /// outputs, and no source may lie among the outputs.
    MANIFEST = "manifest";

    /// Acting as another tool, spirea cannot do with this input what that tool would.
    ///
    /// The help says which flag or which of spirea's own commands does the job.
    STAND_IN = "stand-in";

    /// spirea itself failed.
    ///
    /// No input should cause this. Please report it, with the input and the command.
    PANIC = "panic";
}

/// The module that `input` spells in hexadecimal, if that is what it does.
pub fn words_from_hex(input: &[u8]) -> Option<Result<Vec<u32>, Error>> {
    Some(spirea_text::words_from_hex(input)?.map_err(Error::one))
}

/// What `input` seems to be, and what to do about it, if it is of a kind that no command reads.
pub fn foreign_kind(input: &[u8]) -> Option<(&'static str, &'static str)> {
    let kind = FileKind::of(input).filter(|&kind| *kind != FileKind::ASSEMBLY && *kind != FileKind::GLSL)?;
    Some((kind.name, kind.help))
}

/// Like [`disassemble`](crate::disassemble), for text that is written as it is made.
#[cfg(feature = "text")]
pub fn disassembler(
    module: crate::Input<'_>,
    options: &crate::DisassembleOptions,
) -> Result<Disassembler<'static>, Error> {
    crate::text::shown(module, |bytes| Disassembler::new(bytes, options).map(Disassembler::into_owned))
}

/// The control flow of the functions called `function`, or of all, in Graphviz's language.
#[cfg(feature = "text")]
pub fn control_flow_graph(module: crate::Input<'_>, function: Option<&str>) -> Result<Graph, Error> {
    crate::text::shown(module, |bytes| Graph::new(bytes, function))
}

/// Like [`Module::new`](crate::Module::new), for an includer that gives the same files whenever it is asked. GLSL that
/// has includes then needs no second compilation unless there is a diagnostic.
#[cfg(any(feature = "validate", feature = "_wgsl"))]
pub fn module(input: crate::Input<'_>, options: &crate::ValidateOptions) -> Result<crate::Module, Error> {
    crate::Module::with_lasting_includes(input, options)
}

/// These warnings as errors.
#[cfg(feature = "glsl")]
pub fn deny(warnings: Vec<Diagnostic>) -> Error {
    crate::compile::deny(warnings)
}

/// Adds a note.
pub fn add_note(diagnostic: &mut Diagnostic, note: &str) {
    diagnostic.0.notes.push(printable(note).into_owned());
}

/// Points a diagnostic at these bytes of its input.
pub fn placed(mut diagnostic: Diagnostic, text: &str, span: Range<usize>) -> Diagnostic {
    const MAX_SHOWN: usize = 1000;
    let before = &text[..text.floor_char_boundary(span.start)];
    let start = before.rfind('\n').map_or(0, |it| it + 1);
    let line = before.matches('\n').count() as u32 + 1;
    let column = Some(before[start..].chars().count() as u32 + 1);
    diagnostic.0.location = Some(Location { file: None, line, column });
    let shown = text[start..].lines().next().unwrap_or_default();
    if shown.len() <= MAX_SHOWN && printable(shown) == shown {
        let [from, to] = [span.start, span.end].map(|it| shown.floor_char_boundary(it.saturating_sub(start)));
        let highlights = vec![Highlight { range: from..to, text: String::new(), is_primary: true }];
        diagnostic.0.excerpts.push(Excerpt { first_line: Some(line), text: shown.to_owned(), highlights });
    }
    diagnostic
}

/// A failure outside the library's calls.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Io,
    InputSize,
    InputKind,
    Encoding { line: u32 },
    Skipped,
    Manifest,
    StandIn,
    Panic,
}

impl Fault {
    fn code(self) -> &'static Code {
        match self {
            Self::Io => IO,
            Self::InputSize => INPUT_SIZE,
            Self::InputKind => INPUT_KIND,
            Self::Encoding { .. } => ENCODING,
            Self::Skipped => SKIPPED,
            Self::Manifest => MANIFEST,
            Self::StandIn => STAND_IN,
            Self::Panic => PANIC,
        }
    }

    pub fn diagnostic(self, message: &str, help: Option<&str>) -> Diagnostic {
        let mut diagnostic = spirea_diagnostic::Diagnostic::invalid(self.code(), message);
        diagnostic.help = help.map(str::to_owned);
        if let Self::Encoding { line } = self {
            diagnostic.location = Some(Location { file: None, line, column: None });
        }
        Diagnostic(diagnostic)
    }
}
