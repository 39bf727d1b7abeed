//! One input of a batch.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use spirea_files::read;

use super::depfile::RuleArgs;

/// One input, and where its outputs go.
pub(super) struct Job {
    /// The input as reports name it.
    pub(super) name: String,
    pub(super) origin: Origin,
    /// The index of the one entry point that it is for, if the input has a job for each.
    pub(super) entry_point: Option<usize>,
    /// The variant of a manifest that it is for.
    pub(super) variant: Option<String>,
    /// `None` is standard output, or the JSON line.
    pub(super) output: Option<PathBuf>,
    pub(super) companion: Option<PathBuf>,
    pub(super) source_map: Option<PathBuf>,
    pub(super) depfile: Option<PathBuf>,
    pub(super) rule: RuleArgs,
    /// Whether the depfile has no name of its own, but goes beside the output.
    pub(super) is_depfile_beside: bool,
    /// Whether to make the folders that lead to the output.
    pub(super) makes_folders: bool,
    /// The input's path under `--out-dir`.
    pub(super) relative: PathBuf,
    /// The bytes of a stream that was read ahead of its turn, as it cannot be read again.
    pub(super) held: Mutex<Option<io::Result<Vec<u8>>>>,
}

pub(super) enum Origin {
    Stdin,
    /// A file that the arguments name.
    Named(PathBuf),
    /// A file in a folder that they name.
    Found(PathBuf),
    /// A part of a folder that could not be searched, and why.
    Unreadable(String),
}

impl Job {
    pub(super) fn new(name: &Path, origin: Origin, relative: &Path) -> Self {
        let (name, relative) = (name.to_string_lossy().into_owned(), relative.to_owned());
        Self {
            name,
            origin,
            entry_point: None,
            variant: None,
            output: None,
            companion: None,
            source_map: None,
            depfile: None,
            rule: RuleArgs::default(),
            is_depfile_beside: false,
            makes_folders: false,
            relative,
            held: Mutex::default(),
        }
    }

    pub(super) fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Named(path) | Origin::Found(path) => Some(path),
            Origin::Stdin | Origin::Unreadable(_) => None,
        }
    }

    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        match &self.origin {
            Origin::Stdin => read::standard_input(),
            Origin::Named(path) | Origin::Found(path) => read::bytes(path),
            Origin::Unreadable(cause) => Err(io::Error::other(cause.clone())),
        }
    }

    /// The output as a depfile names it, unless it is given a target.
    pub(super) fn output_name(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    pub(super) fn files_written(&self) -> impl Iterator<Item = &Path> {
        self.output.iter().chain(&self.companion).chain(&self.source_map).chain(&self.depfile).map(PathBuf::as_path)
    }
}
