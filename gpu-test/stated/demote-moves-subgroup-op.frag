// Right: subgroupAdd runs before maybeDemote(), so it counts the invocations that are demoted afterwards.
// Expect: 2 = 2
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 2) buffer O { uint u[]; } o;
layout(location = 0) out vec4 color;
uint maybeDemote() { if (gl_FragCoord.y > 1.0) demote; return 0u; }
void main() { o.u[0] = subgroupAdd(1u) + maybeDemote(); color = vec4(1); }
