//! The options of [`optimize`](crate::optimize), and [`link`] for the stages of a pipeline.

pub use spirea_opt::{Level, Options, SpecValue};

pub use crate::optimize::link_stages as link;
