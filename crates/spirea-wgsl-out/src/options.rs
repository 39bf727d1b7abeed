//! What the caller can ask of a translation.

use std::collections::BTreeMap;

use spirea_back::descriptor::{Descriptor, Slot, Source};

use crate::formats::StorageFormat;

spirea_back::target_options! {
    /// How to translate. The default keeps every set and binding number, and gives WGSL that any WebGPU takes.
    #[cfg_attr(feature = "typescript", ts(rename = "WgslOptions"))]
    pub struct Options {
        /// Make push constants WGSL immediates, where their type allows, and not a uniform buffer.
        pub immediates: bool = false,
        /// Compute 16-bit floats in 32 bits, for a device without the `shader-f16` feature. Buffers keep their bytes.
        pub f16_as_f32: bool = false,
        /// Draw each point of a vertex shader that sets `PointSize` as an instanced quad, and give fragment shaders their
        /// `PointCoord`. The reflection says how to draw.
        pub point_quads: bool = false,
        /// Have vertex shaders pass their clip distances on, for a fragment shader that reads them. Linking sets this itself.
        pub clip_varyings: bool = false,
        /// The first of the three locations that carry built-ins to a fragment shader: two of clip distances, then `PointCoord`.
        // Eight clip distances take locations 14 and 15 of WebGPU's default 16.
        pub built_in_location: u32 = 11,
        /// Write each debug printf to a storage buffer, and do not drop it.
        pub debug_printf: bool = false,
        /// The group for each descriptor set that does not keep its number.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
        pub groups: BTreeMap<u32, u32> = BTreeMap::new(),
        /// The slot for each binding that is not to go where the rule puts it. These win over `groups`.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
        #[cfg_attr(feature = "typescript", ts(type = "Partial<Record<BindingKey, { group: number, binding: number }>>"))]
        pub slots: BTreeMap<Source, Slot> = BTreeMap::new(),
        /// What the module cannot say about its descriptors.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
        #[cfg_attr(feature = "typescript", ts(type = "Record<DescriptorKey, DescriptorOptions>"))]
        pub descriptors: BTreeMap<Descriptor, DescriptorOptions> = BTreeMap::new(),
        /// The format of each storage image or texel buffer that is written and has none of its own.
        pub storage_format: Option<StorageFormat> = None,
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
