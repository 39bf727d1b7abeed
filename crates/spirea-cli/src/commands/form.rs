//! The forms that a compiled source is written in.

use spirea::glsl::{self, WordList};
use spirea::{Diagnostic, DisassembleOptions, Error, Input, opt};

use crate::batch::{Failure, Glsl, OutputArgs, OutputKind, Product, RuleArgs, Wgsl, Writes};

pub(crate) struct Compiled {
    pub(crate) words: Vec<u32>,
    warnings: Vec<Diagnostic>,
}

impl Compiled {
    pub(crate) fn new(source: &Glsl, optimizer: Option<&opt::Options>) -> Result<Self, Failure> {
        let Some(optimizer) = optimizer else {
            let compilation = spirea::compile(&source.text, &source.options)?;
            return Ok(Self { words: compilation.words, warnings: compilation.warnings });
        };
        Self::optimized(Input::glsl(&source.text, &source.options), optimizer)
    }

    pub(crate) fn of_wgsl(source: &Wgsl, optimizer: Option<&opt::Options>) -> Result<Self, Failure> {
        let Some(optimizer) = optimizer else {
            let compilation = spirea::compile_wgsl(&source.text, &source.options)?;
            return Ok(Self { words: compilation.words, warnings: compilation.warnings });
        };
        Self::optimized(Input::wgsl(&source.text, &source.options), optimizer)
    }

    /// Given the source, the optimiser need not validate the compiler's module a second time.
    fn optimized(source: Input, optimizer: &opt::Options) -> Result<Self, Failure> {
        let module = spirea::optimize(source, optimizer)?;
        Ok(Self { words: module.words().to_vec(), warnings: module.warnings().to_vec() })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form<'a> {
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
        Writes { args, kind, extension, companion: None, maps: false, splits: None }
    }

    /// `source` in this form. It calls `compile` if that needs the module.
    pub(crate) fn of_source(
        self,
        source: &Glsl,
        rule: &RuleArgs,
        compile: impl FnOnce() -> Result<Compiled, Failure>,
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
            _ => self.of_compiled(compile()?),
        }
    }

    pub(crate) fn of_compiled(self, compiled: Compiled) -> Result<Product, Failure> {
        Ok(Product { warnings: compiled.warnings, ..self.of_module(&compiled.words)? })
    }

    pub(crate) fn of_module(self, words: &[u32]) -> Result<Product, Error> {
        Ok(match self {
            Self::Assembly => Product::of(spirea::disassemble(words, &DisassembleOptions::default())?.to_string()),
            Self::Words(list) => Product::of(glsl::spell_words(words, list)),
            _ => Product::of_words(words),
        })
    }
}
