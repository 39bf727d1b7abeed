//! Lays instructions out in lines of assembly, with their comments.

use std::io;

use rustc_hash::FxHashMap;
use spirea_spirv::grammar::{Generator, Op};
use spirea_spirv::{Header, Id, Inst, Module};

use super::DisassembleOptions;
use super::blocks::Span;
use crate::names::Names;
use crate::number::{write_hex, write_integer};
use crate::pieces::{self, Sink};
use crate::print::{Ink, Printer};

const OPCODE_COLUMN: usize = 15;
const FIRST_COMMENT_COLUMN: usize = 50;
/// One very long line pushes the comments after it no further than this.
const LAST_COMMENT_COLUMN: usize = 256;

/// Writes the instructions of `spans`, which are all of `module`.
pub(super) fn write(module: &Module<'_>, spans: &[Span], options: &DisassembleOptions, sink: Sink) -> io::Result<()> {
    let names = if options.raw_id { Names::none(module) } else { Names::friendly(module) };
    let mut lines = Lines {
        options,
        printer: Printer { names: &names, color: options.color, out: pieces::buffer() },
        margin: if options.indent { OPCODE_COLUMN } else { 0 },
        comment_column: 0,
        sections_to_head: vec![Section::Debug, Section::Annotations, Section::Types],
        decorations: FxHashMap::default(),
    };
    if options.header {
        lines.header(module.header());
    }
    let is_plain = !(options.nested_indent || options.offsets || options.comment || options.handle_unknown_opcodes);
    for span in spans {
        for inst in module.range(span.instructions.clone()) {
            if is_plain {
                lines.margin(inst);
                lines.printer.operation(inst);
                lines.printer.text("\n");
            } else {
                lines.instruction(inst, span);
            }
            pieces::pass_on_if_full(&mut lines.printer.out, sink)?;
        }
    }
    sink(&lines.printer.out)
}

struct Lines<'a> {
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

impl Lines<'_> {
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

    #[inline(never)]
    fn instruction(&mut self, inst: Inst<'_>, span: &Span) {
        let op = inst.op();
        if op == Op::Nop && inst.module().words()[inst.word_offset()] != 1 << 16 {
            return self.unknown_instruction(inst);
        }
        if self.options.comment {
            self.heading(inst);
        }
        if op == Op::Label && self.options.nested_indent {
            self.printer.text("\n");
        }
        let line_start = self.printer.out.len();
        self.margin(inst);
        // The indentation can be most of the line, so it is counted and not read again.
        let indent = if self.options.nested_indent { span.indent_of(op) } else { 0 };
        let column = visible_width(&self.printer.out[line_start..]) + indent;
        self.printer.spaces(indent);
        let operation_start = self.printer.out.len();
        self.printer.operation(inst);
        if self.options.offsets || self.options.comment {
            self.comments(inst, column + visible_width(&self.printer.out[operation_start..]));
        }
        self.printer.out.push(b'\n');
    }

    /// The start of a line, with its result if it has one.
    #[inline(always)]
    fn margin(&mut self, inst: Inst<'_>) {
        match inst.result() {
            Id::NONE => self.printer.spaces(self.margin),
            result => self.result(result),
        }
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

    /// `width` is that of the line so far.
    fn comments(&mut self, inst: Inst<'_>, width: usize) {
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
