enable subgroup_size_control; @compute @workgroup_size(8) @subgroup_size(8) fn f() {}
//> 1:74 SPIR-V cannot ask for a size of subgroup
//>     give it to the pipeline, in `VkPipelineShaderStageRequiredSubgroupSizeCreateInfo`
