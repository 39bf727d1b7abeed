fn g(a: ptr<function, i32>, b: ptr<function, i32>) { *a = *b; } fn f() { var v = 1; g(&v, &v); }
//> 1:91 `g` would reach `v` in two ways, and write it
//>     `&v`: this points into `v` too

fn g(a: ptr<function, i32>, b: ptr<function, i32>) { *a = 1; *b = 2; } fn f() { var v = array(1, 2); g(&v[0], &v[1]); }
//> 1:111 `g` would reach `v` in two ways, and write it
//>     `&v[0]`: this points into `v` too

var<private> v = 1; fn g(p: ptr<private, i32>) { *p = v; } fn f() { g(&v); }
//> 1:71 `g` would reach `v` in two ways, and write it
//>     `g`: this, or a function that it calls, uses `v` by name

var<private> v = 1; fn g(p: ptr<private, i32>) { v = *p; } fn f() { g(&v); }
//> 1:71 `g` would reach `v` in two ways, and write it
//>     `g`: this, or a function that it calls, uses `v` by name

var<private> v = 1; fn h() { v = 2; } fn g(p: ptr<private, i32>) { *p = 1; h(); } fn f() { let p = &v; g(p); }
//> 1:106 `g` would reach `v` in two ways, and write it
//>     `g`: this, or a function that it calls, uses `v` by name

fn h(p: ptr<function, i32>) { *p = 1; } fn g(a: ptr<function, i32>, b: ptr<function, i32>) { h(a); _ = *b; } fn f(p: ptr<function, i32>) { g(p, p); }
//> 1:145 `g` would reach `p` in two ways, and write it
//>     `p`: this points into `p` too

var<workgroup> v: atomic<i32>; fn g(p: ptr<workgroup, atomic<i32>>) { atomicAdd(p, atomicLoad(&v)); } fn f() { g(&v); }
//> 1:114 `g` would reach `v` in two ways, and write it
//>     `g`: this, or a function that it calls, uses `v` by name
