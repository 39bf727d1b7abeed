//! From SPIR-V to HLSL. This crate is internal: use the `spirea` crate.
//!
//! `passes` leaves only what the chosen shader model can say, `registers` places the resources, and `write` spells the
//! result. What other targets need too is in `spirea-back`.

mod agreement;
mod back_end;
mod context;
mod describe;
mod formats;
mod model;
mod options;
mod packing;
mod passes;
pub mod reflection;
mod refusal;
mod registers;
mod semantics;
mod write;

pub use context::Context;
pub use model::ShaderModel;
pub use options::{Options, Register};

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[refusal::CODES];
