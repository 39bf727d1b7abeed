//! Writes files so that each is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::plan::Job;
use super::{Failure, Product, Source, glsl};

/// More links than this in a row are a loop.
const MAX_LINKS: usize = 40;

/// Writes the files of every job. None is replaced until all are ready. An error has the index of its job.
pub(super) fn write_all(jobs: &[Job], sources: &[Source], products: &[Product]) -> Result<(), (usize, Failure)> {
    let failure =
        |index, path: &Path, error| (index, Failure::io(&format!("cannot write `{}`: {error}", path.display())));
    let rules: Vec<_> = jobs.iter().zip(sources).map(|(job, source)| dependencies(job, source)).collect();
    let mut ready = Vec::new();
    for (index, (job, product)) in jobs.iter().zip(products).enumerate() {
        for file in
            [(&job.output, &product.output), (&job.companion, &product.companion), (&job.depfile, &rules[index])]
        {
            let (Some(path), Some(contents)) = file else { continue };
            let pending = Pending::new(path, contents, job.makes_folders);
            ready.push((index, path, pending.map_err(|error| failure(index, path, error))?));
        }
    }
    ready
        .into_iter()
        .try_for_each(|(index, path, pending)| pending.commit().map_err(|error| failure(index, path, error)))
}

/// The contents of the job's depfile, if it has one.
fn dependencies(job: &Job, source: &Source) -> Option<Vec<u8>> {
    let target = job.depfile.as_ref().and(job.output.as_ref())?;
    let included = source.included();
    Some(glsl::make_rule(target, job.path().into_iter().chain(included.iter().map(PathBuf::as_path))))
}

/// A write that has changed nothing yet.
enum Pending<'a> {
    /// The new contents wait in a temporary file beside the target.
    Rename { temporary: TempPath, target: PathBuf },
    /// A device or a pipe, which cannot be replaced.
    Stream(File, &'a [u8]),
}

impl<'a> Pending<'a> {
    fn new(path: &Path, contents: &'a [u8], makes_folders: bool) -> io::Result<Self> {
        let target = follow_links(path)?;
        // Opening the old file also checks that it may be written.
        let permissions = match File::options().append(true).open(&target) {
            Ok(old) => match old.metadata()? {
                metadata if metadata.is_file() && !is_descriptor(&target) => Some(metadata.permissions()),
                _ => return Ok(Self::Stream(old, contents)),
            },
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };

        let folder = target.parent().unwrap_or(Path::new(""));
        if makes_folders && permissions.is_none() && !folder.is_dir() {
            fs::create_dir_all(folder)?;
        }
        let builder = tempfile::Builder::new().prefix(".spirea-").make_in(folder, |path| File::create_new(path));
        let (mut file, temporary) = builder?.into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        file.write_all(contents)?;
        Ok(Self::Rename { temporary, target })
    }

    fn commit(self) -> io::Result<()> {
        match self {
            Self::Rename { temporary, target } => temporary.persist(target).map_err(|failed| failed.error),
            Self::Stream(mut stream, contents) => stream.write_all(contents),
        }
    }
}

/// The file that `path` leads to, which need not exist. Replacing that keeps the links.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_descriptor(&path) => path.set_file_name(target),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Whether `path` names an open file, as `/dev/stdout` comes to. Whoever opened it expects to read from that very file.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc")
}
