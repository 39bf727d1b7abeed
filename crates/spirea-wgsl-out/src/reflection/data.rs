//! What a host needs to run a translation, in WebGPU's own terms.
//!
//! With the `serde` feature these serialize in WebGPU's spelling, so that JavaScript can pass a [`Reflection`] to
//! `requestDevice` and a [`BindGroup`] to `createBindGroupLayout` as they are.

use std::collections::BTreeMap;

use spirea_back::descriptor::Source;
use spirea_back::printf::PrintFormat;
use spirea_back::{records, words};

use crate::formats::StorageFormat;

records! {
    /// How to make the device, the layout and the pipelines for one WGSL module.
    ///
    /// Modules that were linked have one layout, and the same features and limits.
    #[cfg_attr(feature = "typescript", ts(rename = "WgslReflection"))]
    pub struct Reflection {
        /// In the module's order.
        pub entry_points: Vec<EntryPoint>,
        /// By `@group`. A group that has no binding is here too, if a later one has.
        pub bind_groups: Vec<BindGroup>,
        /// The pipeline layout's `immediateSize`. It is 0 unless push constants became immediates.
        pub immediate_size: u32,
        /// The specialization constants that a pipeline can set.
        pub overrides: Vec<Override>,
        /// The specialization constants that it cannot, because an array's length depends on them.
        pub fixed_constants: Vec<FixedConstant>,
        /// What the host must write to the buffer of draw parameters, in order of offset.
        pub draw_parameters: Vec<DrawParameter>,
        /// The debug printfs that write to a buffer, for decoding that.
        pub print_formats: Vec<PrintFormat>,
        /// The `GPUFeatureName`s that the device needs.
        #[cfg_attr(feature = "typescript", ts(type = "Feature[]"))]
        pub required_features: Vec<&'static str>,
        /// The limits that must be above WebGPU's defaults, with every override at its default.
        pub required_limits: BTreeMap<&'static str, u64>,
        /// What `navigator.gpu.wgslLanguageFeatures` must have.
        pub language_features: Vec<&'static str>,
    }

    /// A `GPUBindGroupLayoutDescriptor`.
    #[derive(Default)]
    pub struct BindGroup {
        /// In order of binding.
        pub entries: Vec<Binding>,
    }

    /// A `GPUBindGroupLayoutEntry`, with what to bind there.
    pub struct Binding {
        /// Its `@binding`.
        pub binding: u32,
        /// The [`Stage::flag`] of each stage that uses it. It is 0 for one that is only declared.
        pub visibility: u32,
        /// What kind of resource it takes.
        #[cfg_attr(feature = "serde", serde(flatten))]
        pub layout: BindingLayout,
        /// Its variable in the WGSL. It has none if only another of the linked modules declares it.
        pub name: Option<String>,
        /// What Vulkan would have bound.
        pub source: Source,
        /// How the resource must differ from Vulkan's.
        pub changes: Vec<Change>,
        /// The format of the texels, in a buffer that stands for a texel buffer or an image.
        pub texel_format: Option<StorageFormat>,
    }

    /// A member of the uniform buffer of draw parameters that some shader reads.
    pub struct DrawParameter {
        /// Its name in the WGSL.
        #[cfg_attr(
            feature = "typescript",
            ts(type = "'base_vertex' | 'base_instance' | 'draw_index' | 'view_index' | 'viewport_size' | 'instance_index' | 'sample_count'")
        )]
        pub name: &'static str,
        /// In bytes.
        pub offset: u32,
    }

    /// How to draw the points of a vertex shader that makes quads of them.
    pub struct PointQuads {
        /// The pipeline's `GPUPrimitiveTopology`.
        #[cfg_attr(feature = "typescript", ts(type = "'triangle-strip'"))]
        pub topology: &'static str,
        /// The `vertexCount` of each draw, from vertex 0. Its instances are the points.
        pub vertex_count: u32,
        /// The `GPUVertexStepMode` of each buffer that has an element for each point.
        #[cfg_attr(feature = "typescript", ts(type = "'instance'"))]
        pub step_mode: &'static str,
        /// Where the draw parameters take the viewport's width and height in pixels, as two 32-bit floats.
        pub viewport_size_offset: u32,
    }

    /// A function that a pipeline can start at.
    #[cfg_attr(feature = "typescript", ts(rename = "WgslEntryPoint"))]
    pub struct EntryPoint {
        /// Its name in the WGSL, for `entryPoint`.
        pub name: String,
        /// Its name in the SPIR-V, which WGSL may not allow.
        pub source_name: String,
        /// Its stage.
        pub stage: Stage,
        /// Of a compute shader, with every override at its default.
        pub workgroup_size: Option<[u32; 3]>,
        /// Of a vertex shader that draws its points as quads.
        pub point_quads: Option<PointQuads>,
        /// The inputs of a vertex shader, in order of location.
        pub vertex_attributes: Vec<VertexAttribute>,
        /// The outputs of a vertex shader or the inputs of a fragment shader, in order of location.
        pub varyings: Vec<Varying>,
        /// The outputs of a fragment shader, in order of location.
        pub color_outputs: Vec<ColorOutput>,
        /// The built-in values that it reads, by their WGSL names.
        pub built_in_inputs: Vec<&'static str>,
        /// The built-in values that it writes, by their WGSL names.
        pub built_in_outputs: Vec<&'static str>,
    }

    /// A `GPUVertexAttribute`, but for its offset.
    pub struct VertexAttribute {
        /// Its `@location`.
        pub shader_location: u32,
        /// The `GPUVertexFormat` that is most like its type. Any format of that kind of number will do.
        #[cfg_attr(feature = "typescript", ts(type = "VertexFormat"))]
        pub format: &'static str,
        /// Its name in the source, which may be empty.
        pub name: String,
    }

    /// A value that passes from the vertex shader to the fragment shader.
    pub struct Varying {
        /// Its `@location`.
        pub location: u32,
        /// Its type, or that of each of its components.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: ScalarType,
        /// From 1 to 4.
        pub components: u32,
        /// `perspective`, `linear` or `flat`.
        #[cfg_attr(feature = "typescript", ts(type = "'perspective' | 'linear' | 'flat'"))]
        pub interpolation: &'static str,
        /// `center`, `centroid` or `sample`; `first` when it is flat.
        #[cfg_attr(feature = "typescript", ts(type = "'center' | 'centroid' | 'sample' | 'first'"))]
        pub sampling: &'static str,
        /// The built-in of SPIR-V that it carries, if it is none of the source's own.
        #[cfg_attr(feature = "typescript", ts(type = "'PointCoord' | 'ClipDistance' | null"))]
        pub carries: Option<&'static str>,
        /// Its name in the source, which may be empty.
        pub name: String,
    }

    /// What a fragment shader gives one colour attachment.
    pub struct ColorOutput {
        /// Its `@location`, which is the index of its target.
        pub location: u32,
        /// Its `@blend_src`, under dual-source blending.
        pub blend_source: Option<u32>,
        /// Its type, or that of each of its components.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: ScalarType,
        /// How many the WGSL gives. A translation gives 4, whatever its source declares, so the target may have any channels.
        pub components: u32,
        /// Its name in the source, which may be empty.
        pub name: String,
    }

    /// A specialization constant that is an `override`.
    pub struct Override {
        /// Its key in a stage's `constants`.
        pub key: String,
        /// Its `SpecId`.
        pub id: u32,
        /// Its name in the WGSL.
        pub name: String,
        /// Its type.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: ScalarType,
        /// Its value when the pipeline does not set it. A Boolean is 0 or 1. `None` if the pipeline must set it.
        pub default: Option<f64>,
        /// What the shader takes `default` for, where the source's default is not finite. No override of WGSL can be.
        #[cfg_attr(feature = "typescript", ts(type = "'Infinity' | '-Infinity' | 'NaN' | null"))]
        pub default_stands_for: Option<&'static str>,
        /// The values that the arrays which it sizes have room for. `None` if they have room for any.
        pub range: Option<OverrideRange>,
    }

    /// The values around an override's default that a pipeline can have, with every other override at its default.
    pub struct OverrideRange {
        /// The least.
        pub min: f64,
        /// The greatest.
        pub max: f64,
    }

    /// A specialization constant that is a literal in the WGSL.
    pub struct FixedConstant {
        /// Its `SpecId`.
        pub id: u32,
        /// Its name in the source, which may be empty.
        pub name: String,
        /// The value that it was given. A Boolean is 0 or 1.
        pub value: f64,
    }
}

/// The member of a `GPUBindGroupLayoutEntry` that says what it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "camelCase", rename_all_fields = "camelCase")
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum BindingLayout {
    /// A `GPUBufferBindingLayout`.
    #[non_exhaustive]
    Buffer {
        /// How the shader uses it.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        ty: BufferType,
        /// Whether the options say that it is bound with a dynamic offset.
        has_dynamic_offset: bool,
        /// The fewest bytes to bind, with one element of an array of unknown length.
        min_binding_size: u64,
    },
    /// A `GPUSamplerBindingLayout`.
    #[non_exhaustive]
    Sampler {
        /// What it may do.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        ty: SamplerType,
    },
    /// A `GPUTextureBindingLayout`.
    #[non_exhaustive]
    Texture {
        /// The formats that it may have.
        sample_type: SampleType,
        /// The dimension of the view.
        view_dimension: ViewDimension,
        /// Whether it has several samples in a texel.
        multisampled: bool,
    },
    /// A `GPUStorageTextureBindingLayout`.
    #[non_exhaustive]
    StorageTexture {
        /// How the shader uses it.
        access: StorageAccess,
        /// The format of the view.
        format: StorageFormat,
        /// The dimension of the view.
        view_dimension: ViewDimension,
    },
    /// A `GPUExternalTextureBindingLayout`. Only WGSL that is given as such has one.
    #[non_exhaustive]
    ExternalTexture {},
}

words! {
    /// A stage of a pipeline.
    #[cfg_attr(feature = "typescript", ts(rename = "WgslStage"))]
    pub enum Stage {
        Vertex = "vertex",
        Fragment = "fragment",
        Compute = "compute",
    }

    /// A scalar type of WGSL.
    pub enum ScalarType {
        Bool = "bool",
        I32 = "i32",
        U32 = "u32",
        F32 = "f32",
        F16 = "f16",
    }

    /// A `GPUBufferBindingType`.
    pub enum BufferType {
        Uniform = "uniform",
        Storage = "storage",
        ReadOnlyStorage = "read-only-storage",
    }

    /// A `GPUSamplerBindingType`.
    pub enum SamplerType {
        Filtering = "filtering",
        NonFiltering = "non-filtering",
        Comparison = "comparison",
    }

    /// A `GPUTextureSampleType`.
    pub enum SampleType {
        Float = "float",
        UnfilterableFloat = "unfilterable-float",
        Depth = "depth",
        Sint = "sint",
        Uint = "uint",
    }

    /// A `GPUTextureViewDimension`.
    pub enum ViewDimension {
        D1 = "1d",
        D2 = "2d",
        D2Array = "2d-array",
        Cube = "cube",
        CubeArray = "cube-array",
        D3 = "3d",
    }

    /// A `GPUStorageTextureAccess`.
    pub enum StorageAccess {
        ReadOnly = "read-only",
        WriteOnly = "write-only",
        ReadWrite = "read-write",
    }

    /// A way in which what WebGPU binds differs from what Vulkan does.
    pub enum Change {
        /// Bind the attachment as a texture, in a later render pass than the one that draws to it.
        InputAttachmentAsTexture = "input-attachment-as-texture",
        /// The storage image has no format and is only read, so its texture needs `TEXTURE_BINDING`.
        StorageImageAsTexture = "storage-image-as-texture",
        /// Make the 1D image a 2D texture that is one texel high.
        D1AsD2 = "1d-as-2d",
        /// View the faces of the cube as layers.
        CubeAsD2Array = "cube-as-2d-array",
        /// Bind the bytes of the texel buffer's view as a storage buffer.
        TexelBufferAsBuffer = "texel-buffer-as-buffer",
        /// Keep the image in a storage buffer: its width, height, depth and row length as four `u32`s, then its rows.
        ImageAsBuffer = "image-as-buffer",
        /// Give the sampler's state in a uniform buffer: three address modes as `u32`s, then its two clamps as `f32`s.
        SamplerAsBuffer = "sampler-as-buffer",
    }
}

impl Stage {
    /// Its `GPUShaderStage` flag.
    pub fn flag(self) -> u32 {
        1 << self as u32
    }
}
