//! The preprocessor's output as text, which compiles as the source does.

use spirea_diagnostic::Diagnostic;

use super::{MAX_TEXT, Preprocessor, Punct, codes, stray};
use crate::lex::lexer::{Kind, Lexeme};
use crate::options::Options;
use crate::source::{Report, Sources, Span};

/// A gap of more lines than this is closed up.
const MAX_BLANK_LINES: u32 = 1000;

/// A source with its macros expanded and its includes in place.
#[derive(Debug)]
pub struct Expanded {
    pub text: String,
    pub warnings: Vec<Diagnostic>,
    pub included: Vec<String>,
}

/// Runs only the preprocessor. Until the first `#include` or `#line`, each token stays on its line.
pub fn expand_to_text(source: &str, options: &Options) -> Result<Expanded, Vec<Diagnostic>> {
    let mut it = Preprocessor::new(source, options.file_name.as_deref(), options);
    it.kept_directives = Some(vec![it.version.span]);
    let mut printer = Printer { text: String::with_capacity(source.len()), file: None, line: 1, last: None };
    loop {
        let lexeme = it.next_expanded();
        for directive in it.kept_directives.iter_mut().flat_map(|kept| kept.drain(..)) {
            printer.directive(&it.sources, directive);
        }
        match lexeme.kind {
            Kind::End => break,
            Kind::Malformed(_) | Kind::Punct(Punct::Hash | Punct::HashHash) => it.report(stray(lexeme)),
            _ if printer.text.len() > MAX_TEXT => {
                it.stop(Report::invalid(codes::LIMIT, lexeme.span, "the output is longer than 64 MiB"));
            }
            _ => printer.token(&it.sources, lexeme, lexeme.spelling(&it.symbols)),
        }
    }
    printer.end_line();
    match it.error_count {
        0 => Ok(Expanded { text: printer.text, warnings: it.diagnostics(), included: it.sources.included() }),
        _ => Err(it.diagnostics()),
    }
}

struct Printer {
    text: String,
    /// The place in the source of the line that is being written.
    file: Option<String>,
    line: u32,
    /// The last token on that line.
    last: Option<Lexeme>,
}

impl Printer {
    fn end_line(&mut self) {
        if self.last.take().is_some() {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
        }
    }

    fn move_to(&mut self, sources: &Sources, span: Span) {
        let position = sources.position(span);
        if position.file != self.file.as_deref() {
            self.end_line();
            self.file = position.file.map(str::to_owned);
            self.line = position.line;
        } else if position.line > self.line {
            self.end_line();
            let gap = position.line - self.line;
            self.text.extend((0..if gap > MAX_BLANK_LINES { 0 } else { gap }).map(|_| '\n'));
            self.line = position.line;
        } else if position.line < self.line && self.last.is_none_or(|last| last.span.end < span.start) {
            self.end_line();
            self.line = position.line;
        }
    }

    fn directive(&mut self, sources: &Sources, span: Span) {
        self.end_line();
        self.move_to(sources, span);
        let text = sources.text(span);
        self.text.extend([text, "\n"]);
        self.line = self.line.saturating_add(text.lines().count() as u32);
    }

    fn token(&mut self, sources: &Sources, lexeme: Lexeme, spelling: &str) {
        self.move_to(sources, lexeme.span);
        match self.last.replace(lexeme) {
            None => self.text.push_str(sources.indentation(lexeme.span)),
            // Tokens that were not neighbours in the source could run together as one.
            Some(last) if lexeme.follows_space || !are_neighbours(last, lexeme) && may_merge(last, lexeme) => {
                self.text.push(' ');
            }
            Some(_) => {}
        }
        self.text.push_str(spelling);
    }
}

fn are_neighbours(left: Lexeme, right: Lexeme) -> bool {
    left.span.end == right.span.start && !left.span.is_from_macro() && !right.span.is_from_macro()
}

fn may_merge(left: Lexeme, right: Lexeme) -> bool {
    use Punct::*;
    let stands_alone = |it| [LeftParen, RightParen, LeftBracket, RightBracket, Comma, Semicolon].contains(&it);
    match (left.kind, right.kind) {
        (Kind::Punct(it), _) | (_, Kind::Punct(it)) if stands_alone(it) => false,
        (Kind::Punct(_), Kind::Identifier(_)) | (Kind::Identifier(_), Kind::Punct(_)) => false,
        (Kind::Punct(it), Kind::Number(_)) | (Kind::Number(_), Kind::Punct(it)) => it == Dot,
        _ => true,
    }
}
