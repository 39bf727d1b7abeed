//! What the writers of high-level languages share. This crate is internal: use the `spirea` crate.
//!
//! A target lists its passes for the [`runner`], most of them from [`lower`], and prints what is left with the help of
//! [`print`]. What differs between targets comes in as a small policy, such as [`lower::buffers::LayoutRules`].

pub mod approximation;
pub mod descriptor;
pub mod helper;
pub mod link;
pub mod lower;
#[cfg(feature = "serde")]
pub mod parsed;
pub mod print;
pub mod printf;
pub mod refusal;
pub mod report;
pub mod resource;
pub mod runner;
pub mod signature;

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[refusal::CODES, approximation::CODES];
