//! Reflection.

use spirea_reflect::data::Reflection;

use crate::{Error, Input, ValidateOptions};

/// Validates a module, and describes its entry points, resources, layouts and constants.
///
/// [`ValidateOptions::permissive_vulkan`] accepts whatever some Vulkan device can run.
///
/// ```
/// use spirea::reflection::{DescriptorType, Stage};
/// use spirea::{Input, ValidateOptions};
///
/// # let text = include_str!("../../../examples/lit.frag.spvasm");
/// let reflection = spirea::reflect(Input::assembly(text), &ValidateOptions::permissive_vulkan())?;
/// assert_eq!(reflection.entry_points[0].stage, Stage::Fragment);
///
/// let scene = &reflection.descriptors[0];
/// assert_eq!((scene.set, scene.binding), (0, 0));
/// assert_eq!(scene.descriptor_type, DescriptorType::UniformBuffer);
/// assert_eq!(reflection.types[scene.type_index].name, "Scene");
/// # Ok::<(), spirea::Error>(())
/// ```
pub fn reflect<'a>(module: impl Into<Input<'a>>, options: &ValidateOptions) -> Result<Reflection, Error> {
    let input = module.into().load(options)?;
    Ok(spirea_reflect::reflect(&input.validate(options)?))
}
