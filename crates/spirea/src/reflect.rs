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
/// ```
/// use spirea::reflection::{DescriptorType, Stage};
/// use spirea::{Input, ReflectOptions};
///
/// # let text = include_str!("../../../examples/lit.frag.spvasm");
/// let reflection = spirea::reflect(Input::assembly(text), &ReflectOptions::default())?;
/// assert_eq!(reflection.entry_points[0].stage, Stage::Fragment);
///
/// let scene = &reflection.descriptors[0];
/// assert_eq!((scene.set, scene.binding), (0, 0));
/// assert_eq!(scene.descriptor_type, DescriptorType::UniformBuffer);
/// assert_eq!(reflection.types[scene.type_index].name, "Scene");
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn reflect<'a>(module: impl Into<Input<'a>>, options: &ReflectOptions) -> Result<Reflection, Error> {
    let input = module.into().load(&options.validation)?;
    Ok(spirea_reflect::reflect(&input.validate(&options.validation)?))
}
