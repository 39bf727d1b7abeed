//! A module for each subcommand: its arguments, and what it does with one input.

pub(crate) mod assemble;
pub(crate) mod cfg;
pub(crate) mod compile;
pub(crate) mod disassemble;
pub(crate) mod explain;
pub(crate) mod form;
pub(crate) mod glsl;
pub(crate) mod hlsl;
pub(crate) mod link;
pub(crate) mod manual;
pub(crate) mod msl;
pub(crate) mod optimize;
pub(crate) mod reflect;
mod translate;
pub(crate) mod validate;
pub(crate) mod wgsl;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use serde_json::value::RawValue;
use spirea::{LinkError, TargetEnv};

use crate::batch::{Contents, Failure};

/// Parses `--target-env`, and lists its choices in the help.
fn target_envs() -> impl TypedValueParser<Value = TargetEnv> {
    PossibleValuesParser::new(TargetEnv::ALL.iter().map(|env| env.name())).try_map(|name| name.parse::<TargetEnv>())
}

/// The failure of each input that is at fault, with its index.
pub(crate) fn failures(error: LinkError) -> Vec<(usize, Failure)> {
    error.into_errors().into_iter().map(|(index, error)| (index, error.into())).collect()
}

/// A reflection as a file holds it.
fn json_file(reflection: &impl Serialize) -> Contents {
    (serde_json::to_string_pretty(reflection).expect("a reflection has a JSON form") + "\n").into()
}

/// A reflection as an input's JSON line holds it.
fn json_field(reflection: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(reflection).expect("a reflection has a JSON form")
}

/// `text` with whatever a terminal would act on spelt out, if there is any.
fn disarmed(text: &str) -> Option<String> {
    let mut shown = String::new();
    for piece in text.split_inclusive(['\n', '\t']) {
        let body = piece.strip_suffix("\r\n").or_else(|| piece.strip_suffix(['\n', '\t'])).unwrap_or(piece);
        shown.extend([&spirea::tool::printable(body), &piece[body.len()..]]);
    }
    (shown != text).then_some(shown)
}
