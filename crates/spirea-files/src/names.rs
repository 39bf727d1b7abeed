//! What a file's name says of it, and the names of outputs.

use std::path::{Path, PathBuf};

use spirea::glsl::Stage;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The stage that a file's name gives.
pub fn named_stage(path: &Path) -> Option<Stage> {
    Stage::from_file_name(&path.file_name()?.to_string_lossy())
}

/// `a.frag` for `a.frag.spv` and `a.frag.spvasm`. Any other name stays whole.
pub fn stem(path: &Path) -> PathBuf {
    let is_module = has_extension(path, "spv") || has_extension(path, "spvasm");
    if is_module { path.with_extension("") } else { path.to_owned() }
}

/// Any text as a part of a file's name, with only letters, digits and underscores.
pub fn tamed(text: &str) -> String {
    const MAX_LENGTH: usize = 100;
    text.chars().take(MAX_LENGTH).map(|it| if it.is_alphanumeric() { it } else { '_' }).collect()
}

/// `a` as `a.NAME.frag`, for a language whose files have one entry point each.
pub fn of_entry_point(stem: &Path, name: &str, stage: &str) -> PathBuf {
    stem.with_added_extension(format!("{}.{stage}", tamed(name)))
}
