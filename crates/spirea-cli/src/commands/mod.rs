//! A module for each subcommand: its arguments, and what it does with one input.

pub(crate) mod explain;
pub(crate) mod validate;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spirea::TargetEnv;

/// Parses `--target-env`, and lists its choices in the help.
fn target_envs() -> impl TypedValueParser<Value = TargetEnv> {
    PossibleValuesParser::new(TargetEnv::ALL.iter().map(|env| env.name())).try_map(|name| name.parse::<TargetEnv>())
}
