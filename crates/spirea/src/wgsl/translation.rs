//! Translation to WGSL.

use super::reflection::Reflection;
use super::{Options, SourceMap};
use crate::{Diagnostic, Error, Input};

/// A module as WGSL.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation {
    /// The code, for `createShaderModule`.
    pub text: String,
    /// What the host must make and bind to run it.
    /// It is there when [`Options::reflect`] is set.
    pub reflection: Option<Reflection>,
    /// Where each part of the code came from.
    /// It is there when [`Options::source_map`] is set.
    pub source_map: Option<SourceMap>,
    /// Each way in which the WGSL may not do what the module does.
    pub warnings: Vec<Diagnostic>,
}

/// Validates a module, and translates it to WGSL.
///
/// # Errors
///
/// Those of [`validate`](crate::validate), or [`Unsupported`](crate::ErrorKind::Unsupported) for a valid module that
/// WGSL cannot express.
///
/// # Examples
///
/// ```
/// use spirea::{Input, glsl, wgsl};
///
/// let source = "#version 450
///     #pragma shader_stage(fragment)
///     layout(location = 0) out vec4 color;
///     void main() { color = vec4(1.0); }";
/// let translation = spirea::to_wgsl(Input::glsl(source, &glsl::Options::default()), &wgsl::Options::default())?;
/// assert!(translation.text.contains("@fragment"));
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn to_wgsl<'a>(module: impl Into<Input<'a>>, options: &Options) -> Result<Translation, Error> {
    let mut loaded = module.into().load(&options.validation)?;
    if options.source_map {
        loaded.record_lines();
    }
    let ((text, reflection, source_map), warnings) = loaded.run(|valid| {
        let translation = spirea_wgsl_out::translate(valid, options)?;
        Ok(((translation.text, translation.reflection, translation.source_map), translation.warnings))
    })?;
    Ok(Translation { text, reflection, source_map, warnings })
}
