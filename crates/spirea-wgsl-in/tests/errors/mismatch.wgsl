const a: i32 = 1.0;
//> 1:16 the initializer must be `i32`, but this is `{float}`
//>     convert it with `i32(…)`

fn f(n: i32) { let a: f32 = n; }
//> 1:29 the initializer must be `f32`, but this is `i32`
//>     convert it with `f32(…)`

fn f() { var a = 1u; a = 1i; }
//> 1:26 the value that is assigned must be `u32`, but this is `i32`
//>     convert it with `u32(…)`

fn f() { var a = 1.0; a += vec2(1.0); }
//> 1:23 the value that is assigned must be `f32`, but this is `vec2<f32>`

fn f() { if 1 {} }
//> 1:13 a condition must be `bool`, but this is `{integer}`
//>     convert it with `bool(…)`

fn f() { while 1 {} }
//> 1:16 a condition must be `bool`, but this is `{integer}`
//>     convert it with `bool(…)`

fn f() { for (; 1;) {} }
//> 1:17 a condition must be `bool`, but this is `{integer}`
//>     convert it with `bool(…)`

fn f() { loop { continuing { break if 1; } } }
//> 1:39 a condition must be `bool`, but this is `{integer}`
//>     convert it with `bool(…)`

const_assert 1;
//> 1:14 a condition must be `bool`, but this is `{integer}`
//>     convert it with `bool(…)`

const a = 1 && true;
//> 1:11 an operand of `&&` must be `bool`, but this is `{integer}`
//>     convert it with `bool(…)`

fn f() -> i32 { return 1.0; }
//> 1:24 the result must be `i32`, but this is `{float}`
//>     convert it with `i32(…)`

fn f() -> i32 { return; }
//> 1:17 this function must return `i32`

fn f() { return 1; }
//> 1:17 this function has no result to return

fn g(p: ptr<function, i32>) {} fn f() { var a = 1; g(a); }
//> 1:54 argument 1 of `g` must be `ptr<function, i32>`, but this is `i32`
//>     take its address with `&`

var<private> a = 1; fn g(p: ptr<function, i32>) {} fn f() { g(&a); }
//> 1:63 argument 1 of `g` must be `ptr<function, i32>`, but this is `ptr<private, i32>`

override n = 2; var<workgroup> a: array<f32, n * 2>; fn g(p: ptr<workgroup, array<f32, n * 2>>) {} fn f() { g(&a); }
//> 1:111 argument 1 of `g` must be `ptr<workgroup, array<f32, {override}>>`, but this is `ptr<workgroup, array<f32, {override}>>`

var<workgroup> a: buffer<8>; fn g(p: ptr<workgroup, buffer<16>>) {} fn f() { g(&a); }
//> 1:80 argument 1 of `g` must be `ptr<workgroup, buffer<16>>`, but this is `ptr<workgroup, buffer<8>>`

struct S { a: i32 } const s = S(1.5);
//> 1:33 argument 1 must be `i32`, but this is `{float}`
//>     convert it with `i32(…)`

const a = array(1, 2)[0.0];
//> 1:23 an index must be an integer, but this is `{float}`

alias A = array<f32, 2.0>;
//> 1:22 a length must be an integer, but this is `{float}`

fn f() { switch 1.0 { default {} } }
//> 1:17 the selectors of a `switch` must be integers of one type, but this is `{float}`

fn f() { switch 1i { case 1u, default {} } }
//> 1:27 the selectors of a `switch` must be integers of one type, but this is `u32`

@group(0.0) @binding(0) var s: sampler;
//> 1:8 the argument of `@group` must be an integer, but this is `{float}`

@compute @workgroup_size(1u, 2i) fn f() {}
//> 1:10 the sizes must be all `i32` or all `u32`

@compute @workgroup_size(1.0) fn f() {}
//> 1:10 the sizes must be all `i32` or all `u32`

var<workgroup> a: atomic<i32>; fn f() { atomicAdd(&a, 1u); }
//> 1:55 this argument of `atomicAdd` must be `i32`, but this is `u32`
//>     convert it with `i32(…)`

struct S { @align(4.0) a: i32 }
//> 1:19 the argument of `@align` must be an integer, but this is `{float}`

struct S { @size(4.0) a: i32 }
//> 1:18 the argument of `@size` must be an integer, but this is `{float}`

struct S { @location(0.0) a: f32 }
//> 1:22 the argument of `@location` must be an integer, but this is `{float}`

@group(0) @binding(true) var s: sampler;
//> 1:20 the argument of `@binding` must be an integer, but this is `bool`

@id(1.0) override a = 1;
//> 1:5 the argument of `@id` must be an integer, but this is `{float}`

enable dual_source_blending; struct S { @location(0) @blend_src(0.0) a: f32 }
//> 1:65 the argument of `@blend_src` must be an integer, but this is `{float}`

enable subgroup_size_control; @compute @workgroup_size(4) @subgroup_size(4.0) fn f() {}
//> 1:74 a subgroup's size must be an integer, but this is `{float}`

fn f() { if true {} else if 1 {} }
//> 1:29 a condition must be `bool`, but this is `{integer}`
//>     convert it with `bool(…)`

alias A = buffer<4.0>;
//> 1:18 a length must be an integer, but this is `{float}`

fn g(a: u32) {} fn f() { g(1i); }
//> 1:28 argument 1 of `g` must be `u32`, but this is `i32`
//>     convert it with `u32(…)`

fn g(p: ptr<function, u32>) {} fn f() { var a = 1i; g(&a); }
//> 1:55 argument 1 of `g` must be `ptr<function, u32>`, but this is `ptr<function, i32>`

@group(0) @binding(0) var<storage, read_write> a: i32; fn g(p: ptr<storage, i32>) {} fn f() { g(&a); }
//> 1:97 argument 1 of `g` must be `ptr<storage, i32, read>`, but this is `ptr<storage, i32, read_write>`

fn f() { switch 1 { case 1i, 2u, default {} } }
//> 1:30 the selectors of a `switch` must be integers of one type, but this is `u32`
