//! What each version has, and the extension that gives it to one that lacks it.

use spirea_diagnostic::codes;
use spirea_ir::Module;

use crate::version::Version;

codes! { pub:
    /// The chosen version of GLSL lacks a feature, and has no extension for it.
    ///
    /// The error names the first version that has it, which `--glsl-version` chooses.
    GLSL_VERSION = "glsl-output-version";
}

/// How one family of versions has a feature.
#[derive(Clone, Copy)]
struct Support {
    /// The first version that has it by itself.
    core: u16,
    /// The first that has it by `extension`.
    extended: u16,
    extension: &'static str,
}

const NEVER: u16 = u16::MAX;
const NONE: Support = since(NEVER);
const CORE: Support = since(0);

const fn since(core: u16) -> Support {
    Support { core, extended: NEVER, extension: "" }
}

const fn or(core: u16, extension: &'static str) -> Support {
    Support { core, extended: 0, extension }
}

const fn by(extension: &'static str) -> Support {
    or(NEVER, extension)
}

/// What ES 3.2 took in from the extensions of 3.1.
const fn es31(extension: &'static str) -> Support {
    Support { core: 320, extended: 310, extension }
}

const fn from(extended: u16, extension: &'static str) -> Support {
    Support { core: NEVER, extended, extension }
}

const fn subgroups(extension: &'static str) -> [Support; 3] {
    [by(extension), from(310, extension), by(extension)]
}

macro_rules! features {
    ($($variant:ident $what:literal: $support:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Feature {
            $($variant,)+
        }

        /// What each is called, and its support in OpenGL, in OpenGL ES and in Vulkan.
        static ROWS: &[(&str, [Support; 3])] = &[$(($what, $support)),+];
    };
}

features! {
    Bindings "`binding` qualifiers": [since(420), since(310), CORE];
    Offsets "`offset` qualifiers": [since(440), NONE, CORE];
    VaryingLocations "locations of varyings": [since(410), since(310), CORE];
    LoneInvariance "invariant output that meets a plain input": [since(420), CORE, CORE];
    DepthPromises "conservative depth": [since(420), NONE, CORE];
    IntegerMix "`mix` of integers": [since(450), since(310), CORE];
    BitFunctions "functions on bits": [since(400), since(310), CORE];
    FusedMultiplyAdd "`fma`": [since(400), since(320), CORE];
    HalfPacking "packing of 16-bit numbers": [since(420), CORE, CORE];
    DrawParameters "draw parameters": [since(460), NONE, CORE];
    ArraysOfArrays "arrays of arrays": [since(430), since(310), CORE];
    Compute "compute shaders": [or(430, "GL_ARB_compute_shader"), since(310), CORE];
    StorageBuffers "storage buffers": [or(430, "GL_ARB_shader_storage_buffer_object"), since(310), CORE];
    Images "storage images": [or(420, "GL_ARB_shader_image_load_store"), since(310), CORE];
    MemoryBarriers "memory barriers": [or(420, "GL_ARB_shader_image_load_store"), since(310), CORE];
    EarlyTests "early fragment tests": [or(420, "GL_ARB_shader_image_load_store"), since(310), CORE];
    ImageSize "size of a storage image": [or(430, "GL_ARB_shader_image_size"), since(310), CORE];
    ImageAtomics "image atomics": [or(420, "GL_ARB_shader_image_load_store"), es31("GL_OES_shader_image_atomic"), CORE];
    FloatExchange "exchange of a float in an image": [or(450, "GL_ARB_ES3_1_compatibility"), CORE, CORE];
    ImageFormats "storage images of this format": [CORE, from(310, "GL_NV_image_formats"), CORE];
    UnformattedWrites "storage images without a format": [CORE, NONE, CORE];
    UnformattedReads "reads of a storage image without a format":
        [by("GL_EXT_shader_image_load_formatted"), NONE, by("GL_EXT_shader_image_load_formatted")];
    MultisampledImages "multisampled storage images": [CORE, NONE, CORE];
    Multisampled "multisampled textures": [CORE, since(310), CORE];
    MultisampledArrays "arrays of multisampled textures": [CORE, es31("GL_OES_texture_storage_multisample_2d_array"), CORE];
    CubeArrays "cube map arrays": [or(400, "GL_ARB_texture_cube_map_array"), es31("GL_EXT_texture_cube_map_array"), CORE];
    TexelBuffers "texel buffers": [CORE, es31("GL_EXT_texture_buffer"), CORE];
    Rectangles "rectangle textures": [CORE, NONE, CORE];
    Gather "gathers": [or(400, "GL_ARB_gpu_shader5"), since(310), CORE];
    GatherOffsets "gathers at a variable offset": [or(400, "GL_ARB_gpu_shader5"), es31("GL_EXT_gpu_shader5"), CORE];
    VariableOffsets "samples at a variable offset": [NONE, NONE, by("GL_EXT_texture_offset_non_const")];
    ShadowLevels "comparison of this texture at a level or with a bias":
        [by("GL_EXT_texture_shadow_lod"), from(310, "GL_EXT_texture_shadow_lod"), by("GL_EXT_texture_shadow_lod")];
    ShadowArrayOffsets "comparison of an array at an offset":
        [or(430, "GL_EXT_texture_shadow_lod"), from(310, "GL_EXT_texture_shadow_lod"), CORE];
    QueryLevel "query of the level of detail": [or(400, "GL_ARB_texture_query_lod"), NONE, CORE];
    QueryLevels "query of a texture's levels": [or(430, "GL_ARB_texture_query_levels"), NONE, CORE];
    QuerySamples "query of a texture's samples": [or(450, "GL_ARB_shader_texture_image_samples"), NONE, CORE];
    MinLevel "least level of detail": [NONE, NONE, by("GL_ARB_sparse_texture_clamp")];
    Sparse "sparse textures": [NONE, NONE, by("GL_ARB_sparse_texture2")];
    Samplerless "textures without samplers": [NONE, NONE, by("GL_EXT_samplerless_texture_functions")];
    NonUniform "arrays of descriptors without a length": [NONE, NONE, by("GL_EXT_nonuniform_qualifier")];
    Heaps "descriptor heaps": [NONE, NONE, by("GL_EXT_descriptor_heap")];
    ScalarLayout "scalar layout": [NONE, NONE, by("GL_EXT_scalar_block_layout")];
    References "buffer device addresses": [NONE, NONE, by("GL_EXT_buffer_reference")];
    ReferencePairs "buffer device addresses": [NONE, NONE, by("GL_EXT_buffer_reference_uvec2")];
    RayQueries "ray queries": [NONE, NONE, by("GL_EXT_ray_query")];
    Printf "debug printf": [NONE, NONE, by("GL_EXT_debug_printf")];
    Demote "demotion": [NONE, NONE, by("GL_EXT_demote_to_helper_invocation")];
    Hints "hints on control flow": [NONE, NONE, by("GL_EXT_control_flow_attributes")];
    Doubles "64-bit floats": [or(400, "GL_ARB_gpu_shader_fp64"), NONE, CORE];
    DoubleAttributes "64-bit attributes": [or(410, "GL_ARB_vertex_attrib_64bit"), NONE, CORE];
    Float16 "16-bit floats": [NONE, NONE, by("GL_EXT_shader_explicit_arithmetic_types_float16")];
    Int8 "8-bit integers": [NONE, NONE, by("GL_EXT_shader_explicit_arithmetic_types_int8")];
    Int16 "16-bit integers": [NONE, NONE, by("GL_EXT_shader_explicit_arithmetic_types_int16")];
    Int64 "64-bit integers": [NONE, NONE, by("GL_EXT_shader_explicit_arithmetic_types_int64")];
    Int64Atomics "64-bit atomics": [NONE, NONE, by("GL_EXT_shader_atomic_int64")];
    NarrowAtomics "atomics of 8 or 16 bits": [NONE, NONE, NONE];
    FloatAtomics "atomics on floats here": [by("GL_NV_shader_atomic_float"), NONE, by("GL_EXT_shader_atomic_float")];
    MoreFloatAtomics "such atomics on floats here": [NONE, NONE, by("GL_EXT_shader_atomic_float2")];
    Precise "`precise`": [or(400, "GL_ARB_gpu_shader5"), es31("GL_EXT_gpu_shader5"), CORE];
    DerivativeControl "fine derivatives": [or(450, "GL_ARB_derivative_control"), NONE, CORE];
    Helpers "way to ask whether an invocation is a helper": [or(450, "GL_ARB_ES3_1_compatibility"), since(310), CORE];
    Linear "`noperspective`": [CORE, by("GL_NV_shader_noperspective_interpolation"), CORE];
    SampleInterpolation "interpolation at a sample or an offset":
        [or(400, "GL_ARB_gpu_shader5"), or(320, "GL_OES_shader_multisample_interpolation"), CORE];
    SampleVariables "built-ins of samples": [or(400, "GL_ARB_sample_shading"), or(320, "GL_OES_sample_variables"), CORE];
    SampleMaskInput "sample mask": [or(400, "GL_ARB_gpu_shader5"), or(320, "GL_OES_sample_variables"), CORE];
    DualSource "dual-source blending": [CORE, by("GL_EXT_blend_func_extended"), CORE];
    ClipDistances "clip distances": [CORE, by("GL_EXT_clip_cull_distance"), CORE];
    CullDistances "cull distances": [or(450, "GL_ARB_cull_distance"), by("GL_EXT_clip_cull_distance"), CORE];
    PrimitiveId "primitive's id": [CORE, es31("GL_EXT_geometry_shader"), CORE];
    LayerInput "layer as an input": [or(430, "GL_ARB_fragment_layer_viewport"), es31("GL_EXT_geometry_shader"), CORE];
    ViewportInput "viewport's index as an input": [or(430, "GL_ARB_fragment_layer_viewport"), NONE, CORE];
    LayerOutput "layer or viewport from a vertex shader":
        [by("GL_ARB_shader_viewport_layer_array"), NONE, by("GL_ARB_shader_viewport_layer_array")];
    StencilExport "stencil export": [by("GL_ARB_shader_stencil_export"), NONE, by("GL_ARB_shader_stencil_export")];
    PostDepthCoverage "coverage after the depth test":
        [from(420, "GL_ARB_post_depth_coverage"), NONE, by("GL_ARB_post_depth_coverage")];
    Multiview "multiview": [NONE, NONE, by("GL_EXT_multiview")];
    DeviceGroups "device groups": [NONE, NONE, by("GL_EXT_device_group")];
    ShadingRate "shading rates": [NONE, NONE, by("GL_EXT_fragment_shading_rate")];
    Density "fragment density": [NONE, NONE, by("GL_EXT_fragment_invocation_density")];
    Barycentrics "barycentrics": [NONE, NONE, by("GL_EXT_fragment_shader_barycentric")];
    Subgroups "subgroups": subgroups("GL_KHR_shader_subgroup_basic");
    Votes "subgroups": subgroups("GL_KHR_shader_subgroup_vote");
    Ballots "subgroups": subgroups("GL_KHR_shader_subgroup_ballot");
    Shuffles "subgroups": subgroups("GL_KHR_shader_subgroup_shuffle");
    RelativeShuffles "subgroups": subgroups("GL_KHR_shader_subgroup_shuffle_relative");
    Reductions "subgroups": subgroups("GL_KHR_shader_subgroup_arithmetic");
    Clusters "subgroups": subgroups("GL_KHR_shader_subgroup_clustered");
    Quads "subgroups": subgroups("GL_KHR_shader_subgroup_quad");
    SubgroupFloat16 "subgroups": [NONE, NONE, by("GL_EXT_shader_subgroup_extended_types_float16")];
    SubgroupInt8 "subgroups": [NONE, NONE, by("GL_EXT_shader_subgroup_extended_types_int8")];
    SubgroupInt16 "subgroups": [NONE, NONE, by("GL_EXT_shader_subgroup_extended_types_int16")];
    SubgroupInt64 "subgroups": [NONE, NONE, by("GL_EXT_shader_subgroup_extended_types_int64")];
}

impl Feature {
    fn support(self, version: Version) -> Support {
        ROWS[self as usize].1[usize::from(version.is_es()) + 2 * usize::from(version.is_vulkan())]
    }

    pub(crate) fn is_core(self, version: Version) -> bool {
        version.number() >= self.support(version).core
    }

    fn is_available(self, version: Version) -> bool {
        let Support { core, extended, .. } = self.support(version);
        version.number() >= core.min(extended)
    }
}

/// How WebGL 2 has an extension of OpenGL ES.
pub(crate) struct WebGlExtension {
    /// For `getExtension`.
    pub name: &'static str,
    /// For `#extension`, if that is not OpenGL ES's name.
    pub directive: Option<&'static str>,
}

pub(crate) fn webgl_extension(extension: &'static str) -> WebGlExtension {
    let (name, directive) = match extension {
        "GL_EXT_clip_cull_distance" => ("WEBGL_clip_cull_distance", Some("GL_ANGLE_clip_cull_distance")),
        "GL_EXT_blend_func_extended" => ("WEBGL_blend_func_extended", None),
        _ => (extension.trim_start_matches("GL_"), None),
    };
    WebGlExtension { name, directive }
}

/// The extensions that a translation has come to need.
pub(crate) struct Features {
    version: Version,
    allows_subgroups: bool,
    pub extensions: Vec<&'static str>,
}

impl Features {
    pub(crate) fn new(version: Version, allows_subgroups: bool) -> Self {
        Self { version, allows_subgroups, extensions: Vec::new() }
    }

    /// Whether the version has `feature` with no extension.
    pub(crate) fn has(&self, feature: Feature) -> bool {
        feature.is_core(self.version)
    }

    /// Whether it has it at all.
    pub(crate) fn can_have(&self, feature: Feature) -> bool {
        feature.is_available(self.version)
    }

    /// Takes the extension for `feature`, if it needs one. If there is none, refuses the current instruction and goes on.
    #[inline]
    pub(crate) fn need(&mut self, m: &mut Module, feature: Feature) {
        if !self.has(feature) {
            self.extend(m, feature);
        }
    }

    fn extend(&mut self, m: &mut Module, feature: Feature) {
        let extension = feature.support(self.version).extension;
        let is_held_back = feature == Feature::Subgroups && !self.allows_subgroups;
        if !self.can_have(feature) || is_held_back {
            self.refuse(m, feature);
        } else if !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
    }

    #[cold]
    fn refuse(&self, m: &mut Module, feature: Feature) {
        let having = || Version::ALL.iter().filter(|&&it| feature.is_available(it));
        let nearest = having().find(|it| it.is_es() == self.version.is_es()).or(having().next());
        let help = match nearest {
            _ if self.can_have(feature) => "`--subgroups` writes them for a driver with GL_KHR_shader_subgroup".into(),
            Some(version) => format!("build a variant of the shader without it, or use `--glsl-version {version}`"),
            None => "build a variant of the shader without it".into(),
        };
        let message = format!("{} has no {}", self.version.title(), ROWS[feature as usize].0);
        if !m.refusals.iter().any(|known| known.message == message) {
            m.refusals.push(m.refuse(GLSL_VERSION, message).help(help));
        }
    }
}
