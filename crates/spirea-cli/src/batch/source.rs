//! Reads an input, and tells what kind it is.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use spirea::tool::Fault;
use spirea::{Input, TargetEnv};

use super::glsl::Glsl;
use super::plan::{Job, Origin, has_extension, names_stage};
use super::{Failure, Reads};
use crate::status::Status;

const MAGIC: u32 = 0x0723_0203;

/// The contents of one input.
pub(crate) struct Source {
    /// The input as reports name it.
    pub(crate) name: String,
    contents: Contents,
}

enum Contents {
    Binary(Vec<u8>),
    Assembly(String),
    Glsl(Box<Glsl>),
}

impl Source {
    pub(super) fn read(job: &Job, reads: Reads) -> Result<Self, Failure> {
        let bytes = match &job.origin {
            Origin::Stdin => read_stdin(),
            Origin::Named(path) | Origin::Found(path) => fs::read(path),
            Origin::Unreadable(cause) => Err(io::Error::other(cause.clone())),
        };
        let bytes = bytes.map_err(|error| Failure::io(&format!("cannot read `{}`: {error}", job.name)))?;
        Ok(Self { name: job.name.clone(), contents: classify(job.path(), bytes, reads)? })
    }

    /// The input as a module. `env` is `--target-env`, which decides the version of assembly.
    pub(crate) fn module(&self, env: Option<TargetEnv>) -> Input<'_> {
        match (&self.contents, env) {
            (Contents::Binary(bytes), _) => bytes.into(),
            (Contents::Assembly(text), Some(env)) => Input::assembly_for(text, env),
            (Contents::Assembly(text), None) => Input::assembly(text),
            (Contents::Glsl(glsl), _) => Input::glsl(&glsl.text, &glsl.options),
        }
    }

    /// The input's text, for a command that reads only assembly.
    pub(crate) fn assembly(&self) -> Result<&str, Failure> {
        match &self.contents {
            Contents::Assembly(text) => Ok(text),
            Contents::Binary(_) | Contents::Glsl(_) => {
                let help = "`spirea dis` reads binary modules; a file named `.spv` is never read as assembly";
                Err(Failure::new(Status::Invalid, Fault::InputKind, "this is not assembly", Some(help)))
            }
        }
    }

    /// The input, for a command that reads only GLSL.
    pub(crate) fn glsl(&self) -> Result<&Glsl, Failure> {
        let help = match &self.contents {
            Contents::Glsl(glsl) => return Ok(glsl),
            Contents::Assembly(_) => "`spirea as` reads assembly",
            Contents::Binary(_) => "`spirea dis` reads binary modules; a file named `.spv` is never read as GLSL",
        };
        Err(Failure::new(Status::Invalid, Fault::InputKind, "this is not GLSL", Some(help)))
    }

    /// The files that the work on this input has included.
    pub(super) fn included(&self) -> Vec<PathBuf> {
        if let Contents::Glsl(glsl) = &self.contents { glsl.included() } else { Vec::new() }
    }
}

fn read_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Goes by the magic number, then by the name, then by the text.
fn classify(named: Option<&Path>, bytes: Vec<u8>, reads: Reads) -> Result<Contents, Failure> {
    let path = named.unwrap_or(Path::new(""));
    let has_magic = bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes());
    if has_magic || has_extension(path, "spv") {
        return Ok(Contents::Binary(bytes));
    }
    // This follows a byte order mark, such as PowerShell's `>` writes.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if !has_extension(path, "spvasm") {
        if let Some(words) = spirea::tool::words_from_hex(text.as_bytes()) {
            return Ok(Contents::Binary(words?.into_iter().flat_map(u32::to_le_bytes).collect()));
        }
        let has_glsl_name = names_stage(path) || has_extension(path, "glsl");
        let first_code = text.lines().map(str::trim_start).find(|line| line.starts_with(['#', '%', ';', 'O']));
        let is_asked_for =
            matches!(reads, Reads::Glsl(_)) || reads.compiler().is_some_and(|it| it.args.stage.is_some());
        if is_asked_for || has_glsl_name || first_code.is_some_and(|line| line.starts_with("#version")) {
            let (message, help) = ("this is GLSL, not assembly", "`spirea compile` reads GLSL");
            let compiler = reads.compiler();
            let compiler =
                compiler.ok_or_else(|| Failure::new(Status::Invalid, Fault::InputKind, message, Some(help)))?;
            // Bytes that are not UTF-8 do no harm in a comment, and the compiler points at any others.
            return Ok(Contents::Glsl(Box::new(Glsl::new(text.into_owned(), named, compiler))));
        }
        if text.is_empty() || text.contains('\0') {
            return Ok(Contents::Binary(bytes));
        }
    }
    if is_malformed {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() as u32 + 1;
        let (message, help) = ("this line is not UTF-8", "save the file as UTF-8");
        return Err(Failure::new(Status::Invalid, Fault::Encoding { line }, message, Some(help)));
    }
    // Only a line feed ends a comment, so with none the first comment would hide the whole module.
    Ok(Contents::Assembly(if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }))
}
