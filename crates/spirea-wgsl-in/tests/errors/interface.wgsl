@vertex fn f() {}
//> 1:12 a vertex shader must return `@builtin(position)`

@vertex fn f() -> @location(0) f32 { return 1; }
//> 1:12 a vertex shader must return `@builtin(position)`

@fragment fn f(a: f32) {}
//> 1:16 each input needs either `@location` or `@builtin`

@fragment fn f() -> f32 { return 1; }
//> 1:21 each output needs either `@location` or `@builtin`

struct S { a: f32 } @fragment fn f(s: S) {}
//> 1:12 each input needs either `@location` or `@builtin`

struct S { @location(0) a: f32 } struct T { s: S } @fragment fn f(t: T) {}
//> 1:45 each input needs either `@location` or `@builtin`

@fragment fn f(@location(0) @builtin(position) a: vec4f) {}
//> 1:38 each input needs either `@location` or `@builtin`

@fragment fn f(@location(0) a: bool) {}
//> 1:16 a location holds a number or a vector of them, but this is `bool`

@fragment fn f(@location(0) a: mat2x2f) {}
//> 1:16 a location holds a number or a vector of them, but this is `mat2x2<f32>`

struct S { @location(0) a: f32 } @fragment fn f(@location(1) s: S) {}
//> 1:49 a location holds a number or a vector of them, but this is `S`

@fragment fn f(@location(0) a: f32, @location(0) b: f32) {}
//> 1:37 location 0 is used twice
//>     `@location(0)`: first used here

struct S { @location(0) a: f32, @location(0) b: f32 }
//> 1:33 location 0 is used twice
//>     `@location(0)`: first used here

@compute @workgroup_size(1) fn f(@location(0) a: f32) {}
//> 1:34 a compute shader has no locations

@compute @workgroup_size(1) fn f() -> @location(0) f32 { return 1; }
//> 1:39 a compute shader has no locations

@fragment fn f(@location(0) a: u32) {}
//> 1:16 an integer that passes between stages needs `@interpolate(flat)`

@fragment fn f(@location(0) @interpolate(linear) a: u32) {}
//> 1:42 an integer can only be `flat`

struct S { @builtin(position) p: vec4f, @location(0) a: i32 } @vertex fn f() -> S { return S(); }
//> 1:41 an integer that passes between stages needs `@interpolate(flat)`

@fragment fn f(@builtin(position) a: vec3f) {}
//> 1:25 `position` must be `vec4<f32>`, but this is `vec3<f32>`

enable clip_distances; struct S { @builtin(clip_distances) a: array<f32, 9> }
//> 1:44 `clip_distances` must be `array<f32, 8>`, but this is `array<f32, 9>`

@fragment fn f(@builtin(vertex_index) a: u32) {}
//> 1:25 `vertex_index` is not an input of a fragment shader

@fragment fn f(@builtin(frag_depth) a: f32) {}
//> 1:25 `frag_depth` is not an input of a fragment shader

@fragment fn f() -> @builtin(position) vec4f { return vec4f(); }
//> 1:30 `position` is not an output of a fragment shader

@fragment fn f(@builtin(position) a: vec4f, @builtin(position) b: vec4f) {}
//> 1:54 `position` is an input twice
//>     `position`: first here

struct S { @builtin(frag_depth) a: f32, @builtin(frag_depth) b: f32 } @fragment fn f() -> S { return S(); }
//> 1:50 `frag_depth` is an output twice
//>     `frag_depth`: first here

enable dual_source_blending; struct S { @location(0) @blend_src(0) a: f32 }
//> 1:41 with `@blend_src`, a struct's only locations are `@location(0)` for source 0 and for source 1

enable dual_source_blending; struct S { @location(1) @blend_src(0) a: f32, @location(1) @blend_src(1) b: f32 }
//> 1:41 with `@blend_src`, a struct's only locations are `@location(0)` for source 0 and for source 1

enable dual_source_blending; struct S { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: vec2f }
//> 1:76 both sources of blending must have one type

enable dual_source_blending; struct S { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: f32 } @fragment fn f(s: S) {}
//> 1:41 `@blend_src` is only for the outputs of a fragment shader

@group(0) @binding(0) var a: sampler; @group(0) @binding(0) var b: sampler; @fragment fn f() { _ = a; _ = b; }
//> 1:65 `f` uses two resources at group 0, binding 0
//>     `a`: the other is here

var<immediate> a: i32; var<immediate> b: i32; @fragment fn f() { _ = a + b; }
//> 1:39 `f` uses two immediate variables
//>     `a`: the other is here

@fragment fn f(@builtin(front_facing) a: u32) {}
//> 1:25 `front_facing` must be `bool`, but this is `u32`

struct S { @location(0) a: f32 } @fragment fn f(s: S, @location(0) b: f32) {}
//> 1:55 location 0 is used twice
//>     `@location(0)`: first used here

struct S { @location(0) a: f32, b: f32 } @fragment fn f() -> S { return S(); }
//> 1:33 each output needs either `@location` or `@builtin`

enable dual_source_blending; struct S { @location(0) @blend_src(0) a: mat2x2f, @location(0) @blend_src(1) b: f32 }
//> 1:41 a location holds a number or a vector of them, but this is `mat2x2<f32>`

enable dual_source_blending; struct S { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(0) b: f32 }
//> 1:41 with `@blend_src`, a struct's only locations are `@location(0)` for source 0 and for source 1

enable dual_source_blending; struct S { @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: f32, @location(1) c: f32 }
//> 1:41 with `@blend_src`, a struct's only locations are `@location(0)` for source 0 and for source 1

enable dual_source_blending; struct S { @builtin(position) p: vec4f, @location(0) @blend_src(0) a: f32, @location(0) @blend_src(1) b: f32 } @vertex fn f() -> S { return S(); }
//> 1:70 `@blend_src` is only for the outputs of a fragment shader
