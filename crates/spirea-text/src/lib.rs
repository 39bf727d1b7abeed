//! SPIR-V as text: the assembler, the disassembler, control-flow graphs, and the excerpts that diagnostics show.
//! This crate is internal: use the `spirea` crate.

mod assemble;
mod disassemble;
mod excerpt;
mod graph;
mod hex;
mod listing;
mod locate;
mod names;
mod number;
mod padded;
mod pieces;
mod print;

pub use assemble::{AssembleOptions, Assembled, assemble, first_undecoded_line};
pub use disassemble::{DisassembleOptions, Disassembler, Style, disassemble};
pub use excerpt::printable;
pub use graph::Graph;
pub use hex::words_from_hex;
pub use locate::{locate, locate_in_assembly, locate_unreadable};
pub use pieces::Sink;

/// The codes of this crate's diagnostics.
pub const CODES: &[&[spirea_diagnostic::Explained]] = &[assemble::CODES, disassemble::CODES, graph::CODES, hex::CODES];
