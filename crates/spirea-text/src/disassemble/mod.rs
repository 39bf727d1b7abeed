//! The disassembler: lays instructions out in lines, with their comments.

mod blocks;

use rustc_hash::FxHashMap;
use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::{Generator, Op};
use spirea_spirv::{Header, Id, Inst, Module, Tolerance};

use crate::names::Names;
use crate::number::{write_hex, write_integer};
use crate::print::{Ink, Printer};

/// The form of a disassembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Style {
    /// Assembly that can be assembled again.
    #[default]
    Standard,
    /// The listing that `glslang -H` prints. No other option applies to it.
    Glslang,
}

/// How to disassemble. The defaults are those of spirv-dis.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(default, deny_unknown_fields, rename_all = "camelCase")
)]
#[non_exhaustive]
pub struct DisassembleOptions {
    /// Colours the text with ANSI escapes.
    pub color: bool,
    /// Lines the opcodes up.
    pub indent: bool,
    /// Starts with the header, as comments.
    pub header: bool,
    /// Shows ids by number, not by name.
    pub raw_id: bool,
    /// Indents each block by the depth of its structured control flow.
    pub nested_indent: bool,
    /// Puts blocks in the order of their structured control flow.
    pub reorder_blocks: bool,
    /// Ends each line with the instruction's offset in bytes.
    pub offsets: bool,
    /// Adds headings, and each id's decorations beside its definition.
    pub comment: bool,
    /// Shows an instruction that the grammar lacks as `OpUnknown` instead of failing.
    pub handle_unknown_opcodes: bool,
    /// The form of the text.
    pub style: Style,
}

impl Default for DisassembleOptions {
    fn default() -> Self {
        Self {
            color: false,
            indent: true,
            header: true,
            raw_id: false,
            nested_indent: false,
            reorder_blocks: false,
            offsets: false,
            comment: false,
            handle_unknown_opcodes: false,
            style: Style::Standard,
        }
    }
}

/// Turns a module into text, which is UTF-8 if the module's strings are. It does not validate the module.
pub fn disassemble(bytes: &[u8], options: &DisassembleOptions) -> Result<Vec<u8>, Diagnostic> {
    if options.style == Style::Glslang {
        return Ok(crate::listing::list(&Module::from_bytes_tolerating(bytes, Tolerance::HalfPairs)?));
    }
    let tolerance = if options.handle_unknown_opcodes { Tolerance::UnknownNumbers } else { Tolerance::HalfPairs };
    let module = Module::from_bytes_tolerating(bytes, tolerance)?;
    let names = if options.raw_id { Names::none(&module) } else { Names::friendly(&module) };
    let mut disassembler = Disassembler {
        options,
        printer: Printer { names: &names, color: options.color, out: Vec::with_capacity(bytes.len() * 7 / 2) },
        margin: if options.indent { OPCODE_COLUMN } else { 0 },
        comment_column: 0,
        sections_to_head: vec![Section::Debug, Section::Annotations, Section::Types],
        decorations: FxHashMap::default(),
    };
    if options.header {
        disassembler.header(module.header());
    }
    if options.nested_indent || options.reorder_blocks {
        for span in blocks::arrange(&module, options.reorder_blocks) {
            module.range(span.instructions).for_each(|inst| disassembler.instruction(inst, span.depth));
        }
    } else if options.offsets || options.comment || options.handle_unknown_opcodes {
        module.instructions().for_each(|inst| disassembler.instruction(inst, None));
    } else {
        for inst in module.instructions() {
            disassembler.code(inst, 0);
            disassembler.printer.text("\n");
        }
    }
    Ok(disassembler.printer.out)
}

const OPCODE_COLUMN: usize = 15;
const FIRST_COMMENT_COLUMN: usize = 50;
/// One very long line pushes the comments after it no further than this.
const LAST_COMMENT_COLUMN: usize = 256;

struct Disassembler<'a> {
    options: &'a DisassembleOptions,
    printer: Printer<'a>,
    margin: usize,
    /// Where the comment of the line before started. A run of comments only ever moves right.
    comment_column: usize,
    sections_to_head: Vec<Section>,
    /// The text of each id's decorations so far.
    decorations: FxHashMap<Id, Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Debug,
    Annotations,
    Types,
}

impl Section {
    fn of(op: Op) -> Option<Self> {
        use Op::*;
        match op {
            Name | MemberName | Source | SourceContinued | SourceExtension | String | Line | NoLine
            | ModuleProcessed => Some(Self::Debug),
            Decorate | DecorateId | DecorateString | MemberDecorate | MemberDecorateIdEXT | MemberDecorateString
            | GroupDecorate | GroupMemberDecorate => Some(Self::Annotations),
            _ => (op.is_type() && !op.info().name().ends_with("INTEL")).then_some(Self::Types),
        }
    }

    fn heading(self) -> &'static str {
        match self {
            Self::Debug => "Debug Information",
            Self::Annotations => "Annotations",
            Self::Types => "Types, variables and constants",
        }
    }
}

impl Disassembler<'_> {
    fn header(&mut self, Header { version, generator, bound, schema }: Header) {
        let tool = match Generator::find((generator >> 16) as u16) {
            Some(Generator { vendor, tool: Some(tool), .. }) => format!("{vendor} {tool}"),
            Some(Generator { vendor, .. }) => (*vendor).to_owned(),
            None => format!("Unknown({})", generator >> 16),
        };
        let revision = generator & 0xffff;
        self.printer.text(&format!(
            "; SPIR-V\n; Version: {version}\n; Generator: {tool}; {revision}\n; Bound: {bound}\n; Schema: {schema}\n"
        ));
    }

    /// `depth` is that of the instruction's block, if it is in one.
    fn instruction(&mut self, inst: Inst<'_>, depth: Option<usize>) {
        let op = inst.op();
        if op == Op::Nop && inst.module().words()[inst.word_offset()] != 1 << 16 {
            return self.unknown_instruction(inst);
        }
        if self.options.comment {
            self.heading(inst);
        }
        let depth = depth.filter(|_| self.options.nested_indent);
        if op == Op::Label && self.options.nested_indent {
            self.printer.text("\n");
        }
        let line_start = self.printer.out.len();
        self.code(inst, depth.map_or(0, |depth| 2 * (depth + usize::from(op != Op::Label))));
        if self.options.offsets || self.options.comment {
            self.comments(inst, line_start);
        }
        self.printer.out.push(b'\n');
    }

    /// The part of a line before its comments.
    #[inline(always)]
    fn code(&mut self, inst: Inst<'_>, indent: usize) {
        match inst.result() {
            Id::NONE => self.printer.spaces(self.margin),
            result => self.result(result),
        }
        if indent > 0 {
            self.printer.spaces(indent);
        }
        self.printer.operation(inst);
    }

    #[inline(always)]
    fn result(&mut self, id: Id) {
        self.printer.ink(Ink::Result);
        self.printer.spaces(self.margin.saturating_sub(self.printer.names.length(id) + "% = ".len()));
        self.printer.id(id);
        self.printer.ink(Ink::Plain);
        self.printer.text(" = ");
    }

    #[cold]
    fn unknown_instruction(&mut self, inst: Inst<'_>) {
        let first = inst.module().words()[inst.word_offset()];
        self.printer.spaces(self.margin);
        self.printer.text(&format!("OpUnknown({}, {})", first & 0xffff, first >> 16));
        for &word in inst.args() {
            self.printer.text(" ");
            write_integer(word, &mut self.printer.out);
        }
        self.printer.text("  ; note: ID bound may be incorrect after reassembly\n");
    }

    fn heading(&mut self, inst: Inst<'_>) {
        let printer = &mut self.printer;
        if inst.op() == Op::Function {
            printer.text(if self.options.nested_indent { "\n\n" } else { "\n" });
            printer.spaces(self.margin);
            printer.text("; Function ");
            printer.names.write(inst.result(), &mut printer.out);
            printer.text("\n");
        } else if let Some(index) = self.sections_to_head.iter().position(|&it| Some(it) == Section::of(inst.op())) {
            printer.text("\n");
            printer.spaces(self.margin);
            printer.text(&format!("; {}\n", self.sections_to_head.remove(index).heading()));
        }
    }

    fn comments(&mut self, inst: Inst<'_>, line_start: usize) {
        let is_name = self.options.comment && inst.op() == Op::Name;
        if self.options.comment && inst.op() == Op::Decorate {
            self.remember_decoration(inst);
        }
        let decorations = self.decorations.remove(&inst.result());
        if !self.options.offsets && !is_name && decorations.is_none() {
            self.comment_column = 0;
            return;
        }
        let printer = &mut self.printer;
        let width = visible_width(&printer.out[line_start..]);
        let column = self.comment_column.max(width + 2).max(FIRST_COMMENT_COLUMN).next_multiple_of(4);
        self.comment_column = column.min(LAST_COMMENT_COLUMN);
        printer.spaces(column - width);
        let mut separator = "; ";
        if self.options.offsets {
            printer.text(std::mem::replace(&mut separator, ", "));
            printer.ink(Ink::Offset);
            printer.text("0x");
            write_hex(inst.word_offset() as u64 * 4, 8, &mut printer.out);
            printer.ink(Ink::Plain);
        }
        if is_name {
            printer.text(separator);
            printer.text("id %");
            write_integer(inst.word(0), &mut printer.out);
        } else if let Some(decorations) = decorations {
            printer.text(separator.trim_end());
            printer.out.extend(decorations);
        }
    }

    fn remember_decoration(&mut self, inst: Inst<'_>) {
        let text = self.decorations.entry(inst.id(0)).or_default();
        let mut printer = Printer { out: std::mem::take(text), ..self.printer };
        if !printer.out.is_empty() {
            printer.text(",");
        }
        printer.operands(inst, 1);
        *text = printer.out;
    }
}

/// The length of `line` without its colour escapes.
fn visible_width(line: &[u8]) -> usize {
    let mut pieces = line.split(|&byte| byte == 0x1b);
    let after_escape = |piece: &[u8]| piece.iter().position(|&byte| byte == b'm').map_or(0, |at| piece.len() - at - 1);
    pieces.next().map_or(0, <[u8]>::len) + pieces.map(after_escape).sum::<usize>()
}
