//! Fits a source map to the place where it is saved.

use std::path::{self, Component, Path, PathBuf};

use spirea::wgsl::SourceMap;

use super::job::Job;
use super::source::Source;

/// Names the output, and has the paths of the files that were read start from the map's folder.
///
/// A path that a module records stays as it is, since nothing says where it starts from.
pub(super) fn settle(map: &mut SourceMap, job: &Job, source: &Source) {
    let Some(output) = &job.output else { return };
    map.file = output.file_name().map(|name| name.to_string_lossy().into_owned());
    let included = source.included();
    for file in &mut map.sources {
        let path = Path::new(&file.path);
        let was_read = job.path() == Some(path) || included.iter().any(|it| it == path);
        if let Some(way) = (was_read && path.is_relative()).then(|| way_between(output, path)).flatten() {
            file.path = way;
        }
    }
}

/// The relative address of the file `to`, for the file `from`.
fn way_between(from: &Path, to: &Path) -> Option<String> {
    let (from, to) = (normalized(from)?, normalized(to)?);
    let (ups, rest) =
        from.ancestors().skip(1).enumerate().find_map(|(ups, it)| Some((ups, to.strip_prefix(it).ok()?)))?;
    let names: Vec<_> = rest.iter().map(|name| name.to_string_lossy()).collect();
    Some("../".repeat(ups) + &names.join("/"))
}

/// Goes by the names alone, as the reader of a map does.
fn normalized(path: &Path) -> Option<PathBuf> {
    let mut normal = PathBuf::new();
    for component in path::absolute(path).ok()?.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    Some(normal)
}
