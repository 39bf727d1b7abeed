//! The source places that a module records, with `OpLine` or with `NonSemantic.Shader.DebugInfo`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::{ExtSet, Op, ShaderDebugOp};
use crate::{Id, Inst, Module, literal_string};

/// No system has longer paths. A module may name one string any number of times.
const LONGEST_PATH_WORDS: usize = 1024;

/// Where an instruction came from. Lines and columns count from 1.
#[derive(Clone, Copy, Debug)]
pub struct SourcePlace {
    /// The string that is the file's [path](SourceLines::path).
    pub file: Id,
    pub line: u32,
    /// In code points.
    pub column: Option<u32>,
}

#[derive(Debug)]
pub struct SourceLines<'m> {
    module: &'m Module<'m>,
    /// From each of these instructions on, the line instruction that is in effect.
    changes: Vec<(u32, Option<u32>)>,
    /// The text of each line of each file, as `#line` directives name and number them.
    files: FxHashMap<String, FxHashMap<u32, String>>,
    /// Each file that the module holds, unless a `#line` numbers its lines anew.
    texts: FxHashMap<String, String>,
}

impl<'m> SourceLines<'m> {
    pub fn new(module: &'m Module<'m>) -> Self {
        let mut info = Self { module, changes: Vec::new(), files: FxHashMap::default(), texts: FxHashMap::default() };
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
                (Op::Line, _) | (_, Some(ShaderDebugOp::DebugLine)) => {
                    info.changes.push((inst.index(), Some(inst.index())));
                }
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
        let own = without_notes(text);
        if !own.lines().any(|line| line_arguments(line).is_some()) {
            self.texts.insert(name.clone(), own.to_owned());
        }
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

    pub fn place(&self, instruction: u32) -> Option<SourcePlace> {
        let after = self.changes.partition_point(|&(from, _)| from <= instruction);
        let mark = self.module.inst(self.changes[after.checked_sub(1)?].1?);
        let (file, line, column) = match mark.op() {
            Op::Line => (mark.id(0), mark.word(1), mark.word(2)),
            _ => (self.module.def(mark.id(2))?.id(2), self.constant(mark.id(3))?, self.constant(mark.id(5))?),
        };
        // Line 0 stands for code that the compiler made up.
        (line != 0).then_some(SourcePlace { file, line, column: (column != 0).then_some(column) })
    }

    pub fn line(&self, path: &str, line: u32) -> Option<&str> {
        self.files.get(path)?.get(&line).map(String::as_str)
    }

    /// A whole file, if its lines have the numbers that places give.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.texts.get(path).map(String::as_str)
    }

    pub fn path(&self, id: Id) -> Option<String> {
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

/// A source without what compilers put before it where SPIR-V has no `OpModuleProcessed`.
fn without_notes(text: &str) -> &str {
    let is_note = |line: &str| line.starts_with("// OpModuleProcessed");
    text.split_once("#line 1\n").filter(|(notes, _)| notes.lines().all(is_note)).map_or(text, |(_, own)| own)
}

fn line_arguments(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("line")
}

/// The number, and any file name, that a `#line` directive gives the line after it.
fn line_directive(line: &str) -> Option<(u32, Option<&str>)> {
    let arguments = line_arguments(line)?;
    Some((arguments.split_whitespace().next()?.parse().ok()?, arguments.split('"').nth(1)))
}
