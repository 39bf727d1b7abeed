// Every atomic, on plain structs, vectors, words and workgroup memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#include "../include/compute.glsl"

struct Cell { uint count; int level; float weight; uvec2 pair; float plain; };
layout(binding = 3, std430) buffer Cells { Cell cells[32]; uint total; };
layout(binding = 4, scalar) buffer Packed { float shift; Cell tight[32]; };
shared Cell locals[16];
shared uint local_total;

#define EXERCISE(cell) \
    put(uvec4(atomicAdd(cell.count, u.x), atomicMin(cell.count, u.y), atomicMax(cell.count, u.z), atomicAnd(cell.count, u.w))); \
    put(uvec4(atomicOr(cell.count, u.x), atomicXor(cell.count, u.y), atomicExchange(cell.count, u.z & 1), 0)); \
    put(uvec4(atomicCompSwap(cell.count, 1u, u.w), atomicAdd(cell.pair[u.x >> 31], u.y), 0, 0)); \
    put(ivec4(atomicMin(cell.level, s.x), atomicMax(cell.level, s.y), atomicAdd(cell.level, s.z), 0)); \
    put(vec4(atomicAdd(cell.weight, f.x), atomicMin(cell.weight, f.y), atomicMax(cell.weight, f.z), atomicExchange(cell.weight, f.w))); \
    atomicStore(cell.level, atomicLoad(cell.level, gl_ScopeWorkgroup, 0, 0) ^ s.w, gl_ScopeWorkgroup, 0, 0)

void main() {
    uvec4 u = bits();
    ivec4 s = ivec4(bits());
    vec4 f = real();
    uint own = gl_LocalInvocationIndex;
    locals[own] = cells[ID];
    if (own == 0) local_total = 0;
    barrier();
    EXERCISE(cells[ID]);
    EXERCISE(tight[ID]);
    EXERCISE(locals[own]);
    atomicAdd(total, u.x);
    atomicAdd(local_total, u.y);
    barrier();
    put(local_total);
    Cell copy = locals[15 - own];
    put(vec4(copy.weight, copy.plain, copy.count & 255, copy.pair.y & 255));
}
