//! Translation to GLSL.

use spirea_back::pipeline;
use spirea_glsl_out::{Context, OutputOptions, reflection};

use crate::{Error, Input, LinkError, translation};

/// A module as GLSL.
pub type Translation = crate::Translation<reflection::Reflection>;

/// Validates a module, and translates one entry point of it to GLSL.
///
/// # Errors
///
/// Those of [`validate`](crate::validate), or [`Unsupported`](crate::ErrorKind::Unsupported) for a valid module that
/// the version cannot express, or that has several entry points of which the options choose none.
///
/// # Examples
///
/// ```
/// use spirea::{Input, glsl};
///
/// let source = "#version 450
///     #pragma shader_stage(fragment)
///     layout(location = 0) out vec4 color;
///     void main() { color = vec4(1.0); }";
/// let mut options = glsl::OutputOptions::default();
/// options.version = glsl::Version::Es300;
/// let translation = spirea::to_glsl(Input::glsl(source, &glsl::Options::default()), &options)?;
/// assert!(translation.text.starts_with("#version 300 es"));
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn to_glsl<'a>(module: impl Into<Input<'a>>, options: &OutputOptions) -> Result<Translation, Error> {
    translation::translate(module.into(), options, pipeline::translate::<Context>)
}

/// Validates the modules of one pipeline, and translates them so that they fit each other.
///
/// # Errors
///
/// Those of [`to_glsl`](crate::to_glsl) for each module, and `link-conflict` where stages cannot be made to agree.
pub fn link(modules: &[Input<'_>], options: &OutputOptions) -> Result<Vec<Translation>, LinkError> {
    translation::link(modules, options, pipeline::link::<Context>)
}
