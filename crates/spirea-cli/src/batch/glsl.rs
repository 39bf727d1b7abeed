//! The options of every command that reads GLSL, and the files that GLSL includes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use spirea::TargetEnv;
use spirea::glsl::{Include, IncludeRequest, Includer, Options, Stage};

use super::{Reads, plan, source};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "GLSL")]
pub(crate) struct GlslArgs {
    /// The stage, as frag or fragment, whatever the source and its name say [glslc: -fshader-stage=STAGE]
    #[arg(short = 'S', long)]
    pub(super) stage: Option<Stage>,
    /// Look for included files in DIR
    #[arg(short = 'I', long, value_name = "DIR")]
    include_dir: Vec<PathBuf>,
    /// Define a macro; with no value, it is empty
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", value_parser = define)]
    define: Vec<(String, String)>,
    /// Give `main` this name in the module
    #[arg(short, long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    entry_point: Option<String>,
    /// Record the source and its lines in the module
    #[arg(short = 'g', long)]
    debug_info: bool,
    /// Give a free binding to each resource that has none
    #[arg(long, alias = "amb")]
    auto_map_bindings: bool,
    /// Give a free location to each input and output that has none
    #[arg(long, alias = "aml")]
    auto_map_locations: bool,
    /// Write a Make rule that lists the files read for the one output [glslc: -MF FILE]
    #[arg(long, value_name = "FILE")]
    pub(super) depfile: Option<PathBuf>,
    /// Write such a rule beside each output, as OUTPUT.d [glslc: -MD]
    #[arg(long)]
    pub(super) depfiles: bool,
}

// The arguments of a command that reads modules, and so also GLSL.
#[derive(clap::Args)]
pub(crate) struct ModuleArgs {
    /// Search folders for GLSL, and take any text as GLSL
    #[arg(long, value_name = "KIND", value_parser = ["glsl"])]
    from: Option<String>,
    #[command(flatten)]
    glsl: GlslArgs,
}

impl ModuleArgs {
    /// `env` is `--target-env`.
    pub(crate) fn reads(&self, env: Option<TargetEnv>) -> Reads<'_> {
        let compiler = Compiler { args: &self.glsl, env: env.unwrap_or(TargetEnv::Vulkan1_2) };
        if self.from.is_some() { Reads::Glsl(compiler) } else { Reads::Modules(compiler) }
    }
}

/// How a command compiles GLSL.
#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub(crate) args: &'a GlslArgs,
    pub(crate) env: TargetEnv,
}

fn define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    let is_word = |word: &str| word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    match name.split('(').next() {
        Some(word) if is_word(word) && word.starts_with(|c: char| !c.is_ascii_digit()) => {
            Ok((name.into(), value.into()))
        }
        _ => Err("it must start with the name of a macro"),
    }
}

/// One input that is GLSL.
pub(crate) struct Glsl {
    pub(crate) text: String,
    pub(crate) options: Options,
    files: Arc<Mutex<Files>>,
}

impl Glsl {
    /// `path` is `None` for standard input.
    pub(super) fn new(text: String, path: Option<&Path>, Compiler { args, env }: Compiler) -> Self {
        let (folders, is_recorded) = (args.include_dir.clone(), args.debug_info);
        let mut files = Files { source: path.map(Path::to_owned), folders, is_recorded, ..Files::default() };
        let name = path.map_or("<stdin>".into(), |path| files.name(path));
        let files = Arc::new(Mutex::new(files));
        let shared = Arc::clone(&files);

        // A pragma counts for more than the name, but for less than a stage in the options.
        let stage = args.stage.or_else(|| plan::named_stage(path?).filter(|_| !text.contains("shader_stage")));

        let mut options = Options::default();
        options.file_name = Some(name);
        (options.stage, options.target_env, options.debug_info) = (stage, env, args.debug_info);
        (options.auto_map_bindings, options.auto_map_locations) = (args.auto_map_bindings, args.auto_map_locations);
        options.defines.clone_from(&args.define);
        options.entry_point = args.entry_point.clone().unwrap_or(options.entry_point);
        options.includer =
            Some(Includer::new(move |request| shared.lock().unwrap_or_else(PoisonError::into_inner).include(request)));
        Self { text, options, files }
    }

    /// The files that compiling it has included so far.
    pub(super) fn included(&self) -> Vec<PathBuf> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).included.clone()
    }
}

/// Finds and remembers the files that one input includes.
#[derive(Default)]
struct Files {
    source: Option<PathBuf>,
    folders: Vec<PathBuf>,
    included: Vec<PathBuf>,
    /// Whether the files' names go into the module.
    is_recorded: bool,
    /// The path behind each name that the compiler has been given. A name is text, which a path need not be.
    paths: HashMap<String, PathBuf>,
    /// By its real path, each file as it was first read. So `#pragma once` knows it under any other path.
    read: HashMap<PathBuf, Include>,
}

impl Files {
    fn name(&mut self, path: &Path) -> String {
        let name = if self.is_recorded {
            relative(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
        } else {
            path.to_string_lossy().into_owned()
        };
        self.paths.insert(name.clone(), path.to_owned());
        name
    }

    fn include(&mut self, request: IncludeRequest) -> Result<Include, String> {
        let beside = self.paths.get(request.from).and_then(|path| path.parent()).unwrap_or(Path::new(""));
        let beside = (request.is_quoted || Path::new(request.path).is_absolute()).then_some(beside);
        let folders = beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        // Shaders written on Windows often have its separator.
        let candidates: Vec<_> = folders.map(|folder| folder.join(request.path.replace('\\', "/"))).collect();
        match candidates.iter().find(|path| path.is_file()) {
            Some(path) => self.read(path).map_err(|error| format!("`{}` cannot be read: {error}", path.display())),
            None if candidates.is_empty() => Err("angle brackets need a folder to look in; give -I DIR".to_owned()),
            None => {
                let tried: Vec<_> = candidates.iter().map(|path| format!("`{}`", path.display())).collect();
                Err(format!("there is no file {}", tried.join(" or ")))
            }
        }
    }

    fn read(&mut self, path: &Path) -> io::Result<Include> {
        let real = path.canonicalize()?;
        if let Some(known) = self.read.get(&real) {
            return Ok(known.clone());
        }
        let source = self.source.clone().filter(|source| source.canonicalize().is_ok_and(|it| it == real));
        let name = self.name(source.as_deref().unwrap_or(path));
        let include = Include::new(name, encoding_rs::UTF_8.decode(&source::read_file(path)?).0);
        self.included.extend(source.is_none().then(|| path.to_owned()));
        self.read.insert(real, include.clone());
        Ok(include)
    }
}

/// `path` from the working folder, so that what records it is the same wherever the project is.
fn relative(path: &Path) -> Cow<'_, Path> {
    let from_here = || {
        // The working folder is known only without its links, so the path must lose them too.
        let real = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
        pathdiff::diff_paths(real, Path::new(".").canonicalize().ok()?)
    };
    path.is_absolute().then(from_here).flatten().map_or(path.into(), Cow::Owned)
}
