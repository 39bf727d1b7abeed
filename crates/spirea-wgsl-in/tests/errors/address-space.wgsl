var<private, read_write> a: i32;
//> 1:14 only `storage` takes an access mode

alias P = ptr<function, i32, read_write>;
//> 1:30 only `storage` takes an access mode

@group(0) @binding(0) var<storage, write> a: i32;
//> 1:36 a storage buffer is `read` or `read_write`

@group(0) @binding(0) var<uniform> a: bool;
//> 1:36 `bool` cannot be in `uniform`, which cannot hold a `bool`, whose bytes the host cannot know

struct S { a: vec2<bool> } @group(0) @binding(0) var<storage> a: S;
//> 1:63 `S` cannot be in `storage`, which cannot hold a `bool`, whose bytes the host cannot know

var<immediate> a: bool;
//> 1:16 `bool` cannot be in `immediate`, which cannot hold a `bool`, whose bytes the host cannot know

struct S { a: array<f32, 2> } var<immediate> a: S;
//> 1:46 `S` cannot be in `immediate`, which cannot hold an array

var<private> a: atomic<i32>;
//> 1:14 `atomic<i32>` cannot be in `private`, which cannot hold an atomic

fn f() { var a: atomic<i32>; }
//> 1:14 `atomic<i32>` cannot be in `function`, which cannot hold an atomic

@group(0) @binding(0) var<uniform> a: atomic<i32>;
//> 1:36 `atomic<i32>` cannot be in `uniform`, which cannot hold an atomic

@group(0) @binding(0) var<storage> a: atomic<i32>;
//> 1:36 `atomic<i32>` cannot be in `storage`, which cannot hold an atomic unless it is `read_write`

enable atomic_vec2u_min_max; var<workgroup> a: atomic<vec2u>;
//> 1:45 `atomic<vec2<u32>>` cannot be in `workgroup`, which cannot hold an `atomic<vec2u>`

@group(0) @binding(0) var<uniform> a: array<vec4f>;
//> 1:36 `array<vec4<f32>>` has no fixed size, so it can be only in `storage`

@group(0) @binding(0) var<uniform> a: buffer;
//> 1:36 `buffer` has no fixed size, so it can be only in `storage`

var<workgroup> a: array<f32>;
//> 1:16 `array<f32>` has no fixed size, so it can be only in `storage`

var<private> a: array<f32>;
//> 1:14 `array<f32>` cannot be in `private`, which cannot hold an array without a length

var<private> a: buffer<4>;
//> 1:14 `buffer<4>` cannot be in `private`, which cannot hold a `buffer`

override n = 4; var<private> a: array<f32, n>;
//> 1:30 `array<f32, {override}>` cannot be in `private`, which cannot hold something whose length is an override

override n = 4; @group(0) @binding(0) var<storage> a: buffer<n>;
//> 1:52 `buffer<{override}>` cannot be in `storage`, which cannot hold something whose length is an override

var<private> a: array<f32, 65536>;
//> 1:14 `array<f32, 65536>` cannot be in `private`, which cannot hold an array of more than 65535 elements

@group(0) @binding(0) var<uniform> s: sampler;
//> 1:36 `sampler` cannot be in `uniform`, which cannot hold a pointer, a texture or a sampler

fn f(t: texture_2d<f32>) { var u = t; }
//> 1:32 `texture_2d<f32>` cannot be in `function`, which cannot hold a pointer, a texture or a sampler

fn f() { var a = 1; var p = &a; }
//> 1:25 `ptr<function, i32>` cannot be in `function`, which cannot hold a pointer, a texture or a sampler

alias P = ptr<private, ptr<private, i32>>;
//> 1:11 `ptr<private, i32>` cannot be in `private`, which cannot hold a pointer, a texture or a sampler

alias P = ptr<uniform, i32, read_write>;
//> 1:29 only `storage` takes an access mode

alias P = ptr<storage, i32, write>;
//> 1:29 a storage buffer is `read` or `read_write`

alias P = ptr<function, atomic<i32>>;
//> 1:11 `atomic<i32>` cannot be in `function`, which cannot hold an atomic

alias P = ptr<storage, bool>;
//> 1:11 `bool` cannot be in `storage`, which cannot hold a `bool`, whose bytes the host cannot know

var<immediate> a: atomic<i32>;
//> 1:16 `atomic<i32>` cannot be in `immediate`, which cannot hold an atomic

var<immediate> a: array<f32, 2>;
//> 1:16 `array<f32, 2>` cannot be in `immediate`, which cannot hold an array

override n = 4; @group(0) @binding(0) var<uniform> a: buffer<n>;
//> 1:52 `buffer<{override}>` cannot be in `uniform`, which cannot hold something whose length is an override

fn f(p: ptr<uniform, buffer>) { _ = bufferView<array<vec4u, 65536>>(p, 0); }
//> 1:37 `array<vec4<u32>, 65536>` cannot be in `uniform`, which cannot hold an array of more than 65535 elements

fn f(p: ptr<workgroup, buffer<16>>) { _ = bufferArrayView<array<array<u32, 65536>>>(p, 0, 4); }
//> 1:43 `array<array<u32, 65536>>` cannot be in `workgroup`, which cannot hold an array of more than 65535 elements
