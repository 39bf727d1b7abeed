const a = 1[0];
//> 1:11 `{integer}` cannot be indexed

struct S { a: i32 } const a = S()[0];
//> 1:31 `S` cannot be indexed

const a = vec2(1)[2];
//> 1:19 the index 2 is outside `vec2<{integer}>`

const a = mat2x3f()[2];
//> 1:21 the index 2 is outside `mat2x3<f32>`

const a = array(1, 2)[-1];
//> 1:23 the index -1 is outside `array<{integer}, 2>`

fn f() { var a: array<i32, 2>; a[2] = 1; }
//> 1:34 the index 2 is outside `array<i32, 2>`

fn f() { var a: vec3f; a[3] = 1; }
//> 1:26 the index 3 is outside `vec3<f32>`

@group(0) @binding(0) var<storage> a: array<f32>; fn f() { _ = a[-1]; }
//> 1:66 the index -1 is outside `array<f32>`

fn f(a: vec2f) { _ = a[2]; }
//> 1:24 the index 2 is outside `vec2<f32>`

const a = mat2x2(1, 2, 3, 4)[2];
//> 1:30 the index 2 is outside `mat2x2<{float}>`

fn f() { var a: mat2x3f; a[2] = vec3f(); }
//> 1:28 the index 2 is outside `mat2x3<f32>`

fn f(a: array<i32, 2>) { _ = a[2]; }
//> 1:32 the index 2 is outside `array<i32, 2>`

const a = true || array<bool, vec2(1)[2]>()[0];
//> 1:39 the index 2 is outside `vec2<{integer}>`
