//! Structured SSA, on the way from SPIR-V to high-level languages. This crate is internal: use the `spirea` crate.
//!
//! Everything is a [`Value`] in one arena. Instructions are *placed* in the blocks of a tree of `if`, `switch` and
//! `loop`. Literals and *places* (variables, and paths into them) *float*: they are in no block, and stand for
//! themselves wherever they are used. There are no pointer values, so each load and store shows the variable that it
//! touches. The type of an operand gives the signedness of an operation, as in every high-level language.

pub mod analysis;
mod annotations;
mod arena;
mod build;
mod import;
mod module;
mod op;
pub mod passes;
mod print;
pub mod refusal;
mod types;
mod verify;
mod walk;

pub use annotations::{Interpolation, Io, Marks, Sampling};
pub use arena::{
    Arena, ArrayId, Block, Cases, FlagTable, FunctionId, GlobalId, Handle, IntrinsicId, Name, SmallMap, StructId,
    Table, Value,
};
pub use build::Mark;
pub use import::{Admission, Extras, ImportOptions, Omissions, import};
pub use module::*;
pub use op::*;
pub use refusal::Result;
pub use spirea_arena::few;
pub use spirea_spirv::analysis::{SourceLines, SourcePlace};
pub use spirea_spirv::grammar::{BuiltIn, Dim, ExecutionMode, ExecutionModel, ImageFormat};
pub use types::*;
pub use verify::verify;
pub use walk::Edit;

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[refusal::CODES];

/// A short list of values that needs no allocation.
pub type Values = smallvec::SmallVec<[Value; 8]>;
