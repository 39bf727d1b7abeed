//! Flattens the variables of a stage's interface into the parameters and the result of its entry point.
//!
//! A variable that only entry points touch disappears into them. One that other functions use stays as a private
//! variable, unless the target wants it handed down as an argument. The target names the built-ins.

pub mod blocks;
pub mod carried;
pub mod clip_distances;
pub mod contents;
pub mod draw_parameters;
pub mod inputs;
pub mod locations;
pub mod masks;
pub mod outputs;
pub mod points;
pub mod variables;
