// Random operands for a compute shader, and a place for each result. Bindings from 3 up are the shader's own.
#ifndef OWN_WORKGROUP_SIZE
layout(local_size_x = 16) in;
#endif
layout(binding = 0) readonly buffer Operands { vec4 operands[32][32]; };
layout(binding = 1) writeonly buffer Floats { vec4 floats[32][64]; };
layout(binding = 2) writeonly buffer Words { uvec4 words[32][64]; };

#define ID gl_GlobalInvocationID.x

uint taken = 0, float_count = 0, word_count = 0;

// From 0 to 1, from -4 to 4, and any bits at all.
vec4 unit() { return fract(operands[ID][taken++ % 32] * 7.0); }
vec4 real() { return unit() * 8.0 - 4.0; }
uvec4 bits() { return floatBitsToUint(operands[ID][taken++ % 32]) * 0x9e3779b9u; }
int below(int end) { return int((bits().x >> 8) % uint(end)); }

void put(vec4 v) { floats[ID][float_count++] = v; }
void put(vec3 v) { put(vec4(v, 0)); }
void put(vec2 v) { put(vec4(v, 0, 0)); }
void put(float v) { put(vec4(v)); }
void put(uvec4 v) { words[ID][word_count++] = v; }
void put(ivec4 v) { put(uvec4(v)); }
void put(bvec4 v) { put(uvec4(v)); }
void put(uint v) { put(uvec4(v)); }
void put(int v) { put(uvec4(v)); }
void put(bool v) { put(uvec4(v)); }
