//! What the caller can ask of a translation.

use std::collections::BTreeMap;

use spirea_back::approximation::Approximation;
use spirea_back::descriptor::{Descriptor, Slot, Source};

use crate::formats::StorageFormat;

/// How to translate. The default keeps every set and binding number, and gives WGSL that any WebGPU takes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(default, deny_unknown_fields, rename_all = "camelCase")
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "WgslOptions", optional_fields))]
#[non_exhaustive]
pub struct Options {
    /// The rules that the module must follow. The default accepts whatever some Vulkan device can run.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_val::deserialize_permissive"))]
    pub validation: spirea_val::Options,
    /// Also describe the translation in WebGPU's terms.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub reflect: bool,
    /// Also map the WGSL to the lines of its source: those of a GLSL input, or those that a module records.
    pub source_map: bool,
    /// The names of the entry points to translate. With none, all are translated.
    pub entry_points: Vec<String>,
    /// Negate the Y of the position that a vertex shader writes. Y points down in Vulkan, and up in WebGPU.
    ///
    /// This is on by default, and draws what Vulkan draws with a viewport of positive height. Turn it off for a
    /// renderer whose Vulkan viewport has a negative height.
    pub flip_y: bool,
    /// Make push constants WGSL immediates, where their type allows, and not a uniform buffer.
    pub immediates: bool,
    /// Compute 16-bit floats in 32 bits, for a device without the `shader-f16` feature. Buffers keep their bytes.
    pub f16_as_f32: bool,
    /// Draw each point of a vertex shader that sets `PointSize` as an instanced quad, and give fragment shaders their
    /// `PointCoord`. The reflection says how to draw.
    pub point_quads: bool,
    /// Have vertex shaders pass their clip distances on, for a fragment shader that reads them. Linking sets this itself.
    pub clip_varyings: bool,
    /// The first of the three locations that carry built-ins to a fragment shader: two of clip distances, then `PointCoord`.
    pub built_in_location: u32,
    /// Write each debug printf to a storage buffer, and do not drop it.
    pub debug_printf: bool,
    /// Leave the resources that no entry point uses out of the WGSL and the layout.
    pub drop_unused: bool,
    /// Refuse even the approximations that are on by default, unless they are in `allow`.
    pub strict: bool,
    /// The approximations to make, with a warning, and not refuse.
    #[cfg_attr(feature = "typescript", ts(type = "Approximation[]"))]
    pub allow: Vec<Approximation>,
    /// New defaults for specialization constants, by id. A Boolean is 0 or 1.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
    pub spec_constants: BTreeMap<u32, f64>,
    /// The group for each descriptor set that does not keep its number.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
    pub groups: BTreeMap<u32, u32>,
    /// The slot for each binding that is not to go where the rule puts it. These win over `groups`.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
    #[cfg_attr(feature = "typescript", ts(type = "Partial<Record<BindingKey, { group: number, binding: number }>>"))]
    pub slots: BTreeMap<Source, Slot>,
    /// What the module cannot say about its descriptors.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
    #[cfg_attr(feature = "typescript", ts(type = "Record<DescriptorKey, DescriptorOptions>"))]
    pub descriptors: BTreeMap<Descriptor, DescriptorOptions>,
    /// The format of each storage image or texel buffer that is written and has none of its own.
    pub storage_format: Option<StorageFormat>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            validation: spirea_val::Options::permissive_vulkan(),
            entry_points: Vec::new(),
            reflect: false,
            source_map: false,
            flip_y: true,
            immediates: false,
            f16_as_f32: false,
            point_quads: false,
            clip_varyings: false,
            // Eight clip distances take locations 14 and 15 of WebGPU's default 16.
            built_in_location: 11,
            debug_printf: false,
            drop_unused: false,
            strict: false,
            allow: Vec::new(),
            spec_constants: BTreeMap::new(),
            groups: BTreeMap::new(),
            slots: BTreeMap::new(),
            descriptors: BTreeMap::new(),
            storage_format: None,
        }
    }
}

/// What the host knows about one descriptor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(default, deny_unknown_fields, rename_all = "camelCase")
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct DescriptorOptions {
    /// The texture has a depth format, though the shader never compares with it.
    pub is_depth: bool,
    /// The texture has a format that cannot be filtered.
    pub is_unfilterable: bool,
    /// The buffer is bound with a dynamic offset.
    pub has_dynamic_offset: bool,
    /// The storage image is kept in a buffer, as it must be if any shader uses it atomically.
    pub is_image_buffer: bool,
    /// The format of a storage image or a texel buffer that has none in the module.
    pub storage_format: Option<StorageFormat>,
    /// The length of an array of descriptors that has none in the module.
    pub array_length: Option<u32>,
}
