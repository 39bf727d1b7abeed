//! Splits a source into tokens, and finds its template lists on the way.

mod number;
mod symbols;
mod token;
mod unicode;

use spirea_arena::Handle;
use spirea_number::Number;
use spirea_wgsl_spec::Keyword;
pub(crate) use symbols::{Symbol, Symbols};
pub(crate) use token::{Kind, Token};

use crate::operator::{Binary, Logical};
use crate::predeclared::Word;
use crate::source::{Report, Reports, Span, line_break};
use crate::{codes, foreign, limits};

pub(crate) struct Tokens<'a> {
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub symbols: Symbols<'a>,
    pub numbers: Vec<Number>,
}

/// A `<` that may turn out to open a template list.
struct Candidate {
    token: usize,
    depth: u32,
}

struct Lexer<'a, 'r> {
    source: &'a str,
    reports: &'r mut Reports,
    out: Tokens<'a>,
    candidates: Vec<Candidate>,
    /// Of parentheses and brackets, since the expression began.
    depth: u32,
}

static IS_IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

pub(crate) fn lex<'a>(mut source: &'a str, reports: &mut Reports) -> Tokens<'a> {
    if source.len() > limits::SOURCE_BYTES {
        reports.add(Report::unsupported(codes::LIMIT, Span::default(), "the source is larger than 1 GiB"));
        source = "";
    }
    let out = Tokens {
        tokens: Vec::with_capacity(source.len() / 3 + 1),
        symbols: Symbols::with_capacity((source.len() / 16).clamp(16, 1024)),
        numbers: Vec::with_capacity(source.len() / 16),
    };
    let mut lexer = Lexer { source, reports, out, candidates: Vec::new(), depth: 0 };
    let mut at = 0;
    while at < source.len() {
        at = lexer.step(at);
    }
    let end = lexer.out.tokens.last().map_or(0, |last| last.span.end as usize);
    lexer.push(Kind::End, 0, end, end);
    lexer.out
}

impl Lexer<'_, '_> {
    /// Takes the token, the comment or the blanks at `start`, and says where they end.
    #[inline]
    fn step(&mut self, start: usize) -> usize {
        let rest = &self.source.as_bytes()[start..];
        let next = rest.get(1).copied().unwrap_or(0);
        let operator = |op| if next == b'=' { (Kind::Compound(op), 2) } else { (Kind::Operator(op), 1) };
        let (kind, length) = match rest[0] {
            b' ' | b'\t'..=b'\r' => return start + 1 + rest[1..].iter().take_while(|&&byte| byte == b' ').count(),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => return self.name(start),
            b'0'..=b'9' => return self.number(start),
            b'.' if next.is_ascii_digit() => return self.number(start),
            b'/' if next == b'/' => return self.line_comment(start),
            b'/' if next == b'*' => return self.block_comment(start),
            b'.' => (Kind::Dot, 1),
            b',' => (Kind::Comma, 1),
            b'@' => (Kind::At, 1),
            b'~' => (Kind::Tilde, 1),
            b'}' => (Kind::CloseBrace, 1),
            b'(' => self.open(Kind::OpenParen),
            b'[' => self.open(Kind::OpenBracket),
            b')' => self.close(Kind::CloseParen),
            b']' => self.close(Kind::CloseBracket),
            b';' => self.between_expressions(Kind::Semicolon, 1),
            b':' => self.between_expressions(Kind::Colon, 1),
            b'{' => self.between_expressions(Kind::OpenBrace, 1),
            b'=' if next == b'=' => (Kind::Operator(Binary::Equal), 2),
            b'=' => self.between_expressions(Kind::Assign, 1),
            b'!' if next == b'=' => (Kind::Operator(Binary::NotEqual), 2),
            b'!' => (Kind::Bang, 1),
            b'+' if next == b'+' => (Kind::Increment, 2),
            b'-' if next == b'-' => (Kind::Decrement, 2),
            b'-' if next == b'>' => (Kind::Arrow, 2),
            b'&' if next == b'&' => self.logical(Logical::And),
            b'|' if next == b'|' => self.logical(Logical::Or),
            b'+' => operator(Binary::Add),
            b'-' => operator(Binary::Subtract),
            b'*' => operator(Binary::Multiply),
            b'/' => operator(Binary::Divide),
            b'%' => operator(Binary::Remainder),
            b'&' => operator(Binary::And),
            b'|' => operator(Binary::Or),
            b'^' => operator(Binary::Xor),
            b'<' => self.less(rest),
            b'>' => self.greater(rest),
            _ => return self.other(start),
        };
        if let Kind::Compound(_) = kind {
            self.between_expressions(kind, length);
        }
        self.push(kind, 0, start, start + length)
    }

    #[inline]
    fn push(&mut self, kind: Kind, index: usize, start: usize, end: usize) -> usize {
        self.out.tokens.push(Token { kind, index: index as u32, span: Span::new(start, end) });
        end
    }

    #[cold]
    fn fail(&mut self, report: Report) -> usize {
        let Span { start, end } = report.span();
        self.reports.add(report);
        let end = self.push(Kind::Error, 0, start as usize, end as usize);
        if self.reports.is_full() { self.source.len() } else { end }
    }

    #[inline]
    fn name(&mut self, start: usize) -> usize {
        let bytes = self.source.as_bytes();
        let mut end = start + bytes[start..].iter().take_while(|&&byte| IS_IN_NAME[usize::from(byte)]).count();
        if bytes.get(end).is_some_and(|byte| !byte.is_ascii()) {
            let rest = &self.source[end..];
            end += rest.find(|it| !unicode::continues_name(it)).unwrap_or(rest.len());
        }
        let text = &self.source[start..end];
        let symbol = self.out.symbols.intern(text);
        let kind = match (self.out.symbols.word(symbol), text.as_bytes()) {
            (Some(&Word::Keyword(keyword)), _) => Kind::Keyword(keyword),
            (Some(Word::Reserved), _) | (_, [b'_', b'_', ..]) => self.reserved(text, Span::new(start, end)),
            (_, b"_") => Kind::Underscore,
            _ => Kind::Name,
        };
        self.push(kind, symbol.index(), start, end)
    }

    #[cold]
    fn reserved(&mut self, text: &str, span: Span) -> Kind {
        let why = if text.starts_with('_') { "starts with two underscores" } else { "is a reserved word" };
        let help =
            foreign::advice(text).map_or("choose another name".into(), |it| format!("{it}, or choose another name"));
        self.reports.add(Report::invalid(codes::RESERVED, span, format!("`{text}` {why}")).help(help));
        Kind::Name
    }

    fn number(&mut self, start: usize) -> usize {
        let (length, value) = number::scan(&self.source[start..]);
        match value {
            Ok(value) => {
                self.out.numbers.push(value);
                self.push(Kind::Number, self.out.numbers.len() - 1, start, start + length)
            }
            Err(message) => self.fail(Report::invalid(codes::LITERAL, Span::new(start, start + length), message)),
        }
    }

    /// It also ends at a null character, which is then an error.
    fn line_comment(&mut self, mut at: usize) -> usize {
        let bytes = self.source.as_bytes();
        loop {
            at += bytes[at..].iter().take_while(|byte| (b' '..0x80).contains(byte)).count();
            if bytes.get(at).is_none_or(|&byte| byte == 0) || line_break(&bytes[at..]) > 0 {
                return at;
            }
            at += 1;
        }
    }

    fn block_comment(&mut self, start: usize) -> usize {
        let (mut at, mut depth) = (start + 2, 1_usize);
        while depth > 0 {
            (at, depth) = match &self.source.as_bytes()[at..] {
                [b'/', b'*', ..] => (at + 2, depth + 1),
                [b'*', b'/', ..] => (at + 2, depth - 1),
                [0, ..] => (self.other(at), depth),
                [_, ..] => (at + 1, depth),
                [] => {
                    return self.fail(Report::invalid(codes::SYNTAX, Span::new(start, at), "this comment has no end"));
                }
            };
        }
        at
    }

    /// What is not ASCII, or starts no token.
    #[cold]
    fn other(&mut self, start: usize) -> usize {
        let character = self.source[start..].chars().next().unwrap_or_default();
        let end = start + character.len_utf8();
        if matches!(character, '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}') {
            return end;
        } else if unicode::starts_name(character) {
            return self.name(start);
        }
        let message = match character {
            '!'..='~' => format!("WGSL has no use for `{character}`"),
            _ => format!("WGSL has no use for the character U+{:04X}", u32::from(character)),
        };
        let report = Report::invalid(codes::SYNTAX, Span::new(start, end), message);
        self.fail(match character {
            '#' => report.help("WGSL has no preprocessor"),
            '?' => report.help("write `select(if_false, if_true, condition)`"),
            '\u{feff}' => report.help("save the file as UTF-8, without a byte order mark"),
            _ => report,
        })
    }
}

/// The discovery of template lists.
impl Lexer<'_, '_> {
    fn open(&mut self, kind: Kind) -> (Kind, usize) {
        self.depth += 1;
        (kind, 1)
    }

    fn close(&mut self, kind: Kind) -> (Kind, usize) {
        self.drop_candidates_at_this_depth();
        self.depth = self.depth.saturating_sub(1);
        (kind, 1)
    }

    fn logical(&mut self, op: Logical) -> (Kind, usize) {
        self.drop_candidates_at_this_depth();
        (Kind::Logical(op), 2)
    }

    fn drop_candidates_at_this_depth(&mut self) {
        while self.candidates.pop_if(|last| last.depth >= self.depth).is_some() {}
    }

    fn between_expressions(&mut self, kind: Kind, length: usize) -> (Kind, usize) {
        self.depth = 0;
        self.candidates.clear();
        (kind, length)
    }

    fn less(&mut self, rest: &[u8]) -> (Kind, usize) {
        match rest {
            [_, b'<', b'=', ..] => (Kind::Compound(Binary::ShiftLeft), 3),
            [_, b'<', ..] => (Kind::Operator(Binary::ShiftLeft), 2),
            [_, b'=', ..] => (Kind::Operator(Binary::LessEqual), 2),
            _ => {
                if self.out.tokens.last().is_some_and(|it| matches!(it.kind, Kind::Name | Kind::Keyword(Keyword::Var)))
                {
                    self.candidates.push(Candidate { token: self.out.tokens.len(), depth: self.depth });
                }
                (Kind::Operator(Binary::Less), 1)
            }
        }
    }

    fn greater(&mut self, rest: &[u8]) -> (Kind, usize) {
        if let Some(opening) = self.candidates.pop_if(|last| last.depth == self.depth) {
            self.out.tokens[opening.token].kind = Kind::OpenTemplate;
            return (Kind::CloseTemplate, 1);
        }
        match rest {
            [_, b'>', b'=', ..] => (Kind::Compound(Binary::ShiftRight), 3),
            [_, b'>', ..] => (Kind::Operator(Binary::ShiftRight), 2),
            [_, b'=', ..] => (Kind::Operator(Binary::GreaterEqual), 2),
            _ => (Kind::Operator(Binary::Greater), 1),
        }
    }
}
