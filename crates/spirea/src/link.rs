//! Linking modules into one.

pub use spirea_opt::LinkOptions;

use crate::loaded::Loaded;
use crate::several::{LinkError, each};
use crate::{Input, Module};

/// Validates modules, and makes one of them in which each import is the export of its name, as spirv-link does.
///
/// Types, constants, capabilities and debug information that are alike become one. So do the resources, inputs and
/// outputs that several modules declare alike.
///
/// # Errors
///
/// Those of [`validate`](crate::validate) for each module, and `link-modules`, `link-symbol` and `link-type`.
///
/// # Panics
///
/// If there is no module.
///
/// # Examples
///
/// ```
/// use spirea::{Input, LinkOptions, TargetEnv, ValidateOptions, glsl};
///
/// let library = "#version 450
///     #pragma shader_stage(fragment)
///     vec4 twice(vec4 x) { return x + x; }";
/// let main = "#version 450
///     #pragma shader_stage(fragment)
///     layout(location = 0) out vec4 color;
///     vec4 twice(vec4 x);
///     void main() { color = twice(vec4(0.5)); }";
/// let mut compiler = glsl::Options::default();
/// compiler.library = true;
/// let parts = [Input::glsl(main, &compiler), Input::glsl(library, &compiler)];
/// let module = spirea::link_modules(&parts, &LinkOptions::default())?;
/// spirea::validate(&module, &ValidateOptions::new(TargetEnv::Vulkan1_0))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn link_modules(modules: &[Input<'_>], options: &LinkOptions) -> Result<Module, LinkError> {
    assert!(!modules.is_empty(), "there is no module to link");
    let rules = options.rules_of_parts();
    let inputs = each(modules, |module| module.load(&rules))?;
    let valid: Vec<_> = inputs.iter().map(|input| input.valid.clone()).collect();
    let linked = spirea_opt::link(&valid, options).map_err(|faults| LinkError::located(&inputs, &valid, faults))?;
    Ok(Module::from_loaded(Loaded::of_binary(linked, &options.validation)))
}
