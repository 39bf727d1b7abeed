//! The forms in which a module is given.

use crate::TargetEnv;
#[cfg(any(feature = "validate", feature = "_wgsl"))]
use crate::loaded::Loaded;

/// A module, borrowed in any of its forms.
///
/// Bytes, words and a [`Module`](crate::Module) convert to this by themselves. Bytes and words may be in either byte
/// order, and bytes need no alignment.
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
    #[cfg(feature = "wgsl-in")]
    Wgsl(&'a str, &'a crate::wgsl::InputOptions),
    #[cfg(any(feature = "validate", feature = "_wgsl"))]
    Loaded(&'a Loaded<'static>),
}

#[cfg(feature = "glsl")]
impl<'a> Input<'a> {
    /// GLSL, which is [compiled](crate::compile) first, and whose lines the diagnostics will point at.
    pub fn glsl(source: &'a str, options: &'a crate::glsl::Options) -> Self {
        Self(Form::Glsl(source, options))
    }
}

#[cfg(feature = "wgsl-in")]
impl<'a> Input<'a> {
    /// WGSL, which is [compiled](crate::compile_wgsl) first, and whose lines the diagnostics will point at.
    pub fn wgsl(source: &'a str, options: &'a crate::wgsl::InputOptions) -> Self {
        Self(Form::Wgsl(source, options))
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
