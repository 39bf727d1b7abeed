//! What the compilers of GLSL and WGSL share. This crate is internal: use the `spirea` crate.

mod columns;
mod excerpts;
mod report;
mod suggest;
mod warnings;

pub use columns::Columns;
pub use excerpts::{EXCERPT_REACH, Excerpts, Line};
pub use report::{Report, ReportDetails};
pub use suggest::suggest;
pub use warnings::Warnings;
