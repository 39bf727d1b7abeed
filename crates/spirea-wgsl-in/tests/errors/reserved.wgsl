const class = 1;
//> 1:7 `class` is a reserved word
//>     choose another name

struct S { type: i32 }
//> 1:12 `type` is a reserved word
//>     choose another name

const __a = 1;
//> 1:7 `__a` starts with two underscores
//>     choose another name
