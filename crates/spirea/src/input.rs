//! The forms in which a module is given, and the first steps that every call shares.

use spirea_spirv::Module;
use spirea_spirv::grammar::Op;

#[cfg(feature = "text")]
use crate::assembly::Assembly;
#[cfg(feature = "glsl")]
use crate::compile::CompiledInput;
use crate::{Diagnostic, Error, TargetEnv};

/// A module, borrowed in any of its forms.
///
/// Bytes and words convert to this by themselves. Either may be in either byte order, and bytes need no alignment.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a>(pub(crate) Form<'a>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form<'a> {
    Bytes(&'a [u8]),
    Words(&'a [u32]),
    #[cfg(feature = "text")]
    Assembly(&'a str, Option<TargetEnv>),
    #[cfg(feature = "glsl")]
    Glsl(&'a str, &'a crate::glsl::Options),
}

#[cfg(feature = "glsl")]
impl<'a> Input<'a> {
    /// GLSL, which is [compiled](crate::compile) first, and whose lines the diagnostics will point at.
    pub fn glsl(source: &'a str, options: &'a crate::glsl::Options) -> Self {
        Self(Form::Glsl(source, options))
    }
}

#[cfg(feature = "text")]
impl<'a> Input<'a> {
    /// Assembly, whose lines the diagnostics will point at.
    ///
    /// The module gets the SPIR-V version of the text's `; Version:` comment, or else the lowest under which it is
    /// valid.
    pub fn assembly(text: &'a str) -> Self {
        Self(Form::Assembly(text, None))
    }

    /// Assembly for the newest SPIR-V version that `env` reads, whatever its comments say.
    pub fn assembly_for(text: &'a str, env: TargetEnv) -> Self {
        Self(Form::Assembly(text, Some(env)))
    }
}

macro_rules! convert_from {
    ($form:ident: $element:ty) => {
        impl<'a> From<&'a [$element]> for Input<'a> {
            fn from(module: &'a [$element]) -> Self {
                Self(Form::$form(module))
            }
        }

        impl<'a> From<&'a Vec<$element>> for Input<'a> {
            fn from(module: &'a Vec<$element>) -> Self {
                Self(Form::$form(module))
            }
        }

        impl<'a, const N: usize> From<&'a [$element; N]> for Input<'a> {
            fn from(module: &'a [$element; N]) -> Self {
                Self(Form::$form(module))
            }
        }
    };
}

convert_from!(Bytes: u8);
convert_from!(Words: u32);

/// An input that has words for a [`Module`] to borrow.
pub(crate) enum Loaded<'a> {
    Bytes(&'a [u8]),
    Words(&'a [u32]),
    #[cfg(feature = "text")]
    Assembly(Assembly<'a>),
    #[cfg(feature = "glsl")]
    Glsl(CompiledInput<'a>),
}

impl Loaded<'_> {
    pub(crate) fn read(&self) -> Result<Module<'_>, Error> {
        match self {
            Self::Bytes(bytes) => Module::from_bytes(bytes).map_err(Error::one),
            Self::Words(words) => Module::from_words(*words).map_err(Error::one),
            #[cfg(feature = "text")]
            Self::Assembly(assembly) => assembly.read(),
            #[cfg(feature = "glsl")]
            Self::Glsl(compiled) => Module::from_words(compiled.words()).map_err(Error::one),
        }
    }

    /// Adds names, excerpts and source places to diagnostics about `module`, which was read from this input.
    pub(crate) fn locate(&self, module: &Module, mut found: Vec<spirea_diagnostic::Diagnostic>) -> Vec<Diagnostic> {
        match self {
            #[cfg(feature = "text")]
            Self::Assembly(assembly) => spirea_text::locate_in_assembly(module, assembly.origin(), &mut found),
            _ => spirea_text::locate(module, &mut found),
        }
        match self {
            #[cfg(feature = "glsl")]
            Self::Glsl(compiled) => compiled.in_source(found),
            _ => found.into_iter().map(Diagnostic).collect(),
        }
    }

    /// The error that holds these diagnostics about `module`, located.
    pub(crate) fn error(&self, module: &Module, mut found: Vec<spirea_diagnostic::Diagnostic>) -> Error {
        if let (Self::Bytes(_) | Self::Words(_), Some(first)) = (self, found.first_mut())
            && ends_early(module)
        {
            first.notes.push("the module ends before its code does, so it may be cut off".to_owned());
        }
        Error { diagnostics: self.locate(module, found) }
    }
}

/// A module that is cut between two instructions can be read, and its errors are then about what is missing.
fn ends_early(module: &Module) -> bool {
    let milestones = module.ops().filter(|op| matches!(op, Op::EntryPoint | Op::Function | Op::FunctionEnd));
    milestones.last().map_or(module.instruction_count() == 0, |last| last != Op::FunctionEnd)
}
