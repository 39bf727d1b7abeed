//! The passes. Each takes a valid module and leaves one. A pass over a function says whether it changed anything.

pub(crate) mod blocks;
pub(crate) mod capabilities;
pub(crate) mod constants;
pub(crate) mod dead_code;
pub(crate) mod dead_globals;
pub(crate) mod guarded;
pub(crate) mod if_conversion;
pub(crate) mod inline;
pub(crate) mod parameters;
pub(crate) mod privates;
pub(crate) mod promote;
pub(crate) mod propagate;
pub(crate) mod purity;
pub(crate) mod returns;
pub(crate) mod sampled_images;
pub(crate) mod simplify;
pub(crate) mod split;
pub(crate) mod strip;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
pub(crate) mod unroll;
pub(crate) mod varyings;
