alias A = array<f32, 1073741824>;
//> 1:11 this type takes 4 GiB or more

struct S { a: array<f32, 1073741823>, b: f32 }
//> 1:8 this type takes 4 GiB or more

fn f() { _ = array<u32, 65536>(); }
//> 1:14 `array<u32, 65536>` has an array of more than 65535 elements, so it can be only in `storage`

fn f(a: array<u32, 65536>) {}
//> 1:6 `array<u32, 65536>` has an array of more than 65535 elements, so it can be only in `storage`

@group(0) @binding(0) var<storage> s: array<u32, 65536>;
fn f() { let a = s; }
//> 2:14 `array<u32, 65536>` has an array of more than 65535 elements, so it can be only in `storage`

@group(0) @binding(0) var<storage> s: array<u32, 65536>;
fn f() -> array<u32, 65536> { return s; }
//> 2:11 `array<u32, 65536>` has an array of more than 65535 elements, so it can be only in `storage`
