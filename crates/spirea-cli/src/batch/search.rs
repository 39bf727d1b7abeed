//! Finds the inputs in a folder.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use spirea_files::parallel::{self, Threads};

use super::job::{Job, Origin};

enum Found {
    Input(Box<Job>),
    Folder(PathBuf),
}

/// A job for each file under `root` that `is_input` and is not hidden, in order of name. The folders of one depth are
/// read in parallel, as reading them takes about as long as validating what is in them.
pub(super) fn search(root: &Path, is_input: fn(&Path) -> bool, threads: Threads) -> Vec<Job> {
    let search = Search { root, is_input };
    let mut found = vec![Found::Folder(root.to_owned())];
    loop {
        let folders: Vec<_> = found.iter().filter_map(Found::folder).collect();
        if folders.is_empty() {
            return found.into_iter().filter_map(Found::input).collect();
        }
        let mut contents = parallel::map(&folders, threads, |folder| search.contents(folder)).into_iter();
        for it in std::mem::take(&mut found) {
            match it {
                Found::Input(_) => found.push(it),
                Found::Folder(_) => found.append(&mut contents.next().unwrap_or_default()),
            }
        }
    }
}

impl Found {
    fn folder(&self) -> Option<&Path> {
        if let Self::Folder(path) = self { Some(path) } else { None }
    }

    fn input(self) -> Option<Job> {
        if let Self::Input(job) = self { Some(*job) } else { None }
    }
}

struct Search<'a> {
    root: &'a Path,
    is_input: fn(&Path) -> bool,
}

impl Search<'_> {
    fn contents(&self, folder: &Path) -> Vec<Found> {
        let entry = |entry: io::Result<DirEntry>| entry.map(|entry| (entry.path(), entry));
        match fs::read_dir(folder).and_then(|entries| entries.map(entry).collect::<io::Result<Vec<_>>>()) {
            Ok(mut entries) => {
                entries.sort_unstable_by(|left, right| left.0.as_os_str().cmp(right.0.as_os_str()));
                entries.into_iter().filter_map(|(path, entry)| self.entry(path, &entry)).collect()
            }
            Err(error) => vec![self.job(folder, Origin::Unreadable(error.to_string()))],
        }
    }

    fn entry(&self, path: PathBuf, entry: &DirEntry) -> Option<Found> {
        // Editors, archives and version control leave such files, as `.#a.frag`, `._a.frag` and `.git`.
        if path.file_name()?.as_encoded_bytes().starts_with(b".") {
            return None;
        }
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        match if is_link { fs::metadata(&path).map(|it| it.file_type()) } else { entry.file_type() } {
            Ok(kind) if kind.is_dir() => (!is_link || !self.leads_back(&path)).then_some(Found::Folder(path)),
            // A broken link matters only if it is an input.
            _ if !(self.is_input)(&path) => None,
            Ok(kind) => kind.is_file().then(|| self.job(&path, Origin::Found(path.clone()))),
            Err(error) => Some(self.job(&path, Origin::Unreadable(error.to_string()))),
        }
    }

    /// Whether `link` is to a folder that the search passed through to come to it.
    fn leads_back(&self, link: &Path) -> bool {
        let target = link.canonicalize().ok();
        let mut above = link.ancestors().skip(1).take_while(|folder| folder.starts_with(self.root));
        above.any(|folder| folder.canonicalize().ok() == target)
    }

    fn job(&self, path: &Path, origin: Origin) -> Found {
        Found::Input(Box::new(Job::new(path, origin, path.strip_prefix(self.root).unwrap_or(path))))
    }
}
