enable subgroup_size_control; @compute @workgroup_size(8) @subgroup_size(8) fn f() {}
//> 1:74 SPIR-V cannot ask for a size of subgroup
//>     give it to the pipeline, in `VkPipelineShaderStageRequiredSubgroupSizeCreateInfo`

override n: u32;
@compute @workgroup_size(n) fn a() {}
//> 1:10 SPIR-V cannot say that a pipeline must set this override
//>     give it a default, or it is 1 unless specialization constant 0 is set

override n = 64;
@compute @workgroup_size(n) fn a() {}
@compute @workgroup_size(2) fn b() {}
//> 2:32 overrides size this workgroup and another differs, which needs the feature `maintenance4`
//>     enable it, or give each compute shader the same `@workgroup_size`

@group(0) @binding(0) var<uniform> u: mat3x2f;
@compute @workgroup_size(1) fn a() { _ = u; }
//> 1:36 this buffer is packed more closely than std140, which needs `uniformBufferStandardLayout`
//>     enable that feature, or compile for Vulkan 1.2, where every device has it

@group(0) @binding(0) var<uniform> u: array<f32, 4>;
@compute @workgroup_size(1) fn a() { _ = u; }
//> 1:36 this buffer is packed more closely than std140, which needs `uniformBufferStandardLayout`
//>     enable that feature, or compile for Vulkan 1.2, where every device has it
