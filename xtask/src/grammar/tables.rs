//! Packs instructions and enumerants into columns, which share their lists of operands, aliases and requirements.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;

/// An instruction or an enumerant. Its requirements and its operands' kinds are Rust expressions.
pub(super) struct Row<'a> {
    pub name: &'a str,
    pub aliases: &'a [String],
    pub word: u32,
    pub operands: Vec<Operand>,
    pub requires: String,
}

pub(super) struct Operand {
    pub constructor: &'static str,
    pub kind: String,
    /// Empty for an id that has none.
    pub name: String,
}

/// Distinct items, in the order in which they came.
struct Pool<T> {
    items: Vec<T>,
    indices: HashMap<T, usize>,
}

impl<T: Clone + Default + Eq + Hash> Pool<T> {
    /// The empty item is number 0.
    fn starting_empty() -> Self {
        Self { items: vec![T::default()], indices: HashMap::from([(T::default(), 0)]) }
    }

    fn new() -> Self {
        Self { items: Vec::new(), indices: HashMap::new() }
    }

    fn index_of(&mut self, item: T) -> usize {
        *self.indices.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

pub(super) struct Shared {
    aliases: Pool<Vec<String>>,
    operands: Pool<Vec<String>>,
    operand_names: Pool<String>,
    requirements: Pool<String>,
}

impl Shared {
    pub(super) fn new() -> Self {
        Self {
            aliases: Pool::starting_empty(),
            operands: Pool::starting_empty(),
            operand_names: Pool::starting_empty(),
            requirements: Pool::new(),
        }
    }

    /// The columns of these rows.
    pub(super) fn columns(&mut self, rows: &[Row<'_>]) -> String {
        [
            strings("NAMES", rows.iter().map(|row| row.name)),
            column("WORDS", "u32", rows.iter().map(|row| row.word)),
            column("ALIASES", "u16", rows.iter().map(|row| self.aliases.index_of(row.aliases.to_vec()))),
            column("OPERANDS", "u16", rows.iter().map(|row| self.operand_list(&row.operands))),
            column("REQUIREMENTS", "u16", rows.iter().map(|row| self.requirements.index_of(row.requires.clone()))),
        ]
        .concat()
    }

    fn operand_list(&mut self, operands: &[Operand]) -> usize {
        let operands = operands.iter().map(|Operand { constructor, kind, name }| {
            format!("{constructor}({kind}, {})", self.operand_names.index_of(name.clone()))
        });
        self.operands.index_of(operands.collect())
    }

    /// What the columns refer to.
    pub(super) fn finish(self) -> String {
        [
            column("ALIASES", "&[&str]", self.aliases.items.iter().map(|aliases| format!("&{aliases:?}"))),
            column("OPERAND_STARTS", "u16", starts(self.operands.items.iter().map(Vec::len))),
            column("OPERANDS", "OperandInfo", self.operands.items.concat()),
            strings("OPERAND_NAMES", self.operand_names.items.iter().map(String::as_str)),
            column("REQUIREMENTS", "Requirements", self.requirements.items),
        ]
        .concat()
    }
}

pub(super) fn column(name: &str, ty: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| format!("{item}, ")).collect();
    format!("pub(crate) static {name}: [{ty}; {}] = [\n{}\n];\n\n", items.len(), wrapped(&items, "\n"))
}

fn strings<'a>(name: &str, items: impl Iterator<Item = &'a str>) -> String {
    let items: Vec<_> = items.collect();
    let text: Vec<_> = items.iter().map(|item| item.escape_debug().to_string()).collect();
    let starts: Vec<_> = starts(items.iter().map(|item| item.len())).map(|start| format!("{start}, ")).collect();
    let (text, starts) = (wrapped(&text, "\\\n"), wrapped(&starts, "\n"));
    format!("pub(crate) static {name}: Strings = Strings {{ text: \"\\\n{text}\", starts: &[\n{starts}\n] }};\n\n")
}

/// Where each of some things of these lengths starts when they are laid end to end, and then where the last ends.
pub(super) fn starts(lengths: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    lengths.chain([0]).scan(0, |end, length| Some(std::mem::replace(end, *end + length)))
}

/// The pieces on indented lines.
fn wrapped(pieces: &[String], line_break: &str) -> String {
    const WIDTH: usize = 114;
    let mut lines = vec![String::new()];
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + piece.len() <= WIDTH => line.push_str(piece),
            _ => lines.push(piece.clone()),
        }
    }
    lines.iter().map(|line| format!("    {}", line.trim_end())).collect::<Vec<_>>().join(line_break)
}
