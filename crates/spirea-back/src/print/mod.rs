//! The decisions that every writer of a C-like language makes in the same way.

pub mod c_family;
pub mod literals;
mod locations;
pub mod names;
pub mod operators;
pub mod schedule;
pub mod shapes;
pub mod source_map;
pub mod text;
pub mod words;
mod wrap;
pub mod writer;
