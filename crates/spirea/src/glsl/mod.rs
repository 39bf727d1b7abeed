//! The options and the results of reading GLSL with [`compile`](crate::compile), and of writing it with
//! [`to_glsl`](crate::to_glsl).

#[cfg(feature = "glsl-out")]
pub(crate) mod calls;
#[cfg(feature = "glsl")]
mod reading;
#[cfg(feature = "glsl-out")]
mod writing;

#[cfg(feature = "glsl")]
pub use reading::*;
#[cfg(feature = "glsl-out")]
pub use writing::*;
