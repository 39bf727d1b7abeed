//! Reflection.

use spirea_reflect::data::Reflection;

use crate::{Error, Input, ValidateOptions};

/// How to [`reflect`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(default, deny_unknown_fields, rename_all = "camelCase")
)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ReflectOptions {
    /// The rules that the module must follow. The default accepts whatever some Vulkan device can run.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_val::deserialize_permissive"))]
    pub validation: ValidateOptions,
}

impl Default for ReflectOptions {
    fn default() -> Self {
        Self { validation: ValidateOptions::permissive_vulkan() }
    }
}

/// Validates a module, and describes its entry points, resources, layouts and constants.
///
/// # Errors
///
/// Those of [`validate`](crate::validate).
///
/// # Examples
///
/// ```
/// use spirea::reflection::DescriptorType;
/// use spirea::{Input, ReflectOptions, glsl};
///
/// let source = "#version 450
///     #pragma shader_stage(compute)
///     layout(set = 1, binding = 2) buffer Counter { uint count; };
///     void main() { count++; }";
/// let reflection = spirea::reflect(Input::glsl(source, &glsl::Options::default()), &ReflectOptions::default())?;
///
/// let counter = &reflection.descriptors[0];
/// assert_eq!((counter.set, counter.binding), (1, 2));
/// assert_eq!(counter.descriptor_type, DescriptorType::StorageBuffer);
/// assert_eq!(reflection.types[counter.type_index].name, "Counter");
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn reflect<'a>(module: impl Into<Input<'a>>, options: &ReflectOptions) -> Result<Reflection, Error> {
    Ok(spirea_reflect::reflect(&module.into().load(&options.validation)?.valid))
}
