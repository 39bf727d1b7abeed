//! What the `wgsl` module has for writing WGSL.

pub use super::calls::{Translation, link};
pub use spirea_back::approximation::Approximation;
pub use spirea_back::descriptor::{Descriptor, Part, Slot, Source};
pub use spirea_back::print::source_map::{SourceFile, SourceMap};
pub use spirea_back::printf::{PrintArgument, PrintFormat, PrintType, Printed, decode_printf};
#[doc(inline)]
pub use spirea_wgsl_out::reflected as reflection;
pub use spirea_wgsl_out::{DescriptorOptions, Options, StorageFormat};

pub use crate::several::LinkError;
