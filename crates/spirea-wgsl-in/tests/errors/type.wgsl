alias A = i32<f32>;
//> 1:11 `i32` takes no template list

struct S { a: i32 } alias A = S<f32>;
//> 1:31 `S` takes no template list

alias A = vec2<f32, f32>;
//> 1:11 this template list takes one type

alias A = vec2<vec2f>;
//> 1:16 expected a scalar, found `vec2<f32>`

alias A = mat2x2<i32>;
//> 1:18 expected `f32` or `f16`, found `i32`

alias A = atomic<f32>;
//> 1:18 expected `i32` or `u32`, found `f32`

alias A = texture_2d<bool>;
//> 1:22 expected `f32`, `i32` or `u32`, found `bool`

alias A = texture_storage_2d<rgba8unorm>;
//> 1:11 this template list takes a texel format and an access mode

alias A = array<f32, 0>;
//> 1:22 a length must be positive, but this is 0

alias A = array<f32, -1>;
//> 1:22 a length must be positive, but this is -1

alias A = array<array<f32>, 2>;
//> 1:11 `array<f32>` cannot be the element of an array

alias A = array<sampler, 2>;
//> 1:11 `sampler` cannot be the element of an array

alias A = array<ptr<function, i32>, 2>;
//> 1:11 `ptr<function, i32>` cannot be the element of an array

override n = 2; alias A = array<array<f32, n>, 2>;
//> 1:27 `array<f32, {override}>` cannot be the element of an array

struct S { a: array<f32> } alias A = array<S, 2>;
//> 1:38 `S` cannot be the element of an array

struct S {}
//> 1:8 a struct needs at least one member

struct S { a: array<f32>, b: f32 }
//> 1:12 only the last member can be an array without a length

struct S { a: array<f32> } struct T { s: S }
//> 1:39 `S` cannot be a member of a struct

override n = 2; struct S { a: array<f32, n> }
//> 1:28 `array<f32, {override}>` cannot be a member of a struct

struct S { a: sampler }
//> 1:12 `sampler` cannot be a member of a struct

struct S { a: buffer<4> }
//> 1:12 `buffer<4>` cannot be a member of a struct

alias A = buffer<0>;
//> 1:18 a length must be positive, but this is 0

alias A = buffer<6>;
//> 1:18 a buffer's size must be a multiple of 4

enable f16; alias A = buffer<3>;
//> 1:30 a buffer's size must be a multiple of 2

override a = vec2(1);
//> 1:10 an `override` must be a scalar, but this is `vec2<i32>`

fn f(a: array<f32>) {}
//> 1:6 a parameter cannot be `array<f32>`

fn f(a: atomic<i32>) {}
//> 1:6 a parameter cannot be `atomic<i32>`

fn f() -> ptr<function, i32> { var a = 1; return &a; }
//> 1:11 a function cannot return `ptr<function, i32>`

var<workgroup> a: atomic<i32>; fn f() { let b = a; }
//> 1:49 `atomic<i32>` cannot be used as a value
//>     read it with `atomicLoad(&…)`

@group(0) @binding(0) var<storage> a: array<f32>; fn f() { _ = a; }
//> 1:64 `array<f32>` cannot be used as a value
//>     use its parts, or take its address with `&`

@group(0) @binding(0) var<storage> a: buffer; fn f() { _ = a; }
//> 1:60 `buffer` cannot be used as a value
//>     use its parts, or take its address with `&`

override n = 2; var<workgroup> a: array<f32, n>; fn f() { let b = a; }
//> 1:67 `array<f32, {override}>` cannot be used as a value
//>     use its parts, or take its address with `&`

@group(0) @binding(0) var<storage> a: buffer; fn f() { _ = bufferView<bool>(&a, 0); }
//> 1:60 a buffer cannot be viewed as `bool`

@group(0) @binding(0) var<storage, read_write> a: buffer; fn f() { _ = bufferView<atomic<u32>>(&a, 0); }
//> 1:72 a buffer cannot be viewed as `atomic<u32>`

@group(0) @binding(0) var<storage> a: buffer; fn f() { _ = bufferArrayView<u32>(&a, 0, 4); }
//> 1:60 `bufferArrayView` needs a type that ends with an array without a length

alias A = texture_multisampled_2d<bool>;
//> 1:35 expected `f32`, `i32` or `u32`, found `bool`

struct S { p: ptr<function, i32> }
//> 1:12 `ptr<function, i32>` cannot be a member of a struct

struct S { t: texture_2d<f32> }
//> 1:12 `texture_2d<f32>` cannot be a member of a struct

alias A = array<texture_2d<f32>, 2>;
//> 1:11 `texture_2d<f32>` cannot be the element of an array

alias A = array<buffer<4>, 2>;
//> 1:11 `buffer<4>` cannot be the element of an array

fn f() -> atomic<i32> { return 1; }
//> 1:11 a function cannot return `atomic<i32>`

fn f(t: sampler) -> sampler { return t; }
//> 1:21 a function cannot return `sampler`

fn f(a: buffer<4>) {}
//> 1:6 a parameter cannot be `buffer<4>`

struct S { a: atomic<i32> } var<workgroup> s: S; fn f() { let a = s; }
//> 1:67 `S` cannot be used as a value
//>     use its parts, or take its address with `&`

fn f(p: ptr<storage, buffer>) { _ = bufferView<buffer<4>>(p, 0); }
//> 1:37 a buffer cannot be viewed as `buffer<4>`

fn f(p: ptr<workgroup, buffer<16>>) { _ = bufferView<array<atomic<u32>, 2>>(p, 0); }
//> 1:43 a buffer cannot be viewed as `array<atomic<u32>, 2>`

fn f(p: ptr<workgroup, buffer>) { _ = bufferArrayView<array<atomic<u32>>>(p, 0, 4); }
//> 1:39 a buffer cannot be viewed as `array<atomic<u32>>`

fn f(p: ptr<workgroup, buffer<16>>) { _ = bufferArrayView<buffer>(p, 0, 4); }
//> 1:43 a buffer cannot be viewed as `buffer`
