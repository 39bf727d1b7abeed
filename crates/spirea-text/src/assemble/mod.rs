//! The assembler: one pass from tokens to words, led by the grammar.
//!
//! The functions marked `inline(always)` run for nearly every token. Together they save 18% of its machine instructions.

mod errors;
mod ids;
pub(crate) mod lexer;
mod operands;
mod vocabulary;

use std::ops::Range;

use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::{ExtSet, Op};
use spirea_spirv::{Header, Id, IdMap, MAGIC, Version, literal_string};

pub(crate) use self::errors::CODES;
use self::errors::{ASSEMBLY_ID, ASSEMBLY_NAME, ASSEMBLY_SYNTAX};
use self::ids::Ids;
use self::lexer::{Lexer, Peeked, Token};
use self::vocabulary::Scope;
use crate::number::NumberType;

#[derive(Clone, Copy, Debug)]
pub struct AssembleOptions {
    /// The version for the header. It does not limit what the source may use.
    pub version: Version,
    /// Gives `%7` the id 7. Other names take the numbers that are left.
    pub preserve_numeric_ids: bool,
}

impl Default for AssembleOptions {
    fn default() -> Self {
        Self { version: Version::V1_6, preserve_numeric_ids: false }
    }
}

/// A module, and where in the source its parts came from.
#[derive(Clone, Debug)]
pub struct Assembled {
    pub words: Vec<u32>,
    pub(crate) statements: Vec<Statement>,
    /// The bytes of the source that name each id.
    pub(crate) names: Vec<(Id, Range<usize>)>,
}

/// One instruction of the source. With `!` words it can be any part of the module.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub first_word: usize,
    pub bytes: Range<usize>,
}

impl Assembled {
    /// The bytes of the source that gave the word at `offset` in the module.
    pub fn source_of_word(&self, offset: usize) -> Option<Range<usize>> {
        let after = self.statements.partition_point(|statement| statement.first_word <= offset);
        Some(self.statements[after.checked_sub(1)?].bytes.clone())
    }
}

/// Turns assembly into a module, which it does not validate.
pub fn assemble(source: &str, options: &AssembleOptions) -> Result<Assembled> {
    // Typical assembly has a word in every 10 bytes and an instruction in every 40.
    let (words, instructions) = (source.len() / 8, source.len() / 40);
    let mut assembler = Assembler {
        source,
        lexer: Lexer::new(source),
        ids: Ids::new(source, instructions, options.preserve_numeric_ids),
        meanings: IdMap::new(instructions),
        words: Vec::with_capacity(Header::WORDS + words),
        next_result: None,
        opcode: 0..0,
        first_word: 0,
        is_raw: false,
    };
    if source.is_empty() {
        return Err(assembler.error(ASSEMBLY_SYNTAX, assembler.next(), "the input is empty"));
    }
    assembler.words.extend([MAGIC, options.version.0, UNREGISTERED_GENERATOR, 0, 0]);
    let mut statements = Vec::with_capacity(instructions);
    while !assembler.lexer.rest().is_empty() {
        let start = assembler.lexer.position;
        assembler.statement()?;
        statements.push(Statement { first_word: assembler.first_word, bytes: start..assembler.lexer.previous.end });
    }
    let Assembler { mut words, ids, .. } = assembler;
    words[3] = ids.bound();
    Ok(Assembled { words, statements, names: ids.names })
}

/// The first line on which a lossy decoding has left its mark outside a comment.
pub fn first_undecoded_line(source: &str) -> Option<u32> {
    let at = Lexer::new(source).find_map(|token| Some(token.start + token.text.find(char::REPLACEMENT_CHARACTER)?))?;
    Some(source[..at].matches('\n').count() as u32 + 1)
}

const UNREGISTERED_GENERATOR: u32 = 0;

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// What an id's definition means for how later operands are read.
#[derive(Clone, Copy, Default)]
enum Meaning {
    #[default]
    Nothing,
    Type(Option<NumberType>),
    Number(NumberType),
    Import(ExtSet),
}

struct Assembler<'s> {
    source: &'s str,
    lexer: Lexer<'s>,
    ids: Ids<'s>,
    meanings: IdMap<Meaning>,
    words: Vec<u32>,
    /// The `%result =` that has ended the current instruction, and the start of what follows it.
    next_result: Option<(Peeked<'s>, usize)>,
    // The current instruction.
    opcode: Range<usize>,
    first_word: usize,
    /// Whether it has had a `!` word, after which the grammar no longer says what its operands are.
    is_raw: bool,
}

impl<'s> Assembler<'s> {
    fn previous(&self) -> Token<'s> {
        self.lexer.token(self.lexer.previous.clone())
    }

    fn next(&self) -> Token<'s> {
        self.text_of(self.lexer.peek())
    }

    fn opcode(&self) -> Token<'s> {
        self.lexer.token(self.opcode.clone())
    }

    #[inline]
    fn text_of(&self, token: Peeked<'s>) -> Token<'s> {
        self.lexer.token(token.start..token.end())
    }

    /// Lines mean nothing: an instruction goes on until the next one starts.
    #[inline]
    fn has_operand(&mut self) -> bool {
        match self.lexer.rest() {
            [b'%', ..] => self.next_result.is_none() && !self.find_result(),
            [] | [b'O', b'p', b'A'..=b'Z', ..] => false,
            _ => true,
        }
    }

    /// Whether the id that comes next is a result.
    #[inline(never)]
    fn find_result(&mut self) -> bool {
        let id = self.lexer.peek();
        self.next_result = self.lexer.after_equals(id).map(|after| (id, after));
        self.next_result.is_some()
    }

    fn statement(&mut self) -> Result {
        self.first_word = self.words.len();
        self.is_raw = false;
        match self.lexer.rest() {
            [b'!', ..] => return self.raw_operands(),
            [b'%', ..] if self.next_result.is_none() => _ = self.find_result(),
            _ => {}
        }
        let result = self.next_result.take().map(|(result, after_equals)| {
            self.lexer.position = after_equals;
            result
        });
        let opcode = self.lexer.peek();
        let Some(name) = opcode.bytes.strip_prefix(b"Op") else {
            return Err(self.no_instruction(result.is_some()));
        };
        self.lexer.pass(opcode);
        self.opcode = opcode.start..opcode.end();
        match vocabulary::op(name) {
            Some(op) => self.instruction(op, result),
            None if name == b"Unknown" => self.unknown_instruction(result.map(|it| self.text_of(it))),
            None => Err(self.unknown_name(Scope::Core, self.opcode(), &self.opcode().text["Op".len()..])),
        }
    }

    fn instruction(&mut self, op: Op, result: Option<Peeked<'s>>) -> Result {
        let info = op.info();
        if info.has_result() != result.is_some() {
            return Err(self.wrong_result(result.map(|it| self.text_of(it))));
        }
        self.words.push(info.word());
        self.body(op, result)?;
        if self.is_raw {
            self.raw_operands()?;
        }
        let length = self.words.len() - self.first_word;
        let Ok(length) = u16::try_from(length) else {
            let message = format_args!("this `{op}` has {length} words, but an instruction can have only 65535");
            return Err(self.error(ASSEMBLY_SYNTAX, self.opcode(), message));
        };
        self.words[self.first_word] |= u32::from(length) << 16;
        result.map_or(Ok(()), |result| self.define(op, result))
    }

    fn define(&mut self, op: Op, result: Peeked<'s>) -> Result {
        let words = &self.words[self.first_word + 1..];
        if op.info().has_type() {
            if let Meaning::Type(Some(ty)) = self.meanings[Id(words[0])]
                && let meaning @ Meaning::Nothing = &mut self.meanings[Id(words[1])]
            {
                *meaning = Meaning::Number(ty);
            }
            return Ok(());
        }
        let meaning = match op {
            Op::ExtInstImport => match ExtSet::from_import_name(&literal_string(&words[1..])) {
                Some(set) => Meaning::Import(set),
                None if self.is_raw => return Ok(()),
                None => {
                    let error = self.error(ASSEMBLY_NAME, self.previous(), "this is not an extended instruction set");
                    return Err(error.note("only a set whose name starts with `NonSemantic.` may be unknown"));
                }
            },
            _ if op.is_type() => Meaning::Type(NumberType::declared_by(op, &words[1..])),
            _ => return Ok(()),
        };
        let earlier = std::mem::replace(&mut self.meanings[Id(words[0])], meaning);
        match (earlier, meaning) {
            (Meaning::Type(_), Meaning::Type(_)) | (Meaning::Import(_), Meaning::Import(_)) => {
                let result = self.text_of(result);
                Err(self.error(ASSEMBLY_ID, result, format_args!("`{}` is already defined", result.text)))
            }
            _ => Ok(()),
        }
    }

    /// `OpUnknown(opcode, word count)`, and then one operand for each word after the first.
    fn unknown_instruction(&mut self, result: Option<Token<'s>>) -> Result {
        if let Some(result) = result {
            let error = self.error(ASSEMBLY_SYNTAX, result, "`OpUnknown` cannot be assigned to an id");
            return Err(error.help("write the result among its operands"));
        }
        self.punctuation("(")?;
        let opcode = self.half_word("an opcode", 0)?;
        self.punctuation(",")?;
        let length = self.half_word("a word count", 1)?;
        self.punctuation(")")?;
        self.words.push(length << 16 | opcode);
        for _ in 1..length {
            if !self.has_operand() {
                let message = format_args!("`OpUnknown` with a word count of {length} needs {} operands", length - 1);
                return Err(self.error(ASSEMBLY_SYNTAX, self.opcode(), message));
            }
            self.raw_operand()?;
        }
        Ok(())
    }

    fn punctuation(&mut self, mark: &str) -> Result {
        let token = self.lexer.advance();
        if token.text == mark { Ok(()) } else { Err(self.expected(format_args!("`{mark}`"), token)) }
    }

    fn half_word(&mut self, what: &str, least: u32) -> Result<u32> {
        let token = self.lexer.advance();
        let value = NumberType::U32.parse(token.text).ok().map(|value| value as u32);
        let value = value.filter(|value| (least..=0xffff).contains(value));
        value.ok_or_else(|| self.expected(format_args!("{what} from {least} to 65535"), token))
    }
}
