//! The rules that tell Make and Ninja what an output was made from.

use std::io;
use std::path::{Path, PathBuf};

// How a rule is written.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct RuleArgs {
    /// Write TEXT as the rule's target, in place of the output [glslc: -MT TEXT]
    #[arg(long, value_name = "TEXT")]
    pub(crate) depfile_target: Option<Target>,
    /// Add an empty rule for each included file, so that Make goes on if one is removed [-MP]
    #[arg(long)]
    pub(crate) depfile_phony: bool,
}

/// What stands before a rule's colon, in Make's syntax.
#[derive(Clone)]
pub(crate) struct Target(Vec<u8>);

impl From<String> for Target {
    fn from(text: String) -> Self {
        Self(text.into_bytes())
    }
}

impl Target {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        let mut text = Vec::new();
        push_escaped(path, &mut text).map(|()| Self(text))
    }
}

impl RuleArgs {
    /// The line which says that `output` is made from `source` and `included`. Each path stays as it was given: a build
    /// tool knows the target only as it spelt it, and may not read a relative path from the folder that spirea ran in.
    pub(super) fn rule(&self, output: &Path, source: Option<&Path>, included: &[PathBuf]) -> io::Result<Vec<u8>> {
        let mut rule = self.start(output)?;
        for file in source.into_iter().chain(included.iter().map(PathBuf::as_path)) {
            rule.push(b' ');
            push_escaped(file, &mut rule)?;
        }
        rule.push(b'\n');
        for file in included.iter().filter(|_| self.depfile_phony) {
            push_escaped(file, &mut rule)?;
            rule.extend(b":\n");
        }
        Ok(rule)
    }

    /// The rule up to its colon.
    pub(super) fn start(&self, output: &Path) -> io::Result<Vec<u8>> {
        let Target(mut text) = self.depfile_target.clone().map_or_else(|| Target::of(output), Ok)?;
        text.push(b':');
        Ok(text)
    }
}

fn push_escaped(path: &Path, rule: &mut Vec<u8>) -> io::Result<()> {
    let bytes = path.as_os_str().as_encoded_bytes();
    // These would end the rule or make it something else, and the two tools have no escape for them in common.
    if bytes.iter().any(|byte| byte.is_ascii_control() || b";|=".contains(byte)) || bytes.ends_with(b"\\") {
        return Err(io::Error::other(format!("a rule for Make cannot name `{}`", path.display())));
    }
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\\' if cfg!(windows) => rule.push(b'/'),
            b':' if cfg!(windows) => rule.push(byte),
            b'$' => rule.extend(b"$$"),
            b' ' | b'#' | b':' => {
                // Backslashes stand for themselves, but before an escape they count in pairs.
                rule.extend(bytes[..index].iter().rev().take_while(|&&it| cfg!(unix) && it == b'\\'));
                rule.extend([b'\\', byte]);
            }
            _ => rule.push(byte),
        }
    }
    Ok(())
}
