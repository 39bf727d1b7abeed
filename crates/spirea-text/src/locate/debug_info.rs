//! The source places that a module records, with `OpLine` or with `NonSemantic.Shader.DebugInfo`.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_diagnostic::Location;
use spirea_spirv::grammar::{ExtSet, Op, ShaderDebugOp};
use spirea_spirv::{Id, Inst, Module, literal_string};

use crate::excerpt::{MarkedLine, printable};

/// No system has longer paths. A module may name one string any number of times.
const LONGEST_PATH_WORDS: usize = 1024;

pub(super) struct DebugInfo<'m> {
    module: &'m Module<'m>,
    /// From each of these instructions on, the line instruction that is in effect.
    changes: Vec<(u32, Option<Inst<'m>>)>,
    /// The text of each line of each file, as `#line` directives name and number them.
    files: FxHashMap<String, FxHashMap<u32, String>>,
}

impl<'m> DebugInfo<'m> {
    pub(super) fn new(module: &'m Module<'m>) -> Self {
        let mut info = Self { module, changes: Vec::new(), files: FxHashMap::default() };
        let mut sources: Vec<(Id, Vec<u8>)> = Vec::new();
        // Each string is taken once, however many instructions name it.
        let mut taken = FxHashSet::default();
        let mut text_of = |id| {
            let string = module.def(id).filter(|it| it.op() == Op::String && taken.insert(id));
            string.map(|it| it.bytes(0)).unwrap_or_default()
        };
        for inst in module.instructions() {
            let mut continue_with = |text: &[u8]| sources.last_mut().map(|(_, source)| source.extend_from_slice(text));
            match (inst.op(), debug_op(inst)) {
                (Op::Line, _) | (_, Some(ShaderDebugOp::DebugLine)) => info.changes.push((inst.index(), Some(inst))),
                (Op::NoLine, _) | (_, Some(ShaderDebugOp::DebugNoLine)) => info.changes.push((inst.index(), None)),
                (Op::Source, _) => sources.push((inst.id(2), inst.bytes(3).into_owned())),
                (Op::SourceContinued, _) => _ = continue_with(&inst.bytes(0)),
                (_, Some(ShaderDebugOp::DebugSource)) => sources.push((inst.id(2), text_of(inst.id(3)).into_owned())),
                (_, Some(ShaderDebugOp::DebugSourceContinued)) => _ = continue_with(&text_of(inst.id(2))),
                (op, _) if op.is_terminator() || op == Op::FunctionEnd => info.changes.push((inst.index() + 1, None)),
                _ => {}
            }
        }
        for (file, text) in sources.into_iter().filter(|(_, text)| !text.is_empty()) {
            info.add_source(info.path(file).unwrap_or_default(), &String::from_utf8_lossy(&text));
        }
        info
    }

    fn add_source(&mut self, name: String, text: &str) {
        let mut file = self.files.entry(name).or_default();
        let mut number = 1u32;
        for line in text.lines() {
            if let Some((next, name)) = line_directive(line) {
                number = next;
                if let Some(name) = name {
                    file = self.files.entry(name.to_owned()).or_default();
                }
            } else {
                // A later line wins, because compilers put notes of their own first and then `#line 1`.
                file.insert(number, line.to_owned());
                number = number.saturating_add(1);
            }
        }
    }

    /// Where `inst` came from, and that line if the module has the text.
    pub(super) fn place(&self, inst: Inst<'_>) -> Option<(Location, Option<MarkedLine>)> {
        let after = self.changes.partition_point(|&(from, _)| from <= inst.index());
        let mark = self.changes[after.checked_sub(1)?].1?;
        let (file, line, column) = match mark.op() {
            Op::Line => (mark.id(0), mark.word(1), mark.word(2)),
            _ => (self.module.def(mark.id(2))?.id(2), self.constant(mark.id(3))?, self.constant(mark.id(5))?),
        };
        // Line 0 stands for code that the compiler made up.
        let file = self.path(file).filter(|_| line != 0)?;
        let column = (column != 0).then_some(column);
        let text = self.files.get(&file).and_then(|lines| lines.get(&line)).filter(|text| !text.trim().is_empty());
        let excerpt = text.map(|text| marked(text, column));
        Some((Location { file: Some(printable(&file).into_owned()), line, column }, excerpt))
    }

    fn path(&self, id: Id) -> Option<String> {
        let words = self.module.def(id).filter(|inst| inst.op() == Op::String)?.args();
        Some(String::from_utf8_lossy(&literal_string(&words[..words.len().min(LONGEST_PATH_WORDS)])).into_owned())
    }

    fn constant(&self, id: Id) -> Option<u32> {
        self.module.def(id).filter(|inst| inst.op() == Op::Constant).map(|inst| inst.word(0))
    }
}

fn debug_op(inst: Inst<'_>) -> Option<ShaderDebugOp> {
    inst.extended().filter(|&(set, _)| set == ExtSet::ShaderDebug).and_then(|(_, it)| ShaderDebugOp::from_word(it))
}

/// The number, and any file name, that a `#line` directive gives the line after it.
fn line_directive(line: &str) -> Option<(u32, Option<&str>)> {
    let arguments = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("line")?;
    Some((arguments.split_whitespace().next()?.parse().ok()?, arguments.split('"').nth(1)))
}

/// Marks the word or the sign at `column`, or else the whole line.
fn marked(line: &str, column: Option<u32>) -> MarkedLine {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let at_column = column.and_then(|column| line.char_indices().nth(column as usize - 1));
    let mark = match at_column.filter(|(_, first)| !first.is_whitespace()) {
        Some((start, first)) if is_word(first) => start..line.len() - line[start..].trim_start_matches(is_word).len(),
        Some((start, first)) => start..start + first.len_utf8(),
        None => line.len() - line.trim_start().len()..line.trim_end().len(),
    };
    MarkedLine::new(line, mark)
}
