//! One run of a build.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::{fs, iter};

use serde::Serialize;
use spirea::tool::{self, Audit};
use spirea::{Diagnostic, Input, Module, ReflectOptions, wgsl};

use crate::files::{self, Files};
use crate::{Build, Error};

/// Builds into a folder of `out_dir`. Whether or not that fails, it also gives the directives for Cargo.
pub(crate) fn run(build: &Build, out_dir: &Path) -> (Vec<String>, Result<(), Error>) {
    let files = Files::new(&build.include_dirs);
    let mut warnings = Vec::new();
    let result = fresh_folder(build, out_dir).and_then(|out| {
        let pipelines = pipelines(build)?;
        let mut run =
            Run { build, files: &files, out, warnings: &mut warnings, audit: build.wgsl.as_ref().map(Audit::new) };
        Error::any(pipelines.iter().filter_map(|stages| run.pipeline(stages).err()))?;
        let unused = run.audit.iter().flat_map(|audit| audit.warnings(pipelines.iter().flatten().count()));
        run.warnings.extend(unused.map(|warning| warning.render("build.rs", false)));
        Ok(())
    });
    let watched = watched(build, &files, out_dir).into_iter().map(|path| format!("rerun-if-changed={path}"));
    let warnings = warnings.iter().flat_map(|it| it.lines()).map(|line| format!("warning={line}"));
    (watched.chain(warnings).collect(), result)
}

/// The folders, which catches new files, and each file that was read.
///
/// Cargo would take some paths as changed every time, so they are left out: one that is missing, one that the build
/// script writes, and a folder of includes that has the outputs in it, as a crate's root may.
fn watched(build: &Build, files: &Files, out_dir: &Path) -> Vec<String> {
    let include_dirs = build.include_dirs.iter().filter(|folder| !is_within(out_dir, folder));
    let folders = iter::once(&build.folder).chain(include_dirs).map(|folder| folder.display().to_string());
    let is_source = |path: &Path| path.exists() && !is_within(path, out_dir);
    folders.chain(files.used()).filter(|path| is_source(path.as_ref())).collect()
}

fn is_within(path: &Path, folder: &Path) -> bool {
    matches!((path.canonicalize(), folder.canonicalize()), (Ok(path), Ok(folder)) if path.starts_with(&folder))
}

/// The folder for the outputs, with none in it from an earlier run.
fn fresh_folder(build: &Build, out_dir: &Path) -> Result<PathBuf, Error> {
    let is_inside = |name: &&Path| name.file_name().is_some() && name.components().all(is_plain);
    let name = build.out_name.as_deref().or(build.folder.file_name().map(Path::new)).filter(is_inside);
    let out = out_dir.join(name.ok_or_else(|| Error::new("the outputs need an `out_name` inside `OUT_DIR`"))?);
    if iter::once(&build.folder).chain(&build.include_dirs).any(|folder| is_within(folder, &out)) {
        return Err(Error::new(
            "the outputs would replace the shaders or their includes; give them another `out_name`",
        ));
    }
    match fs::remove_dir_all(&out) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io("empty", &out, error)),
        _ => Ok(out),
    }
}

fn is_plain(component: Component) -> bool {
    matches!(component, Component::Normal(_))
}

/// The shaders that are linked together, and then each other one by itself.
fn pipelines(build: &Build) -> Result<Vec<Vec<PathBuf>>, Error> {
    let all = files::shaders_in(&build.folder)?;
    let mut alone: BTreeSet<_> = all.iter().collect();
    if let Some(stage) = build.pipelines.iter().flatten().find(|stage| !alone.remove(stage)) {
        let fault = if all.contains(stage) { "is linked twice" } else { "is to be linked, but is not a shader" };
        return Err(Error::new(format_args!("`{}` {fault}", build.folder.join(stage).display())));
    }
    Ok(build.pipelines.iter().cloned().chain(alone.into_iter().map(|shader| vec![shader.clone()])).collect())
}

struct Shader<'a> {
    /// From the shaders' folder.
    path: &'a Path,
    module: Module,
}

struct Run<'a> {
    build: &'a Build,
    files: &'a Files,
    out: PathBuf,
    warnings: &'a mut Vec<String>,
    audit: Option<Audit>,
}

impl Run<'_> {
    fn pipeline(&mut self, stages: &[PathBuf]) -> Result<(), Error> {
        let mut shaders = Vec::new();
        Error::any(stages.iter().filter_map(|path| self.compile(path).map(|shader| shaders.push(shader)).err()))?;
        self.build.wgsl.clone().map_or(Ok(()), |options| self.translate(&shaders, options))
    }

    fn compile<'s>(&mut self, path: &'s Path) -> Result<Shader<'s>, Error> {
        let source = self.build.folder.join(path);
        let (_, text) = self.files.read(&source).map_err(|error| Error::io("read", &source, error))?;
        let mut options = self.build.glsl.clone();
        // Its own name gives its stage, even if it is a link to a file that has been read under another.
        (options.file_name, options.includer) = (Some(source.display().to_string()), Some(self.files.includer()));
        options.defines.extend_from_slice(&self.build.defines);

        let reflect = ReflectOptions::default();
        let module = tool::module(Input::glsl(&text, &options), &reflect.validation);
        let module = module.map_err(|error| Error::shader(&error))?;
        // A translation repeats the compiler's warnings.
        if self.build.wgsl.is_none() {
            self.warn(module.warnings());
        }
        if let Some(audit) = &self.audit {
            audit.see((&module).into());
        }
        let reflection = spirea::reflect(&module, &reflect).map_err(|error| Error::shader(&error))?;
        self.write_json(path, "spv.json", &reflection)?;
        self.write(path, "spv", module.words().iter().flat_map(|word| word.to_le_bytes()).collect())?;
        Ok(Shader { path, module })
    }

    fn translate(&mut self, shaders: &[Shader], mut options: wgsl::Options) -> Result<(), Error> {
        options.reflect = true;
        let inputs: Vec<_> = shaders.iter().map(|shader| Input::from(&shader.module)).collect();
        let translations = match inputs[..] {
            [alone] => vec![spirea::to_wgsl(alone, &options).map_err(|error| Error::shader(&error))?],
            _ => match wgsl::link(&inputs, &options) {
                Ok(translations) => translations,
                Err(error) => return Error::any(error.errors().iter().map(|(_, error)| Error::shader(error))),
            },
        };
        for (shader, translation) in shaders.iter().zip(translations) {
            self.warn(&translation.warnings);
            self.write_json(shader.path, "wgsl.json", &translation.reflection)?;
            if let Some(map) = &translation.source_map {
                self.write(shader.path, "wgsl.map", map.to_string().into_bytes())?;
            }
            self.write(shader.path, "wgsl", translation.text.into_bytes())?;
        }
        Ok(())
    }

    fn warn(&mut self, warnings: &[Diagnostic]) {
        self.warnings.extend(warnings.iter().map(Diagnostic::to_string));
    }

    fn write_json(&self, shader: &Path, extension: &str, value: &impl Serialize) -> Result<(), Error> {
        self.write(shader, extension, serde_json::to_vec_pretty(value).map_err(Error::new)?)
    }

    fn write(&self, shader: &Path, extension: &str, bytes: Vec<u8>) -> Result<(), Error> {
        let mut path = self.out.join(shader);
        path.as_mut_os_string().push(format!(".{extension}"));
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes));
        written.map_err(|error| Error::io("write", &path, error))
    }
}
