//! Facts about a function or a module. None is kept up to date: a pass asks again after it edits.

mod calls;
mod cfg;
mod dominance;
mod evaluate;
mod locals;

pub(crate) use calls::Calls;
pub(crate) use cfg::{Cfg, Construct};
pub(crate) use dominance::Dominance;
pub(crate) use evaluate::{evaluate, taken_target};
pub(crate) use locals::{Local, Locals, Stored};
