fn f() { f(); }
//> 1:4 `f` depends on itself
//>     `f`: `f` uses `f` here

fn f() { g(); } fn g() { f(); }
//> 1:4 `f` depends on itself
//>     `g`: `f` uses `g` here
//>     `f`: `g` uses `f` here

const a = b; const b = a;
//> 1:7 `a` depends on itself
//>     `b`: `a` uses `b` here
//>     `a`: `b` uses `a` here

struct S { a: array<S, 2> }
//> 1:8 `S` depends on itself
//>     `S`: `S` uses `S` here

alias A = A;
//> 1:7 `A` depends on itself
//>     `A`: `A` uses `A` here
