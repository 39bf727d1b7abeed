//! What surrounds a source: its preamble, and the other sources of its stage.
//!
//! The sources of a stage become one list of tokens. Each is preprocessed by itself, and a global declaration that an
//! earlier source has made is then dropped.

use std::mem;

use rustc_hash::FxHashMap;

use super::{MAX_TEXT, OpenFile, Preprocessed, Preprocessor, Punct, Symbol, Token, TokenKind, codes};
use crate::source::{Report, Span};

const PREAMBLE: &str = "<preamble>";

impl Preprocessor<'_> {
    /// Makes the preamble the next text to be read.
    pub(super) fn open_preamble(&mut self) {
        let text = &self.options.preamble;
        if !text.is_empty() && self.has_room_for(text) {
            let range = self.sources.add_file(PREAMBLE.to_owned(), text, None);
            self.includers.push(mem::replace(&mut self.file, OpenFile::new(range)));
        }
    }

    /// Goes on to the next source of the stage, and tells whether there is one.
    pub(super) fn open_next_source(&mut self) -> bool {
        let Some((name, text)) = self.options.more_sources.get(self.more_sources_read) else { return false };
        if self.has_stopped || !self.has_room_for(text) {
            return false;
        }
        self.more_sources_read += 1;
        self.file = OpenFile::new(self.sources.add_file(name.clone(), text, None));
        self.macros.forget_all(&self.symbols);
        self.read_once.clear();
        self.spent_includes.clear();
        let earlier = self.version;
        match self.read_version() {
            Err(report) => self.stop(report),
            Ok(()) if self.version.is_es() != earlier.is_es() => {
                let message = "the sources of a stage must all be GLSL ES, or none";
                let report = Report::invalid(codes::VERSION, self.version.span, message);
                self.stop(report.related(earlier.span, "this is of the other kind"));
            }
            Ok(()) => {
                self.version = if self.version.number > earlier.number { self.version } else { earlier };
                self.define_from_options();
            }
        }
        !self.has_stopped
    }

    fn has_room_for(&mut self, text: &str) -> bool {
        let fits = self.sources.all_text().len() + text.len() <= MAX_TEXT;
        if !fits {
            self.stop(Report::invalid(codes::LIMIT, self.version.span, "the sources are longer than 64 MiB"));
        }
        fits
    }
}

/// A token, whatever its place.
#[derive(PartialEq, Eq, Hash)]
enum Spelling {
    Name(Symbol),
    Punct(&'static str),
    Literal(String),
}

impl Preprocessed {
    /// Drops each global declaration that an earlier source has made in the same tokens. `last` names the last source.
    #[cold]
    pub(crate) fn drop_repeated_declarations(&mut self, last: &str) {
        let tokens = mem::take(&mut self.tokens);
        let mut kept = Vec::with_capacity(tokens.len());
        let mut refused = None;
        let mut first_made_in = FxHashMap::default();
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            let item;
            (item, rest) = rest.split_at(item_length(rest));
            let source = self.source_of(item[0].span);
            let word = |token: &Token| match token.kind {
                TokenKind::Identifier(name) => self.symbols.text(name),
                _ => "",
            };
            match item {
                // These set defaults, which hold for what follows them.
                [first, ..] if word(first) == "precision" => {}
                [.., storage, _] if matches!(word(storage), "uniform" | "buffer" | "shared") => {
                    refused = refused.or((source != last).then_some(storage.span));
                }
                [.., storage, _] if word(storage) == "out" => {}
                [.., end] if end.kind == TokenKind::Punct(Punct::Semicolon) => {
                    let spelling: Vec<_> = item.iter().map(|token| self.spelling(token)).collect();
                    let is_repeated = match first_made_in.get(&spelling) {
                        Some(&first) => first != source || first == PREAMBLE,
                        None => first_made_in.insert(spelling, source).is_some(),
                    };
                    if is_repeated {
                        continue;
                    }
                }
                _ => {}
            }
            kept.extend_from_slice(item);
        }
        self.tokens = kept;
        if let Some(span) = refused {
            let message = "a default layout for blocks is supported only in the last source of a stage";
            self.reports
                .push(Report::unsupported(crate::codes::UNSUPPORTED, span, message).help("give each block its layout"));
        }
    }

    /// The name of the source that is, or that includes, the file of `span`.
    pub(crate) fn source_of(&self, span: Span) -> &str {
        self.sources.file_name(self.sources.includers(span).last().unwrap_or(span))
    }

    fn spelling(&self, token: &Token) -> Spelling {
        match token.kind {
            TokenKind::Identifier(name) => Spelling::Name(name),
            TokenKind::Punct(punct) => Spelling::Punct(punct.text()),
            TokenKind::Number(number) => Spelling::Literal(format!("{:?}", self.number(number))),
            TokenKind::String(string) => Spelling::Literal(format!("{:?}", self.string(string))),
            TokenKind::End => Spelling::Punct(""),
        }
    }
}

/// How many tokens the first declaration or function has.
fn item_length(tokens: &[Token]) -> usize {
    let mut depth = 0_usize;
    let mut is_function = false;
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Punct(Punct::LeftBrace) => {
                // Only a body follows parameters or attributes. A block or a struct follows its name.
                let before = index.checked_sub(1).map(|before| tokens[before].kind);
                is_function |=
                    depth == 0 && matches!(before, Some(TokenKind::Punct(Punct::RightParen | Punct::RightBracket)));
                depth += 1;
            }
            TokenKind::Punct(Punct::RightBrace) if is_function && depth == 1 => return index + 1,
            TokenKind::Punct(Punct::RightBrace) => depth = depth.saturating_sub(1),
            TokenKind::Punct(Punct::Semicolon) if depth == 0 => return index + 1,
            _ => {}
        }
    }
    tokens.len()
}
