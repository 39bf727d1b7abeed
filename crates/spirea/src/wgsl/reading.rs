//! What the `wgsl` module has for reading WGSL.

use spirea_diagnostic::{Diagnostic as Found, Kind, codes};
use spirea_wgsl_in::Compiled;
pub use spirea_wgsl_in::{Options as InputOptions, Warnings};

use crate::own_output::{self, own_fault, vulkan_for};
use crate::{Diagnostic, Error, ValidateOptions};

codes! {
    /// WGSL is to be compiled for an API other than Vulkan.
    ///
    /// Give `--target-env` a version of Vulkan, or a version of SPIR-V such as `spv1.4`.
    TARGET = "wgsl-target";
}

/// WGSL as a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The module, for `vkCreateShaderModule`.
    pub words: Vec<u32>,
    /// What was doubtful, but did not stop the work.
    pub warnings: Vec<Diagnostic>,
}

/// Gives the verdict of `createShaderModule`, with its warnings. The source needs no entry point.
///
/// # Errors
///
/// [`Invalid`](crate::ErrorKind::Invalid) if the WGSL breaks a rule.
///
/// # Examples
///
/// ```
/// use spirea::wgsl::{self, InputOptions};
///
/// let source = "fn shade(light: f32) -> f32 {
///     return light * 2u;
/// }";
/// let error = wgsl::check(source, &InputOptions::default()).unwrap_err();
/// assert_eq!(error.diagnostics()[0].line(), Some(2));
/// ```
pub fn check(source: &str, options: &InputOptions) -> Result<Vec<Diagnostic>, Error> {
    let warnings = spirea_wgsl_in::check(source).map_err(|found| failure(options, found))?;
    Ok(Diagnostic::all_in(options.file_name.as_deref(), settled(options, warnings)?))
}

/// Compiles every entry point of some WGSL to one module, and validates it.
///
/// # Errors
///
/// Those of [`wgsl::check`](crate::wgsl::check), or [`Unsupported`](crate::ErrorKind::Unsupported) for valid WGSL that
/// has no entry point or that SPIR-V for the target cannot express.
///
/// # Examples
///
/// ```
/// let source = "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }";
/// let compilation = spirea::compile_wgsl(source, &spirea::wgsl::InputOptions::default())?;
/// assert_eq!(compilation.words[0], 0x0723_0203);
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn compile_wgsl(source: &str, options: &InputOptions) -> Result<Compilation, Error> {
    let (Compiled { words, warnings, .. }, rules) = compile_unchecked(source, options)?;
    own_output::check(&words, &rules).map_err(|found| invalid_output(options, found))?;
    Ok(Compilation { words, warnings: Diagnostic::all_in(options.file_name.as_deref(), warnings) })
}

/// What the compiler writes, and the rules that it must follow.
pub(crate) fn compile_unchecked(source: &str, options: &InputOptions) -> Result<(Compiled, ValidateOptions), Error> {
    let env = options.target_env;
    let not_vulkan = || Found::unsupported(TARGET, format_args!("WGSL is compiled only for Vulkan, not for {env}"));
    let mut rules = ValidateOptions::new(vulkan_for(env).ok_or_else(|| Error::one(not_vulkan()))?);
    // These are features of a device, which only some sources need.
    rules.uniform_buffer_standard_layout = true;
    rules.allow_local_size_id = true;
    let Compiled { words, warnings } =
        spirea_wgsl_in::compile(source, options).map_err(|found| failure(options, found))?;
    Ok((Compiled { words, warnings: settled(options, warnings)? }, rules))
}

/// Keeps the warnings about a source that has no errors, drops them or fails with them, as the options say.
fn settled(options: &InputOptions, mut warnings: Vec<Found>) -> Result<Vec<Found>, Error> {
    match options.warnings {
        Warnings::Hide => Ok(Vec::new()),
        Warnings::Deny if !warnings.is_empty() => {
            warnings.iter_mut().for_each(|it| it.kind = Kind::Invalid);
            Err(failure(options, warnings))
        }
        _ => Ok(warnings),
    }
}

pub(crate) fn invalid_output(options: &InputOptions, found: Vec<Found>) -> Error {
    failure(options, own_fault(found))
}

fn failure(options: &InputOptions, mut found: Vec<Found>) -> Error {
    found.retain(|it| it.kind != Kind::Warning || options.warnings != Warnings::Hide);
    Error { diagnostics: Diagnostic::all_in(options.file_name.as_deref(), found) }
}
