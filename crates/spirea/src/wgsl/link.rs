//! Translation of a pipeline's stages together.

use std::fmt;

use super::{Options, Translation};
use crate::{Error, Input};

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
    let loaded = each(modules, |module| module.load(&options.validation))?;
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
                warnings: loaded[index].origin.locate(&valid[index], translation.warnings),
            };
            Ok(all.into_iter().enumerate().map(located).collect())
        }
        Err(mut faults) => {
            faults.sort_by_key(|fault| fault.0);
            let error = |faults: &[spirea_back::link::Fault]| {
                let (index, found) = (faults[0].0, faults.iter().map(|fault| fault.1.clone()).collect());
                (index, loaded[index].origin.error(&valid[index], found))
            };
            Err(LinkError(faults.chunk_by(|a, b| a.0 == b.0).map(error).collect()))
        }
    }
}

/// The result of `step` for each item, or the errors of all for which it fails.
fn each<'a, T, U>(items: &'a [T], step: impl Fn(&'a T) -> Result<U, Error>) -> Result<Vec<U>, LinkError> {
    let (mut results, mut errors) = (Vec::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        match step(item) {
            Ok(result) => results.push(result),
            Err(error) => errors.push((index, error)),
        }
    }
    if errors.is_empty() { Ok(results) } else { Err(LinkError(errors)) }
}

/// Why [`link`] failed. A conflict between two modules is an error in each.
#[derive(Clone, Debug)]
pub struct LinkError(Vec<(usize, Error)>);

impl LinkError {
    /// The index and the error of each module that is at fault, in order. There is at least one.
    pub fn errors(&self) -> &[(usize, Error)] {
        &self.0
    }

    /// Takes the errors.
    pub fn into_errors(self) -> Vec<(usize, Error)> {
        self.0
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, (index, error)) in self.0.iter().enumerate() {
            write!(f, "{}in module {index}:\n{error}", if position == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for LinkError {}
