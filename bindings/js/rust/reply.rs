//! The JSON that goes into a call, and that comes back.

use serde::Serialize;
use serde::de::DeserializeOwned;
use spirea::wgsl::LinkError;
use spirea::{Diagnostic, Error, ErrorKind};

use crate::source::Source;

/// `{"Ok": …}` or `{"Err": …}`.
pub(crate) type Reply<T> = Result<T, Failure>;

pub(crate) fn reply<T: Serialize>(call: impl FnOnce() -> Reply<T>) -> String {
    serde_json::to_string(&call()).expect("every key of a reply is a string")
}

pub(crate) fn options<T: DeserializeOwned>(json: &str) -> Reply<T> {
    serde_json::from_str(json).map_err(|error| bad_option(json, &error))
}

/// The caller never sees the JSON, so this quotes the line at fault in place of its number.
fn bad_option(json: &str, error: &serde_json::Error) -> Failure {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
    let line = json.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    Failure::Options { reason: format!("bad option at `{}`: {message}", line.trim().trim_end_matches(',')) }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Failure {
    Options { reason: String },
    Input { kind: &'static str, diagnostics: Vec<Reported> },
}

impl Failure {
    pub(crate) fn of(source: &Source) -> impl Fn(Error) -> Self {
        |error| Self::Input {
            kind: kind(&[error.kind()]),
            diagnostics: Reported::all(error.into_diagnostics(), source, None),
        }
    }

    pub(crate) fn of_link(error: &LinkError, sources: &[Source]) -> Self {
        let (mut kinds, mut diagnostics) = (Vec::new(), Vec::new());
        for &(index, ref error) in error.errors() {
            kinds.push(error.kind());
            diagnostics.extend(Reported::all(error.diagnostics().to_vec(), &sources[index], Some(index)));
        }
        Self::Input { kind: kind(&kinds), diagnostics }
    }
}

/// The kind that the command's exit status would give for errors of all these kinds.
fn kind(kinds: &[ErrorKind]) -> &'static str {
    if kinds.contains(&ErrorKind::Invalid) {
        "invalid"
    } else if kinds.contains(&ErrorKind::Unsupported) {
        "unsupported"
    } else {
        "internal"
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reported {
    fields: Diagnostic,
    rendered: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_index: Option<usize>,
}

impl Reported {
    pub(crate) fn all(diagnostics: Vec<Diagnostic>, source: &Source, input_index: Option<usize>) -> Vec<Self> {
        let name = source.name();
        let report = |fields: Diagnostic| Self { rendered: fields.render(&name, false), fields, input_index };
        diagnostics.into_iter().map(report).collect()
    }
}
