//! Turns the arguments into jobs: which files to read and where each output goes.

use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use spirea_files::parallel;

use super::args::Format;
use super::entry_points;
use super::file_name::{has_extension, is_dash, names_stage};
use super::glsl_args::GlslArgs;
use super::job::{Job, Origin};
use super::request::{Batch, OutputKind, Reads, Writes};
use super::search::search;
use crate::status::Fatal;

pub(super) fn jobs(batch: &Batch) -> Result<Vec<Job>, Fatal> {
    if batch.args.inputs.iter().filter(|input| is_dash(input)).count() > 1 {
        return Err(Fatal("`-` is given twice, but standard input can be read only once".to_owned()));
    }
    let mut jobs = Vec::new();
    let are_folders = parallel::map(&batch.args.inputs, batch.args.jobs, |input| input.is_dir());
    for (input, is_folder) in batch.args.inputs.iter().zip(are_folders) {
        if is_dash(input) {
            jobs.push(Job::new(input, Origin::Stdin, Path::new("stdin")));
        } else if is_folder {
            jobs.append(&mut jobs_in(input, batch)?);
        } else {
            let file_name = Path::new(input.file_name().unwrap_or_default());
            jobs.push(Job::new(input, Origin::Named(input.clone()), file_name));
        }
    }
    if let Some(writes) = batch.writes {
        if let Some(chosen) = writes.splits.filter(|_| writes.args.out_dir.is_some()) {
            jobs = entry_points::split(jobs, batch, chosen);
        }
        place_outputs(&mut jobs, writes, batch.args.format)?;
    }
    if let Some(compiler) = batch.reads.compiler() {
        place_depfiles(&mut jobs, compiler.args, batch.args.format)?;
    }
    if batch.writes.is_some() {
        check_outputs_differ(&jobs)?;
    }
    Ok(jobs)
}

/// The files of one kind under `folder`, in order of name.
fn jobs_in(folder: &Path, batch: &Batch) -> Result<Vec<Job>, Fatal> {
    let (is_input, kind): (fn(&Path) -> bool, _) = match batch.reads {
        Reads::Assembly => (|path| has_extension(path, "spvasm"), "`.spvasm` file"),
        Reads::Modules(_) => (|path| has_extension(path, "spv"), "`.spv` file"),
        Reads::Wgsl(_) => (|path| has_extension(path, "wgsl"), "`.wgsl` file"),
        Reads::Glsl(_) => (names_stage, "GLSL file, named like `a.frag` or `a.frag.glsl`,"),
    };
    let jobs = search(folder, is_input, batch.args.jobs);
    // spirv-val passes an empty folder.
    if jobs.is_empty() && !(batch.args.is_exact && batch.writes.is_none()) {
        return Err(Fatal(format!("there is no {kind} in `{}` or below it", folder.display())));
    }
    Ok(jobs)
}

fn place_outputs(jobs: &mut [Job], writes: Writes, format: Format) -> Result<(), Fatal> {
    let count = if writes.kind == OutputKind::Joint { 1 } else { jobs.len() };
    let several =
        |place: &str| Fatal(format!("{count} outputs cannot share {place}; give a folder with --out-dir DIR"));
    for job in &mut jobs[..count] {
        job.makes_folders = writes.args.out_dir.is_some();
        job.output = match (&writes.args.output, &writes.args.out_dir, writes.kind) {
            (Some(file), ..) if count > 1 => return Err(several(&format!("`-o {}`", file.display()))),
            (Some(file), ..) => Some(file.clone()).filter(|file| !is_dash(file)),
            (_, Some(folder), _) => Some(folder.join(output_name(&job.relative, writes.extension))),
            (.., OutputKind::Binary) => job.path().map(|path| output_name(path, writes.extension)),
            (.., OutputKind::Text) if count > 1 && format == Format::Human => return Err(several("standard output")),
            _ => None,
        };
        if let Some(output) = &job.output {
            job.companion = writes.companion.map(|extension| output.with_extension(extension));
            job.source_map = writes.maps.then(|| output.with_added_extension("map"));
        } else if !matches!(job.origin, Origin::Unreadable(_)) {
            check_stdout_fits(writes, format)?;
        }
    }
    Ok(())
}

fn place_depfiles(jobs: &mut [Job], args: &GlslArgs, format: Format) -> Result<(), Fatal> {
    if args.depfile.is_none() && !args.depfiles {
        return Ok(());
    } else if args.depfile.is_some() && jobs.len() > 1 {
        return Err(Fatal(format!("{} inputs cannot share `--depfile`; --depfiles writes one for each", jobs.len())));
    } else if args.depfile.as_deref().is_some_and(is_dash) && format != Format::Human {
        return Err(Fatal("a depfile cannot share standard output with the report".to_owned()));
    }
    for job in jobs.iter_mut().filter(|job| !matches!(job.origin, Origin::Unreadable(_))) {
        job.depfile = Some(match (&args.depfile, &job.output) {
            (Some(depfile), output) if output.is_some() || args.rule.depfile_target.is_some() => depfile.clone(),
            (None, Some(output)) => output.with_added_extension("d"),
            _ => return Err(Fatal("a depfile needs an output file to name".to_owned())),
        });
        job.rule = args.rule.clone();
        job.is_depfile_beside = args.depfile.is_none();
    }
    Ok(())
}

/// A final `.spv` or `.spvasm` is replaced by the new extension, which is otherwise appended.
fn output_name(input: &Path, extension: &str) -> PathBuf {
    if has_extension(input, "spv") || has_extension(input, "spvasm") {
        input.with_extension(extension)
    } else {
        input.with_added_extension(extension)
    }
}

fn check_stdout_fits(writes: Writes, format: Format) -> Result<(), Fatal> {
    let is_binary = matches!(writes.kind, OutputKind::Binary | OutputKind::Joint);
    let problem = match (format, writes.companion.or(writes.maps.then_some("map"))) {
        (Format::Json, _) if is_binary => "a binary module cannot share standard output with JSON".to_owned(),
        (Format::Human, Some(extension)) => format!("the `.{extension}` file needs an output file to go beside"),
        _ if is_binary && writes.args.output.is_none() && io::stdout().is_terminal() => {
            "a binary module would be written to the terminal".to_owned()
        }
        _ => return Ok(()),
    };
    Err(Fatal(format!("{problem}; give -o FILE or --out-dir DIR")))
}

fn check_outputs_differ(jobs: &[Job]) -> Result<(), Fatal> {
    let mut writers = HashMap::with_capacity(jobs.len());
    for job in jobs {
        for output in job.files_written() {
            let Some(first) = writers.insert(output.strip_prefix(".").unwrap_or(output), job) else { continue };
            let (name, output) = (&job.name, output.display());
            return Err(Fatal(if std::ptr::eq(first, job) {
                format!("both outputs of `{name}` would be written to `{output}`")
            } else {
                format!("`{}` and `{name}` would both be written to `{output}`", first.name)
            }));
        }
    }
    Ok(())
}
