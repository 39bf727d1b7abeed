const a = array<i32, select(1, 2, 3 > 2)>(1, 2); const_assert a[1] >= 2;

fn f(a: i32, b: i32) { _ = a < b || b > a; _ = a--b; _ = --a; }

alias A = array<vec2<f32,>,2,>; fn f(a: A,) { f32_(); } fn f32_() {}

const Δέλτα = 1; const _a = Δέλτα; /* /* a */ */ // b

const_assert 0x1p-149f > 0 && 0x.8p1 == 1 && 1.e1 == 10 && 01.5 == 1.5 && 0x1f == 31 && 1e-500 == 0;

const_assert 2147483647i + 1 == -2147483648 && 0u - 1 == 4294967295 && -7 % 3 == -1 && -7 / 2 == -3;

const_assert (1 >> 64) == 0 && (-1 >> 64) == -1 && (0 << 64) == 0 && (-1i << 31) == -2147483648;

const_assert i32(1e10f) == 2147483520 && i32(1e10) == 2147483647 && u32(-1.0) == 0 && u32(-1i) == 4294967295;

const_assert !(false && 1 / 0 == 0) && (true || array(1)[1] == 0);

const_assert bitcast<u32>(4000000000) == 4000000000 && bitcast<u32>(-1) == 0xffffffff && bitcast<f32>(0x3f800000) == 1;

enable f16; const_assert bitcast<u32>(vec2h(1, -2)) == 0xc0003c00 && all(bitcast<vec2h>(0xc0003c00u) == vec2(1, -2));

const_assert all(mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10) == vec3(41, 52, 63)) && all(vec3(1, 0, 1) * mat2x3(1, 2, 3, 4, 5, 6) == vec2(4, 10));

const_assert all(transpose(mat2x3(1, 2, 3, 4, 5, 6))[2] == vec2(3, 6)) && determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4)) == 18;

const_assert frexp(48.0).fract == 0.75 && frexp(48.0).exp == 6 && modf(-5.25).whole == -5 && ldexp(0.75, 6) == 48;

const_assert round(2.5) == 2 && fract(-0.25) == 0.75 && sign(-3) == -1 && smoothstep(2, 0, 0.5) == 0.84375 && mix(2, 4, 0.25) == 2.5;

const_assert all(cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1)) && distance(vec2(3, 0), vec2(0, 4)) == 5 && all(reflect(vec2(1, -1), vec2(0, 1)) == vec2(1));

const_assert all(refract(vec2(0, -1), vec2(0, 1), 0.5) == vec2(0, -1)) && all(faceForward(vec2(1), vec2(1), vec2(1)) == vec2(-1));

const_assert extractBits(0xf0i, 4, 4) == -1 && extractBits(0xf0u, 4, 4) == 15 && insertBits(0u, 7, 30, 2) == 0xc0000000 && extractBits(1u, 32, 0) == 0;

const_assert firstLeadingBit(-2) == 0 && firstLeadingBit(0u) == 0xffffffff && firstTrailingBit(8) == 3 && countLeadingZeros(0) == 32;

const_assert pack4x8snorm(vec4(1, -1, 0, 2)) == 0x7f00817f && unpack2x16snorm(0x8000).x == -1 && pack4xI8Clamp(vec4(300, -300, 1, -1)) == 0xff01807f;

const_assert dot4I8Packed(0xff02, 0x0303) == 3 && dot4U8Packed(0xff02, 0x0303) == 771 && unpack4xI8(0x80).x == -128;

const parts = frexp(vec2(1.0)); fn f(i: i32) { let a = array(parts, parts)[i].exp; let b: vec2i = a; }

fn f(n: u32) { let a: i32 = 1 << n; let b: f32 = array(1.0, 2)[n]; }

fn f() { let sin = 1; let f32 = sin; { let sin = sin + f32; } }

struct S { @builtin(position) a: vec4f, @builtin(position) b: vec4f, @location(0) c: i32 }

override n = 2; var<workgroup> a: array<f32, n>; fn g(p: ptr<workgroup, array<f32, (n)>>) {} fn f() { g(&a); }

fn f() -> i32 { loop { return 1; continuing { break if true; } } }

fn f() -> i32 { switch 1 { case 1u, default, { return 1; } } }

fn f(a: bool) { loop { let b = a; if a { continue; } continuing { loop { break; } switch 1 { default { break; } } break if b; } } }

fn g(a: ptr<function, i32>, b: ptr<function, i32>) -> i32 { return *a + *b; } fn f() { var v = 1; _ = g(&v, &v); }

fn g(a: ptr<function, i32>, b: ptr<function, i32>) { *a = 1; } fn f() { var v = 1; g(&v, &v); }

@group(0) @binding(0) var a: sampler; @group(0) @binding(0) var b: sampler; @fragment fn f() { _ = a; } @fragment fn g() { _ = b; }

var<private> p = true; fn f() { if p {} loop { if p { break; } } workgroupBarrier(); }

var<private> p = true; fn f() { var a = p; a = true; if a { workgroupBarrier(); } }

var<private> p = true; fn f() { var a = true; if true { a = p; return; } if a { workgroupBarrier(); } }

var<private> p = 1; fn f() { var a = vec2(p); a.yx = vec2(1); if a.x == 1 { workgroupBarrier(); } }

var<private> p = true; fn g(a: ptr<function, bool>) { *a = true; } fn f() { var a = p; g(&a); if a { workgroupBarrier(); } }

var<private> p = true; fn f() { if p { discard; } _ = dpdx(1.0); }

var<private> p = true; fn f() { return; if p { workgroupBarrier(); } }

var<private> p = true; fn f() { if p @diagnostic(off, derivative_uniformity) { _ = dpdx(1.0); } }

var<workgroup> w: i32; fn f() { if workgroupUniformLoad(&w) == 0 { workgroupBarrier(); } }

@group(0) @binding(0) var<storage, read_write> a: array<i32>; fn f() { if arrayLength(&a) > 1 { workgroupBarrier(); } }

enable subgroups; @compute @workgroup_size(4) fn f(@builtin(subgroup_id) i: u32) { if subgroupAny(i == 0) { _ = subgroupAdd(1); } }

const a = 0x0p99999999999999999999;

const été_́ = 1;

const_assert -(-9223372036854775807 - 1) < 0;

const a = false && 1 / 0 == array<i32, select(1, 2, false && 1 / 0 == 0)>()[0];

fn f(p: ptr<storage, buffer>) { _ = false && bufferArrayView<array<u32>>(p, 2, 4 / 0)[0] == 1; }

alias P = ptr<workgroup, array<u32>>; alias R = ptr<workgroup, array<bool>>; alias Q = ptr<storage, array<atomic<u32>>, read_write>;

struct S { a: f32, b: array<f32, 2> } struct T { s: S, c: f32 } @group(0) @binding(0) var<uniform> u: T;

var<workgroup> a: array<i32, 2>; fn g(p: ptr<workgroup, i32>) {} fn f() { g(&a[1]); }
