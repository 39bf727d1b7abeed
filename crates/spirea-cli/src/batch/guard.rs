//! Refuses a run that would replace an input, a file that an input includes, or any other source.
//!
//! Only a file that exists can be lost, so a first build pays one look at each output, and nothing more.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use spirea::tool::SIGNATURE;
use spirea_files::parallel::{self, Threads};

use super::file_name::{has_extension, names_stage};
use super::job::{Job, Origin};
use super::request::{Batch, Reads, Writes};
use super::source::{self, Source};
use crate::status::Fatal;

/// The extensions of sources, besides those of the stages.
const SOURCE_EXTENSIONS: [&str; 8] = ["glsl", "glslh", "h", "hlsl", "inc", "metal", "spvasm", "wgsl"];

/// Those of the outputs that have the [`SIGNATURE`].
const SIGNED_EXTENSIONS: [&str; 3] = ["glsl", "hlsl", "metal"];

/// How much of a file is read to tell what it is.
const HEAD_BYTES: u64 = 16 << 10;

/// A file that exists, and that the run would replace.
struct Replaced<'a> {
    job: &'a Job,
    /// As the arguments spell it.
    name: &'a Path,
    /// A path that leads to it now, and that does not end in a link.
    path: PathBuf,
    is_behind_link: bool,
    /// The extension of the kind of file that would take its place.
    kind: &'static str,
}

pub(super) fn check(jobs: &[Job], batch: &Batch, writes: Writes) -> Result<(), Fatal> {
    let threads = batch.args.jobs;
    let planned = jobs.iter().flat_map(|job| {
        let files = [
            (&job.output, Some(writes.extension)),
            (&job.companion, writes.companion),
            (&job.source_map, Some("map")),
            (&job.depfile, Some("d")),
        ];
        files.into_iter().filter_map(move |(name, kind)| Some((job, name.as_deref()?, kind?)))
    });
    let found =
        parallel::map(&planned.collect::<Vec<_>>(), threads, |&(job, name, kind)| Replaced::at(job, name, kind));
    let replaced: Vec<_> = found.into_iter().flatten().collect();
    if replaced.is_empty() {
        return Ok(());
    }
    // Unless a folder is searched for the outputs' extension, only `-o` or a link can lead to a file found there.
    let finds_outputs = writes.extension == "spv" && matches!(batch.reads, Reads::Modules(_));
    let are_all_at_risk = finds_outputs || jobs.len() == 1 || replaced.iter().any(|file| file.is_behind_link);
    if !batch.args.may_be_replaced {
        check_inputs(jobs, &replaced, are_all_at_risk, threads)?;
    }
    check_includes(jobs, &replaced, batch)?;
    match replaced.iter().find(|file| file.is_source()) {
        Some(file) => Err(Fatal(format!(
            "an output would replace `{}`, which seems to be a source; name another file, or remove that one",
            file.name.display()
        ))),
        None => Ok(()),
    }
}

fn check_inputs(jobs: &[Job], replaced: &[Replaced], are_all_at_risk: bool, threads: Threads) -> Result<(), Fatal> {
    let at_risk: Vec<_> = jobs.iter().filter(|job| are_all_at_risk || matches!(job.origin, Origin::Named(_))).collect();
    if at_risk.is_empty() {
        return Ok(());
    }
    let doomed = by_real_path(replaced.iter(), threads);
    let is_doomed = |job: &Job| job.path().is_some_and(|path| find(&doomed, path).is_some());
    match parallel::map(&at_risk, threads, |&job| is_doomed(job).then_some(job)).into_iter().flatten().next() {
        Some(job) => Err(Fatal(format!("an output would replace the input `{}`; name another with -o FILE", job.name))),
        None => Ok(()),
    }
}

fn check_includes(jobs: &[Job], replaced: &[Replaced], batch: &Batch) -> Result<(), Fatal> {
    let is_other_kind = |path: &Path| has_extension(path, "spv") || has_extension(path, "spvasm");
    let includers: Vec<_> = jobs.iter().filter(|job| !job.path().is_some_and(is_other_kind)).collect();
    if includers.is_empty() || batch.reads.compiler().is_none() {
        return Ok(());
    }
    let threads = batch.args.jobs;
    let suspects = parallel::map(replaced, threads, |file| !file.is_earlier_output());
    let doomed = by_real_path(replaced.iter().zip(suspects).filter_map(|(file, is)| is.then_some(file)), threads);
    if doomed.is_empty() {
        return Ok(());
    }
    let clash = |&job: &&Job| {
        let file = Source::look_ahead(job, batch).iter().find_map(|included| find(&doomed, included))?;
        let (file, includer) = (file.name.display(), &job.name);
        Some(Fatal(format!("an output would replace `{file}`, which `{includer}` includes; name another file")))
    };
    parallel::map(&includers, threads, clash).into_iter().flatten().next().map_or(Ok(()), Err)
}

type Doomed<'a> = HashMap<PathBuf, &'a Replaced<'a>>;

fn by_real_path<'a>(files: impl Iterator<Item = &'a Replaced<'a>>, threads: Threads) -> Doomed<'a> {
    let real = parallel::map(&files.collect::<Vec<_>>(), threads, |&file| Some((file.path.canonicalize().ok()?, file)));
    real.into_iter().flatten().collect()
}

fn find<'a>(doomed: &Doomed<'a>, path: &Path) -> Option<&'a Replaced<'a>> {
    doomed.get(&path.canonicalize().ok()?).copied()
}

impl<'a> Replaced<'a> {
    fn at(job: &'a Job, name: &'a Path, kind: &'static str) -> Option<Self> {
        let mut path = if job.makes_folders { without_missing_folders(name) } else { name.to_owned() };
        let metadata = fs::symlink_metadata(&path).ok()?;
        let is_behind_link = metadata.is_symlink();
        if is_behind_link {
            path = path.canonicalize().ok()?;
        }
        let is_file = if is_behind_link { path.is_file() } else { metadata.is_file() };
        is_file.then_some(Self { job, name, path, is_behind_link, kind })
    }

    /// A file that cannot be read counts as empty.
    fn head(&self) -> Vec<u8> {
        let mut head = Vec::with_capacity(HEAD_BYTES as usize);
        let _ = File::open(&self.path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
        head
    }

    /// Whether it is certainly no GLSL, but a module or the depfile of this very output.
    fn is_earlier_output(&self) -> bool {
        let head = self.head();
        let target = self.job.rule.start(self.job.output_name()).ok();
        source::is_binary(&head) || target.is_some_and(|target| head.starts_with(&target))
    }

    /// Whether a person is likely to have written it.
    fn is_source(&self) -> bool {
        if has_extension(&self.path, self.kind) {
            // `--out-dir` would name the translation of `a.frag.spv` as its source may be named.
            return self.job.makes_folders && lacks_signature(&self.path, || self.head());
        }
        let head = self.head();
        if head.is_empty() || source::is_binary(&head) {
            return false;
        }
        let text = encoding_rs::UTF_8.decode(&head).0;
        let is_listed = |found: &OsStr| SOURCE_EXTENSIONS.iter().any(|it| found.eq_ignore_ascii_case(it));
        let is_named_so = names_stage(&self.path) || self.path.extension().is_some_and(is_listed);
        match self.kind {
            // What `-E` writes is GLSL too, and may well be named so.
            "i" => is_named_so && !may_be_preprocessed(&text),
            // A module for C goes into a header.
            "spv.h" | "spv.inc" if text.contains("0x07230203") => source::starts_with_version(&text),
            _ => is_named_so || source::starts_with_version(&text),
        }
    }
}

/// Whether a file is named as a translation that spirea signs, and holds some other text.
pub(super) fn lacks_signature<B: AsRef<[u8]>>(path: &Path, contents: impl FnOnce() -> B) -> bool {
    let is_signed = |text: &[u8]| text.is_empty() || String::from_utf8_lossy(text).contains(SIGNATURE.trim_end());
    SIGNED_EXTENSIONS.iter().any(|it| has_extension(path, it)) && !is_signed(contents().as_ref())
}

/// Where `path` will lead once its folders are made: `new/../a` leads nowhere until `new` is.
fn without_missing_folders(path: &Path) -> PathBuf {
    let mut so_far = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir && so_far.file_name().is_some() && !so_far.exists() {
            so_far.pop();
        } else {
            so_far.push(component);
        }
    }
    so_far
}

/// Whether `text` is a whole shader with no comment, and none of the directives that the preprocessor takes out.
fn may_be_preprocessed(text: &str) -> bool {
    let mut directives = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let is_kept = |it: &str| ["version", "extension", "pragma"].iter().any(|name| it.trim_start().starts_with(name));
    text.trim_start().starts_with('#') && !text.contains("//") && !text.contains("/*") && directives.all(is_kept)
}
