//! The forms that compiled GLSL is written in.

use spirea::glsl::{self, WordList};
use spirea::{DisassembleOptions, Error};

use crate::batch::{Failure, Glsl, OutputArgs, OutputKind, Product, RuleArgs, Writes};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Form<'a> {
    #[default]
    Binary,
    Assembly,
    Words(WordList<'a>),
    Preprocessed,
    /// A rule for Make.
    Dependencies,
}

impl Form<'_> {
    pub(crate) fn writes(self, args: &OutputArgs) -> Writes<'_> {
        let (kind, extension) = match self {
            Self::Binary => (OutputKind::Binary, "spv"),
            Self::Assembly => (OutputKind::Text, "spvasm"),
            Self::Words(WordList::Array(_)) => (OutputKind::Text, "spv.h"),
            Self::Words(_) => (OutputKind::Text, "spv.inc"),
            Self::Preprocessed => (OutputKind::Text, "i"),
            Self::Dependencies => (OutputKind::Report, "d"),
        };
        Writes { args, kind, extension, companion: None }
    }

    /// `source` in this form. It calls `compile` if that needs the module.
    pub(crate) fn of_source(
        self,
        source: &Glsl,
        rule: &RuleArgs,
        compile: impl FnOnce() -> Result<glsl::Compilation, Failure>,
    ) -> Result<Product, Failure> {
        match self {
            Self::Preprocessed => {
                let output = glsl::preprocess(&source.text, &source.options)?;
                Ok(Product { warnings: output.warnings, ..Product::of(output.text) })
            }
            Self::Dependencies => {
                glsl::preprocess(&source.text, &source.options)?;
                Ok(Product::of(source.rule(rule)?))
            }
            _ => {
                let compilation = compile()?;
                Ok(Product { warnings: compilation.warnings, ..self.of_module(&compilation.words)? })
            }
        }
    }

    pub(crate) fn of_module(self, words: &[u32]) -> Result<Product, Error> {
        Ok(match self {
            Self::Assembly => Product::of(spirea::disassemble(words, &DisassembleOptions::default())?.to_string()),
            Self::Words(list) => Product::of(glsl::spell_words(words, list)),
            _ => Product::of_words(words),
        })
    }
}
