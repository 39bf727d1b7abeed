//! Translation to MSL.

use spirea_back::pipeline;
use spirea_msl_out::{Context, Options, reflection};

use crate::{Error, Input, LinkError, translation};

/// A module as MSL.
pub type Translation = crate::Translation<reflection::Reflection>;

/// Validates a module, and translates it to MSL.
///
/// # Errors
///
/// Those of [`validate`](crate::validate), or [`Unsupported`](crate::ErrorKind::Unsupported) for a valid module that
/// MSL cannot express.
///
/// # Examples
///
/// ```
/// use spirea::{Input, glsl, msl};
///
/// let source = "#version 450
///     #pragma shader_stage(compute)
///     layout(local_size_x = 64) in;
///     layout(binding = 2) buffer Data { float values[]; };
///     void main() { values[gl_GlobalInvocationID.x] *= 2.0; }";
/// let mut options = msl::Options::default();
/// options.platform = msl::Platform::Ios;
/// options.reflect = true;
/// let translation = spirea::to_msl(Input::glsl(source, &glsl::Options::default()), &options)?;
/// assert!(translation.text.contains("device Data& data [[buffer(2)]]"));
///
/// let kernel = &translation.reflection.unwrap().entry_points[0];
/// assert_eq!(kernel.name, "main0");
/// assert_eq!(kernel.threadgroup.as_ref().unwrap().size, [64, 1, 1]);
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn to_msl<'a>(module: impl Into<Input<'a>>, options: &Options) -> Result<Translation, Error> {
    translation::translate(module.into(), options, pipeline::translate::<Context>)
}

/// Validates the modules of one pipeline, and translates them so that they fit each other.
///
/// Each output of the vertex function becomes what the fragment function reads, and each resource has one index in all
/// of them. The translations are in the order of `modules`.
///
/// # Errors
///
/// Those of [`to_msl`](crate::to_msl) for each module, and `link-conflict` where stages cannot be made to agree.
pub fn link(modules: &[Input<'_>], options: &Options) -> Result<Vec<Translation>, LinkError> {
    translation::link(modules, options, pipeline::link::<Context>)
}
