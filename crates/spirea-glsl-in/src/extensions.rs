//! The extensions of GLSL, and which of them are enabled where.

use spirea_spirv::Version;

use crate::source::Span;

/// The profiles in which an extension's name is a macro that is defined as 1, if it is supported.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Predefined {
    Never,
    Desktop,
    Es,
    Always,
}

struct Row {
    extension: Extension,
    name: &'static str,
    predefined: Predefined,
    min_spirv: Version,
    implies: &'static [Extension],
}

macro_rules! extensions {
    (@spirv) => { Version::V1_0 };
    (@spirv $version:ident) => { Version::$version };
    ($($name:ident: $predefined:ident $(, spirv $version:ident)? $(=> [$($implied:ident),+])?;)+) => {
        /// An extension, spelt as in the source without its `GL_`. It displays with it.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Extension {
            $($name,)+
        }

        const COUNT: usize = [$(Extension::$name),+].len();

        static TABLE: [Row; COUNT] = [$(Row {
            extension: Extension::$name,
            name: concat!("GL_", stringify!($name)),
            predefined: Predefined::$predefined,
            min_spirv: extensions!(@spirv $($version)?),
            implies: &[$($(Extension::$implied),+)?],
        }),+];
    };
}

// In order of name, for a binary search.
extensions! {
    AMD_gcn_shader: Desktop;
    AMD_gpu_shader_half_float: Desktop;
    AMD_gpu_shader_half_float_fetch: Desktop;
    AMD_gpu_shader_int16: Desktop;
    AMD_shader_ballot: Desktop;
    AMD_shader_early_and_late_fragment_tests: Never;
    AMD_shader_explicit_vertex_parameter: Desktop;
    AMD_shader_fragment_mask: Desktop;
    AMD_shader_image_load_store_lod: Desktop;
    AMD_shader_trinary_minmax: Desktop;
    AMD_texture_gather_bias_lod: Desktop;
    ANDROID_extension_pack_es31a: Es => [
        KHR_blend_equation_advanced, OES_sample_variables, OES_shader_image_atomic,
        OES_shader_multisample_interpolation, OES_texture_storage_multisample_2d_array, EXT_geometry_shader,
        EXT_gpu_shader5, EXT_primitive_bounding_box, EXT_shader_io_blocks, EXT_tessellation_shader, EXT_texture_buffer,
        EXT_texture_cube_map_array
    ];
    ARB_compute_shader: Desktop;
    ARB_conservative_depth: Desktop;
    ARB_derivative_control: Desktop;
    ARB_draw_instanced: Desktop;
    ARB_enhanced_layouts: Desktop;
    ARB_explicit_attrib_location: Desktop;
    ARB_explicit_uniform_location: Desktop;
    ARB_fragment_coord_conventions: Desktop;
    ARB_fragment_shader_interlock: Desktop;
    ARB_gpu_shader5: Desktop;
    ARB_gpu_shader_fp64: Desktop;
    ARB_gpu_shader_int64: Desktop;
    ARB_post_depth_coverage: Desktop;
    ARB_sample_shading: Desktop;
    ARB_separate_shader_objects: Desktop;
    ARB_shader_atomic_counter_ops: Never;
    ARB_shader_atomic_counters: Desktop;
    ARB_shader_ballot: Desktop;
    ARB_shader_bit_encoding: Desktop;
    ARB_shader_clock: Never;
    ARB_shader_draw_parameters: Desktop;
    ARB_shader_group_vote: Desktop;
    ARB_shader_image_load_store: Desktop;
    ARB_shader_image_size: Desktop;
    ARB_shader_stencil_export: Desktop;
    ARB_shader_storage_buffer_object: Desktop;
    ARB_shader_texture_image_samples: Desktop;
    ARB_shader_texture_lod: Desktop;
    ARB_shader_viewport_layer_array: Never;
    ARB_shading_language_420pack: Desktop;
    ARB_shading_language_include: Never => [GOOGLE_cpp_style_line_directive];
    ARB_shading_language_packing: Desktop;
    ARB_sparse_texture2: Desktop;
    ARB_sparse_texture_clamp: Desktop;
    ARB_tessellation_shader: Desktop;
    ARB_texture_cube_map_array: Desktop;
    ARB_texture_gather: Desktop;
    ARB_texture_multisample: Desktop;
    ARB_texture_query_lod: Desktop;
    ARB_texture_rectangle: Desktop;
    ARB_uniform_buffer_object: Desktop;
    ARB_vertex_attrib_64bit: Desktop;
    ARB_viewport_array: Desktop;
    ARM_shader_core_builtins: Never;
    ARM_tensors: Desktop;
    ARM_tensors_bfloat16: Desktop;
    ARM_tensors_float_e4m3: Desktop;
    ARM_tensors_float_e5m2: Desktop;
    EXT_YUV_target: Es;
    EXT_abort: Desktop;
    EXT_bfloat16: Desktop;
    EXT_blend_func_extended: Es;
    EXT_buffer_reference: Desktop;
    EXT_buffer_reference2: Desktop => [EXT_buffer_reference];
    EXT_buffer_reference_uvec2: Desktop => [EXT_buffer_reference];
    EXT_conservative_depth: Es;
    EXT_control_flow_attributes: Desktop;
    EXT_control_flow_attributes2: Desktop;
    EXT_cooperative_matrix_maintenance1: Desktop, spirv V1_3;
    EXT_debug_printf: Desktop;
    EXT_demote_to_helper_invocation: Desktop;
    EXT_descriptor_heap: Always;
    EXT_device_group: Always;
    EXT_draw_instanced: Never;
    EXT_expect_assume: Never;
    EXT_float_e2m1: Desktop;
    EXT_float_e2m3: Desktop;
    EXT_float_e3m2: Desktop;
    EXT_float_e4m3: Desktop;
    EXT_float_e5m2: Desktop;
    EXT_float_mxint8: Desktop;
    EXT_float_ue8m0: Desktop;
    EXT_frag_depth: Es;
    EXT_fragment_invocation_density: Desktop;
    EXT_fragment_shader_barycentric: Desktop;
    EXT_fragment_shading_rate: Always;
    EXT_function_control_attributes: Desktop;
    EXT_geometry_point_size: Es;
    EXT_geometry_shader: Es => [EXT_shader_io_blocks];
    EXT_gpu_shader5: Es;
    EXT_integer_dot_product: Desktop;
    EXT_long_vector: Never;
    EXT_maximal_reconvergence: Always;
    EXT_mesh_shader: Desktop, spirv V1_4;
    EXT_multiview: Always;
    EXT_nontemporal_keyword: Always;
    EXT_nonuniform_qualifier: Desktop;
    EXT_null_initializer: Always;
    EXT_opacity_micromap: Never;
    EXT_opacity_micromap_ray_query_mode: Never;
    EXT_optional_input_attachment_index: Always;
    EXT_post_depth_coverage: Desktop;
    EXT_primitive_bounding_box: Es;
    EXT_ray_cull_mask: Desktop;
    EXT_ray_flags_primitive_culling: Desktop;
    EXT_ray_query: Desktop;
    EXT_ray_tracing: Desktop, spirv V1_4;
    EXT_ray_tracing_position_fetch: Desktop;
    EXT_samplerless_texture_functions: Desktop;
    EXT_scalar_block_layout: Desktop;
    EXT_shader_16bit_storage: Desktop;
    EXT_shader_64bit_indexing: Desktop;
    EXT_shader_8bit_storage: Desktop;
    EXT_shader_atomic_float: Desktop;
    EXT_shader_atomic_float2: Desktop;
    EXT_shader_atomic_int64: Desktop;
    EXT_shader_explicit_arithmetic_types: Desktop => [
        EXT_shader_explicit_arithmetic_types_int8, EXT_shader_explicit_arithmetic_types_int16,
        EXT_shader_explicit_arithmetic_types_int32, EXT_shader_explicit_arithmetic_types_int64,
        EXT_shader_explicit_arithmetic_types_float16, EXT_shader_explicit_arithmetic_types_float32,
        EXT_shader_explicit_arithmetic_types_float64
    ];
    EXT_shader_explicit_arithmetic_types_float16: Desktop;
    EXT_shader_explicit_arithmetic_types_float32: Desktop;
    EXT_shader_explicit_arithmetic_types_float64: Desktop;
    EXT_shader_explicit_arithmetic_types_int16: Desktop;
    EXT_shader_explicit_arithmetic_types_int32: Desktop;
    EXT_shader_explicit_arithmetic_types_int64: Desktop;
    EXT_shader_explicit_arithmetic_types_int8: Desktop;
    EXT_shader_image_int64: Desktop;
    EXT_shader_image_load_formatted: Desktop;
    EXT_shader_implicit_conversions: Es;
    EXT_shader_integer_mix: Always;
    EXT_shader_invocation_reorder: Desktop;
    EXT_shader_io_blocks: Es;
    EXT_shader_non_constant_global_initializers: Always;
    EXT_shader_quad_control: Desktop;
    EXT_shader_realtime_clock: Desktop;
    EXT_shader_subgroup_extended_types_float16: Desktop => [EXT_shader_explicit_arithmetic_types_float16];
    EXT_shader_subgroup_extended_types_int16: Desktop => [EXT_shader_explicit_arithmetic_types_int16];
    EXT_shader_subgroup_extended_types_int64: Desktop => [EXT_shader_explicit_arithmetic_types_int64];
    EXT_shader_subgroup_extended_types_int8: Desktop => [EXT_shader_explicit_arithmetic_types_int8];
    EXT_shader_texture_lod: Es;
    EXT_shader_tile_image: Never;
    EXT_shadow_samplers: Es;
    EXT_shared_memory_block: Desktop;
    EXT_spec_constant_composites: Desktop;
    EXT_spirv_intrinsics: Desktop;
    EXT_split_barrier: Always;
    EXT_structured_descriptor_heap: Always;
    EXT_subgroup_uniform_control_flow: Always;
    EXT_terminate_invocation: Always;
    EXT_tessellation_point_size: Es;
    EXT_tessellation_shader: Es => [EXT_shader_io_blocks];
    EXT_texture_array: Desktop;
    EXT_texture_buffer: Es;
    EXT_texture_cube_map_array: Es;
    EXT_texture_offset_non_const: Always;
    EXT_texture_shadow_lod: Never;
    EXT_uniform_buffer_unsized_array: Desktop;
    GOOGLE_cpp_style_line_directive: Always;
    GOOGLE_include_directive: Always => [GOOGLE_cpp_style_line_directive];
    INTEL_shader_integer_functions2: Desktop;
    KHR_blend_equation_advanced: Always;
    KHR_compute_shader_derivatives: Desktop;
    KHR_cooperative_matrix: Desktop;
    KHR_memory_scope_semantics: Never;
    KHR_shader_subgroup_arithmetic: Desktop => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_ballot: Desktop => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_basic: Desktop;
    KHR_shader_subgroup_clustered: Desktop => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_quad: Desktop => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_rotate: Never => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_shuffle: Desktop => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_shuffle_relative: Desktop => [KHR_shader_subgroup_basic];
    KHR_shader_subgroup_vote: Desktop => [KHR_shader_subgroup_basic];
    NVX_multiview_per_view_attributes: Never;
    NV_cluster_acceleration_structure: Never;
    NV_compute_shader_derivatives: Desktop;
    NV_conservative_raster_underestimation: Desktop;
    NV_cooperative_matrix: Desktop;
    NV_cooperative_matrix2: Desktop, spirv V1_6 => [KHR_cooperative_matrix];
    NV_cooperative_matrix_decode_vector: Desktop, spirv V1_6;
    NV_cooperative_vector: Never;
    NV_displacement_micromap: Never;
    NV_explicit_typecast: Desktop;
    NV_fragment_shader_barycentric: Desktop;
    NV_geometry_shader_passthrough: Desktop;
    NV_gpu_shader5: Desktop => [
        ARB_gpu_shader5, ARB_gpu_shader_int64, EXT_shader_explicit_arithmetic_types, EXT_texture_offset_non_const
    ];
    NV_integer_cooperative_matrix: Desktop => [NV_cooperative_matrix];
    NV_linear_swept_spheres: Never;
    NV_mesh_shader: Desktop;
    NV_push_constant_bank: Never;
    NV_ray_tracing: Desktop;
    NV_ray_tracing_motion_blur: Desktop, spirv V1_4;
    NV_sample_mask_override_coverage: Desktop;
    NV_shader_atomic_fp16_vector: Never;
    NV_shader_atomic_int64: Desktop;
    NV_shader_invocation_reorder: Desktop;
    NV_shader_noperspective_interpolation: Es;
    NV_shader_sm_builtins: Always;
    NV_shader_subgroup_partitioned: Desktop => [KHR_shader_subgroup_basic];
    NV_shader_texture_footprint: Desktop;
    NV_shading_rate_image: Desktop;
    NV_stereo_view_rendering: Never;
    NV_viewport_array2: Desktop;
    OES_EGL_image_external: Es;
    OES_EGL_image_external_essl3: Es;
    OES_geometry_point_size: Es;
    OES_geometry_shader: Es => [OES_shader_io_blocks];
    OES_gpu_shader5: Es;
    OES_primitive_bounding_box: Es;
    OES_sample_variables: Es;
    OES_shader_image_atomic: Es;
    OES_shader_io_blocks: Es;
    OES_shader_multisample_interpolation: Es;
    OES_standard_derivatives: Es;
    OES_tessellation_point_size: Es;
    OES_tessellation_shader: Es => [OES_shader_io_blocks];
    OES_texture_3D: Es;
    OES_texture_buffer: Es;
    OES_texture_cube_map_array: Es;
    OES_texture_storage_multisample_2d_array: Es;
    OVR_multiview: Always;
    OVR_multiview2: Always;
    QCOM_cooperative_matrix_conversion: Always;
    QCOM_image_processing: Always;
    QCOM_image_processing2: Always;
    QCOM_image_processing3: Always;
    QCOM_multiple_wait_queues: Always;
    QCOM_tile_shading: Always;
}

impl Extension {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.extension)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        TABLE.binary_search_by(|row| row.name.cmp(name)).ok().map(|index| TABLE[index].extension)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].name
    }

    /// What enabling it enables too.
    pub fn implies(self) -> &'static [Self] {
        TABLE[self as usize].implies
    }

    /// The oldest SPIR-V that a shader which enables it can be compiled to.
    pub fn min_spirv(self) -> Version {
        TABLE[self as usize].min_spirv
    }

    pub(crate) fn is_predefined(self, is_es: bool) -> bool {
        let own = if is_es { Predefined::Es } else { Predefined::Desktop };
        [own, Predefined::Always].contains(&TABLE[self as usize].predefined)
    }
}

impl std::fmt::Display for Extension {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExtensionSet([u64; COUNT.div_ceil(64)]);

impl ExtensionSet {
    /// The word that holds an extension, and its bit there.
    fn position(extension: Extension) -> (usize, u64) {
        (extension as usize / 64, 1 << (extension as usize % 64))
    }

    pub fn contains(&self, extension: Extension) -> bool {
        let (word, bit) = Self::position(extension);
        self.0[word] & bit != 0
    }

    pub fn contains_any(&self, extensions: &[Extension]) -> bool {
        extensions.iter().any(|&extension| self.contains(extension))
    }

    /// Adds or removes an extension, with all that it implies.
    pub(crate) fn set(&mut self, extension: Extension, is_enabled: bool) {
        let (word, bit) = Self::position(extension);
        self.0[word] = if is_enabled { self.0[word] | bit } else { self.0[word] & !bit };
        for &implied in extension.implies() {
            self.set(implied, is_enabled);
        }
    }
}

/// What the directives up to some line say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct State {
    pub enabled: ExtensionSet,
    /// Those of them that give a warning when they are used.
    pub warned: ExtensionSet,
}

/// What the `#extension` directives of a compilation said.
#[derive(Debug)]
pub struct Extensions {
    /// Each state that was ever in force. A token's span holds an index into this.
    states: Vec<State>,
    has_warned: bool,
    current: usize,
    requests: Vec<(Extension, Span)>,
}

impl Default for Extensions {
    fn default() -> Self {
        Self { states: vec![State::default()], has_warned: false, current: 0, requests: Vec::new() }
    }
}

impl Extensions {
    /// The extensions that are enabled at the token where `span` starts.
    pub fn at(&self, span: Span) -> &ExtensionSet {
        &self.states[span.extension_state()].enabled
    }

    /// The extensions that are enabled after the last directive.
    pub fn at_end(&self) -> &ExtensionSet {
        &self.states[self.current].enabled
    }

    pub(crate) fn state(&self) -> State {
        self.states[self.current]
    }

    /// Whether any directive said `warn`.
    pub(crate) fn has_warned(&self) -> bool {
        self.has_warned
    }

    /// The extension to warn of for a feature that any of `choices` gives, unless one gives it quietly.
    pub(crate) fn warned_at(&self, span: Span, choices: &[Extension]) -> Option<Extension> {
        let State { enabled, warned } = &self.states[span.extension_state()];
        let is_quiet = choices.iter().any(|&it| enabled.contains(it) && !warned.contains(it));
        choices.iter().copied().find(|&it| !is_quiet && warned.contains(it))
    }

    /// Each extension that a directive enabled by name, once, with the first place that did.
    pub fn requests(&self) -> &[(Extension, Span)] {
        &self.requests
    }

    pub(crate) fn request(&mut self, extension: Extension, span: Span) {
        if self.requests.iter().all(|&(known, _)| known != extension) {
            self.requests.push((extension, span));
        }
    }

    /// Puts `state` in force. This fails if spans have no room for another.
    pub(crate) fn switch_to(&mut self, state: State) -> Option<()> {
        let known = self.states.iter().position(|known| *known == state);
        self.current = known.or((self.states.len() < Span::EXTENSION_STATES).then_some(self.states.len()))?;
        if known.is_none() {
            self.states.push(state);
            self.has_warned |= state.warned != ExtensionSet::default();
        }
        Some(())
    }

    /// Records the set that is in force in a token's span.
    pub(crate) fn stamp(&self, span: Span) -> Span {
        span.with_extension_state(self.current)
    }
}

#[cfg(test)]
mod tests {
    use super::Extension;

    #[test]
    fn every_extension_is_found_by_its_name() {
        for extension in Extension::all() {
            assert_eq!(Extension::from_name(extension.name()), Some(extension));
        }
    }
}
