//! What the assembler says when it stops.

use std::fmt::Display;

use spirea_diagnostic::{Code, Diagnostic, codes};
use spirea_number::LiteralError;

use super::Assembler;
use super::lexer::{Token, end_of_string};
use super::vocabulary::Scope;
use crate::excerpt::{self, Lines};
use crate::number::NumberType;

codes! {
    /// The assembly is not well formed.
    ///
    /// An instruction is `%result = OpName operands...`, or `OpName operands...` if it has no result. A string is in
    /// double quotes, and `;` starts a comment.
    ASSEMBLY_SYNTAX = "assembly-syntax";
    /// An opcode, an enumerant or an extended instruction set in the assembly is not in the SPIR-V grammar.
    ///
    /// To write one that is newer than the grammar, give its number: `!4242` stands for any one word, and
    /// `OpUnknown(opcode, word count)` starts any instruction.
    ASSEMBLY_NAME = "assembly-name";
    /// A number in the assembly is malformed, or its type cannot hold it.
    ///
    /// An integer is decimal, octal after `0`, or hexadecimal after `0x`. A floating-point number is decimal, or
    /// hexadecimal as in `0x1.8p+3`. A 32-bit infinity is `0x1p+128`, and `0x1.8p+128` is a NaN.
    ASSEMBLY_NUMBER = "assembly-number";
    /// An id in the assembly is misspelt, or is not what its instruction needs.
    ///
    /// An id is `%` and then letters, digits and underscores. The type of a constant, the selector of a switch and the
    /// set of an extended instruction decide how later operands are read, so each must be defined first, and once.
    ASSEMBLY_ID = "assembly-id";
}

impl Token<'_> {
    pub(super) fn quoted(self) -> String {
        const LONGEST: usize = 60;
        match self.text.char_indices().nth(LONGEST) {
            _ if self.text.is_empty() => "nothing".to_owned(),
            Some((cut, _)) => format!("`{}…`", excerpt::printable(&self.text[..cut])),
            None => format!("`{}`", excerpt::printable(self.text)),
        }
    }
}

impl<'s> Assembler<'s> {
    #[cold]
    pub(super) fn error(&self, code: &'static Code, token: Token<'s>, message: impl Display) -> Diagnostic {
        let mut diagnostic = Diagnostic::invalid(code, message);
        // What is missing at the end of the source belongs after its last word, not on a blank line.
        let start = token.start.min(self.source.trim_end().len());
        Lines::new(self.source).point_at(start..start + token.text.len(), &mut diagnostic);
        diagnostic
    }

    #[cold]
    pub(super) fn expected(&self, what: impl Display, found: Token<'s>) -> Diagnostic {
        self.error(ASSEMBLY_SYNTAX, found, format_args!("expected {what}, but found {}", found.quoted()))
    }

    /// The next token should have been an opcode.
    #[cold]
    pub(super) fn no_instruction(&self, has_result: bool) -> Diagnostic {
        let previous = &self.lexer.previous;
        let token = self.next();
        let follows_operands = previous.start < token.start && !self.source[previous.end..token.start].contains('\n');
        if has_result {
            self.expected("an opcode after `=`", token)
        } else if token.text.contains('=') && token.first_byte() == Some(b'%')
            || self.source[self.lexer.peek().after..].starts_with('=')
        {
            self.expected("`%result = `", token).help("a result starts with `%`, and `=` has a space on each side")
        } else if follows_operands {
            let message =
                format_args!("`{}` takes no more operands, but {} follows", self.opcode().text, token.quoted());
            self.error(ASSEMBLY_SYNTAX, token, message)
        } else {
            self.expected("an instruction", token)
        }
    }

    #[cold]
    pub(super) fn wrong_result(&self, result: Option<Token<'s>>) -> Diagnostic {
        let op = self.opcode().text;
        match result {
            Some(result) => self.error(ASSEMBLY_SYNTAX, result, format_args!("`{op}` has no result")),
            None => {
                let error =
                    self.error(ASSEMBLY_SYNTAX, self.opcode(), format_args!("`{op}` needs an id for its result"));
                error.help(format_args!("write `%name = {op}`"))
            }
        }
    }

    #[cold]
    pub(super) fn missing(&self, name: &str) -> Diagnostic {
        let name = if name.is_empty() { "id" } else { name };
        let message = format_args!("`{}` ends before its {name} operand", self.opcode().text);
        self.error(ASSEMBLY_SYNTAX, self.previous(), message)
    }

    /// `name` is the part of `token` that was looked up.
    #[cold]
    pub(super) fn unknown_name(&self, scope: Scope, token: Token<'s>, name: &str) -> Diagnostic {
        let (what, prefix) = match scope {
            Scope::Core => ("an opcode".to_owned(), "Op"),
            Scope::Set(set) => (format!("an instruction of {}", set.info().import_name.trim_end_matches('.')), ""),
            Scope::Kind(kind) => (format!("a value of {}", kind.info().name), ""),
        };
        let error = self.error(ASSEMBLY_NAME, token, format_args!("{} is not {what}", token.quoted()));
        let numbered = match scope {
            Scope::Kind(kind) => name.parse().ok().and_then(|value| kind.enumerant(value)).map(|it| it.name()),
            _ => None,
        };
        match numbered.or_else(|| scope.nearest(name)) {
            Some(nearest) => error.help(format_args!("did you mean `{prefix}{nearest}`?")),
            None => error,
        }
    }

    #[cold]
    pub(super) fn unknown_operation(&self, token: Token<'s>) -> Diagnostic {
        let message = format_args!("{} is not an operation of `OpSpecConstantOp`", token.quoted());
        self.error(ASSEMBLY_NAME, token, message)
    }

    #[cold]
    pub(super) fn needs(&self, token: Token<'s>, what: &str) -> Diagnostic {
        let message = format_args!("to read this, `{}` needs {what}, defined before it", self.opcode().text);
        self.error(ASSEMBLY_ID, token, message)
    }

    #[cold]
    pub(super) fn bad_id(&self, token: Token<'s>) -> Diagnostic {
        let error = self.error(ASSEMBLY_ID, token, format_args!("{} is not an id", token.quoted()));
        error.help("an id is `%` and then letters, digits and underscores")
    }

    #[cold]
    pub(super) fn bad_string(&self, token: Token<'s>) -> Diagnostic {
        if token.first_byte() == Some(b'"') && end_of_string(token.text.as_bytes(), 1).is_none() {
            return self.error(ASSEMBLY_SYNTAX, token, "this string has no closing quote");
        }
        self.expected("a string in double quotes", token)
    }

    #[cold]
    pub(super) fn bad_number(&self, error: LiteralError, ty: NumberType, token: Token<'s>) -> Diagnostic {
        let text = token.quoted();
        let wanted = ty.description();
        match error {
            _ if ty == NumberType::Unwritable => {
                let error = self.error(ASSEMBLY_NUMBER, token, "a number of this width and encoding has no literal");
                error.help("give its words instead, each as `!0x12345678`")
            }
            LiteralError::Malformed => {
                self.error(ASSEMBLY_NUMBER, token, format_args!("expected {wanted}, but found {text}"))
            }
            LiteralError::OutOfRange => self.error(ASSEMBLY_NUMBER, token, format_args!("{wanted} cannot hold {text}")),
        }
    }
}
