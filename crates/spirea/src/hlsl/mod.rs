//! The options and the result of [`to_hlsl`](crate::to_hlsl), and [`link`] for the stages of a pipeline.

pub(crate) mod calls;

pub use calls::{Translation, link};
pub use spirea_back::approximation::Approximation;
pub use spirea_back::descriptor::{Descriptor, Part, Source};
#[doc(inline)]
pub use spirea_hlsl_out::reflection;
pub use spirea_hlsl_out::{Options, Register, ShaderModel};
