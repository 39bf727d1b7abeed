// The Vulkan memory model.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
#include "../include/compute.glsl"

layout(binding = 3) workgroupcoherent buffer Exchange { vec4 exchange[32]; };

void main() {
    exchange[ID] = real();
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer,
        gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);
    put(exchange[ID ^ 9]);
}
