//! Finds the shaders in a folder.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

#[derive(Default)]
pub(crate) struct Found {
    /// The path of each from the folder, in order of name.
    pub(crate) shaders: Vec<PathBuf>,
    /// The folder and those in it. A new shader changes the date of one.
    pub(crate) folders: Vec<PathBuf>,
}

pub(crate) fn shaders_in(
    folder: &Path,
    is_shader: impl Fn(&Path) -> bool,
    is_output_folder: impl Fn(&Path) -> bool,
) -> Result<Found, String> {
    let mut found = Found::default();
    let is_searched = |entry: &DirEntry| {
        entry.depth() == 0 || !(is_hidden(entry.path()) || entry.file_type().is_dir() && is_output_folder(entry.path()))
    };
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_searched) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => found.folders.push(entry.into_path()),
            Ok(entry) if entry.depth() > 0 && entry.file_type().is_file() && is_shader(entry.path()) => {
                found.shaders.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
            }
            Ok(_) => {}
            Err(error) if leads_nowhere(&error) && !error.path().is_some_and(|it| is_shader(it) && !is_hidden(it)) => {}
            Err(error) => return Err(format!("cannot search `{}`: {error}", folder.display())),
        }
    }
    if found.shaders.is_empty() {
        return Err(format!("`{}` holds no shader named like `lit.frag`", folder.display()));
    }
    Ok(found)
}

/// Editors and archives leave such files beside a shader, as `.#lit.frag` and `._lit.frag`.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether the fault is a link to nothing.
fn leads_nowhere(error: &walkdir::Error) -> bool {
    error.depth() > 0 && error.io_error().is_some_and(|it| it.kind() == io::ErrorKind::NotFound)
}

pub(crate) fn is_within(path: &Path, folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| path.canonicalize().is_ok_and(|path| path.starts_with(&folder)))
}
