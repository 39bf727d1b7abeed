@compute @workgroup_size(4) fn f(@builtin(local_invocation_index) i: u32) { if i == 0 { workgroupBarrier(); } }
//> 1:89 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `i`: 1. the input `i` may differ between invocations
//>     `i == 0`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

@fragment fn f(@location(0) a: f32) {
    let b = a * 2;
    if b > 0 {
        return;
    }
    _ = dpdx(a);
}
//> 6:9 `dpdx` must be called in uniform control flow, but only some invocations may reach it
//>     `a`: 1. the input `a` may differ between invocations
//>     `b`: 2. so `b` may differ
//>     `b > 0`: 3. so invocations may go different ways here
//>     make the call before the invocations part, or allow it with `@diagnostic(off, derivative_uniformity)`

var<private> p = true; fn f() { _ = p && dpdx(1.0) > 0; }
//> 1:42 `dpdx` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     make the call before the invocations part, or allow it with `@diagnostic(off, derivative_uniformity)`

var<private> p = 1; fn f() { switch p { default { storageBarrier(); } } }
//> 1:51 `storageBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn f() { loop { workgroupBarrier(); if p { break; } } }
//> 1:40 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn f() { loop { workgroupBarrier(); continuing { break if p; } } }
//> 1:40 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn f() { for (var i = 0; i < 2; i++) { if p { continue; } workgroupBarrier(); } }
//> 1:82 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = 1; fn f() { var a = 0; var b = 0; for (var i = 0; i < 4; i++) { if a == 0 { workgroupBarrier(); } a = b; b = p; } }
//> 1:94 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `b`: 2. so `b` may differ
//>     `a`: 3. so `a` may differ
//>     `a == 0`: 4. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn f() { var a = 0; if p { a = 1; } if a == 0 { workgroupBarrier(); } }
//> 1:72 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     `a`: 3. so `a` may differ
//>     `a == 0`: 4. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = 1; fn f() { var a = vec2(p); a.x = 0; if a.x == 0 { workgroupBarrier(); } }
//> 1:70 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `a`: 2. so `a` may differ
//>     `a.x`: 3. so `a` may differ
//>     `a.x == 0`: 4. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = 1; fn f() { var a = 0; loop { a = p; if true { break; } a = 0; } if a == 0 { workgroupBarrier(); } }
//> 1:95 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `a`: 2. so `a` may differ
//>     `a == 0`: 3. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn f() { if !(false && p) { workgroupBarrier(); } }
//> 1:52 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `!(false && p)`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn g() { workgroupBarrier(); } fn f() { if p { g(); } }
//> 1:33 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     `g()`: 3. and `g` leads to `workgroupBarrier`
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn g(a: bool) { if a { workgroupBarrier(); } } fn f() { g(p); }
//> 1:47 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. and `g` leads to `workgroupBarrier`
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn g() -> bool { return p; } fn f() { if g() { workgroupBarrier(); } }
//> 1:71 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `g()`: 1. the result of `g` may differ between invocations
//>     `g()`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn g(a: ptr<function, bool>) { *a = p; } fn f() { var a = true; g(&a); if a { workgroupBarrier(); } }
//> 1:102 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `&a`: 1. what `g` writes here may differ between invocations
//>     `a`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn g(a: ptr<function, bool>) { if *a { workgroupBarrier(); } } fn f() { var a = p; g(&a); }
//> 1:63 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `a`: 2. so `a` may differ
//>     `&a`: 3. and `g` leads to `workgroupBarrier`
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = 1; var<workgroup> a: array<i32, 2>; fn f() { _ = workgroupUniformLoad(&a[p]); }
//> 1:88 this argument of `workgroupUniformLoad` must be uniform, but may differ between invocations
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     give every invocation the same argument

var<workgroup> a: atomic<i32>; fn f() { if atomicLoad(&a) == 0 { workgroupBarrier(); } }
//> 1:66 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `atomicLoad(&a)`: 1. the result of `atomicLoad` may differ between invocations
//>     `atomicLoad(&a) == 0`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

fn f(t: texture_storage_1d<r32uint, read_write>) { if textureLoad(t, 0).x == 0 { textureBarrier(); } }
//> 1:82 `textureBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `textureLoad(t, 0)`: 1. the result of `textureLoad` may differ between invocations
//>     `textureLoad(t, 0).x == 0`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

fn f(t: texture_2d<f32>, s: sampler) { if dpdx(1.0) > 0 { _ = textureSample(t, s, vec2f()); } }
//> 1:63 `textureSample` must be called in uniform control flow, but only some invocations may reach it
//>     `dpdx(1.0)`: 1. the result of `dpdx` may differ between invocations
//>     `dpdx(1.0) > 0`: 2. so invocations may go different ways here
//>     make the call before the invocations part, or allow it with `@diagnostic(off, derivative_uniformity)`

struct S { @builtin(workgroup_id) g: vec3u, @builtin(local_invocation_index) i: u32 } @compute @workgroup_size(4) fn f(s: S) { if s.g.x == 0 { workgroupBarrier(); } }
//> 1:144 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `s`: 1. the input `s` may differ between invocations
//>     `s.g.x == 0`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

diagnostic(off, derivative_uniformity); var<private> p = true; fn f() { @diagnostic(error, derivative_uniformity) if p { _ = dpdx(1.0); } }
//> 1:126 `dpdx` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     make the call before the invocations part, or allow it with `@diagnostic(off, derivative_uniformity)`

enable subgroups; fn f() { if subgroupElect() { _ = subgroupAdd(1); } }
//> 1:53 `subgroupAdd` must be called in uniform control flow, but only some invocations may reach it
//>     `subgroupElect()`: 1. the result of `subgroupElect` may differ between invocations
//>     `subgroupElect()`: 2. so invocations may go different ways here
//>     make the call before the invocations part, or allow it with `@diagnostic(off, subgroup_uniformity)`

enable subgroups; fn f() { if subgroupAny(true) { workgroupBarrier(); } }
//> 1:51 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `subgroupAny(true)`: 1. the result of `subgroupAny` may differ between invocations
//>     `subgroupAny(true)`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

enable subgroups; var<private> p = 1u; fn f() { _ = subgroupShuffleXor(1, p); }
//> 1:75 this argument of `subgroupShuffleXor` must be uniform, but may differ between invocations
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     give every invocation the same argument, or allow it with `@diagnostic(off, subgroup_uniformity)`

enable subgroups; @fragment fn f(@builtin(subgroup_size) n: u32) { if n == 4 { _ = dpdx(1.0); } }
//> 1:84 `dpdx` must be called in uniform control flow, but only some invocations may reach it
//>     `n`: 1. the input `n` may differ between invocations
//>     `n == 4`: 2. so invocations may go different ways here
//>     make the call before the invocations part, or allow it with `@diagnostic(off, derivative_uniformity)`

diagnostic(warning, derivative_uniformity); var<private> p = true; fn f() { if p { _ = dpdx(1.0); } }
//> 1:88 `dpdx` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     make the call before the invocations part, or allow it with `@diagnostic(off, derivative_uniformity)`

@compute @workgroup_size(4) fn f(@builtin(workgroup_index) i: u32) { if i == 0 { workgroupBarrier(); } }
//> 1:82 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `i`: 1. the input `i` may differ between invocations
//>     `i == 0`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

enable subgroups; var<private> p = true; fn f() { if subgroupAny(p) { _ = subgroupAdd(1); } }
//> 1:75 `subgroupAdd` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `subgroupAny(p)`: 2. so invocations may go different ways here
//>     make the call before the invocations part, or allow it with `@diagnostic(off, subgroup_uniformity)`

var<private> p = 1; var<workgroup> a: array<atomic<i32>, 2>; fn f() { _ = workgroupUniformLoad(&a[p]); }
//> 1:96 this argument of `workgroupUniformLoad` must be uniform, but may differ between invocations
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     give every invocation the same argument

var<private> p = true; var<workgroup> a: i32; fn f() { if p { _ = workgroupUniformLoad(&a); } }
//> 1:67 `workgroupUniformLoad` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `p`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn g(a: bool) -> bool { return a; } fn f() { if g(p) { workgroupBarrier(); } }
//> 1:79 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `g(p)`: 2. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it

var<private> p = true; fn g(a: ptr<function, bool>) -> bool { return *a; } fn f() { var a = p; if g(&a) { workgroupBarrier(); } }
//> 1:107 `workgroupBarrier` must be called in uniform control flow, but only some invocations may reach it
//>     `p`: 1. `p` can be written, so invocations may read different values
//>     `a`: 2. so `a` may differ
//>     `g(&a)`: 3. so invocations may go different ways here
//>     move the call to where every invocation of the workgroup reaches it
