//! Runs the binary as a user would. These are one test program, so that it is linked once.

mod batches;
mod compile_forms;
mod drawing;
#[cfg(target_os = "linux")]
mod faults;
mod glsl;
mod inputs;
mod manifests;
mod names;
mod optimizer;
mod outputs;
mod real_files;
mod reports;
mod sandbox;
mod sources;
#[cfg(unix)]
mod spirv_cross;
#[cfg(unix)]
mod spirv_tools;
#[cfg(unix)]
mod stand_ins;
mod translations;
mod unused_options;
mod wgsl;
mod wgsl_input;
