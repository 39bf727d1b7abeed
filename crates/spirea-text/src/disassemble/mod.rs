//! The disassembler: reads a module, checks that its text stays in proportion, and writes that in either style.

mod blocks;
mod lines;
mod options;

use std::io;

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::{Inst, Module, Tolerance};

use self::blocks::Span;
pub use self::options::{DisassembleOptions, Style};
use crate::listing;
use crate::pieces::Sink;

codes! {
    /// The text of a module would be far larger than the module.
    ///
    /// `--nested-indent` and `--style glslang` indent each line by its depth, and the second also repeats a name at each
    /// use. What they add may come to 64 MiB, and 64 bytes for each word of the module. The default style has no limit.
    TEXT_GROWTH = "text-growth";
}

const FREE_GROWTH_MIB: u64 = 64;
const GROWTH_PER_WORD: u64 = 64;
const USUAL_BYTES_PER_WORD: usize = 14;

/// Turns a module into text, which is UTF-8 if the module's strings are. It does not validate the module.
pub fn disassemble(bytes: &[u8], options: &DisassembleOptions) -> Result<Vec<u8>, Diagnostic> {
    let disassembler = Disassembler::new(bytes, options)?;
    let mut text = Vec::with_capacity(disassembler.module.words().len() * USUAL_BYTES_PER_WORD);
    disassembler.write(&mut |piece| io::Write::write_all(&mut text, piece)).expect("a vector takes every piece");
    Ok(text)
}

/// A module that can be disassembled. Its text is made only as it is written, so that it need never be in memory whole.
pub struct Disassembler<'w> {
    module: Module<'w>,
    options: DisassembleOptions,
    spans: Vec<Span>,
}

impl<'w> Disassembler<'w> {
    pub fn new(bytes: &'w [u8], options: &DisassembleOptions) -> Result<Self, Diagnostic> {
        let is_listing = options.style == Style::Glslang;
        let takes_unknown = options.handle_unknown_opcodes && !is_listing;
        let tolerance = if takes_unknown { Tolerance::UnknownNumbers } else { Tolerance::HalfPairs };
        let module = Module::from_bytes_tolerating(bytes, tolerance)?;
        let spans = blocks::arrange(&module, options);
        if is_listing {
            check_growth(&module, listing::growth(&module))?;
        } else if options.nested_indent {
            let lines = spans.iter().flat_map(|span| module.range(span.instructions.clone()).map(move |it| (it, span)));
            check_growth(&module, lines.map(|(inst, span)| (inst, span.indent_of(inst.op()))))?;
        }
        Ok(Self { module, options: options.clone(), spans })
    }

    pub fn into_owned(self) -> Disassembler<'static> {
        Disassembler { module: self.module.into_owned(), options: self.options, spans: self.spans }
    }

    /// Gives `sink` the text, in pieces of whole lines. The only errors are its own.
    pub fn write(&self, sink: Sink) -> io::Result<()> {
        match self.options.style {
            Style::Standard => lines::write(&self.module, &self.spans, &self.options, sink),
            Style::Glslang => listing::write(&self.module, sink),
        }
    }
}

/// `growth` has each instruction, with the bytes of its text that are not in proportion to its words.
fn check_growth<'m>(module: &Module<'_>, growth: impl Iterator<Item = (Inst<'m>, usize)>) -> Result<(), Diagnostic> {
    let mut room = (FREE_GROWTH_MIB << 20) + GROWTH_PER_WORD * module.words().len() as u64;
    for (inst, bytes) in growth {
        room = room.checked_sub(bytes as u64).ok_or_else(|| {
            let message = format!(
                "indentation and repeated names pass the limit on the text's growth: \
                {FREE_GROWTH_MIB} MiB, and {GROWTH_PER_WORD} bytes for each word of the module"
            );
            Diagnostic::unsupported(TEXT_GROWTH, message)
                .at(inst)
                .help("use the default style, without nested indentation")
        })?;
    }
    Ok(())
}
