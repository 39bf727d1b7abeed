//! Optimisation of one module, and of a pipeline's stages together.

use crate::opt::Options;
use crate::several::{LinkError, each};
use crate::{Error, Input, Module};

/// Validates a module, and optimises it. It computes what it did before, and the host binds the same things to it.
///
/// The result is validated too. If the input is GLSL, the diagnostics of later calls still point into that.
///
/// # Errors
///
/// Those of [`validate`](crate::validate), and `opt-specialization` for a value that a constant cannot have.
///
/// # Examples
///
/// ```
/// use spirea::{Input, glsl, opt};
///
/// let source = "#version 450
///     #pragma shader_stage(fragment)
///     layout(constant_id = 0) const bool IS_LIT = true;
///     layout(location = 0) in vec4 light;
///     layout(location = 0) out vec4 color;
///     void main() { color = vec4(1.0); if (IS_LIT) color *= light; }";
/// let compiler = glsl::Options::default();
/// let mut options = opt::Options::default();
/// let general = spirea::optimize(Input::glsl(source, &compiler), &options)?;
///
/// options.spec_constants.insert(0, opt::SpecValue::Integer(0));
/// options.freeze_spec_constants = true;
/// let unlit = spirea::optimize(&general, &options)?;
/// assert!(unlit.words().len() < general.words().len());
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn optimize<'a>(module: impl Into<Input<'a>>, options: &Options) -> Result<Module, Error> {
    let input = module.into().load(&options.validation)?;
    let (valid, _) = input
        .run(|valid| Ok((spirea_opt::optimize(valid, options, input.rules()).map_err(|it| vec![it])?, Vec::new())))?;
    Ok(Module::from_loaded(input.optimized(valid, options)))
}

/// Optimises the stages of one pipeline, and removes each output that the next stage does not read, with the code that
/// computes it. The results are in the order of `stages`, which may be any, and work only with each other.
///
/// # Errors
///
/// Those of [`optimize`] for each module, and `opt-stages` if they are not the stages of one pipeline.
///
/// # Examples
///
/// ```
/// use spirea::{Input, ReflectOptions, glsl, opt};
///
/// let vertex = "#version 450
///     #pragma shader_stage(vertex)
///     layout(binding = 0) uniform Fog { float density; };
///     layout(location = 0) out float fog;
///     void main() { gl_Position = vec4(1.0); fog = density; }";
/// let fragment = "#version 450
///     #pragma shader_stage(fragment)
///     layout(location = 0) out vec4 color;
///     void main() { color = vec4(1.0); }";
/// let compiler = glsl::Options::default();
/// let stages = opt::link(&[Input::glsl(vertex, &compiler), Input::glsl(fragment, &compiler)], &opt::Options::default())?;
/// assert!(spirea::reflect(&stages[0], &ReflectOptions::default())?.descriptors.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn link_stages(stages: &[Input<'_>], options: &Options) -> Result<Vec<Module>, LinkError> {
    let inputs = each(stages, |stage| stage.load(&options.validation))?;
    let valid: Vec<_> = inputs.iter().map(|input| input.valid.clone()).collect();
    let results = spirea_opt::optimize_stages(&valid, options)
        .map_err(|fault| LinkError::located(&inputs, &valid, vec![fault]))?;
    Ok(inputs
        .iter()
        .zip(results)
        .map(|(input, valid)| Module::from_loaded(input.succeeded_by(valid, &options.validation)))
        .collect())
}
