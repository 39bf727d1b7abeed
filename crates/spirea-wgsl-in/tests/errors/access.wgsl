fn f() { let a = 1; a = 2; }
//> 1:21 only a variable, or a part of one, can be assigned to
//>     `a`: this is a `let`
//>     declare it with `var`

fn f(a: vec2f) { a.x = 2; }
//> 1:18 only a variable, or a part of one, can be assigned to
//>     `a`: this is a parameter
//>     copy it to a `var` first

const a = 1; fn f() { a++; }
//> 1:23 only a variable, or a part of one, can be assigned to

fn f(p: ptr<function, i32>) { p = 1; }
//> 1:31 only a variable, or a part of one, can be assigned to
//>     write through a pointer with `*`

@group(0) @binding(0) var<uniform> a: i32; fn f() { a = 1; }
//> 1:53 this is in `uniform` memory that is read-only

@group(0) @binding(0) var<storage> a: i32; fn f() { a += 1; }
//> 1:53 this is in `storage` memory that is read-only

var<immediate> a: i32; fn f() { a = 1; }
//> 1:33 this is in `immediate` memory that is read-only

var<workgroup> a: atomic<i32>; fn f() { a = 1; }
//> 1:41 `atomic<i32>` cannot be assigned to

fn f() { var a: vec2f; a.xx = vec2(1); }
//> 1:24 a swizzle that repeats a component cannot be assigned to

fn f() { var a: vec2i; a.xy.x++; }
//> 1:24 `++` and `--` do not take a part of a swizzle

fn f() { let a = 1; _ = &a; }
//> 1:26 a value that is not in a variable has no address

fn f() { var a: vec2f; _ = &a.x; }
//> 1:29 the components of a vector have no address

fn f(i: i32) { var a: vec2f; _ = &a[i]; }
//> 1:35 the components of a vector have no address

@group(0) @binding(0) var s: sampler; fn f() { _ = &s; }
//> 1:53 a texture or a sampler has no address

fn f(p: ptr<storage, i32>) { (*p)++; }
//> 1:31 this is in `storage` memory that is read-only

fn f() { var a: vec3f; _ = &a.xy; }
//> 1:29 the components of a vector have no address
