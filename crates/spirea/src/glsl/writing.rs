//! What the `glsl` module has for writing GLSL.

pub use super::calls::{Translation, link};
pub use spirea_back::approximation::Approximation;
pub use spirea_back::descriptor::{Descriptor, Part, Source};
#[doc(inline)]
pub use spirea_glsl_out::reflection;
pub use spirea_glsl_out::{OutputOptions, ShaderStage, Version};
