const a = 1u + 2.5;
//> 1:11 `+` does not take `u32` and `{float}`
//>     convert the right side with `u32(…)`

fn f(a: f32, b: i32) { _ = a * b; }
//> 1:28 `*` does not take `f32` and `i32`
//>     convert the right side with `f32(…)`

const a = vec2(1) + vec3(1);
//> 1:11 `+` does not take `vec2<{integer}>` and `vec3<{integer}>`

const a = vec2(1) < 1;
//> 1:11 `<` does not take `vec2<{integer}>` and `{integer}`

const a = vec2(1) & 1;
//> 1:11 `&` does not take `vec2<{integer}>` and `{integer}`

const a = true ^ false;
//> 1:11 `^` does not take `bool` and `bool`

const a = true < false;
//> 1:11 `<` does not take `bool` and `bool`

const a = 1.0 | 2.0;
//> 1:11 `|` does not take `{float}` and `{float}`

const a = 1 << 1i;
//> 1:11 `<<` does not take `{integer}` and `i32`

const a = 1.0 << 1;
//> 1:11 `<<` does not take `{float}` and `{integer}`

const a = mat2x2f() / 2.0;
//> 1:11 `/` does not take `mat2x2<f32>` and `{float}`

const a = mat2x3f() * vec3f();
//> 1:11 `*` does not take `mat2x3<f32>` and `vec3<f32>`

const a = mat2x2f() == mat2x2f();
//> 1:11 `==` does not take `mat2x2<f32>` and `mat2x2<f32>`

const a = array(1) == array(1);
//> 1:11 `==` does not take `array<{integer}, 1>` and `array<{integer}, 1>`

const a = -1u;
//> 1:11 `-` does not take `u32`

const a = -mat2x2f();
//> 1:11 `-` does not take `mat2x2<f32>`

const a = !1;
//> 1:11 `!` does not take `{integer}`

const a = ~1.0;
//> 1:11 `~` does not take `{float}`

fn f() { var a = 1; _ = *a; }
//> 1:26 `*` takes a pointer, but this is `i32`

fn f() { var a = 1.0; a++; }
//> 1:23 `++` and `--` take an integer, but this is `f32`

fn f() { var a = vec2(1); a--; }
//> 1:27 `++` and `--` take an integer, but this is `vec2<i32>`
