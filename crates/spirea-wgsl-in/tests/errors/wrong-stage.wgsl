@compute @workgroup_size(1) fn f() { discard; }
//> 1:38 a compute shader cannot use `discard`
//>     `f`: this entry point reaches it

fn g() { _ = dpdx(1.0); } @compute @workgroup_size(1) fn f() { g(); }
//> 1:14 a compute shader cannot use `dpdx`
//>     `f`: this entry point reaches it

@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler; @vertex fn f() -> @builtin(position) vec4f { return textureSample(t, s, vec2f()); }
//> 1:137 a vertex shader cannot use `textureSample`
//>     `f`: this entry point reaches it

@fragment fn f() { workgroupBarrier(); }
//> 1:20 a fragment shader cannot use `workgroupBarrier`
//>     `f`: this entry point reaches it

var<workgroup> a: i32; @fragment fn f() { _ = &a; }
//> 1:48 a fragment shader cannot use the workgroup variable `a`
//>     `f`: this entry point reaches it

@group(0) @binding(0) var<storage, read_write> a: vec4f; @vertex fn f() -> @builtin(position) vec4f { return a; }
//> 1:110 a vertex shader cannot use the writable buffer `a`
//>     `f`: this entry point reaches it

@group(0) @binding(0) var t: texture_storage_2d<r32uint, write>; @vertex fn f() -> @builtin(position) vec4f { _ = t; return vec4f(); }
//> 1:115 a vertex shader cannot use the writable texture `t`
//>     `f`: this entry point reaches it

enable subgroups; @vertex fn f() -> @builtin(position) vec4f { return subgroupAdd(vec4f()); }
//> 1:71 a vertex shader cannot use `subgroupAdd`
//>     `f`: this entry point reaches it

@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler; @compute @workgroup_size(1) fn f() { _ = textureSampleBias(t, s, vec2f(), 0); }
//> 1:126 a compute shader cannot use `textureSampleBias`
//>     `f`: this entry point reaches it

@group(0) @binding(0) var t: texture_depth_2d; @group(0) @binding(1) var s: sampler_comparison; @compute @workgroup_size(1) fn f() { _ = textureSampleCompare(t, s, vec2f(), 0); }
//> 1:138 a compute shader cannot use `textureSampleCompare`
//>     `f`: this entry point reaches it

@group(0) @binding(0) var<storage, read_write> a: atomic<u32>; @vertex fn f() -> @builtin(position) vec4f { atomicAdd(&a, 1); return vec4f(); }
//> 1:120 a vertex shader cannot use the writable buffer `a`
//>     `f`: this entry point reaches it

@fragment fn f() { storageBarrier(); }
//> 1:20 a fragment shader cannot use `storageBarrier`
//>     `f`: this entry point reaches it

@fragment fn f() { textureBarrier(); }
//> 1:20 a fragment shader cannot use `textureBarrier`
//>     `f`: this entry point reaches it

enable subgroups; @vertex fn f() -> @builtin(position) vec4f { return quadSwapX(vec4f()); }
//> 1:71 a vertex shader cannot use `quadSwapX`
//>     `f`: this entry point reaches it
