//! The SPIR-V grammar, a reader that borrows a module's words, and the analyses that later stages share.
//! This crate is internal: use the `spirea` crate.
//!
//! A [`Module`] is decoded: every instruction has the operands that the grammar gives it. A [`Program`] adds the
//! analyses. Neither is known to be valid, so every accessor is total: what is missing reads as 0 or as nothing.

pub mod analysis;
mod arithmetic;
pub mod builder;
mod decode;
mod effects;
mod env;
pub mod grammar;
pub mod hash_index;
mod id;
mod inst;
mod mistaken;
mod module;
mod outline;
mod read;
mod version;

pub use analysis::Program;
pub use arithmetic::evaluate;
pub use decode::Tolerance;
pub use effects::Effect;
pub use env::{Api, TargetEnv};
pub use id::{Id, IdMap};
pub use inst::{Inst, Operand, literal_bits, literal_string};
pub use mistaken::FileKind;
pub use module::{Definition, Header, MAGIC, Module};
pub use version::Version;

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[module::CODES, decode::CODES];
