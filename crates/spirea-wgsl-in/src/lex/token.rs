//! Tokens.

use spirea_wgsl_spec::Keyword;

use crate::operator::{Binary, Logical};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    Keyword(Keyword),
    Operator(Binary),
    /// As `+=`.
    Compound(Binary),
    Logical(Logical),
    Arrow,
    Assign,
    At,
    Bang,
    CloseBrace,
    CloseBracket,
    CloseParen,
    CloseTemplate,
    Colon,
    Comma,
    Decrement,
    Dot,
    Increment,
    OpenBrace,
    OpenBracket,
    OpenParen,
    OpenTemplate,
    Semicolon,
    Tilde,
    Underscore,
    /// Something that the lexer has reported.
    Error,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// The index of a name's symbol, or of a number's value.
    pub index: u32,
    pub span: Span,
}
