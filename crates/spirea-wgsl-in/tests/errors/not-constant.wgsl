fn f() { let a = 1; const b = a; }
//> 1:31 the initializer of a `const` must be a const-expression

override a = 1; const b = a;
//> 1:27 the initializer of a `const` must be a const-expression

const a = dpdx(1.0);
//> 1:11 the initializer of a `const` must be a const-expression

fn g() -> i32 { return 1; } const a = g();
//> 1:39 `g` can be called only in a function's body

var<private> a = 1; var<private> b = a;
//> 1:38 `a` is a variable, which only a function's body can use

var<private> a = dpdx(1.0);
//> 1:18 the initializer of a `var<private>` must be a const-expression or an override-expression

override a = dpdx(1.0);
//> 1:14 the initializer of an `override` must be a const-expression or an override-expression

fn f() { let n = 2; var a: array<f32, n>; }
//> 1:39 a length must be a const-expression or an override-expression

override a = true; const_assert a;
//> 1:33 an assertion must be a const-expression

override a = 1; fn f() { switch 1 { case a, default {} } }
//> 1:42 a case must be a const-expression

override a = 1; @group(a) @binding(0) var s: sampler;
//> 1:24 the argument of `@group` must be a const-expression

fn f(t: texture_2d<f32>, s: sampler, o: vec2i) { _ = textureSample(t, s, vec2(0.0), o); }
//> 1:85 the offset must be a const-expression

fn f(t: texture_2d<f32>, s: sampler, c: i32) { _ = textureGather(c, t, s, vec2(0.0)); }
//> 1:66 the component must be a const-expression

enable subgroups; fn f(i: u32) { _ = subgroupBroadcast(1, i); }
//> 1:59 the id of the invocation must be a const-expression

enable subgroups; fn f(i: u32) { _ = quadBroadcast(1, i); }
//> 1:55 the id of the invocation must be a const-expression

override n = 4; struct S { @align(n) a: i32 }
//> 1:35 the argument of `@align` must be a const-expression

override n = 4; struct S { @size(n) a: i32 }
//> 1:34 the argument of `@size` must be a const-expression

override n = 0; struct S { @location(n) a: f32 }
//> 1:38 the argument of `@location` must be a const-expression

override n = 0; @group(0) @binding(n) var s: sampler;
//> 1:36 the argument of `@binding` must be a const-expression

override n = 0; @id(n) override a = 1;
//> 1:21 the argument of `@id` must be a const-expression

enable dual_source_blending; override n = 0; struct S { @location(0) @blend_src(n) a: f32 }
//> 1:81 the argument of `@blend_src` must be a const-expression

enable subgroup_size_control; @compute @workgroup_size(4) @subgroup_size(u32(dpdx(4.0))) fn f() {}
//> 1:74 a subgroup's size must be a const-expression or an override-expression

@compute @workgroup_size(u32(dpdx(1.0))) fn f() {}
//> 1:26 a workgroup's size must be a const-expression or an override-expression

alias A = buffer<u32(dpdx(4.0))>;
//> 1:18 a length must be a const-expression or an override-expression

fn f(t: texture_2d<f32>, s: sampler, o: vec2i) { _ = textureGather(0, t, s, vec2f(), o); }
//> 1:86 the offset must be a const-expression

fn f(t: texture_depth_2d, s: sampler_comparison, o: vec2i) { _ = textureGatherCompare(t, s, vec2f(), 0, o); }
//> 1:105 the offset must be a const-expression

fn f(t: texture_2d<f32>, s: sampler, o: vec2i) { _ = textureSampleBias(t, s, vec2f(), 0, o); }
//> 1:90 the offset must be a const-expression

fn f(t: texture_depth_2d, s: sampler_comparison, o: vec2i) { _ = textureSampleCompare(t, s, vec2f(), 0, o); }
//> 1:105 the offset must be a const-expression

fn f(t: texture_depth_2d, s: sampler_comparison, o: vec2i) { _ = textureSampleCompareLevel(t, s, vec2f(), 0, o); }
//> 1:110 the offset must be a const-expression

fn f(t: texture_2d<f32>, s: sampler, o: vec2i) { _ = textureSampleGrad(t, s, vec2f(), vec2f(), vec2f(), o); }
//> 1:105 the offset must be a const-expression

override o = 1; fn f(t: texture_3d<f32>, s: sampler) { _ = textureSampleLevel(t, s, vec3f(), 0, vec3(o)); }
//> 1:97 the offset must be a const-expression
