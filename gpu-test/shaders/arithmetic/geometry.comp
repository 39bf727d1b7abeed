// Vectors and matrices, with the scalar forms and the inverses that WGSL lacks.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    vec4 a = real(), b = real(), c = real();
    put(vec4(length(a), length(a.x), distance(a, b), distance(a.x, b.x)));
    put(vec4(cross(a.xyz, b.xyz), dot(a, b)));
    put(normalize(a)); put(faceforward(a, b, c)); put(reflect(a, normalize(b))); put(refract(normalize(a), normalize(b), 1.25));
    put(vec4(normalize(a.x), faceforward(a.x, b.x, c.x), reflect(a.x, b.x), refract(a.x / 4, sign(b.x), 0.75)));

    mat4 m = mat4(unit(), unit(), unit(), unit()) + mat4(3);
    mat4 inverse4 = inverse(m);
    mat3 inverse3 = inverse(mat3(m));
    for (int i = 0; i < 4; i++) put(inverse4[i]);
    for (int i = 0; i < 3; i++) put(inverse3[i]);
    put(vec4(inverse(mat2(m))));
    put(vec3(determinant(m), determinant(mat3(m)), determinant(mat2(m))));

    mat2x3 tall = outerProduct(a.xyz, b.xy);
    mat3x4 wide = mat3x4(a, b, c);
    put(m * a); put(a * m); put(tall * c.xy); put(c.xyz * tall); put((wide * tall)[1]); put((m * 0.5 - m / 4 + -m)[2]);
    put(matrixCompMult(m, inverse4)[1]);
    // Products of transposes are turned round.
    put(transpose(m) * a); put(b.xy * transpose(tall)); put((transpose(m) * transpose(inverse4))[3]);
    put((transpose(m) * inverse4)[0]); put(transpose(transpose(wide))[2]);
}
