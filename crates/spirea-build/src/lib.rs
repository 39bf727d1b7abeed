//! Compiles a folder of Vulkan GLSL from a build script, and tells Cargo when to do so again.
//!
//! In `build.rs`:
//!
//! ```no_run
//! use spirea_build::{Build, wgsl};
//!
//! Build::new("shaders").wgsl(wgsl::Options::default()).link(["lit.vert", "lit.frag"]).compile();
//! ```
//!
//! In the crate, `include_str!(concat!(env!("OUT_DIR"), "/shaders/lit.frag.wgsl"))` is then the WGSL.
//!
//! | Output for `lit.frag` | Holds | Is written |
//! | --- | --- | --- |
//! | `lit.frag.spv` | The module | Always |
//! | `lit.frag.spv.json` | Its [descriptors and layouts](spirea::reflection) | Always |
//! | `lit.frag.wgsl` | The translation | With [`Build::wgsl`] |
//! | `lit.frag.wgsl.json` | Its [bind groups, features and limits](wgsl::reflection) | With [`Build::wgsl`] |
//! | `lit.frag.wgsl.map` | Its [source map](wgsl::SourceMap) | With [`wgsl::Options::source_map`] |

#![warn(missing_docs, missing_debug_implementations)]

mod error;
mod files;
mod run;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::{env, process};

pub use error::Error;
pub use spirea::{TargetEnv, glsl, wgsl};

/// A folder of shaders, and how to build it.
///
/// A shader is any file in the folder or below it that is named for a stage, as `lit.frag` and `lit.frag.glsl` are,
/// unless a dot hides it or its folder. Relative paths start at the crate's root, where Cargo runs a build script.
#[derive(Clone, Debug)]
pub struct Build {
    folder: PathBuf,
    out_name: Option<PathBuf>,
    include_dirs: Vec<PathBuf>,
    defines: Vec<(String, String)>,
    glsl: glsl::Options,
    wgsl: Option<wgsl::Options>,
    pipelines: Vec<Vec<PathBuf>>,
}

impl Build {
    /// Compiles the shaders in `folder` for Vulkan 1.0, and does not translate them.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self {
            folder: folder.as_ref().to_owned(),
            out_name: None,
            include_dirs: Vec::new(),
            defines: Vec::new(),
            glsl: glsl::Options::default(),
            wgsl: None,
            pipelines: Vec::new(),
        }
    }

    /// Names the folder in `OUT_DIR` that takes the outputs. By default it has the name of the shaders' folder.
    ///
    /// A build empties its folder first, so that a deleted shader leaves nothing behind. So give each variant of one
    /// folder of shaders a name of its own.
    pub fn out_name(&mut self, name: impl AsRef<Path>) -> &mut Self {
        self.out_name = Some(name.as_ref().to_owned());
        self
    }

    /// Adds a folder to look for includes in. `#include "name"` looks beside the including file first.
    pub fn include_dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.include_dirs.push(folder.as_ref().to_owned());
        self
    }

    /// Defines a macro in every shader.
    pub fn define(&mut self, name: impl Into<String>, value: impl Into<String>) -> &mut Self {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// Sets the compiler's other options, such as the target. The file's name and the includer are the build's own.
    pub fn glsl(&mut self, options: glsl::Options) -> &mut Self {
        self.glsl = options;
        self
    }

    /// Also translates each shader to WGSL.
    pub fn wgsl(&mut self, options: wgsl::Options) -> &mut Self {
        self.wgsl = Some(options);
        self
    }

    /// Translates these shaders as [the stages of one pipeline](wgsl::link), which implies [`Self::wgsl`].
    ///
    /// Their paths start at the shaders' folder. Call this once for each pipeline. A shader has one translation, so it
    /// can be in only one.
    pub fn link(&mut self, stages: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        self.pipelines.push(stages.into_iter().map(|stage| stage.as_ref().to_owned()).collect());
        self.wgsl.get_or_insert_default();
        self
    }

    /// Builds the shaders. If that fails, prints every error and ends the build script.
    pub fn compile(&self) {
        if let Err(error) = self.try_compile() {
            eprintln!("{error}");
            process::exit(1);
        }
    }

    /// Builds the shaders, and prints what Cargo must watch and each warning for it to show.
    ///
    /// # Errors
    ///
    /// It fails if a shader does, if there is none, if a file cannot be read or written, or outside a build script.
    pub fn try_compile(&self) -> Result<(), Error> {
        let out_dir =
            env::var_os("OUT_DIR").ok_or_else(|| Error::new("`OUT_DIR` is not set; call this in build.rs"))?;
        let (directives, result) = run::run(self, Path::new(&out_dir));
        directives.iter().for_each(|directive| println!("cargo::{directive}"));
        result
    }
}
