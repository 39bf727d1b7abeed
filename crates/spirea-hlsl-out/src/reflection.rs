//! What a host needs to run a translation, in Direct3D's own terms.

use spirea_back::descriptor::Source;
use spirea_back::{records, words};

records! {
    /// How to compile one HLSL file, and how to make the root signature and the pipelines for it.
    #[cfg_attr(feature = "typescript", ts(rename = "HlslReflection"))]
    pub struct Reflection {
        /// In the module's order.
        pub entry_points: Vec<EntryPoint>,
        /// In order of range type, space and register. Linked modules give each descriptor the same register.
        pub bindings: Vec<Binding>,
        /// What the host must write to the constant buffer of draw parameters, in order of offset.
        pub draw_parameters: Vec<DrawParameter>,
        /// The specialization constants, which the code has fixed.
        pub constants: Vec<Constant>,
        /// The optional features that the device needs, each as what follows `D3D_SHADER_REQUIRES_`.
        pub requires: Vec<&'static str>,
        /// What DXC must be given besides the profile and the entry point. For FXC they are flags of `D3DCompile`.
        pub compiler_options: Vec<&'static str>,
    }

    /// One shader of the file.
    #[cfg_attr(feature = "typescript", ts(rename = "HlslEntryPoint"))]
    pub struct EntryPoint {
        /// Its function in the HLSL.
        pub name: String,
        /// Its name in the module.
        pub source_name: String,
        /// What to compile it for, such as `ps_6_0`.
        pub profile: String,
        /// The `numthreads` of a compute shader.
        pub thread_group_size: Option<[u32; 3]>,
        /// Its input signature, in order.
        pub inputs: Vec<Parameter>,
        /// Its output signature, in order.
        pub outputs: Vec<Parameter>,
        /// Whether it draws points as quads. The host then draws a triangle strip of 4 vertices, with an instance for
        /// each point, and steps the points' vertex buffers by instance.
        pub draws_point_quads: bool,
    }

    /// An element of a signature. For a vertex shader's input, it gives a `D3D12_INPUT_ELEMENT_DESC` its semantic.
    #[cfg_attr(feature = "typescript", ts(rename = "HlslParameter"))]
    pub struct Parameter {
        /// Such as `TEXCOORD` or `SV_Target`.
        pub semantic_name: &'static str,
        /// The number after that.
        pub semantic_index: u32,
        /// Its `Location` in the module, unless it is a system value.
        pub location: Option<u32>,
        /// Its type in the HLSL, such as `float4`.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: String,
    }

    /// A `D3D12_DESCRIPTOR_RANGE` or `D3D12_ROOT_CONSTANTS`, with what to bind there.
    #[cfg_attr(feature = "typescript", ts(rename = "HlslBinding"))]
    pub struct Binding {
        /// Its variable in the HLSL.
        pub name: String,
        /// What Vulkan would have bound.
        pub source: Source,
        /// The class of its register.
        pub range_type: RangeType,
        /// The number of its first register.
        pub base_shader_register: u32,
        /// Its space, which is 0 in model 5.0.
        pub register_space: u32,
        /// How many registers it takes. An unbounded array has no number.
        pub num_descriptors: Option<u32>,
        /// Of a shader resource or unordered access view, as what follows `D3D12_SRV_DIMENSION_` or `D3D12_UAV_DIMENSION_`.
        pub view_dimension: Option<&'static str>,
        /// Whether the view is a raw one, of `DXGI_FORMAT_R32_TYPELESS`.
        pub is_raw: bool,
        /// Whether the sampler needs a comparison filter.
        pub is_comparison: bool,
        /// The bytes that a buffer must have at least, with one element of an array that has no length.
        pub min_size: Option<u32>,
        /// For push constants and draw parameters, how many root constants they are. A constant buffer serves as well.
        pub num_32_bit_values: Option<u32>,
        /// Of a subpass input, the `InputAttachmentIndex` whose texture this is.
        pub input_attachment: Option<u32>,
    }

    /// A member of the constant buffer of draw parameters that the module reads.
    #[cfg_attr(feature = "typescript", ts(rename = "HlslDrawParameter"))]
    pub struct DrawParameter {
        /// Such as `base_vertex`.
        pub name: &'static str,
        /// In bytes.
        pub offset: u32,
        /// Its type in the HLSL.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: String,
    }

    /// A specialization constant. `spec_constants` gives it another value.
    #[cfg_attr(feature = "typescript", ts(rename = "HlslConstant"))]
    pub struct Constant {
        /// Its `SpecId`.
        pub id: u32,
        /// Its name in the module.
        pub name: String,
        /// A Boolean is 0 or 1.
        pub value: f64,
    }
}

words! {
    /// What follows `D3D12_DESCRIPTOR_RANGE_TYPE_`.
    #[derive(PartialOrd, Ord)]
    #[cfg_attr(feature = "typescript", ts(rename = "HlslRangeType"))]
    pub enum RangeType {
        /// A `t` register:
        Srv = "SRV",
        /// A `u` register:
        Uav = "UAV",
        /// A `b` register:
        Cbv = "CBV",
        /// An `s` register:
        Sampler = "SAMPLER",
    }
}

impl RangeType {
    /// The letter of its registers.
    pub fn letter(self) -> &'static str {
        ["t", "u", "b", "s"][self as usize]
    }
}
