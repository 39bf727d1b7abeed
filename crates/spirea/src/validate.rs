//! Validation, by itself and as the first step of other calls.

use spirea_val::ValidModule;
pub use spirea_val::{DescriptorLayout, Limits, Options as ValidateOptions};

#[cfg(feature = "text")]
use crate::assembly::Assembly;
use crate::input::{Form, Loaded};
use crate::{Error, Input};

/// Checks a module against the rules of SPIR-V and of the target environment, as spirv-val does.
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
    module.into().load(options)?.validate(options).map(drop)
}

impl<'a> Input<'a> {
    /// Assembles or compiles the input if it is text. The version of assembly may depend on what is valid under `options`.
    pub(crate) fn load(self, options: &ValidateOptions) -> Result<Loaded<'a>, Error> {
        Ok(match self.0 {
            Form::Bytes(bytes) => Loaded::Bytes(bytes),
            Form::Words(words) => Loaded::Words(words),
            #[cfg(feature = "text")]
            Form::Assembly(text, env) => Loaded::Assembly(Assembly::new(text, env)?.with_valid_version(options)),
            #[cfg(feature = "glsl")]
            Form::Glsl(source, options) => Loaded::Glsl(crate::compile::CompiledInput::new(source, options)?),
        })
    }
}

impl Loaded<'_> {
    pub(crate) fn validate(&self, options: &ValidateOptions) -> Result<ValidModule<'_>, Error> {
        spirea_val::validate(self.read()?, options).map_err(|rejected| self.error(&rejected.module, rejected.errors))
    }
}
