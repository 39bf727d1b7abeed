//! The options and the results of reading WGSL with [`compile_wgsl`](crate::compile_wgsl), and of writing it with
//! [`to_wgsl`](crate::to_wgsl).

#[cfg(feature = "_wgsl")]
pub(crate) mod calls;
#[cfg(feature = "wgsl-in")]
pub(crate) mod reading;
#[cfg(feature = "_wgsl")]
mod writing;

#[cfg(feature = "wgsl-in")]
pub use reading::{Compilation, InputOptions, Warnings, check};
#[cfg(feature = "_wgsl")]
pub use writing::*;
