const a = i32;
//> 1:11 expected a value, but `i32` is a type

const a = sin;
//> 1:11 expected a value, but `sin` is a function

const a = storage;
//> 1:11 expected a value, but `storage` is an address space

const a = 1; alias A = a;
//> 1:24 expected a type, but `a` is a value

var<private> a: vec3;
//> 1:17 expected a type, but `vec3` is a type without its template list

const a = 1; const b = a();
//> 1:24 expected a function or a type, but `a` is a value

fn g() {} fn f() { let a = g(); }
//> 1:28 expected a value, found a call that gives no value

alias P = ptr<i32, i32>;
//> 1:15 expected an address space, but `i32` is a type

alias P = ptr<storage, i32, private>;
//> 1:29 expected an access mode, but `private` is an address space

alias T = texture_storage_2d<f32, write>;
//> 1:30 expected a texel format, but `f32` is a type

fn f() { let vec2f = 1; let a: vec2f = 2; }
//> 1:32 expected a type, but `vec2f` is a value

alias T = texture_storage_2d<r32uint, storage>;
//> 1:39 expected an access mode, but `storage` is an address space

fn f() { let vec2f = 1; _ = vec2f(); }
//> 1:29 expected a function or a type, but `vec2f` is a value
