//! `spirea explain`.

use spirea::Code;

use crate::status::{self, Fatal, Status};

/// How alike a name must be to what was typed to be suggested, from 0 to 1.
const NEAR: f64 = 0.8;
const MAX_SUGGESTIONS: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The name in a diagnostic's brackets, as in error[header]
    code: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let text = match &args.code {
        Some(name) => find(name)?.explanation() + "\n",
        None => list(),
    };
    status::print(text.as_bytes()).map(|()| Status::Ok)
}

fn list() -> String {
    let width = spirea::codes().map(|code| code.name().len()).max().unwrap_or(0);
    spirea::codes().map(|code| format!("{:width$}  {}\n", code.name(), code.summary())).collect()
}

fn find(typed: &str) -> Result<Code, Fatal> {
    let name = typed.to_lowercase().replace('_', "-");
    if let Some(code) = spirea::codes().find(|code| code.name() == name) {
        return Ok(code);
    }
    let likeness = |code: &str| strsim::jaro_winkler(code, &name).max(if code.contains(&name) { NEAR } else { 0.0 });
    let mut near: Vec<_> = spirea::codes().map(Code::name).filter(|code| likeness(code) >= NEAR).collect();
    near.sort_by(|left, right| likeness(right).total_cmp(&likeness(left)));
    near.truncate(MAX_SUGGESTIONS);
    Err(Fatal(match near.as_slice() {
        [] => format!("`{typed}` is not a code; `spirea explain` lists them all"),
        _ => format!("`{typed}` is not a code; did you mean `{}`?", near.join("`, `")),
    }))
}
