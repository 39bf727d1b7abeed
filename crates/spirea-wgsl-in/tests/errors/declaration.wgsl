override a;
//> 1:10 this `override` needs a type or an initializer

fn f() { var a; }
//> 1:14 this `var` needs a type or an initializer

var a: i32;
//> 1:5 a `var` outside a function needs an address space
//>     write `var<private>`, `var<workgroup>`, `var<uniform>` or `var<storage>`

var<function> a: i32;
//> 1:15 a `var<function>` cannot be outside a function

fn f() { var<private> a: i32; }
//> 1:23 a `var<private>` cannot be inside a function

var<workgroup> a: i32 = 1;
//> 1:16 only `function` and `private` variables can have an initializer

@group(0) @binding(0) var<uniform> a: i32 = 1;
//> 1:36 only `function` and `private` variables can have an initializer

var<immediate> a: i32 = 1;
//> 1:16 only `function` and `private` variables can have an initializer

@group(0) @binding(0) var<storage, read, read> a: i32;
//> 1:48 a `var` takes at most an address space and an access mode
