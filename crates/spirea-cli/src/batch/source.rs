//! Reads an input, and tells what kind it is.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use spirea::tool::Fault;
use spirea::{Input, TargetEnv};

use super::Failure;
use super::plan::{Job, Origin, has_extension};
use crate::status::Status;

const MAGIC: u32 = 0x0723_0203;

const GLSL_EXTENSIONS: &[&str] = &[
    "glsl", "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit", "rchit", "rmiss",
    "rcall",
];

/// The contents of one input.
pub(crate) struct Source {
    /// The input as reports name it.
    pub(crate) name: String,
    contents: Contents,
}

enum Contents {
    Binary(Vec<u8>),
    Assembly(String),
}

impl Source {
    pub(super) fn read(job: &Job) -> Result<Self, Failure> {
        let bytes = match &job.origin {
            Origin::Stdin => read_stdin(),
            Origin::Named(path) | Origin::Found(path) => fs::read(path),
            Origin::Unreadable(cause) => Err(io::Error::other(cause.clone())),
        };
        let bytes = bytes.map_err(|error| Failure::io(&format!("cannot read `{}`: {error}", job.name)))?;
        Ok(Self { name: job.name.clone(), contents: classify(job.path().unwrap_or(Path::new("")), bytes)? })
    }

    /// The input as a module. `env` is `--target-env`, which decides the version of assembly.
    pub(crate) fn module(&self, env: Option<TargetEnv>) -> Input<'_> {
        match (&self.contents, env) {
            (Contents::Binary(bytes), _) => bytes.into(),
            (Contents::Assembly(text), Some(env)) => Input::assembly_for(text, env),
            (Contents::Assembly(text), None) => Input::assembly(text),
        }
    }

    /// The input's text, for a command that reads only assembly.
    pub(crate) fn assembly(&self) -> Result<&str, Failure> {
        match &self.contents {
            Contents::Assembly(text) => Ok(text),
            Contents::Binary(_) => {
                let help = "`spirea dis` reads binary modules; a file named `.spv` is never read as assembly";
                Err(Failure::new(Status::Invalid, Fault::InputKind, "this is not assembly", Some(help)))
            }
        }
    }
}

fn read_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Goes by the magic number, then by the name, then by the text.
fn classify(path: &Path, bytes: Vec<u8>) -> Result<Contents, Failure> {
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
        let has_glsl_name = GLSL_EXTENSIONS.iter().any(|extension| has_extension(path, extension));
        let first_code = text.lines().map(str::trim_start).find(|line| line.starts_with(['#', '%', ';', 'O']));
        if has_glsl_name || first_code.is_some_and(|line| line.starts_with("#version")) {
            let help = "compile it to SPIR-V first, as with `glslang -V`";
            return Err(Failure::new(Status::Error, Fault::InputKind, "spirea does not read GLSL", Some(help)));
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
