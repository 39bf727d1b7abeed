fn f() { let a = 1 }
//> 1:20 expected `;`, found `}`
//>     `1`: add `;` after this

fn f() { let a = 1 ? 2 : 3; }
//> 1:20 WGSL has no use for `?`
//>     write `select(if_false, if_true, condition)`

#define ONE 1
//> 1:1 WGSL has no use for `#`
//>     WGSL has no preprocessor

/* /* nested */ const a = 1;
//> 1:1 this comment has no end

const a = 1; enable f16;
//> 1:14 directives must come before all declarations

let a = 1;
//> 1:1 `let` is only for functions; outside them, write `const`

const a;
//> 1:8 expected `=` and an initializer, found `;`

fn f() { let a; }
//> 1:15 expected `=` and an initializer, found `;`

fn f() { override a = 1; }
//> 1:10 expected a statement, found `override`

fn f() { fn g() {} }
//> 1:10 expected a statement, found `fn`

fn f() { struct S { a: i32 } }
//> 1:10 expected a statement, found `struct`

fn f() { alias A = i32; }
//> 1:10 expected a statement, found `alias`

const a = 1 < 2 < 3;
//> 1:17 `<` cannot follow the operator before it
//>     add parentheses to say which comes first

const a = 1 & 2 | 3;
//> 1:17 `|` cannot follow the operator before it
//>     add parentheses to say which comes first

const a = true && false || true;
//> 1:25 `||` cannot follow the operator before it
//>     add parentheses to say which comes first

const a = 1 << 2 + 3;
//> 1:18 `+` cannot follow the operator before it
//>     add parentheses to say which comes first

const a = 1 + 2 & 3;
//> 1:17 `&` cannot follow the operator before it
//>     add parentheses to say which comes first

alias A = array<>;
//> 1:17 expected a template argument, found `>`

fn f() { if true return; }
//> 1:18 expected `{`, found `return`
//>     WGSL needs braces even for one statement

fn f() { 1 = 2; }
//> 1:10 expected a statement, found `1`

fn f() { var a = 1; a; }
//> 1:22 expected `=`, found `;`

fn f() { (f()); }
//> 1:15 expected `=`, found `;`

fn f() { var _ = 1; }
//> 1:14 expected a name, found `_`

fn f() { continuing {} }
//> 1:10 expected a statement, found `continuing`

fn f() { loop { break; continuing {} let a = 1; } }
//> 1:38 expected `}`, found `let`

fn f() { switch 1 { let a = 1; } }
//> 1:21 expected `case`, `default` or `}`, found `let`

enable;
//> 1:7 expected the name of an extension, found `;`

diagnostic(off);
//> 1:15 expected `,`, found `)`

fn f() { let a = ; let b = ; } fn g( {}
//> 1:18 expected an expression, found `;`
//> 1:28 expected an expression, found `;`
//> 1:38 expected the name of a parameter, found `{`

fn f() { vec3f a = vec3f(); }
//> 1:16 expected `=`, found `a`
//>     a type goes after its name, as in `var x: f32` and `fn f(x: f32) -> f32`

fn f(a: bool) { if (a) return; }
//> 1:24 expected `{`, found `return`
//>     WGSL needs braces even for one statement

struct S { a: f32; b: f32; }
//> 1:18 expected `,` or `}`, found `;`
//>     members have `,` between them

const a‍b = 1;
//> 1:8 WGSL has no use for the character U+200D

const 𐗀 = 1;
//> 1:7 WGSL has no use for the character U+105C0

fn f() { let loop = 1; }
//> 1:14 expected a name, found `loop`

const_assert true; diagnostic(off, derivative_uniformity);
//> 1:20 directives must come before all declarations
