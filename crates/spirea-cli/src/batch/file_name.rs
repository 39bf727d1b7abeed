//! What a file's name says of it.

use std::path::Path;

pub(crate) use spirea_files::names::{has_extension, named_stage};

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn names_stage(path: &Path) -> bool {
    named_stage(path).is_some()
}
