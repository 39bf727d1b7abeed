//! SPIR-V as something to edit. Nothing is lowered: an instruction is an opcode, a type and operands.
//!
//! Every instruction has an [`Id`](spirea_spirv::Id), even one with no result. Names, decorations and lines belong to
//! the instruction that they describe, so they are copied with it and go when it goes.

mod constants;
mod effects;
mod function;
mod groups;
mod inst;
mod module;
mod notes;
mod places;
mod read;
mod types;
mod write;

pub(crate) use function::{Block, Function, List};
pub(crate) use inst::{Inst, Marks, Operand, Operands};
pub(crate) use module::{Module, Section};
pub(crate) use places::Place;
pub(crate) use write::Numbering;
