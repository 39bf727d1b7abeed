//! The options and the result of [`to_wgsl`](crate::to_wgsl), and [`link`] for the stages of a pipeline.

mod link;
pub(crate) mod translation;

pub use link::{LinkError, link};
#[doc(inline)]
pub use spirea_wgsl::reflected as reflection;
pub use spirea_wgsl::{Approximation, Descriptor, DescriptorOptions, Options, Part, Slot, Source, StorageFormat};
pub use translation::Translation;
