// With a[i] = i, o[0], o[1] and o[2] are each 1001.
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
struct Ray { uint seed; };
uint global;
uint next(inout uint seed) { return ++seed; }
void mix_in(inout uint seed, uint noise) { seed = seed * 100u + noise - 10u; }
void main() {
    uint local = a[10];
    Ray ray = Ray(a[10]);
    global = a[10];
    mix_in(local, next(local));
    mix_in(ray.seed, next(ray.seed));
    mix_in(global, next(global));
    o[0] = local; o[1] = ray.seed; o[2] = global;
}
