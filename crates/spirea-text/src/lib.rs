//! SPIR-V as text: the assembler, the disassembler, and the excerpts that diagnostics show.
//! This crate is internal: use the `spirea` crate.

mod assemble;
mod disassemble;
mod excerpt;
mod hex;
mod listing;
mod locate;
mod names;
mod number;
mod padded;
mod print;

pub use assemble::{AssembleOptions, Assembled, assemble};
pub use disassemble::{DisassembleOptions, Style, disassemble};
pub use hex::words_from_hex;
pub use locate::{locate, locate_unreadable};

/// The codes of this crate's diagnostics.
pub const CODES: &[&[&spirea_diagnostic::Code]] = &[assemble::CODES, hex::CODES];
