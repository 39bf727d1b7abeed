// What WGSL defines and SPIR-V does not.
struct Data { i: vec2i, u: u32, f: f32 }
@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1) fn main() {
    let i = data.i;
    let u = data.u;
    let f = data.f;
    data.i = i / i.yx + i % 3;
    data.u = u % u + u / 3 + (u << u) + (u >> (u & 7)) + extractBits(u, u, 4) + countTrailingZeros(u) + u32(f);
    data.f = smoothstep(f, 0, 0.5) + clamp(f, f, 1) + clamp(f, 0, 1);
    data.i.yx += unpack4xI8(u).xw;
}
