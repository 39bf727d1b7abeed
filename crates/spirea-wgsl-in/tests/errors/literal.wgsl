const a = 2147483648i;
//> 1:11 this number is too large for `i32`

const a = 4294967296u;
//> 1:11 this number is too large for `u32`

const a = 9223372036854775808;
//> 1:11 this number does not fit in 64 bits

const a = 1e39f;
//> 1:11 this number is too large for `f32`

const a = 1e309;
//> 1:11 this number does not fit in 64 bits

enable f16; const a = 65536h;
//> 1:23 this number is too large for `f16`

const a = 0x1p128f;
//> 1:11 this number is too large for `f32`

const a = 0x1.0000001p0f;
//> 1:11 `f32` cannot hold this number exactly

const a = 0x1p-150f;
//> 1:11 `f32` cannot hold this number exactly

const a = 012;
//> 1:11 a whole number cannot start with 0

const a = 0x;
//> 1:11 this number has no digits

enable f16; const a = 0x1p16h;
//> 1:23 this number is too large for `f16`

enable f16; const a = 0x1.001p0h;
//> 1:23 `f16` cannot hold this number exactly

const a = 01f;
//> 1:11 a whole number cannot start with 0
