//! A SPIR-V toolchain in pure Rust.
//!
//! | Call | What it does | Cargo feature |
//! | --- | --- | --- |
//! | [`validate`] | Checks a module against the rules of SPIR-V and of a client API | `validate` |
//!
//! Those features are on by default. No call does I/O or keeps state, so any number may run at once.
//!
//! A call takes a module as bytes, as words or as assembly: see [`Input`]. It fails with an [`Error`], which
//! displays as the `spirea` command prints it and holds each [`Diagnostic`] as data.

#![warn(missing_docs)]
// With few features, part of what the calls share has no caller.
#![cfg_attr(not(all(feature = "validate", feature = "text")), allow(unused))]

mod codes;
mod diagnostic;
mod error;
mod input;
mod render;
#[doc(hidden)]
pub mod tool;
#[cfg(feature = "validate")]
mod validate;

pub use codes::{Code, codes};
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind};
pub use input::Input;
pub use spirea_spirv::{TargetEnv, UnknownTargetEnv};
#[cfg(feature = "validate")]
pub use validate::{DescriptorLayout, Limits, ValidateOptions, validate};
