// Right: each sum is rounded before the next operation, in vectors and matrices and through a variable.
// Given: 0 = 16777216.0 16777216.0 1.0 3.0
// Expect: 2 = 0.0 4.0 0.0 4.0
#version 450
layout(binding = 0) readonly buffer In { vec2 large, small; };
layout(binding = 2) buffer Out { vec2 of_vectors, of_matrices; };
void main() {
    precise vec2 sum = large;
    sum += small;
    sum -= large;
    of_vectors = sum;
    precise mat2 rest = (mat2(large, large) + mat2(small, small)) - mat2(large, large);
    of_matrices = rest[1];
}
