//! The preprocessor: from text to a flat list of tokens, with what the directives said as data.

mod codes;
mod condition;
mod directive;
mod expand;
mod include;
mod macros;
mod plain;
mod print;
mod settings;
mod units;

use rustc_hash::FxHashSet;
use spirea_diagnostic::Diagnostic;

use crate::extensions::Extensions;
use crate::lex::header::Replay;
use crate::lex::lexer::{self, Kind, Lexeme, Lexer, Malformed};
use crate::lex::literal;
use crate::options::{Options, Stage};
use crate::source::{Report, Sources, Span};
use crate::version::Version;

pub use crate::lex::literal::{EncodedSuffix, Number};
pub use crate::lex::symbol::{Symbol, Symbols};
pub use crate::lex::token::{NumberId, Punct, StringId, Token, TokenKind};
pub(crate) use codes::{CODES, EXTENSION};
pub use print::{Expanded, expand_to_text};
pub use settings::Pragma;

/// The most bytes in a source and all that it includes.
const MAX_TEXT: usize = 64 << 20;
/// The most tokens that the parser gets, and the most that directives and the calls of macros read.
/// The later stages take up to 200 bytes for each, and this keeps them within 256 MB.
const MAX_TOKENS: usize = 1 << 20;
/// The preprocessor stops at this many errors, and drops the warnings after this many reports.
const MAX_REPORTS: usize = 100;

/// A source, ready to be parsed.
#[derive(Debug)]
pub struct Preprocessed {
    /// The last one is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    pub symbols: Symbols,
    pub sources: Sources,
    pub version: Version,
    pub stage: Stage,
    pub extensions: Extensions,
    pub pragmas: Vec<(Pragma, Span)>,
    /// Warnings, and *errors* after which the tokens are still worth checking. An error here fails the compilation.
    pub reports: Vec<Report>,
    numbers: Vec<Number>,
    strings: Vec<String>,
}

impl Preprocessed {
    pub fn number(&self, id: NumberId) -> Number {
        self.numbers[id.0 as usize]
    }

    /// A string's value, without quotes or escapes.
    pub fn string(&self, id: StringId) -> &str {
        &self.strings[id.0 as usize]
    }
}

/// The tokens so far, and the values of their literals.
struct Output {
    tokens: Vec<Token>,
    numbers: Vec<Number>,
    strings: Vec<String>,
    /// The bytes in the tokens that are not plain text, which macros may repeat.
    spelt: usize,
}

/// Runs the preprocessor. It fails only where parsing would be pointless: see [`Preprocessed::reports`].
pub fn preprocess(source: &str, file_name: Option<&str>, options: &Options) -> Result<Preprocessed, Vec<Diagnostic>> {
    let mut it = Preprocessor::new(source, file_name, options);
    let room = source.len().min(1 << 20) / 3 + 8;
    let tokens = Vec::with_capacity(room);
    let numbers = Vec::with_capacity(room / 8);
    let mut output = Output { tokens, numbers, strings: Vec::new(), spelt: 0 };
    let end = loop {
        if it.has_left_macros() && it.replay_plain_text(&mut output).is_none() {
            it.read_plain_text(&mut output);
        }
        match it.next_expanded() {
            Lexeme { kind: Kind::End, span, .. } => break span,
            lexeme => it.add_token(lexeme, &mut output),
        }
    };
    let Output { mut tokens, numbers, strings, .. } = output;
    tokens.push(Token { kind: TokenKind::End, span: tokens.last().map_or(end, |last| last.span) });
    let stage = it.stage();
    if stage.is_none() && !it.has_stopped {
        let report = Report::invalid(codes::STAGE, Span::default(), "the stage of this shader is not known");
        it.report(report.help("name the file like `a.frag`, write `#pragma shader_stage(fragment)` or pass `-S frag`"));
    }
    let Some(stage) = stage.filter(|_| !it.has_stopped) else { return Err(it.diagnostics()) };
    let Preprocessor { symbols, sources, version, extensions, pragmas, reports, .. } = it;
    Ok(Preprocessed { tokens, symbols, sources, version, stage, extensions, pragmas, reports, numbers, strings })
}

/// The error for a lexeme that is no token of GLSL.
#[cold]
fn stray(lexeme: Lexeme) -> Report {
    let message = match lexeme.kind {
        Kind::Malformed(Malformed::Character(code)) => {
            format!("{:?} is not a character of GLSL", char::from_u32(code).unwrap_or_default())
        }
        Kind::Malformed(Malformed::OpenComment) => "this comment has no `*/`".to_owned(),
        Kind::Malformed(Malformed::OpenString) => "this string does not end on its line".to_owned(),
        Kind::Malformed(Malformed::TooLong) => format!("this is longer than {} characters", lexer::MAX_TOKEN_LENGTH),
        _ => return Report::invalid(codes::DIRECTIVE, lexeme.span, "a directive must start its line, with one `#`"),
    };
    Report::invalid(codes::TOKEN, lexeme.span, message)
}

#[cold]
fn swallowed_line(backslash: Span) -> Report {
    Report::warning(codes::COMMENT, backslash, "this backslash makes the next line part of the comment")
        .help("remove it, or write something after it")
}

#[cold]
fn too_many_tokens(span: Span) -> Report {
    Report::invalid(codes::LIMIT, span, format_args!("the shader has more than {MAX_TOKENS} tokens"))
}

/// A file that is being read.
struct OpenFile {
    lexer: Lexer,
    replay: Option<Replay>,
    is_at_line_start: bool,
    /// The conditionals that are open in it, innermost last.
    conditionals: Vec<directive::Conditional>,
    /// What `__FILE__` gives.
    number: u32,
}

impl OpenFile {
    fn new(range: std::ops::Range<usize>) -> Self {
        Self { lexer: Lexer::new(range), replay: None, is_at_line_start: true, conditionals: Vec::new(), number: 0 }
    }

    #[inline]
    fn replayed(&mut self, symbols: &mut Symbols) -> Option<Lexeme> {
        let lexeme = self.replay.as_mut()?.lexeme(self.lexer.rest.start, symbols)?;
        self.lexer.rest.start = lexeme.span.range().end;
        Some(lexeme)
    }
}

struct Preprocessor<'a> {
    options: &'a Options,
    symbols: Symbols,
    sources: Sources,
    file: OpenFile,
    /// The files that wait for an `#include` to end, outermost first.
    includers: Vec<OpenFile>,
    /// How many of the options' further sources have been opened.
    more_sources_read: usize,
    /// How often the includer has been asked.
    request_count: usize,
    lexeme_count: usize,
    /// The files that said `#pragma once`.
    read_once: FxHashSet<String>,
    /// The requests that are known to find one of those, so that the includer need not read it again.
    spent_includes: FxHashSet<include::Request>,
    macros: macros::Macros,
    expander: expand::Expander,
    version: Version,
    pragma_stage: Option<Stage>,
    extensions: Extensions,
    pragmas: Vec<(Pragma, Span)>,
    /// The directives that the compiler reads, where the output is text and must keep them.
    kept_directives: Option<Vec<Span>>,
    reports: Vec<Report>,
    error_count: usize,
    /// After this, there are no more tokens.
    has_stopped: bool,
}

impl<'a> Preprocessor<'a> {
    fn new(source: &str, file_name: Option<&str>, options: &'a Options) -> Self {
        let fits = source.len() <= MAX_TEXT;
        let mut sources = Sources::default();
        let range = sources.add_file(file_name.unwrap_or_default().to_owned(), if fits { source } else { "" }, None);
        let mut it = Self {
            options,
            symbols: Symbols::with_capacity((source.len() / 16).clamp(42, 1 << 12)),
            sources,
            file: OpenFile::new(range),
            includers: Vec::new(),
            more_sources_read: 0,
            request_count: 0,
            lexeme_count: 0,
            read_once: FxHashSet::default(),
            spent_includes: FxHashSet::default(),
            macros: macros::Macros::default(),
            expander: expand::Expander::default(),
            version: Version::default(),
            pragma_stage: None,
            extensions: Extensions::default(),
            pragmas: Vec::new(),
            kept_directives: None,
            reports: Vec::new(),
            error_count: 0,
            has_stopped: false,
        };
        if !fits {
            it.stop(Report::invalid(codes::LIMIT, Span::default(), "the source is longer than 64 MiB"));
        } else if let Err(report) = it.read_version() {
            it.stop(report);
        } else {
            it.define_from_options();
        }
        it
    }

    fn stage(&self) -> Option<Stage> {
        self.options.stage.or(self.pragma_stage).or_else(|| Stage::from_file_name(self.options.file_name.as_ref()?))
    }

    /// The next lexeme of the open file, as it stands.
    fn lex(&mut self) -> Lexeme {
        let replayed = self.file.replayed(&mut self.symbols);
        let lexeme = replayed.unwrap_or_else(|| self.file.lexer.next(self.sources.all_text(), &mut self.symbols));
        self.file.is_at_line_start = lexeme.ends_line();
        if let Some(backslash) = self.file.lexer.swallowing.take() {
            self.report(swallowed_line(backslash));
        }
        self.lexeme_count += 1;
        if self.lexeme_count > MAX_TOKENS {
            self.stop(too_many_tokens(lexeme.span));
        }
        lexeme
    }

    /// The next lexeme of the files that is not part of a directive, nor skipped by one.
    #[inline]
    fn next_from_files(&mut self) -> Lexeme {
        loop {
            let starts_line = self.file.is_at_line_start;
            let lexeme = self.lex();
            match lexeme.kind {
                Kind::Newline => {}
                Kind::Punct(Punct::Hash) if starts_line => self.directive(lexeme),
                Kind::End if self.close_file() => {}
                _ => return Lexeme { follows_space: lexeme.follows_space || starts_line, ..lexeme },
            }
        }
    }

    fn add_token(&mut self, lexeme: Lexeme, output: &mut Output) {
        output.spelt += lexeme.spelling(&self.symbols).len();
        if output.spelt > MAX_TEXT {
            return self.stop(Report::invalid(codes::LIMIT, lexeme.span, "macros expand to more than 64 MiB"));
        } else if output.tokens.len() >= MAX_TOKENS {
            return self.stop(too_many_tokens(lexeme.span));
        }
        let kind = match lexeme.kind {
            Kind::Identifier(symbol) | Kind::Painted(symbol) => TokenKind::Identifier(symbol),
            Kind::Punct(punct) if !matches!(punct, Punct::Hash | Punct::HashHash) => TokenKind::Punct(punct),
            Kind::Number(spelling) => {
                output.numbers.push(self.number(spelling, lexeme.span));
                TokenKind::Number(NumberId(output.numbers.len() as u32 - 1))
            }
            Kind::String(spelling) => {
                output.strings.push(self.string(spelling, lexeme.span));
                TokenKind::String(StringId(output.strings.len() as u32 - 1))
            }
            _ => return self.report(stray(lexeme)),
        };
        output.tokens.push(Token { kind, span: self.extensions.stamp(lexeme.span) });
    }

    fn number(&mut self, spelling: Symbol, span: Span) -> Number {
        literal::number(self.symbols.text(spelling)).unwrap_or_else(|reason| {
            let message = format!("`{}` is not a number: {reason}", self.symbols.text(spelling));
            self.report(Report::invalid(codes::TOKEN, span, message));
            Number::Int { value: 1, bits: 32, is_signed: true }
        })
    }

    fn string(&mut self, spelling: Symbol, span: Span) -> String {
        literal::string(self.unquoted(spelling)).unwrap_or_else(|reason| {
            self.report(Report::invalid(codes::TOKEN, span, format!("this string cannot be read: {reason}")));
            String::new()
        })
    }

    fn unquoted(&self, string: Symbol) -> &str {
        let text = self.symbols.text(string);
        &text[1..text.len() - 1]
    }

    #[cold]
    fn report(&mut self, report: Report) {
        if self.has_stopped || !report.is_error() && self.reports.len() >= MAX_REPORTS {
            return;
        }
        self.error_count += usize::from(report.is_error());
        self.reports.push(report);
        if self.error_count == MAX_REPORTS {
            self.halt();
        }
    }

    /// Reports an error that nothing after it can be trusted past.
    #[cold]
    fn stop(&mut self, report: Report) {
        self.report(report);
        self.halt();
    }

    fn halt(&mut self) {
        self.has_stopped = true;
        self.file.lexer.rest.start = self.file.lexer.rest.end;
        self.includers.clear();
        self.expander.abandon();
    }

    fn diagnostics(&mut self) -> Vec<Diagnostic> {
        self.reports.drain(..).map(|report| self.sources.diagnostic(report)).collect()
    }
}

#[cfg(test)]
mod tests;
