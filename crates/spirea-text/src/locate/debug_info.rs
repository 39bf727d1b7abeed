//! The source place that a module records for an instruction, as a diagnostic shows it.

use spirea_diagnostic::Location;
use spirea_spirv::Inst;
use spirea_spirv::analysis::{SourceLines, SourcePlace};

use crate::excerpt::{MarkedLine, printable};

/// Where `inst` came from, and that line if the module has the text.
pub(super) fn recorded_place(lines: &SourceLines<'_>, inst: Inst<'_>) -> Option<(Location, Option<MarkedLine>)> {
    let SourcePlace { file, line, column } = lines.place(inst.index())?;
    let file = lines.path(file)?;
    let excerpt = lines.line(&file, line).filter(|text| !text.trim().is_empty()).map(|text| marked(text, column));
    Some((Location { file: Some(printable(&file).into_owned()), line, column }, excerpt))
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
