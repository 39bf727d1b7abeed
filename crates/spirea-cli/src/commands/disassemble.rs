//! `spirea dis`.

use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};
use spirea::{DisassembleOptions, Input, tool};

use crate::batch::{Batch, Contents, Format, InputArgs, ModuleArgs, OutputArgs, OutputKind, Product, Writes};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) input: InputArgs,
    #[command(flatten)]
    pub(crate) output: OutputArgs,
    /// The form of the text
    #[arg(long, value_enum, default_value_t = Style::Standard)]
    style: Style,
    /// Write colours, even when not to a terminal
    #[arg(long, overrides_with = "no_color")]
    pub(crate) color: bool,
    /// Write no colours, even to a terminal
    #[arg(long)]
    no_color: bool,
    /// Do not line the opcodes up
    #[arg(long)]
    no_indent: bool,
    /// Leave out the comments that give the header
    #[arg(long)]
    no_header: bool,
    /// Write ids as numbers, not names
    #[arg(long)]
    raw_id: bool,
    /// Indent blocks as structured control flow nests them
    #[arg(long)]
    nested_indent: bool,
    /// Put blocks in the order of structured control flow
    #[arg(long)]
    reorder_blocks: bool,
    /// Give each instruction's offset in bytes
    #[arg(long)]
    offsets: bool,
    /// Add comments that head the sections and show each id's decorations
    #[arg(long)]
    comment: bool,
    /// Write an instruction that is not known as OpUnknown, and go on
    #[arg(long)]
    handle_unknown_opcodes: bool,
    #[command(flatten)]
    module: ModuleArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Style {
    /// Assembly that `spirea as` reads
    Standard,
    /// The listing of `glslang -H`
    Glslang,
}

impl Args {
    fn is_printed(&self) -> bool {
        !self.output.names_files() && self.input.format == Format::Human
    }

    fn options(&self) -> DisassembleOptions {
        let shows_color = self.is_printed() && AutoStream::choice(&io::stdout()) != ColorChoice::Never;

        let mut options = DisassembleOptions::default();
        options.style = match self.style {
            Style::Standard => spirea::Style::Standard,
            Style::Glslang => spirea::Style::Glslang,
        };
        options.color = self.color || (shows_color && !self.no_color);
        options.indent = !self.no_indent;
        options.header = !self.no_header;
        options.raw_id = self.raw_id;
        options.nested_indent = self.nested_indent;
        options.reorder_blocks = self.reorder_blocks;
        options.offsets = self.offsets;
        options.comment = self.comment;
        options.handle_unknown_opcodes = self.handle_unknown_opcodes;
        options
    }
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.options();
    let writes = Writes {
        args: &args.output,
        kind: OutputKind::Text,
        extension: "spvasm",
        companion: None,
        maps: false,
        splits: None,
    };
    let is_shown = args.is_printed() && io::stdout().is_terminal();
    Batch { args: &args.input, reads: args.module.reads(None), writes: Some(writes) }.run_each(&|source| {
        let module = source.module(None);
        if is_shown && let Some(text) = disarmed_text(module, &options)? {
            return Ok(Product::of(text));
        }
        let disassembler = tool::disassembler(module, &options)?;
        Ok(Product::of(Contents::pieces(move |sink| disassembler.write(sink))))
    })
}

/// The text with whatever a terminal would act on spelt out, if there is any. It has no colours, as the module's
/// escapes could not be told from ours.
fn disarmed_text(module: Input, options: &DisassembleOptions) -> Result<Option<Contents>, spirea::Error> {
    let mut plain = options.clone();
    plain.color = false;
    let disassembler = tool::disassembler(module, &plain)?;
    let disarmed = |piece: &[u8]| super::disarmed(&String::from_utf8_lossy(piece));
    let is_harmless =
        disassembler.write(&mut |piece| disarmed(piece).map_or(Ok(()), |it| Err(io::Error::other(it)))).is_ok();
    Ok((!is_harmless).then(|| {
        Contents::pieces(move |sink| {
            disassembler.write(&mut |piece| sink(disarmed(piece).as_ref().map_or(piece, String::as_bytes)))
        })
    }))
}
