//! Translation to GLSL.

use spirea_back::pipeline;
use spirea_glsl_out::{Context, OutputOptions, reflection};

use crate::{Error, Input, LinkError, translation};

/// A module as GLSL.
pub type Translation = crate::Translation<reflection::Reflection>;

/// Validates a module, and translates it to GLSL.
///
/// # Errors
///
/// Those of [`validate`](crate::validate), or [`Unsupported`](crate::ErrorKind::Unsupported) for a valid module that
/// GLSL cannot express.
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
