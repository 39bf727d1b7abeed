//! The extensions of the language.

named! {
    /// An extension that a shader must ask for with `enable`.
    Enable:
    WideAtomics = "atomic_vec2u_min_max",
    ClipDistances = "clip_distances",
    DualSourceBlending = "dual_source_blending",
    F16 = "f16",
    PrimitiveIndex = "primitive_index",
    SubgroupSizeControl = "subgroup_size_control",
    Subgroups = "subgroups",
}

impl Enable {
    /// The feature that a device needs for it.
    pub fn feature(self) -> &'static str {
        match self {
            Self::WideAtomics => "atomic-vec2u-min-max",
            Self::ClipDistances => "clip-distances",
            Self::DualSourceBlending => "dual-source-blending",
            Self::F16 => "shader-f16",
            Self::PrimitiveIndex => "primitive-index",
            Self::SubgroupSizeControl => "subgroup-size-control",
            Self::Subgroups => "subgroups",
        }
    }
}

/// The extensions that are always on, which a shader may list with `requires`.
pub const LANGUAGE_EXTENSIONS: &[&str] = &[
    "buffer_view",
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];
