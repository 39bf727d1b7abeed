//! Runs a command over its inputs: finds them, shares them among threads, writes the outputs and reports.

mod args;
mod brief;
mod contents;
mod depfile;
mod entry_points;
mod file_name;
mod glsl;
mod glsl_args;
mod guard;
mod interrupt;
mod job;
mod manifest;
mod outcome;
mod output;
mod plan;
mod report;
mod request;
mod run;
mod search;
mod source;
mod source_map;
mod wgsl;

pub(crate) use args::{Format, InputArgs, Language, ModuleArgs, OutputArgs};
pub(crate) use brief::Brief;
pub(crate) use contents::Contents;
pub(crate) use depfile::{RuleArgs, Target};
pub(crate) use file_name::{has_extension, named_stage};
pub(crate) use glsl::Glsl;
pub(crate) use glsl_args::{GlslArgs, define, is_identifier, macro_name};
pub(crate) use manifest::ManifestArgs;
pub(crate) use outcome::{Failure, Product};
pub(crate) use request::{Batch, Compiler, OutputKind, Reads, Writes};
pub(crate) use source::Source;
pub(crate) use wgsl::Wgsl;
