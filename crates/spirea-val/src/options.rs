//! What the caller can change about the rules.

use spirea_spirv::TargetEnv;

/// Which rules a module must follow. The default is universal SPIR-V 1.6 with nothing relaxed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(rename = "ValidateOptions", rename_all = "camelCase", optional_fields)
)]
#[non_exhaustive]
pub struct Options {
    /// The environment that will take the module.
    #[cfg_attr(feature = "typescript", ts(type = "TargetEnv"))]
    pub target_env: TargetEnv,
    /// How large the parts of a module may be.
    pub limits: Limits,
    /// Allow variables that hold pointers, and functions that return them, under logical addressing.
    pub relax_logical_pointer: bool,
    /// Lay blocks out as `VK_KHR_relaxed_block_layout` allows. Vulkan 1.1 and later always do.
    pub relax_block_layout: bool,
    /// Allow std430 in uniform buffers, as the `uniformBufferStandardLayout` feature does.
    pub uniform_buffer_standard_layout: bool,
    /// Align members only to their scalars, as the `scalarBlockLayout` feature does.
    pub scalar_block_layout: bool,
    /// The same for workgroup blocks, as the `workgroupMemoryExplicitLayoutScalarBlockLayout` feature does.
    pub workgroup_scalar_block_layout: bool,
    /// Do not check the alignment and overlap of block members.
    pub skip_block_layout: bool,
    /// Allow storing a struct through a pointer to another struct type of the same layout.
    pub relax_struct_store: bool,
    /// Allow `LocalSizeId` before Vulkan 1.3, as the `maintenance4` feature does.
    pub allow_local_size_id: bool,
    /// Allow the `Offset` image operand outside gathers, as the `maintenance8` feature does.
    pub allow_offset_texture_operand: bool,
    /// Allow bit-field instructions on integers that are not 32 bits wide, as the `maintenance9` feature does.
    pub allow_vulkan_32_bit_bitwise: bool,
    /// Allow what an HLSL compiler writes before it legalizes a module.
    pub before_hlsl_legalization: bool,
    /// The layout of buffer and acceleration structure descriptors in a descriptor heap.
    pub buffer_descriptor_layout: Option<DescriptorLayout>,
    /// The layout of image descriptors in a descriptor heap.
    pub image_descriptor_layout: Option<DescriptorLayout>,
    /// The layout of sampler descriptors in a descriptor heap.
    pub sampler_descriptor_layout: Option<DescriptorLayout>,
    /// The layout of tensor descriptors in a descriptor heap.
    pub tensor_descriptor_layout: Option<DescriptorLayout>,
}

impl Options {
    /// The rules of `target_env`, with nothing relaxed.
    pub fn new(target_env: TargetEnv) -> Self {
        Self {
            target_env,
            limits: Limits::default(),
            relax_logical_pointer: false,
            relax_block_layout: false,
            uniform_buffer_standard_layout: false,
            scalar_block_layout: false,
            workgroup_scalar_block_layout: false,
            skip_block_layout: false,
            relax_struct_store: false,
            allow_local_size_id: false,
            allow_offset_texture_operand: false,
            allow_vulkan_32_bit_bitwise: false,
            before_hlsl_legalization: false,
            buffer_descriptor_layout: None,
            image_descriptor_layout: None,
            sampler_descriptor_layout: None,
            tensor_descriptor_layout: None,
        }
    }

    /// Accepts whatever some Vulkan device can run: the newest version, with every optional relaxation.
    pub fn permissive_vulkan() -> Self {
        Self {
            scalar_block_layout: true,
            workgroup_scalar_block_layout: true,
            allow_offset_texture_operand: true,
            allow_vulkan_32_bit_bitwise: true,
            ..Self::new(TargetEnv::Vulkan1_4)
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new(TargetEnv::Universal1_6)
    }
}

/// The largest allowed counts. The defaults are the universal limits of the specification.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(default, deny_unknown_fields, rename_all = "camelCase")
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ValidateLimits"))]
#[non_exhaustive]
pub struct Limits {
    /// Members of one struct.
    pub struct_members: u32,
    /// Structs inside one another.
    pub struct_depth: u32,
    /// Variables in the `Function` storage class.
    pub local_variables: u32,
    /// Variables in any other storage class.
    pub global_variables: u32,
    /// Cases of one switch.
    pub switch_branches: u32,
    /// Parameters of one function.
    pub function_args: u32,
    /// Control-flow constructs inside one another.
    pub control_flow_nesting_depth: u32,
    /// Indices of one access chain.
    pub access_chain_indexes: u32,
    /// The id bound in the header.
    pub id_bound: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_args: 255,
            control_flow_nesting_depth: 1023,
            access_chain_indexes: 255,
            id_bound: 4_194_303,
        }
    }
}

/// The bytes that one kind of descriptor takes in a descriptor heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(deny_unknown_fields))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DescriptorLayout {
    /// In bytes.
    pub size: u32,
    /// In bytes.
    pub alignment: u32,
}
