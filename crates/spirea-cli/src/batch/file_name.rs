//! What a file's name says of it.

use std::path::Path;

use spirea::glsl::Stage;

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(super) fn names_stage(path: &Path) -> bool {
    named_stage(path).is_some()
}

/// The stage that a file's name gives.
pub(crate) fn named_stage(path: &Path) -> Option<Stage> {
    Stage::from_file_name(&path.file_name()?.to_string_lossy())
}
