@vertx fn f() {}
//> 1:2 there is no attribute named `vertx`
//>     did you mean `vertex`?

@const fn f() {}
//> 1:2 only built-in functions can be `@const`

@fragment() fn f() {}
//> 1:10 `@fragment` takes no arguments

@group(0, 1) @binding(0) var s: sampler;
//> 1:1 `@group` takes one argument

@compute @workgroup_size(1, 1, 1, 1) fn f() {}
//> 1:10 `@workgroup_size` takes one to three arguments

@group(0) @group(0) @binding(0) var s: sampler;
//> 1:11 `@group` is given twice

@group(-1) @binding(0) var s: sampler;
//> 1:8 the argument of `@group` cannot be negative

@group(0) @binding(-1) var s: sampler;
//> 1:20 the argument of `@binding` cannot be negative

@group(0) var s: sampler;
//> 1:15 a resource needs both `@group` and `@binding`

var<uniform> a: i32;
//> 1:14 a resource needs both `@group` and `@binding`

@group(0) @binding(0) var<private> a: i32;
//> 1:1 `@group` cannot be used on a variable that is not a resource

@group(0) @binding(0) var<immediate> a: i32;
//> 1:1 `@group` cannot be used on a variable that is not a resource

@id(0) const a = 1;
//> 1:1 `@id` cannot be used on a `const`

@id(0) var<private> a = 1;
//> 1:1 `@id` cannot be used on a variable

@id(-1) override a = 1;
//> 1:5 the argument of `@id` cannot be negative

@id(65536) override a = 1;
//> 1:1 an id can be at most 65535

@id(1) override a = 1; @id(1) override b = 1;
//> 1:24 two overrides have the id 1
//>     `@id(1)`: the other is here

@align(16) struct S { a: i32 }
//> 1:1 `@align` cannot be used here

@size(4) var<private> a: i32;
//> 1:1 `@size` cannot be used on a variable

struct S { @align(0) a: i32 }
//> 1:12 an alignment must be a power of two

struct S { @align(12) a: i32 }
//> 1:12 an alignment must be a power of two

struct S { @align(4) a: vec4f }
//> 1:12 `vec4<f32>` needs an alignment of at least 16

struct S { @size(2) a: i32 }
//> 1:12 `i32` needs a size of at least 4

struct S { @size(16) a: array<i32> }
//> 1:12 an array without a length cannot have `@size`

struct S { @group(0) a: i32 }
//> 1:12 `@group` cannot be used on a member

struct S { @builtin(postion) a: vec4f }
//> 1:21 `postion` is not a built-in value
//>     did you mean `position`?

struct S { @builtin(sample_mask, less) a: u32 }
//> 1:34 only `frag_depth` takes a second argument

struct S { @builtin(frag_depth, any) a: f32 }
//> 1:33 `any` is not a depth mode
//>     the choices are `less`, `greater`

struct S { @location(-1) a: f32 }
//> 1:22 the argument of `@location` cannot be negative

struct S { @interpolate(flat) a: f32 }
//> 1:12 `@interpolate` can be used only with `@location`

struct S { @location(0) @interpolate(cubic) a: f32 }
//> 1:38 `cubic` is not a type of interpolation
//>     the choices are `perspective`, `linear`, `flat`

struct S { @location(0) @interpolate(flat, center) a: f32 }
//> 1:44 `flat` cannot go with `center`

struct S { @location(0) @interpolate(linear, first) a: f32 }
//> 1:46 `linear` cannot go with `first`

struct S { @location(0) @interpolate(linear, middle) a: f32 }
//> 1:46 `middle` is not a kind of sampling
//>     the choices are `center`, `centroid`, `sample`, `first`, `either`

struct S { @location(0) @invariant a: vec4f }
//> 1:25 `@invariant` can be used only with `@builtin(position)`

enable dual_source_blending; struct S { @blend_src(0) a: f32 }
//> 1:41 `@blend_src` can be used only with `@location`

enable dual_source_blending; struct S { @location(0) @blend_src(2) a: f32 }
//> 1:54 `@blend_src` must be 0 or 1

enable dual_source_blending; @fragment fn f() -> @location(0) @blend_src(0) f32 { return 1; }
//> 1:63 `@blend_src` cannot be used on a parameter or a result

@must_use fn f() {}
//> 1:1 `@must_use` needs a result

@must_use var<private> a: i32;
//> 1:1 `@must_use` cannot be used on a variable

@vertex @fragment fn f() {}
//> 1:9 a function can be the entry point of only one stage

@compute fn f() {}
//> 1:13 a compute shader needs `@workgroup_size`

@workgroup_size(1) fn f() {}
//> 1:1 `@workgroup_size` is only for `@compute` entry points

@fragment @workgroup_size(1) fn f() {}
//> 1:11 `@workgroup_size` is only for `@compute` entry points

@compute @workgroup_size(0) fn f() {}
//> 1:26 a workgroup's size must be at least 1

@compute @workgroup_size(65536, 65536) fn f() {}
//> 1:10 a workgroup cannot have 2^32 invocations or more

enable subgroup_size_control; @fragment @subgroup_size(4) fn f() {}
//> 1:41 `@subgroup_size` is only for `@compute` entry points

enable subgroup_size_control; @compute @workgroup_size(6) @subgroup_size(6) fn f() {}
//> 1:59 a subgroup's size must be a power of two

fn f(@location(0) a: f32) {}
//> 1:6 `@location` cannot be used on a function that is not an entry point

fn f() -> @builtin(frag_depth) f32 { return 1; }
//> 1:11 `@builtin` cannot be used on a function that is not an entry point

@diagnostic(off, derivative_uniformity) var<private> a: i32;
//> 1:1 `@diagnostic` cannot be used on a variable

fn f() { @diagnostic(off, derivative_uniformity) return; }
//> 1:10 `@diagnostic` cannot be used here

fn f() { @must_use {} }
//> 1:10 `@must_use` cannot be used on a statement

fn f() { @diagnostic(off, derivative_uniformity) let a = 1; }
//> 1:10 `@diagnostic` cannot be used here

struct S { @diagnostic(off, derivative_uniformity) a: i32 }
//> 1:12 `@diagnostic` cannot be used on a member

@diagnostic(off, derivative_uniformity) const_assert true;
//> 1:1 `@diagnostic` cannot be used here

@align(16) var<private> a: i32;
//> 1:1 `@align` cannot be used on a variable

struct S { @align(-4) a: i32 }
//> 1:19 the argument of `@align` cannot be negative

struct S { @size(0) a: i32 }
//> 1:12 `i32` needs a size of at least 4

struct S { @size(-4) a: i32 }
//> 1:18 the argument of `@size` cannot be negative

@binding(0) var s: sampler;
//> 1:17 a resource needs both `@group` and `@binding`

@binding(0) var<private> a: i32;
//> 1:1 `@binding` cannot be used on a variable that is not a resource

@binding(0) fn f() {}
//> 1:1 `@binding` cannot be used on a function

@builtin(position) var<private> a: vec4f;
//> 1:1 `@builtin` cannot be used on a variable

fn f(@builtin(position) a: vec4f) {}
//> 1:6 `@builtin` cannot be used on a function that is not an entry point

@const var<private> a: i32;
//> 1:2 only built-in functions can be `@const`

@location(0) var<private> a: f32;
//> 1:1 `@location` cannot be used on a variable

fn f() -> @location(0) f32 { return 1; }
//> 1:11 `@location` cannot be used on a function that is not an entry point

@fragment fn f(@builtin(position) @interpolate(flat) a: vec4f) {}
//> 1:35 `@interpolate` can be used only with `@location`

@fragment fn f(@builtin(front_facing) @invariant a: bool) {}
//> 1:39 `@invariant` can be used only with `@builtin(position)`

struct S { @location(0) @interpolate(perspective, either) a: f32 }
//> 1:51 `perspective` cannot go with `either`

enable dual_source_blending; struct S { @location(0) @blend_src(-1) a: f32 }
//> 1:65 the argument of `@blend_src` cannot be negative

enable subgroup_size_control; @subgroup_size(4) var<private> a: i32;
//> 1:31 `@subgroup_size` cannot be used on a variable

enable subgroup_size_control; @compute @workgroup_size(4) @subgroup_size(0) fn f() {}
//> 1:59 a subgroup's size must be a power of two

@workgroup_size(1) var<private> a: i32;
//> 1:1 `@workgroup_size` cannot be used on a variable

@compute @workgroup_size(1, 1, -1) fn f() {}
//> 1:32 a workgroup's size must be at least 1

@vertex var<private> a: i32;
//> 1:1 `@vertex` cannot be used on a variable

struct S { @fragment a: i32 }
//> 1:12 `@fragment` cannot be used on a member

fn f() { @compute {} }
//> 1:10 `@compute` cannot be used on a statement

fn f(@diagnostic(off, derivative_uniformity) a: i32) {}
//> 1:6 `@diagnostic` cannot be used on a parameter or a result
