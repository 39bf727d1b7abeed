//! Runs the binary as a user would. These are one test program, so that it is linked once.

mod batches;
mod glsl;
mod inputs;
mod outputs;
mod reports;
mod sandbox;
mod wgsl;
