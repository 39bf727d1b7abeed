#version 450
layout(binding = 2, offset = 8) uniform atomic_uint total;
layout(binding = 2) uniform atomic_uint pair[2];
layout(binding = 3) uniform atomic_uint left;
layout(packed, binding = 0) buffer Result { uint sum; };

void main() { sum = atomicCounterIncrement(total) + atomicCounter(pair[1]) + atomicCounterDecrement(left); }
