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
///
/// # Examples
///
/// ```
/// use spirea::{Input, glsl, hlsl};
///
/// let source = "#version 450
///     #pragma shader_stage(fragment)
///     layout(set = 1, binding = 2) uniform Material { vec4 tint; };
///     layout(location = 0) out vec4 color;
///     void main() { color = tint; }";
/// let mut options = hlsl::Options::default();
/// options.shader_model = "5.1".parse()?;
/// let translation = spirea::to_hlsl(Input::glsl(source, &glsl::Options::default()), &options)?;
/// assert!(translation.text.contains("register(b2, space1)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn to_hlsl<'a>(module: impl Into<Input<'a>>, options: &Options) -> Result<Translation, Error> {
    translation::translate(module.into(), options, pipeline::translate::<Context>)
}

/// Validates the modules of one pipeline, and translates them so that they fit each other.
///
/// The two stages then declare just the locations that the fragment shader reads, with their own types, and each
/// descriptor has one register. The translations are in the order of `modules`.
///
/// # Errors
///
/// Those of [`to_hlsl`](crate::to_hlsl) for each module, and `link-conflict` where stages cannot be made to agree.
pub fn link(modules: &[Input<'_>], options: &Options) -> Result<Vec<Translation>, LinkError> {
    translation::link(modules, options, pipeline::link::<Context>)
}
