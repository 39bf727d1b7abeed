//! Runs a command over its inputs: finds them, shares them among threads, writes the outputs and reports.

mod args;
mod contents;
mod depfile;
mod file_name;
mod glsl;
mod guard;
mod interrupt;
mod job;
mod outcome;
mod output;
mod parallel;
mod plan;
mod read;
mod report;
mod request;
mod run;
mod search;
mod source;

pub(crate) use args::{Format, GlslArgs, InputArgs, ModuleArgs, OutputArgs};
pub(crate) use contents::Contents;
pub(crate) use outcome::Product;
pub(crate) use request::{Batch, Compiler, OutputKind, Reads, Writes};
pub(crate) use source::Source;
