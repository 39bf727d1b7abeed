//! What the `glsl` module has for reading GLSL.

pub use spirea_glsl_in::{
    BindingShift, DebugSymbols, DefaultBlock, Include, IncludeRequest, Includer, LooseUniforms, Options, ResourceKind,
    Stage, Warnings,
};

pub use crate::compile::Compilation;
use crate::compile::{failure, settle_warnings};
pub use crate::word_list::{WordList, spell_words};
use crate::{Diagnostic, Error};

/// GLSL with its macros expanded and its includes in place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preprocessed {
    /// The GLSL. Its only directives are `#version`, `#extension` and `#pragma`.
    pub text: String,
    /// What was doubtful, but did not stop the work.
    pub warnings: Vec<Diagnostic>,
    /// The name of each file that was included, once.
    pub included: Vec<String>,
}

/// Runs only the preprocessor.
///
/// # Errors
///
/// [`Invalid`](crate::ErrorKind::Invalid) if a directive is wrong or an include is not found.
///
/// # Examples
///
/// ```
/// use spirea::glsl::{self, Include, Includer};
///
/// let mut options = glsl::Options::default();
/// options.defines.push(("LIGHTS".into(), "4".into()));
/// options.includer = Some(Includer::new(|request| match request.path {
///     "light.glsl" => Ok(Include::new(request.path, "vec3 lights[LIGHTS];")),
///     _ => Err("there is no such header".into()),
/// }));
///
/// let output = glsl::preprocess("#version 450\n#include \"light.glsl\"", &options)?;
/// assert_eq!(output.text, "#version 450\nvec3 lights[4];\n");
/// assert_eq!(output.included, ["light.glsl"]);
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn preprocess(source: &str, options: &Options) -> Result<Preprocessed, Error> {
    let file_name = options.file_name.as_deref();
    let mut expanded = spirea_glsl_in::preprocess::expand_to_text(source, options)
        .map_err(|found| failure(file_name, options, found))?;
    settle_warnings(file_name, options, &mut expanded.warnings)?;
    let warnings = Diagnostic::all_in(file_name, expanded.warnings);
    Ok(Preprocessed { text: expanded.text, warnings, included: expanded.included })
}
