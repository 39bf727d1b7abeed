//! Source maps, of revision 3 (ECMA-426).

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;
use spirea_ir::{SourceLines, SourcePlace};

use super::text::Boundary;

/// Says which line of which source each part of an output came from. `to_string` gives its standard JSON.
///
/// A module that records no lines gives a map with no sources.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceMap {
    /// The name of the output, for whoever saves it to set.
    pub file: Option<String>,
    /// The files that `mappings` refers to by index.
    pub sources: Vec<SourceFile>,
    /// The format's field of that name.
    pub mappings: String,
}

/// One source of a [`SourceMap`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// As the module has it. Readers take a relative one to start from the map's folder.
    pub path: String,
    /// Its contents, if the module holds them and no `#line` gives their lines other numbers.
    pub text: Option<String>,
}

impl SourceMap {
    #[doc(hidden)]
    pub fn new(code: &str, trail: &[Boundary], lines: &SourceLines<'_>) -> Self {
        let mut sources = Sources::default();
        let mut encoder = Encoder::default();
        // What has no place of its own takes that of the code around it.
        let mut open: Vec<Option<Position>> = Vec::new();
        let mut boundaries = trail.iter().peekable();
        for (offset, character) in code.char_indices() {
            while let Some(boundary) = boundaries.next_if(|boundary| boundary.offset <= offset) {
                match boundary.origin {
                    Some(origin) => open.push(sources.position(lines, origin).or(open.last().copied().flatten())),
                    None => _ = open.pop(),
                }
            }
            encoder.pass(character, open.last().copied().flatten());
        }
        Self { file: None, sources: sources.files, mappings: encoder.mappings }
    }
}

/// The index of a source, a line and a column. They count from 0, and the column is in units of UTF-16.
type Position = [i32; 3];

#[derive(Default)]
struct Sources {
    files: Vec<SourceFile>,
    /// Several strings of a module may spell one path.
    by_path: FxHashMap<String, usize>,
    by_id: FxHashMap<u32, usize>,
    /// For a line of a file, the columns of the characters that take two units of UTF-16.
    wide_columns: FxHashMap<(usize, u32), Vec<u32>>,
}

impl Sources {
    fn position(&mut self, lines: &SourceLines<'_>, instruction: u32) -> Option<Position> {
        let place @ SourcePlace { line, column, .. } = lines.place(instruction)?;
        let source = self.index(lines, place)?;
        let wide = self.wide_columns.entry((source, line)).or_insert_with(|| {
            let characters = lines.line(&self.files[source].path, line).unwrap_or_default().chars();
            (0..).zip(characters).filter(|(_, it)| it.len_utf16() > 1).map(|(column, _)| column).collect()
        });
        let column = column.map_or(0, |column| column - 1);
        let units = u64::from(column) + wide.partition_point(|&wide| wide < column) as u64;
        // The format's numbers have 32 bits, with a sign.
        Some([source.try_into().ok()?, (line - 1).try_into().ok()?, units.try_into().unwrap_or(0)])
    }

    fn index(&mut self, lines: &SourceLines<'_>, place: SourcePlace) -> Option<usize> {
        if let Some(&index) = self.by_id.get(&place.file.0) {
            return Some(index);
        }
        let index = *self.by_path.entry(lines.path(place.file)?).or_insert_with_key(|path| {
            self.files.push(SourceFile { path: path.clone(), text: lines.text(path).map(str::to_owned) });
            self.files.len() - 1
        });
        self.by_id.insert(place.file.0, index);
        Some(index)
    }
}

/// Writes a segment wherever the position changes. Each number is relative to the one before it in its field.
#[derive(Default)]
struct Encoder {
    mappings: String,
    column: i64,
    /// The column and the position of this line's last segment.
    segment: Option<(i64, Option<Position>)>,
    last_position: Position,
}

impl Encoder {
    /// Goes past a character of the output.
    fn pass(&mut self, character: char, position: Option<Position>) {
        if character == '\n' {
            self.mappings.push(';');
            (self.column, self.segment) = (0, None);
            return;
        }
        if character != ' ' && position != self.segment.and_then(|segment| segment.1) {
            self.start_segment(position);
        }
        self.column += character.len_utf16() as i64;
    }

    fn start_segment(&mut self, position: Option<Position>) {
        let previous = self.segment.replace((self.column, position));
        self.mappings.extend(previous.map(|_| ','));
        self.number(self.column - previous.map_or(0, |segment| segment.0));
        if let Some(position) = position {
            for (new, old) in position.into_iter().zip(self.last_position) {
                self.number(i64::from(new) - i64::from(old));
            }
            self.last_position = position;
        }
    }

    /// Five bits to a digit of base 64, the lowest first. The sign is the lowest bit of all.
    fn number(&mut self, number: i64) {
        const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        const GOES_ON: u64 = 32;
        let mut rest = number.unsigned_abs() << 1 | u64::from(number < 0);
        while rest >= GOES_ON {
            self.mappings.push(DIGITS[(GOES_ON + rest % GOES_ON) as usize].into());
            rest /= GOES_ON;
        }
        self.mappings.push(DIGITS[rest as usize].into());
    }
}

impl fmt::Display for SourceMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |field: fn(&SourceFile) -> Option<&str>| {
            self.sources.iter().map(|source| Json(field(source)).to_string()).collect::<Vec<_>>().join(",")
        };
        f.write_str(r#"{"version":3,"#)?;
        if let Some(file) = &self.file {
            write!(f, r#""file":{},"#, Json(Some(file)))?;
        }
        write!(f, r#""sources":[{}],"#, list(|source| Some(&source.path)))?;
        write!(f, r#""sourcesContent":[{}],"#, list(|source| source.text.as_deref()))?;
        write!(f, r#""names":[],"mappings":{}}}"#, Json(Some(&self.mappings)))
    }
}

/// A string or `null`, in printable ASCII, so that nothing in it can act on a terminal.
struct Json<'a>(Option<&'a str>);

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(text) = self.0 else { return f.write_str("null") };
        f.write_char('"')?;
        for unit in text.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ (b'"' | b'\\')) => write!(f, "\\{}", char::from(byte))?,
                Ok(b'\n') => f.write_str("\\n")?,
                Ok(byte @ b' '..=b'~') => f.write_char(byte.into())?,
                _ => write!(f, "\\u{unit:04x}")?,
            }
        }
        f.write_char('"')
    }
}
