const class = 1;
//> 1:7 `class` is a reserved word
//>     choose another name

struct S { type: i32 }
//> 1:12 `type` is a reserved word
//>     write `alias`, or choose another name

const __a = 1;
//> 1:7 `__a` starts with two underscores
//>     choose another name

const a = mod(1.0, 2.0);
//> 1:11 `mod` is a reserved word
//>     write `x - y * floor(x / y)`, or choose another name

fn f(p: ref<function, i32>) {}
//> 1:9 `ref` is a reserved word
//>     choose another name

diagnostic(off, my.class);
//> 1:20 `class` is a reserved word
//>     choose another name
