//! Compilation of GLSL, and the check of what the compiler writes.

use spirea_diagnostic::{Kind, codes};
use spirea_glsl_in::Compiled;
use spirea_spirv::Api;

use crate::glsl::{DebugSymbols, LooseUniforms, Options, Warnings};
use crate::own_output::{UNNAMED, check, leave_out_module, own_fault, vulkan_for};
use crate::{Diagnostic, Error, TargetEnv, ValidateOptions};

codes! {
    /// GLSL is to be compiled for an API other than Vulkan.
    ///
    /// Give `--target-env` a version of Vulkan, or a version of SPIR-V such as `spv1.4`.
    TARGET = "glsl-target";
}

/// GLSL as a module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The module, for `vkCreateShaderModule`.
    pub words: Vec<u32>,
    /// What was doubtful, but did not stop the work.
    pub warnings: Vec<Diagnostic>,
    /// The name of each file that was included, once.
    pub included: Vec<String>,
    /// Under the relaxed rules, the members of the default block, for the next stage's
    /// [`DefaultBlock::members`](crate::glsl::DefaultBlock::members).
    pub loose_uniforms: LooseUniforms,
}

/// Compiles Vulkan GLSL to a module, as `glslang -V` does, and validates it.
///
/// # Errors
///
/// [`Invalid`](crate::ErrorKind::Invalid) if the GLSL breaks a rule or an include is not found.
/// [`Unsupported`](crate::ErrorKind::Unsupported) for a feature or a target that spirea does not compile.
///
/// # Examples
///
/// ```
/// use spirea::glsl::{Options, Stage};
///
/// let mut options = Options::default();
/// options.stage = Some(Stage::Fragment);
///
/// let source = "#version 450
///     layout(location = 0) out vec4 color;
///     void main() { color = TINT; }";
/// let error = spirea::compile(source, &options).unwrap_err();
/// assert_eq!(error.diagnostics()[0].line(), Some(3));
///
/// options.defines.push(("TINT".into(), "vec4(1.0)".into()));
/// assert_eq!(spirea::compile(source, &options)?.words[0], 0x0723_0203);
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn compile(source: &str, options: &Options) -> Result<Compilation, Error> {
    let file_name = options.file_name.as_deref();
    let (compiled, rules) = compile_unchecked(source, file_name, options)?;
    check(&compiled.words, &rules)
        .map_err(|found| Error::in_glsl(file_name, invalid_output(source, options, &compiled, &rules, found)))?;
    let warnings = Diagnostic::all_in(file_name, compiled.warnings);
    Ok(Compilation {
        words: compiled.words,
        warnings,
        included: compiled.included,
        loose_uniforms: compiled.loose_uniforms,
    })
}

/// What the compiler writes, and the rules that it must follow.
pub(crate) fn compile_unchecked(
    source: &str,
    file_name: Option<&str>,
    options: &Options,
) -> Result<(Compiled, ValidateOptions), Error> {
    let env = options.target_env;
    let message = format_args!("GLSL is compiled only for Vulkan, not for {env}");
    let target_env =
        vulkan_for(env).ok_or_else(|| Error::one(spirea_diagnostic::Diagnostic::unsupported(TARGET, message)))?;
    let mut compiled =
        spirea_glsl_in::compile_as(source, file_name, options).map_err(|found| failure(file_name, options, found))?;
    settle_warnings(file_name, options, &mut compiled.warnings)?;
    // What this allows is a feature of some device. Of the layouts, it keeps those that the source asked for.
    let mut rules = ValidateOptions::permissive_vulkan();
    let asked = compiled.block_layouts;
    rules.target_env = if options.library { universal_for(options.target_env) } else { target_env };
    rules.relax_block_layout = asked.relaxed;
    rules.uniform_buffer_standard_layout = asked.standard_uniform;
    rules.scalar_block_layout = asked.scalar;
    rules.workgroup_scalar_block_layout = asked.scalar;
    Ok((compiled, rules))
}

/// The error for a source that has errors, and perhaps warnings.
pub(crate) fn failure(
    file_name: Option<&str>,
    options: &Options,
    mut found: Vec<spirea_diagnostic::Diagnostic>,
) -> Error {
    if options.warnings == Warnings::Hide {
        found.retain(|it| it.kind != Kind::Warning);
    }
    Error::in_glsl(file_name, found)
}

/// Keeps the warnings about a source that has no errors, drops them or fails with them, as the options say.
pub(crate) fn settle_warnings(
    file_name: Option<&str>,
    options: &Options,
    warnings: &mut Vec<spirea_diagnostic::Diagnostic>,
) -> Result<(), Error> {
    match options.warnings {
        Warnings::Hide => warnings.clear(),
        Warnings::Deny if !warnings.is_empty() => {
            return Err(deny(Diagnostic::all_in(file_name, std::mem::take(warnings))));
        }
        _ => {}
    }
    Ok(())
}

/// These warnings as errors.
pub(crate) fn deny(mut diagnostics: Vec<Diagnostic>) -> Error {
    diagnostics.iter_mut().for_each(|it| it.0.kind = Kind::Invalid);
    Error { diagnostics }
}

/// The errors of a compiled module that breaks the compiler's own `rules`, which say whose fault that is.
pub(crate) fn invalid_output(
    source: &str,
    options: &Options,
    compiled: &Compiled,
    rules: &ValidateOptions,
    found: Vec<spirea_diagnostic::Diagnostic>,
) -> Vec<spirea_diagnostic::Diagnostic> {
    let blame = if compiled.has_intrinsics { fault_of_intrinsics } else { own_fault };
    blame(placed_in_source(source, options, rules).unwrap_or(found))
}

/// The rules of SPIR-V alone, at the version of `env`. Vulkan's allow no linkage.
fn universal_for(env: TargetEnv) -> TargetEnv {
    let is_it = |it: &TargetEnv| it.api() == Api::Universal && it.spirv_version() == env.spirv_version();
    TargetEnv::ALL.iter().copied().find(is_it).unwrap_or(env)
}

/// The errors of an invalid module again, at their lines of the source, which only debug information records.
fn placed_in_source(
    source: &str,
    options: &Options,
    rules: &ValidateOptions,
) -> Option<Vec<spirea_diagnostic::Diagnostic>> {
    let (options, file_name) = with_lines(options);
    let mut errors = check(&spirea_glsl_in::compile(source, &options).ok()?.words, rules).err()?;
    errors.iter_mut().filter(|error| error.location.is_some()).for_each(|error| leave_out_module(error, file_name));
    Some(errors)
}

fn fault_of_intrinsics(mut errors: Vec<spirea_diagnostic::Diagnostic>) -> Vec<spirea_diagnostic::Diagnostic> {
    for error in &mut errors {
        error.message = format!("the source gives an invalid module: {}", error.message);
        error.notes.push("what `GL_EXT_spirv_intrinsics` spells out is checked only in the finished module".to_owned());
    }
    errors
}

/// The same options with debug information, and the name that the source has in it.
pub(crate) fn with_lines(options: &Options) -> (Options, &str) {
    let file_name = options.file_name.as_deref().unwrap_or(UNNAMED);
    let mut options = options.clone();
    options.debug_info = true;
    // Their lines have no columns.
    options.debug_symbols = DebugSymbols::Off;
    options.file_name = Some(file_name.to_owned());
    (options, file_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compile_compute(globals: &str) -> Result<Compilation, Error> {
        let mut options = Options::default();
        options.stage = Some(crate::glsl::Stage::Compute);
        compile(&format!("#version 450\n{globals}\nvoid main() {{}}"), &options)
    }

    #[test]
    fn the_layouts_that_a_source_asks_for_pass_the_check() {
        for block in [
            "scalar) buffer B { vec3 a, b; }",
            "std430) uniform B { float a[2]; }",
            "set = 0) buffer B { layout(offset = 4) vec3 a; }",
        ] {
            compile_compute(&format!("#extension GL_EXT_scalar_block_layout : require\nlayout(binding = 0, {block};"))
                .unwrap();
        }
    }

    #[test]
    fn invalid_intrinsics_are_a_fault_of_the_source() {
        let error =
            compile_compute("#extension GL_EXT_spirv_intrinsics : require\nspirv_decorate(11, 256) shared int x;");
        assert_eq!(error.unwrap_err().diagnostics()[0].0.kind, Kind::Invalid);
    }
}
