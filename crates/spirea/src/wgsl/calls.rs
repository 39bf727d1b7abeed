//! Translation to WGSL.

use spirea_wgsl_out::{Options, reflected};

use crate::{Error, Input, LinkError, translation};

/// A module as WGSL, for `createShaderModule`.
pub type Translation = crate::Translation<reflected::Reflection>;

/// Validates a module, and translates it to WGSL.
///
/// An input that is WGSL comes back as it is, with its own layout as the reflection, unless the options change it.
///
/// # Errors
///
/// Those of [`validate`](crate::validate), or [`Unsupported`](crate::ErrorKind::Unsupported) for a valid module that
/// WGSL cannot express.
///
/// # Examples
///
/// ```
/// use spirea::{Input, glsl, wgsl};
///
/// let source = "#version 450
///     #pragma shader_stage(fragment)
///     layout(location = 0) out vec4 color;
///     void main() { color = vec4(1.0); }";
/// let translation = spirea::to_wgsl(Input::glsl(source, &glsl::Options::default()), &wgsl::Options::default())?;
/// assert!(translation.text.contains("@fragment"));
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn to_wgsl<'a>(module: impl Into<Input<'a>>, options: &Options) -> Result<Translation, Error> {
    let loaded = module.into().load(&options.validation)?;
    #[cfg(feature = "wgsl-in")]
    if let Some(same) = as_written(&loaded.origin, options) {
        return same;
    }
    translation::translate_loaded(loaded, options, spirea_wgsl_out::translate)
}

#[cfg(feature = "wgsl-in")]
fn as_written(origin: &crate::loaded::Origin, options: &Options) -> Option<Result<Translation, Error>> {
    let crate::loaded::Origin::Source(source) = origin else { return None };
    let (text, read) = source.as_wgsl().filter(|(_, read)| options.keep_wgsl(read.flip_y))?;
    let reflection = spirea_wgsl_out::reflect_as_written(&spirea_wgsl_in::describe(text)?, options)?;
    // The compiler's other warnings are about SPIR-V.
    let warnings = source.warnings.iter().filter(|it| it.code() != "wgsl-needs-host").cloned().collect();
    Some(match options.reflect.then_some(reflection).transpose() {
        Ok(reflection) => Ok(Translation { text: text.to_owned(), reflection, source_map: None, warnings }),
        Err(conflict) => {
            Err(Error { diagnostics: crate::Diagnostic::all_in(read.file_name.as_deref(), vec![conflict]) })
        }
    })
}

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
    translation::link(modules, options, spirea_wgsl_out::link)
}
