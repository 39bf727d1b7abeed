//! The options and the result of [`to_wgsl`](crate::to_wgsl).

pub(crate) mod translation;

#[doc(inline)]
pub use spirea_wgsl::reflected as reflection;
pub use spirea_wgsl::{
    Approximation, Descriptor, DescriptorOptions, Options, Part, Slot, Source, StorageFormat, UnknownStorageFormat,
};
pub use translation::Translation;
