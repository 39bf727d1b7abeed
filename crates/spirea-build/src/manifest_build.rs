//! A build that a manifest describes.

use std::path::{Path, PathBuf};

use crate::Error;
use crate::cargo::{self, Script};
use crate::plan::Plan;

/// A manifest, as `spirea build` reads it: sources, variants, linked stages and targets in one TOML file.
///
/// The outputs go to a folder in `OUT_DIR`, whatever the manifest's `outDir` is.
#[derive(Clone, Debug)]
pub struct Manifest {
    path: PathBuf,
    out_name: PathBuf,
}

impl Manifest {
    /// A relative path starts at the crate's root, where Cargo runs a build script.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), out_name: "shaders".into() }
    }

    /// Names the folder in `OUT_DIR` that takes the outputs, and that each build empties first. The default is `shaders`.
    pub fn out_name(&mut self, name: impl AsRef<Path>) -> &mut Self {
        self.out_name = name.as_ref().to_owned();
        self
    }

    /// Builds the shaders. If that fails, prints every error and ends the build script.
    pub fn compile(&self) {
        cargo::compile(self);
    }

    /// Builds the shaders, and prints what Cargo must watch and each warning for it to show.
    ///
    /// # Errors
    ///
    /// It fails if a shader does, if there is none, if a file cannot be read or written, or outside a build script.
    pub fn try_compile(&self) -> Result<(), Error> {
        cargo::try_compile(self)
    }
}

impl Script for Manifest {
    const HAS_INDEX: bool = true;

    fn folder_name(&self) -> Option<&Path> {
        Some(&self.out_name)
    }

    fn origin(&self) -> &Path {
        &self.path
    }

    fn plan(&self, out: &Path) -> Result<Plan, Error> {
        let plan = Plan::of_manifest(&self.path, Some(out));
        plan.map_err(|(_, diagnostic)| Error::rendered(diagnostic.render(&self.path.to_string_lossy(), false)))
    }
}
