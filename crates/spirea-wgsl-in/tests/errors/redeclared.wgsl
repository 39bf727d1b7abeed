const a = 1; fn a() {}
//> 1:17 `a` is already declared in this scope
//>     `a`: first declared here

fn f(a: i32, a: i32) {}
//> 1:14 `a` is already declared in this scope
//>     `a`: first declared here

fn f(a: i32) { let a = 1; }
//> 1:20 `a` is already declared in this scope
//>     `a`: first declared here

fn f() { let a = 1; var a = 1; }
//> 1:25 `a` is already declared in this scope
//>     `a`: first declared here

struct S { a: i32, a: f32 }
//> 1:20 `S` already has a member `a`
