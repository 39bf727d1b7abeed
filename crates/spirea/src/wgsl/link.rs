//! Translation of a pipeline's stages together.

use super::{Options, Translation};
use crate::Input;
use crate::loaded::Loaded;
use crate::several::{LinkError, each};

/// Validates the modules of one pipeline, and translates them so that WebGPU takes them together.
///
/// Vulkan lets stages differ in ways that WebGPU does not. Here each output of the vertex shader becomes what the
/// fragment shader reads, and each resource gets one type and one slot. The translations are in the order of `modules`,
/// and each one's reflection has the layout of the whole pipeline.
///
/// # Errors
///
/// Those of [`to_wgsl`](crate::to_wgsl) for each module, and `link-conflict` where stages cannot be made to agree.
///
/// # Examples
///
/// ```
/// use spirea::{Input, glsl, wgsl};
///
/// let vertex = "#version 450
///     #pragma shader_stage(vertex)
///     layout(location = 0) out vec4 tint;
///     void main() { gl_Position = tint = vec4(1.0); }";
/// let fragment = "#version 450
///     #pragma shader_stage(fragment)
///     layout(location = 0) in vec3 tint;
///     layout(location = 0) out vec4 color;
///     void main() { color = vec4(tint, 1.0); }";
/// let compiler = glsl::Options::default();
/// let mut options = wgsl::Options::default();
/// options.reflect = true;
/// let stages = wgsl::link(&[Input::glsl(vertex, &compiler), Input::glsl(fragment, &compiler)], &options)?;
///
/// let vertex = &stages[0].reflection.as_ref().unwrap().entry_points[0];
/// assert_eq!(vertex.varyings[0].components, 3);
/// # Ok::<(), wgsl::LinkError>(())
/// ```
pub fn link(modules: &[Input<'_>], options: &Options) -> Result<Vec<Translation>, LinkError> {
    let mut loaded = each(modules, |module| module.load(&options.validation))?;
    if options.source_map {
        loaded.iter_mut().for_each(Loaded::record_lines);
    }
    let mut valid: Vec<_> = loaded.iter().map(|input| input.valid.clone()).collect();
    let mut outcome = spirea_wgsl_out::link(&valid, options);
    let is_silent = outcome.as_ref().is_ok_and(|all| all.iter().all(|it| it.warnings.is_empty()));
    if !is_silent && loaded.iter().any(|input| input.with_lines().is_some()) {
        valid = loaded.iter().map(|input| input.with_lines().unwrap_or(&input.valid).clone()).collect();
        outcome = spirea_wgsl_out::link(&valid, options);
    }
    match outcome {
        Ok(all) => {
            let located = |(index, translation): (usize, spirea_wgsl_out::Translation)| Translation {
                text: translation.text,
                reflection: translation.reflection,
                source_map: translation.source_map,
                warnings: loaded[index].origin.locate(&valid[index], translation.warnings),
            };
            Ok(all.into_iter().enumerate().map(located).collect())
        }
        Err(faults) => Err(LinkError::located(&loaded, &valid, faults)),
    }
}
