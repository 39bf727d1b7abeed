//! An input that is GLSL, and the files that it includes.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use spirea::glsl::{Include, IncludeRequest, Includer, Options};

use super::depfile::RuleArgs;
use super::file_name::named_stage;
use super::outcome::Failure;
use super::read::read_file;
use super::request::Compiler;

/// One input that is GLSL.
pub(crate) struct Glsl {
    pub(crate) text: String,
    pub(crate) options: Options,
    files: Arc<Mutex<Files>>,
}

impl Glsl {
    /// `path` is `None` for standard input.
    pub(super) fn new(text: String, path: Option<&Path>, Compiler { args, env }: Compiler) -> Result<Self, Failure> {
        let (folders, is_recorded) = (args.include_dir.clone(), args.debug_info || args.debug_symbols.is_some());
        let mut files = Files { source: path.map(Path::to_owned), folders, is_recorded, ..Files::default() };

        let mut options = args.options();
        options.file_name = Some(path.map_or("<stdin>".into(), |path| files.name(path)));
        options.target_env = env;
        // A pragma counts for more than the name, but for less than a stage in the options.
        options.stage = args.stage.or_else(|| named_stage(path?).filter(|_| !text.contains("shader_stage")));
        for other in &args.with {
            let failed = |error| Failure::io(&format!("cannot read `{}`: {error}", other.display()));
            let text = encoding_rs::UTF_8.decode(&read_file(other).map_err(failed)?).0.into_owned();
            options.more_sources.push((files.name(other), text));
            files.included.push(other.clone());
        }

        let files = Arc::new(Mutex::new(files));
        let shared = Arc::clone(&files);
        options.includer =
            Some(Includer::new(move |request| shared.lock().unwrap_or_else(PoisonError::into_inner).include(request)));
        Ok(Self { text, options, files })
    }

    /// The rule for Make that lists the files read so far, for the module that would go beside the source.
    pub(crate) fn rule(&self, args: &RuleArgs) -> Result<Vec<u8>, Failure> {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let source = files.source.as_deref();
        let module = source.unwrap_or(Path::new("stdin")).with_added_extension("spv");
        args.rule(&module, source, &files.included).map_err(|error| Failure::io(&error.to_string()))
    }

    /// Whether it can include a file. A backslash may split the word.
    pub(super) fn may_include(&self) -> bool {
        let more = self.options.more_sources.iter().map(|(_, text)| text);
        more.chain([&self.text, &self.options.preamble]).any(|text| text.contains("include") || text.contains('\\'))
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
        let include = Include::new(name, encoding_rs::UTF_8.decode(&read_file(path)?).0);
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
