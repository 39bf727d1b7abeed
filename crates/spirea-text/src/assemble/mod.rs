//! The assembler: one pass from tokens to words, led by the grammar.

mod errors;
mod ids;
pub(crate) mod lexer;
mod operands;
mod vocabulary;

use std::ops::Range;

use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::{ExtSet, Op, OperandKind};
use spirea_spirv::{Header, Id, IdMap, MAGIC, Version, literal_string};

pub(crate) use self::errors::CODES;
use self::errors::{ASSEMBLY_ID, ASSEMBLY_NAME, ASSEMBLY_SYNTAX};
use self::ids::Ids;
use self::lexer::{Lexer, Token};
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
    let mut lexer = Lexer::new(source);
    let first = lexer.token();
    let mut assembler = Assembler {
        source,
        previous: first,
        next: first,
        after_next: lexer.token(),
        lexer,
        ids: Ids::new(source, instructions, options.preserve_numeric_ids),
        meanings: IdMap::new(instructions),
        words: Vec::with_capacity(Header::WORDS + words),
        opcode: first,
        first_word: 0,
        is_raw: false,
    };
    if source.is_empty() {
        return Err(assembler.error(ASSEMBLY_SYNTAX, first, "the input is empty"));
    }
    assembler.words.extend([MAGIC, options.version.0, UNREGISTERED_GENERATOR, 0, 0]);
    let mut statements = Vec::with_capacity(instructions);
    while !assembler.next.text.is_empty() {
        let start = assembler.next.start;
        assembler.statement()?;
        statements.push(Statement { first_word: assembler.first_word, bytes: start..assembler.previous.range().end });
    }
    let Assembler { mut words, ids, .. } = assembler;
    words[3] = ids.bound;
    Ok(Assembled { words, statements, names: ids.names })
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
    previous: Token<'s>,
    next: Token<'s>,
    after_next: Token<'s>,
    ids: Ids<'s>,
    meanings: IdMap<Meaning>,
    words: Vec<u32>,
    // The current instruction.
    opcode: Token<'s>,
    first_word: usize,
    /// Whether it has had a `!` word, after which the grammar no longer says what its operands are.
    is_raw: bool,
}

impl<'s> Assembler<'s> {
    #[inline]
    fn advance(&mut self) -> Token<'s> {
        (self.previous, self.next, self.after_next) = (self.next, self.after_next, self.lexer.token());
        self.previous
    }

    /// Lines mean nothing: an instruction goes on until the next one starts.
    #[inline]
    fn has_operand(&self) -> bool {
        match self.next.first_byte() {
            Some(b'%') => self.after_next.text != "=",
            Some(_) => !self.next.is_opcode(),
            None => false,
        }
    }

    fn statement(&mut self) -> Result {
        self.first_word = self.words.len();
        self.is_raw = false;
        if self.next.first_byte() == Some(b'!') {
            return self.raw_operands();
        }
        let result = (self.next.first_byte() == Some(b'%') && !self.has_operand()).then(|| {
            let result = self.advance();
            self.advance();
            result
        });
        let Some(name) = self.next.text.strip_prefix("Op") else {
            return Err(self.no_instruction(result.is_some()));
        };
        self.opcode = self.advance();
        match vocabulary::op(name) {
            Some(op) => self.instruction(op, result),
            None if name == "Unknown" => self.unknown_instruction(result),
            None => Err(self.unknown_name(Scope::Core, self.opcode, name)),
        }
    }

    fn instruction(&mut self, op: Op, result: Option<Token<'s>>) -> Result {
        let info = op.info();
        if info.has_result != result.is_some() {
            return Err(self.wrong_result(result));
        }
        self.words.push(info.opcode);
        if info.has_type {
            self.operand(OperandKind::IdResultType, "Result Type")?;
        }
        if let Some(result) = result {
            self.id(result)?;
        }
        self.operands(info.operands)?;
        if self.is_raw {
            self.raw_operands()?;
        }
        let length = self.words.len() - self.first_word;
        let Ok(length) = u16::try_from(length) else {
            let message = format_args!("this `{op}` has {length} words, but an instruction can have only 65535");
            return Err(self.error(ASSEMBLY_SYNTAX, self.opcode, message));
        };
        self.words[self.first_word] |= u32::from(length) << 16;
        result.map_or(Ok(()), |result| self.define(op, result))
    }

    fn define(&mut self, op: Op, result: Token<'s>) -> Result {
        let words = &self.words[self.first_word + 1..];
        if op.info().has_type {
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
                    let error = self.error(ASSEMBLY_NAME, self.previous, "this is not an extended instruction set");
                    return Err(error.note("only a set whose name starts with `NonSemantic.` may be unknown"));
                }
            },
            _ if op.is_type() => Meaning::Type(NumberType::declared_by(op, &words[1..])),
            _ => return Ok(()),
        };
        let earlier = std::mem::replace(&mut self.meanings[Id(words[0])], meaning);
        match (earlier, meaning) {
            (Meaning::Type(_), Meaning::Type(_)) | (Meaning::Import(_), Meaning::Import(_)) => {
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
                return Err(self.error(ASSEMBLY_SYNTAX, self.opcode, message));
            }
            self.raw_operand()?;
        }
        Ok(())
    }

    fn punctuation(&mut self, mark: &str) -> Result {
        let token = self.advance();
        if token.text == mark { Ok(()) } else { Err(self.expected(format_args!("`{mark}`"), token)) }
    }

    fn half_word(&mut self, what: &str, least: u32) -> Result<u32> {
        let token = self.advance();
        let value = NumberType::U32.parse(token.text).ok().map(|value| value as u32);
        let value = value.filter(|value| (least..=0xffff).contains(value));
        value.ok_or_else(|| self.expected(format_args!("{what} from {least} to 65535"), token))
    }
}
