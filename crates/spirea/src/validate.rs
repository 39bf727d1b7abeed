//! Validation, by itself and as the first step of other calls.

#[cfg(feature = "glsl")]
use std::borrow::Cow;
use std::convert::identity;
use std::sync::Arc;

use spirea_spirv::Module;
pub use spirea_val::{DescriptorLayout, Limits, Options as ValidateOptions};

#[cfg(feature = "text")]
use crate::assembly::Assembly;
use crate::input::Form;
use crate::loaded::{Loaded, Origin};
#[cfg(feature = "_source")]
use crate::source::Source;
use crate::{Error, Input};

/// Checks a module against the rules of SPIR-V and of the target environment, as spirv-val does.
///
/// WGSL gets the verdict of [`wgsl::check`](crate::wgsl::check), whatever the options are.
///
/// # Errors
///
/// [`Invalid`](crate::ErrorKind::Invalid), with the first rules that the module breaks.
///
/// # Examples
///
/// ```
/// use spirea::{Input, TargetEnv, ValidateOptions};
///
/// let library = Input::assembly(
///     "OpCapability Shader
///      OpCapability Linkage
///      OpMemoryModel Logical GLSL450",
/// );
/// let mut options = ValidateOptions::default();
/// spirea::validate(library, &options)?;
///
/// // Vulkan has no linking.
/// options.target_env = TargetEnv::Vulkan1_3;
/// let error = spirea::validate(library, &options).unwrap_err();
/// assert_eq!(error.diagnostics()[0].line(), Some(2));
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn validate<'a>(module: impl Into<Input<'a>>, options: &ValidateOptions) -> Result<(), Error> {
    match module.into() {
        #[cfg(feature = "wgsl-in")]
        Input(Form::Wgsl(source, options)) => crate::wgsl::check(source, options).map(drop),
        input => input.load(options).map(drop),
    }
}

impl<'a> Input<'a> {
    /// Reads, assembles or compiles the input, and validates it.
    pub(crate) fn load(self, rules: &ValidateOptions) -> Result<Loaded<'a>, Error> {
        match self.0 {
            #[cfg(feature = "glsl")]
            Form::Glsl(text, options) => {
                Loaded::compiled(Source::glsl(text.into(), Cow::Borrowed(options), rules)?, rules)
            }
            _ => self.load_keeping(rules, identity),
        }
    }

    /// Like [`Self::load`], with `keep` applied to a module that borrows the input's words.
    pub(crate) fn load_keeping<'kept>(
        self,
        rules: &ValidateOptions,
        keep: fn(Module<'a>) -> Module<'kept>,
    ) -> Result<Loaded<'kept>, Error> {
        let binary = |read: Result<_, _>| Loaded::validate(keep(read.map_err(Error::one)?), Origin::BINARY, rules);
        match self.0 {
            Form::Bytes(bytes) => binary(Module::from_bytes(bytes)),
            Form::Words(words) => binary(Module::from_words(words)),
            #[cfg(feature = "text")]
            Form::Assembly(text, env) => {
                let assembly = Assembly::new(text, env)?.with_valid_version(rules);
                let module = assembly.read()?.into_owned();
                Loaded::validate(module, Origin::Assembly(Arc::new(assembly.into_owned())), rules)
            }
            #[cfg(feature = "glsl")]
            Form::Glsl(text, options) => {
                Loaded::compiled(Source::glsl(text.to_owned().into(), Cow::Owned(options.clone()), rules)?, rules)
            }
            #[cfg(feature = "wgsl-in")]
            Form::Wgsl(source, options) => Loaded::compiled(Source::wgsl(source, options, rules)?, rules),
            Form::Loaded(loaded) => loaded.clone().under(rules),
        }
    }
}
