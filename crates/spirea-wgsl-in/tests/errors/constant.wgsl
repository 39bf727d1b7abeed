const a: i32 = 2147483648;
//> 1:16 `i32` cannot hold 2147483648

const a: u32 = -1;
//> 1:16 `u32` cannot hold -1

const a = u32(-1);
//> 1:15 `u32` cannot hold -1

fn f() { let a = 1 << 40; }
//> 1:18 `i32` cannot hold 1099511627776

const a: f32 = 1e39;
//> 1:16 `f32` cannot hold 1e39

enable f16; const a = f16(70000i);
//> 1:27 `f16` cannot hold 70000

const a = 9223372036854775807 + 1;
//> 1:11 `{integer}` cannot hold 9223372036854775807 + 1

const a = -9223372036854775807 - 2;
//> 1:11 `{integer}` cannot hold -9223372036854775807 - 2

const a = 4611686018427387904 * 2;
//> 1:11 `{integer}` cannot hold 4611686018427387904 * 2

const a = 1e308 * 10;
//> 1:11 `{float}` cannot hold 1e308 * 10.0

const a = 3e38f + 3e38f;
//> 1:11 `f32` cannot hold 3e38 + 3e38

const a = 1.0 / 0.0;
//> 1:11 this divides by zero

const a = 1.0 % 0.0;
//> 1:11 this divides by zero

const a = 1 / 0;
//> 1:11 this divides by zero

fn f(a: u32) { _ = a / 0; }
//> 1:20 this divides by zero

fn f(a: vec2i) { _ = a % vec2(1, 0); }
//> 1:22 this divides by zero

fn f() { var a = 1; a /= 0; }
//> 1:21 this divides by zero

const a = i32(-2147483648) / -1;
//> 1:11 `i32` cannot hold -2147483648 / -1

const a = i32(-2147483648) % -1;
//> 1:11 `i32` cannot hold -2147483648 % -1

fn f(a: u32) { _ = a << 32; }
//> 1:20 `u32` cannot be shifted by more than 31 bits

fn f(a: i32) { _ = a >> 32; }
//> 1:20 `i32` cannot be shifted by more than 31 bits

const a = 1i << 31;
//> 1:11 `i32` cannot hold 1 << 31

const a = 2u << 31;
//> 1:11 `u32` cannot hold 2 << 31

const a = 1 << 63;
//> 1:11 `{integer}` cannot hold 1 << 63

const a = mat2x2(1e308, 0, 0, 0) * vec2(10, 0);
//> 1:11 `{float}` cannot hold 1e308 * 10.0

const a = sqrt(-1.0);
//> 1:11 `sqrt(-1.0)` has no value that `{float}` can hold

const a = inverseSqrt(0.0);
//> 1:11 `inverseSqrt(0.0)` has no value that `{float}` can hold

const a = log(0.0);
//> 1:11 `log(0.0)` has no value that `{float}` can hold

const a = log2(-1.0);
//> 1:11 `log2(-1.0)` has no value that `{float}` can hold

const a = acos(2.0);
//> 1:11 `acos(2.0)` has no value that `{float}` can hold

const a = asin(-2.0);
//> 1:11 `asin(-2.0)` has no value that `{float}` can hold

const a = acosh(0.5);
//> 1:11 `acosh(0.5)` has no value that `{float}` can hold

const a = atanh(1.0);
//> 1:11 `atanh(1.0)` has no value that `{float}` can hold

const a = exp(100f);
//> 1:11 `exp(100.0)` has no value that `f32` can hold

const a = pow(-2.0, 2.0);
//> 1:11 `pow(-2.0, 2.0)` has no value that `{float}` can hold

const a = normalize(vec2(0.0));
//> 1:11 a vector of length 0 has no direction

const a = length(vec2(1e30f));
//> 1:11 `f32` cannot hold 1e30 * 1e30

const a = fma(1e38f, 10f, 0f);
//> 1:11 `f32` cannot hold 1e38 * 10.0

const a = quantizeToF16(70000.0);
//> 1:11 `f16` cannot hold 70000.0

const a = pack2x16float(vec2(70000.0));
//> 1:11 `f16` cannot hold 70000.0

const a = unpack2x16float(0x7c00u);
//> 1:11 `f32` cannot hold inf

const a = bitcast<f32>(0x7f800000u);
//> 1:11 `f32` cannot hold inf

const a = bitcast<u32>(5000000000);
//> 1:24 `u32` cannot hold 5000000000

fn f(x: f32) { _ = clamp(x, 1.0, 0.0); }
//> 1:20 the lower bound 1.0 is above the upper bound 0.0

fn f(x: f32) { _ = smoothstep(1.0, 1.0, x); }
//> 1:20 both edges are 1.0

fn f(x: f32) { _ = ldexp(x, 129); }
//> 1:20 the exponent of `f32` can be at most 128

fn f(x: u32) { _ = extractBits(x, 30, 3); }
//> 1:20 3 bits from bit 30 do not fit in 32

fn f(x: u32) { _ = insertBits(x, x, 33, 0); }
//> 1:20 0 bits from bit 33 do not fit in 32

fn f(t: texture_2d<f32>, s: sampler) { _ = textureSample(t, s, vec2(0.0), vec2(8, 0)); }
//> 1:75 the offset must be from -8 to 7

fn f(t: texture_2d<f32>, s: sampler) { _ = textureGather(4, t, s, vec2(0.0)); }
//> 1:58 the component must be from 0 to 3

enable subgroups; fn f() { _ = subgroupBroadcast(1, 128); }
//> 1:53 the id of the invocation must be from 0 to 127

enable subgroups; fn f() { _ = quadBroadcast(1, 4); }
//> 1:49 the id of the invocation must be from 0 to 3

enable subgroups; fn f() { _ = subgroupShuffle(1, -1); }
//> 1:51 this argument must be from 0 to 127

enable subgroups; fn f() { _ = subgroupShuffleUp(1, 128); }
//> 1:53 this argument must be from 0 to 127

enable subgroups; fn f() { _ = subgroupShuffleDown(1, 128); }
//> 1:55 this argument must be from 0 to 127

enable subgroups; fn f() { _ = subgroupShuffleXor(1, 128); }
//> 1:54 this argument must be from 0 to 127

var<workgroup> a: buffer<16>; fn f() { _ = bufferView<u32>(&a, -4); }
//> 1:64 an offset cannot be negative

var<workgroup> a: buffer<16>; fn f() { _ = bufferView<u32>(&a, 2); }
//> 1:64 the offset of `u32` must be a multiple of 4

var<workgroup> a: buffer<16>; fn f() { _ = bufferView<u32>(&a, 16); }
//> 1:44 the buffer has 16 bytes, but its view needs 20

var<workgroup> a: buffer<16>; fn f(i: u32) { _ = bufferView<mat4x4f>(&a, i); }
//> 1:50 the buffer has 16 bytes, but its view needs 64

var<workgroup> a: buffer<16>; fn f() { _ = bufferArrayView<array<u32>>(&a, 0, -4); }
//> 1:79 a size cannot be negative

var<workgroup> a: buffer<16>; fn f() { _ = bufferArrayView<array<vec2u>>(&a, 0, 4); }
//> 1:81 `array<vec2<u32>>` needs at least 8 bytes

var<workgroup> a: buffer<16>; fn f() { _ = bufferArrayView<array<vec2u>>(&a, 0, 12); }
//> 1:81 12 bytes are not a whole number of elements of `array<vec2<u32>>`

var<workgroup> a: buffer<16>; fn f() { _ = bufferArrayView<array<u32>>(&a, 8, 12); }
//> 1:44 the buffer has 16 bytes, but its view needs 20

var<workgroup> a: buffer<16>; fn g(p: ptr<workgroup, buffer>) { _ = bufferView<u32>(p, 16); } fn f() { g(&a); }
//> 1:106 the buffer has 16 bytes, but its view needs 20

const a = i32(2147483648);
//> 1:15 `i32` cannot hold 2147483648

override a = 1; override b = a / 0;
//> 1:30 this divides by zero

fn f(a: i32) { _ = a / 0; }
//> 1:20 this divides by zero

fn f(a: u32) { _ = a % 0; }
//> 1:20 this divides by zero

const a = -2i << 31;
//> 1:11 `i32` cannot hold -2 << 31

const a = (-9223372036854775807 - 1) / -1;
//> 1:11 `{integer}` cannot hold -9223372036854775808 / -1

enable f16; const a = 60000h + 60000h;
//> 1:23 `f16` cannot hold 60000.0 + 60000.0

enable f16; const a = f16(70000f);
//> 1:27 `f16` cannot hold 70000.0

fn f(x: i32) { _ = extractBits(x, 1, 32); }
//> 1:20 32 bits from bit 1 do not fit in 32

enable f16; fn f(x: f16) { _ = ldexp(x, 17); }
//> 1:32 the exponent of `f16` can be at most 16

const a = ldexp(0.0, 1025);
//> 1:11 the exponent of `{float}` can be at most 1024

const a = false && array<bool, 1 + 1 / 0>()[0];
//> 1:36 this divides by zero

fn f(t: texture_2d<f32>, s: sampler) { _ = textureGather(-1, t, s, vec2f()); }
//> 1:58 the component must be from 0 to 3

fn f(t: texture_2d<f32>, s: sampler) { _ = textureGather(0, t, s, vec2f(), vec2(0, -9)); }
//> 1:76 the offset must be from -8 to 7

fn f(t: texture_depth_2d, s: sampler_comparison) { _ = textureGatherCompare(t, s, vec2f(), 0, vec2(8)); }
//> 1:95 the offset must be from -8 to 7

fn f(t: texture_2d<f32>, s: sampler) { _ = textureSampleBias(t, s, vec2f(), 0, vec2(-9)); }
//> 1:80 the offset must be from -8 to 7

fn f(t: texture_depth_2d, s: sampler_comparison) { _ = textureSampleCompare(t, s, vec2f(), 0, vec2(8)); }
//> 1:95 the offset must be from -8 to 7

fn f(t: texture_depth_2d, s: sampler_comparison) { _ = textureSampleCompareLevel(t, s, vec2f(), 0, vec2(-9)); }
//> 1:100 the offset must be from -8 to 7

fn f(t: texture_2d<f32>, s: sampler) { _ = textureSampleGrad(t, s, vec2f(), vec2f(), vec2f(), vec2(8)); }
//> 1:95 the offset must be from -8 to 7

fn f(t: texture_3d<f32>, s: sampler) { _ = textureSampleLevel(t, s, vec3f(), 0, vec3(0, 0, -9)); }
//> 1:81 the offset must be from -8 to 7

enable subgroups; fn f() { _ = subgroupShuffle(1, 128); }
//> 1:51 this argument must be from 0 to 127

fn f(p: ptr<storage, buffer>) { _ = bufferView<u32>(p, -4); }
//> 1:56 an offset cannot be negative

fn f(p: ptr<storage, buffer>) { _ = bufferView<vec4f>(p, 8); }
//> 1:58 the offset of `vec4<f32>` must be a multiple of 16

fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<array<u32>>(p, -4, 4); }
//> 1:68 an offset cannot be negative

fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<array<u32>>(p, 0, -4); }
//> 1:71 a size cannot be negative

fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<array<u32>>(p, 0, 0); }
//> 1:71 `array<u32>` needs at least 4 bytes

fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<array<u32>>(p, 2, 4); }
//> 1:68 the offset of `array<u32>` must be a multiple of 4

struct S { a: vec2u, b: array<vec3u> } fn f(p: ptr<storage, buffer>) { _ = bufferArrayView<S>(p, 0, 40); }
//> 1:101 40 bytes are not a whole number of elements of `S`

fn f(p: ptr<storage, buffer<16>>) { _ = bufferArrayView<array<u32>>(p, -4, 4); }
//> 1:72 an offset cannot be negative

fn f(p: ptr<storage, buffer<16>>) { _ = bufferArrayView<array<u32>>(p, 2, 4); }
//> 1:72 the offset of `array<u32>` must be a multiple of 4

fn f(p: ptr<storage, buffer<16>>, i: u32) { _ = bufferArrayView<array<u32>>(p, i, 20); }
//> 1:49 the buffer has 16 bytes, but its view needs 20

fn f(p: ptr<storage, buffer<16>>, n: u32) { _ = bufferArrayView<array<u32>>(p, 20, n); }
//> 1:49 the buffer has 16 bytes, but its view needs 24

fn f(p: ptr<storage, buffer<8>>, n: u32) { _ = bufferArrayView<array<vec4u>>(p, n, n); }
//> 1:48 the buffer has 8 bytes, but its view needs 16

const a = false && array<bool, 5000000000>()[0];
//> 1:32 `i32` cannot hold 5000000000

fn f(t: texture_2d<f32>, s: sampler) { _ = false && textureSample(t, s, vec2f(), vec2(1 / 0)).x > 0; }
//> 1:87 this divides by zero
