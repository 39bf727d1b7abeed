//! Finds and reads the shaders, and what they include.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use spirea::glsl::{Include, IncludeRequest, Includer, Stage};
use walkdir::WalkDir;

use crate::Error;

/// The path of each shader from `folder`, in order of name.
pub(crate) fn shaders_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut shaders = Vec::new();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_shader(entry.path()) => {
                shaders.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
            }
            Ok(_) => {}
            Err(error) if is_stray_link(&error) => {}
            Err(error) => return Err(Error::io("search", folder, error)),
        }
    }
    if shaders.is_empty() {
        return Err(Error::new(format_args!("`{}` holds no shader named like `lit.frag`", folder.display())));
    }
    Ok(shaders)
}

/// Editors and archives leave such files beside a shader, as `.#lit.frag` and `._lit.frag`.
fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_shader(path: &Path) -> bool {
    !is_hidden(path) && path.file_name().is_some_and(|name| Stage::from_file_name(&name.to_string_lossy()).is_some())
}

/// Whether the fault is a link to nothing, which is not named as a shader.
fn is_stray_link(error: &walkdir::Error) -> bool {
    let leads_nowhere = error.io_error().is_some_and(|it| it.kind() == io::ErrorKind::NotFound);
    leads_nowhere && error.depth() > 0 && !error.path().is_some_and(is_shader)
}

/// Text is UTF-8, or UTF-16 after a byte order mark. A comment may be in any encoding.
fn decode(bytes: &[u8]) -> String {
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
}

/// Reads files, and remembers which.
#[derive(Clone)]
pub(crate) struct Files {
    include_dirs: Vec<PathBuf>,
    /// By its real path, the path that each file was first read under. So `#pragma once` knows it under any other.
    names: Arc<Mutex<BTreeMap<PathBuf, String>>>,
}

impl Files {
    pub(crate) fn new(include_dirs: &[PathBuf]) -> Self {
        Self { include_dirs: include_dirs.to_vec(), names: Arc::default() }
    }

    fn names(&self) -> MutexGuard<'_, BTreeMap<PathBuf, String>> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The name and the text of a file.
    pub(crate) fn read(&self, path: &Path) -> io::Result<(String, String)> {
        let name = self.names().entry(path.canonicalize()?).or_insert_with(|| path.display().to_string()).clone();
        Ok((name, decode(&fs::read(path)?)))
    }

    /// The name of every file that has been read.
    pub(crate) fn used(&self) -> Vec<String> {
        self.names().values().cloned().collect()
    }

    pub(crate) fn includer(&self) -> Includer {
        let files = self.clone();
        Includer::new(move |request| files.include(request))
    }

    fn include(&self, request: IncludeRequest) -> Result<Include, String> {
        let path = PathBuf::from(request.path.replace('\\', "/"));
        let beside = Path::new(request.from).parent().filter(|_| request.is_quoted || path.is_absolute());
        let mut folders = beside.into_iter().chain(self.include_dirs.iter().map(PathBuf::as_path));
        let found = folders.find_map(|folder| Some(folder.join(&path)).filter(|it| it.is_file()));
        let found = found.ok_or(match beside {
            Some(_) => "it is neither beside this file nor in any `include_dir`",
            None => "it is not in any `include_dir`",
        })?;
        let (name, text) = self.read(&found).map_err(|error| format!("`{}`: {error}", found.display()))?;
        Ok(Include::new(name, text))
    }
}
