//! What the caller can ask of a translation.

use std::collections::BTreeMap;

use spirea_back::descriptor::{Descriptor, Source};
use spirea_ir::Stage;

use crate::version::Version;

spirea_back::target_options! {
    /// How to translate. The default is GLSL 4.50 that draws the texels and the depths that Vulkan does.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslOutputOptions"))]
    pub struct OutputOptions {
        /// The version to write.
        #[cfg_attr(
            feature = "typescript",
            ts(type = "'330' | '400' | '410' | '420' | '430' | '440' | '450' | '460' | '300es' | '310es' | '320es' | 'vulkan'")
        )]
        pub version: Version = Version::default(),
        /// The stage of the entry point to translate, where several have one name.
        pub stage: Option<ShaderStage> = None,
        /// Move the depth of a position from Vulkan's range to OpenGL's, which starts at -1.
        ///
        /// Turn it off for a host that calls `glClipControl` with `ZERO_TO_ONE`. It does nothing for Vulkan.
        pub remap_depth: bool = true,
        /// Turn `gl_PointCoord` over, so that it grows with the rows of the framebuffer as Vulkan's does.
        pub flip_point_coord: bool = true,
        /// End the names of a vertex shader's blocks, samplers and images in `_vs`.
        ///
        /// OpenGL takes two stages' uniforms of one name for the same uniform, and does not link them if they differ.
        pub suffix_vertex_uniforms: bool = true,
        /// Write subgroup operations for OpenGL too, whose driver must then have `GL_KHR_shader_subgroup`.
        pub subgroups: bool = false,
        /// The binding point or the unit for each resource that is not to go where the rule puts it.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
        #[cfg_attr(feature = "typescript", ts(type = "Partial<Record<BindingKey, number>>"))]
        pub slots: BTreeMap<Source, u32> = BTreeMap::new(),
        /// The length, in OpenGL, of each array of descriptors that has none in the module.
        #[cfg_attr(feature = "serde", serde(deserialize_with = "spirea_back::parsed::keys"))]
        #[cfg_attr(feature = "typescript", ts(type = "Record<DescriptorKey, number>"))]
        pub array_lengths: BTreeMap<Descriptor, u32> = BTreeMap::new(),
    }
}

/// A stage that has a translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "camelCase"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "GlslShaderStage"))]
#[non_exhaustive]
pub enum ShaderStage {
    /// `VERTEX_SHADER`
    Vertex,
    /// `FRAGMENT_SHADER`
    Fragment,
    /// `COMPUTE_SHADER`
    Compute,
}

impl ShaderStage {
    pub(crate) fn of(stage: Stage) -> Option<Self> {
        match stage {
            Stage::Vertex => Some(Self::Vertex),
            Stage::Fragment => Some(Self::Fragment),
            Stage::Compute => Some(Self::Compute),
            Stage::Other(_) => None,
        }
    }
}
