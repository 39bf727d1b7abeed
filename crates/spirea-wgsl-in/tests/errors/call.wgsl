fn g(a: i32) {} fn f() { g(); }
//> 1:26 `g` takes 1 argument, but is given 0
//>     `g`: declared here

@fragment fn g() {} fn f() { g(); }
//> 1:30 `g` is an entry point, which cannot be called

@must_use fn g() -> i32 { return 1; } fn f() { g(); }
//> 1:48 the result of `g` must be used
//>     to drop it, write `_ = ` before the call

fn f() { sin(1.0); }
//> 1:10 the result of `sin` must be used
//>     to drop it, write `_ = ` before the call

fn f() { i32(1); }
//> 1:10 the result of `i32` must be used
//>     to drop it, write `_ = ` before the call

const a = sin(1i);
//> 1:11 `sin` does not take `(i32)`
//>     it takes `(T)`, where T is S or a vector of S, and S is f32 or f16

const a = min(1u, 1i);
//> 1:11 `min` does not take `(u32, i32)`
//>     it takes `(T, T)`, where T is S or a vector of S, and S is i32 or u32 or f32 or f16

const a = cross(vec2(1.0), vec2(1.0));
//> 1:11 `cross` does not take `(vec2<{float}>, vec2<{float}>)`
//>     it takes `(vec3<S>, vec3<S>)`, where S is f32 or f16

const a = select(1, 2, vec2(true));
//> 1:11 `select` does not take `({integer}, {integer}, vec2<bool>)`
//>     it takes `(T, T, bool)`, where T is S or a vector of S, and S is bool or i32 or u32 or f32 or f16
//>     it takes `(vecN<S>, vecN<S>, vecN<bool>)`, where S is bool or i32 or u32 or f32 or f16

const a = determinant(mat2x3f());
//> 1:11 `determinant` does not take `(mat2x3<f32>)`
//>     it takes `(matNxN<S>)`, where S is f32 or f16

const a = ldexp(1.0, 1u);
//> 1:11 `ldexp` does not take `({float}, u32)`
//>     it takes `(T, i32 or vecN<i32>)`, where T is S or a vector of S, and S is f32 or f16

const a = sin<f32>(1.0);
//> 1:11 `sin` takes no template list

const a = bitcast(1);
//> 1:11 `bitcast` needs one type, as in `bitcast<u32>`

const a = bitcast<vec2u>(1u);
//> 1:11 `(u32)` cannot be cast to `vec2<u32>`
//>     `bitcast` is between numbers, or vectors of them, of one size

const a = bitcast<bool>(1u);
//> 1:11 `(u32)` cannot be cast to `bool`
//>     `bitcast` is between numbers, or vectors of them, of one size

const a = vec3f(1, 2);
//> 1:11 `vec3<f32>` cannot be made of `(f32, f32)`

const a = vec2f(1i, 2i);
//> 1:11 `vec2<f32>` cannot be made of `(i32, i32)`

const a = vec2(1u, 2i);
//> 1:11 no one element type suits `(u32, i32)`

const a = i32(vec2(1));
//> 1:11 `i32` cannot be made of `(vec2<i32>)`

const a = mat2x2f(1.0);
//> 1:11 `mat2x2<f32>` cannot be made of `(f32)`

const a = mat2x2f(vec2(1.0), 1.0, 1.0);
//> 1:11 `mat2x2<f32>` cannot be made of `(vec2<f32>, {float}, {float})`

const a = mat2x2(1i, 2i, 3i, 4i);
//> 1:11 no one element type suits `(i32, i32, i32, i32)`

const a = mat2x2();
//> 1:11 with no arguments, this needs a template list

const a = array();
//> 1:11 with no arguments, this needs a template list

const a = array<i32, 2>(1);
//> 1:11 `array<i32, 2>` takes 2 arguments, but is given 1

struct S { a: i32, b: i32 } const s = S(1);
//> 1:39 `S` takes 2 arguments, but is given 1

const a = array<i32>();
//> 1:11 `array<i32>` has no constructor

const a = atomic<i32>();
//> 1:11 `atomic<i32>` has no constructor

fn f() { _ = sampler(); }
//> 1:14 `sampler` has no constructor

@group(0) @binding(0) var<storage> a: array<f32>; fn f() { _ = arrayLength(&a[0]); }
//> 1:64 `arrayLength` does not take `(ptr<storage, f32, read>)`
//>     it takes a pointer to an array without a length, as in `&data`

var<private> a = 1; fn f() { atomicAdd(&a, 1); }
//> 1:30 `atomicAdd` does not take `(ptr<private, i32>, {integer})`
//>     it takes a pointer to an `atomic<i32>` or an `atomic<u32>`, and a value

var<private> a = 1; fn f() { _ = workgroupUniformLoad(&a); }
//> 1:34 `workgroupUniformLoad` does not take `(ptr<private, i32>)`
//>     it takes a pointer into `workgroup`, to an atomic or to a value

var<workgroup> a: array<atomic<i32>, 2>; fn f() { _ = workgroupUniformLoad(&a); }
//> 1:55 `workgroupUniformLoad` does not take `(ptr<workgroup, array<atomic<i32>, 2>>)`
//>     it takes a pointer into `workgroup`, to an atomic or to a value

var<private> a = 1; fn f() { _ = bufferLength(&a); }
//> 1:34 `bufferLength` does not take `(ptr<private, i32>)`
//>     it takes a pointer to a `buffer`

fn f(t: texture_2d<u32>, s: sampler) { _ = textureSample(t, s, vec2(0.0)); }
//> 1:44 `textureSample` does not take `(texture_2d<u32>, sampler, vec2<{float}>)`

fn f(t: texture_2d<f32>, s: sampler_comparison) { _ = textureSample(t, s, vec2(0.0)); }
//> 1:55 `textureSample` does not take `(texture_2d<f32>, sampler_comparison, vec2<{float}>)`
//>     it takes `(texture_2d<f32>, sampler, vec2<f32>, vec2<i32>)`, of which the last may be left out

fn f(t: texture_cube<f32>, s: sampler) { _ = textureSample(t, s, vec3(0.0), vec3(0)); }
//> 1:46 `textureSample` does not take `(texture_cube<f32>, sampler, vec3<{float}>, vec3<{integer}>)`
//>     it takes `(texture_cube<f32>, sampler, vec3<f32>)`

fn f(t: texture_2d<f32>) { _ = textureLoad(t, vec2(0)); }
//> 1:32 `textureLoad` does not take `(texture_2d<f32>, vec2<{integer}>)`
//>     it takes `(texture_2d<f32>, vec2<i32>, i32)`

fn f(t: texture_storage_2d<r32uint, write>) { _ = textureLoad(t, vec2(0)); }
//> 1:51 `textureLoad` does not take `(texture_storage_2d<r32uint, write>, vec2<{integer}>)`

fn f(t: texture_storage_2d<r32uint, read>) { textureStore(t, vec2(0), vec4(0)); }
//> 1:46 `textureStore` does not take `(texture_storage_2d<r32uint, read>, vec2<{integer}>, vec4<{integer}>)`

fn f(t: texture_storage_2d<r32uint, write>) { textureStore(t, vec2(0), vec4(0.5)); }
//> 1:47 `textureStore` does not take `(texture_storage_2d<r32uint, write>, vec2<i32>, vec4<{float}>)`
//>     it takes `(texture_storage_2d<r32uint, write>, vec2<i32>, vec4<u32>)`

fn g() {} fn f() { g(1); }
//> 1:20 `g` takes 0 arguments, but is given 1
//>     `g`: declared here
