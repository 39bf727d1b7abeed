//! Reads an input, and tells what kind it is.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use spirea::tool::{self, Fault};
use spirea::{Input, TargetEnv};

use super::file_name::{has_extension, names_stage};
use super::glsl::Glsl;
use super::job::Job;
use super::outcome::{Failure, catching_panics};
use super::request::{Batch, Reads};
use super::wgsl::Wgsl;
use crate::status::Status;

const MAGIC: u32 = 0x0723_0203;

/// The contents of one input.
pub(crate) struct Source {
    /// The input as reports name it.
    pub(crate) name: String,
    /// The index of the one entry point to work on.
    pub(crate) entry_point: Option<usize>,
    form: Form,
}

enum Form {
    Binary(Vec<u8>),
    Assembly(String),
    Glsl(Box<Glsl>),
    Wgsl(Wgsl),
}

impl Source {
    pub(super) fn read(job: &Job, batch: &Batch) -> Result<Self, Failure> {
        let held = job.held.lock().unwrap_or_else(PoisonError::into_inner).take();
        let bytes = held.unwrap_or_else(|| job.read());
        let bytes = bytes.map_err(|error| {
            let fault = if error.kind() == io::ErrorKind::FileTooLarge { Fault::InputSize } else { Fault::Io };
            Failure::new(Status::Error, fault, &format!("cannot read `{}`: {error}", job.name), None)
        })?;
        Ok(Self { name: job.name.clone(), entry_point: job.entry_point, form: classify(job.path(), bytes, batch)? })
    }

    /// The files that the input will include, found by preprocessing it.
    pub(super) fn look_ahead(job: &Job, batch: &Batch) -> Vec<PathBuf> {
        let bytes = job.read();
        let form = bytes.as_ref().ok().and_then(|bytes| classify(job.path(), bytes.clone(), batch).ok());
        if !job.path().is_some_and(Path::is_file) {
            *job.held.lock().unwrap_or_else(PoisonError::into_inner) = Some(bytes);
        }
        let Some(Form::Glsl(glsl)) = form else { return Vec::new() };
        // Any failure comes again, and is reported, when the input has its turn.
        if glsl.may_include() {
            let _ = catching_panics(|| spirea::glsl::preprocess(&glsl.text, &glsl.options));
        }
        glsl.included()
    }

    /// `failure`, or its cause if this text is not in the language that it was taken for.
    pub(super) fn explain(&self, failure: Failure) -> Failure {
        let text = match &self.form {
            Form::Assembly(text) => text,
            Form::Glsl(glsl) if glsl.text.trim().is_empty() => {
                return Failure::new(Status::Invalid, Fault::InputKind, "the input is empty", None);
            }
            Form::Glsl(glsl) => &glsl.text,
            Form::Binary(_) | Form::Wgsl(_) => return failure,
        };
        mistaken(text.as_bytes()).unwrap_or(failure)
    }

    /// The input as a module. `env` is `--target-env`, which decides the version of assembly.
    pub(crate) fn module(&self, env: Option<TargetEnv>) -> Input<'_> {
        match (&self.form, env) {
            (Form::Binary(bytes), _) => bytes.into(),
            (Form::Assembly(text), Some(env)) => Input::assembly_for(text, env),
            (Form::Assembly(text), None) => Input::assembly(text),
            (Form::Glsl(glsl), _) => Input::glsl(&glsl.text, &glsl.options),
            (Form::Wgsl(wgsl), _) => Input::wgsl(&wgsl.text, &wgsl.options),
        }
    }

    /// The input's text, for a command that reads only assembly.
    pub(crate) fn assembly(&self) -> Result<&str, Failure> {
        match &self.form {
            Form::Assembly(text) => Ok(text),
            Form::Binary(_) | Form::Glsl(_) | Form::Wgsl(_) => {
                let help = "`spirea dis` reads binary modules; a file named `.spv` is never read as assembly";
                Err(Failure::new(Status::Invalid, Fault::InputKind, "this is not assembly", Some(help)))
            }
        }
    }

    /// The input, for a command that reads only GLSL.
    pub(crate) fn glsl(&self) -> Result<&Glsl, Failure> {
        let help = match &self.form {
            Form::Glsl(glsl) => return Ok(glsl),
            Form::Wgsl(_) => "`spirea compile` reads WGSL, which has no preprocessor",
            Form::Assembly(_) => "`spirea as` reads assembly",
            Form::Binary(_) => "`spirea dis` reads binary modules; a file named `.spv` is never read as GLSL",
        };
        Err(Failure::new(Status::Invalid, Fault::InputKind, "this is not GLSL", Some(help)))
    }

    pub(crate) fn wgsl(&self) -> Option<&Wgsl> {
        if let Form::Wgsl(wgsl) = &self.form { Some(wgsl) } else { None }
    }

    /// The files that the work on this input has included.
    pub(super) fn included(&self) -> Vec<PathBuf> {
        if let Form::Glsl(glsl) = &self.form { glsl.included() } else { Vec::new() }
    }
}

/// The failure for a kind of file that no command reads.
fn mistaken(bytes: &[u8]) -> Option<Failure> {
    let (name, help) = tool::foreign_kind(bytes)?;
    Some(Failure::new(Status::Invalid, Fault::InputKind, &format!("this is {name}"), Some(help)))
}

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// Whether `#version` comes before any other directive, and before anything like assembly.
pub(super) fn starts_with_version(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).map(str::trim_start);
    lines.find(|line| line.starts_with(['#', '%', ';', 'O'])).is_some_and(|line| line.starts_with("#version"))
}

/// Goes by the magic number, then by the name, then by the text.
fn classify(named: Option<&Path>, bytes: Vec<u8>, batch: &Batch) -> Result<Form, Failure> {
    if is_binary(&bytes) {
        return Ok(Form::Binary(bytes));
    }
    let (path, reads) = (named.unwrap_or(Path::new("")), batch.reads);
    let (is_assembly, is_module) = match reads {
        Reads::Assembly if batch.args.is_exact => (true, false),
        _ if batch.args.is_exact => (false, true),
        _ => (has_extension(path, "spvasm"), has_extension(path, "spv")),
    };
    // This follows a byte order mark, such as PowerShell's `>` writes.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let is_wgsl = has_extension(path, "wgsl") || matches!(reads, Reads::Wgsl(_)) && !names_stage(path);
    if let Some(compiler) = reads.compiler().filter(|_| is_wgsl && !is_assembly && !is_module) {
        let name = named.map_or("<stdin>".into(), Path::to_string_lossy).into_owned();
        // WGSL has no byte order mark, and the compiler is to say so.
        let mark = if encoding_rs::Encoding::for_bom(&bytes).is_some() { "\u{feff}" } else { "" };
        return Ok(Form::Wgsl(Wgsl::new([mark, &text].concat(), name, compiler)));
    } else if !is_assembly {
        let is_glsl = names_stage(path) || has_extension(path, "glsl") || starts_with_version(&text);
        if let Some(words) = (is_module || !is_glsl).then(|| tool::words_from_hex(text.as_bytes())).flatten() {
            return Ok(Form::Binary(words?.into_iter().flat_map(u32::to_le_bytes).collect()));
        }
        let is_asked_for =
            matches!(reads, Reads::Glsl(_)) || reads.compiler().is_some_and(|it| it.args.stage.is_some());
        if !is_module && (is_glsl || is_asked_for) {
            let (message, help) = ("this is GLSL, not assembly", "`spirea compile` reads GLSL");
            let compiler = reads.compiler();
            let compiler =
                compiler.ok_or_else(|| Failure::new(Status::Invalid, Fault::InputKind, message, Some(help)))?;
            // Bytes that are not UTF-8 do no harm in a comment, and the compiler points at any others.
            return Ok(Form::Glsl(Box::new(Glsl::new(text.into_owned(), named, compiler)?)));
        }
        if is_module || (reads.compiler().is_some() && (text.is_empty() || text.contains('\0'))) {
            return Ok(Form::Binary(bytes));
        }
    }
    // Only a line feed ends a comment, so with none the first comment would hide the whole module.
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };
    if let Some(line) = is_malformed.then(|| tool::first_undecoded_line(&text)).flatten() {
        let (message, help) = ("this line is not UTF-8", "save the file as UTF-8");
        let failure = || Failure::new(Status::Invalid, Fault::Encoding { line }, message, Some(help));
        return Err(mistaken(&bytes).unwrap_or_else(failure));
    }
    Ok(Form::Assembly(match text {
        Cow::Borrowed(whole) if whole.len() == bytes.len() => String::from_utf8(bytes).expect("it has been decoded"),
        text => text.into_owned(),
    }))
}
