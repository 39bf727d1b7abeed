//! Edits that several passes make.

mod copy;
mod exits;
mod order;
mod storage;

pub(crate) use copy::Copier;
pub(crate) use exits::close_loops;
pub(crate) use order::{connect, rename_predecessor, reorder};
pub(crate) use storage::{global_uses, move_variables, remove_variables};
