alias A = array<f32, 1073741824>;
//> 1:11 this type takes 4 GiB or more

struct S { a: array<f32, 1073741823>, b: f32 }
//> 1:8 this type takes 4 GiB or more
