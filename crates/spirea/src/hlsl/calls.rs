//! Translation to HLSL.

use spirea_back::pipeline;
use spirea_hlsl_out::{Context, Options, reflection};

use crate::{Error, Input, LinkError, translation};

/// A module as HLSL.
pub type Translation = crate::Translation<reflection::Reflection>;

/// Validates a module, and translates it to HLSL.
///
/// # Errors
///
/// Those of [`validate`](crate::validate), or [`Unsupported`](crate::ErrorKind::Unsupported) for a valid module that
/// HLSL cannot express.
pub fn to_hlsl<'a>(module: impl Into<Input<'a>>, options: &Options) -> Result<Translation, Error> {
    translation::translate(module.into(), options, pipeline::translate::<Context>)
}

/// Validates the modules of one pipeline, and translates them so that they fit each other.
///
/// # Errors
///
/// Those of [`to_hlsl`](crate::to_hlsl) for each module, and `link-conflict` where stages cannot be made to agree.
pub fn link(modules: &[Input<'_>], options: &Options) -> Result<Vec<Translation>, LinkError> {
    translation::link(modules, options, pipeline::link::<Context>)
}
