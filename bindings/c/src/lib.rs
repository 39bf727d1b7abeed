//! The C interface of spirea. `include/spirea.h` is generated from it, so the comments on what is exported are for C.

mod calls;
mod diagnostic;
mod include;
mod outcome;
mod raw;
