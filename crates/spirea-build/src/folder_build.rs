//! A build that a script describes.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirea::{glsl, hlsl, msl, opt, wgsl};
use spirea_files::includes::{Headers, Search};
use spirea_files::names::named_stage;

use crate::cargo::{self, Script};
use crate::language::Language;
use crate::plan::{Plan, Recipe, Target, Unit};
use crate::{Error, search};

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
    optimizer: Option<opt::Options>,
    /// By their extensions.
    translations: BTreeMap<&'static str, Language>,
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
            optimizer: None,
            translations: BTreeMap::new(),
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

    /// Optimises each shader, for every target. It keeps the resources that it does not use.
    pub fn optimize(&mut self, options: opt::Options) -> &mut Self {
        self.optimizer = Some(options);
        self
    }

    /// Also translates each shader to WGSL.
    pub fn wgsl(&mut self, options: wgsl::Options) -> &mut Self {
        self.translate(Language::Wgsl(Box::new(options)))
    }

    /// Also translates each shader to Metal Shading Language.
    pub fn msl(&mut self, options: msl::Options) -> &mut Self {
        self.translate(Language::Msl(Box::new(options)))
    }

    /// Also translates each shader to HLSL.
    pub fn hlsl(&mut self, options: hlsl::Options) -> &mut Self {
        self.translate(Language::Hlsl(Box::new(options)))
    }

    /// Also translates each shader to GLSL for OpenGL, OpenGL ES or Vulkan.
    pub fn glsl_output(&mut self, options: glsl::OutputOptions) -> &mut Self {
        self.translate(Language::Glsl(Box::new(options)))
    }

    fn translate(&mut self, language: Language) -> &mut Self {
        self.translations.insert(language.extension(), language);
        self
    }

    /// Translates these shaders as [the stages of one pipeline](wgsl::link). If no language is asked for, it is WGSL.
    ///
    /// Their paths start at the shaders' folder. Call this once for each pipeline. A shader has one translation, so it
    /// can be in only one.
    pub fn link(&mut self, stages: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        self.pipelines.push(stages.into_iter().map(|stage| stage.as_ref().to_owned()).collect());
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

    /// The shaders that are linked together, and then each other one by itself.
    fn pipelines(&self) -> Result<Vec<Vec<PathBuf>>, Error> {
        let found = search::shaders_in(&self.folder, |path| named_stage(path).is_some(), |_| false);
        let all = found.map_err(Error::new)?.shaders;
        let mut alone: BTreeSet<_> = all.iter().collect();
        if let Some(stage) = self.pipelines.iter().flatten().find(|stage| !alone.remove(stage)) {
            let fault = if all.contains(stage) { "is linked twice" } else { "is to be linked, but is not a shader" };
            return Err(Error::new(format_args!("`{}` {fault}", self.folder.join(stage).display())));
        }
        let linked = self.pipelines.iter().filter(|stages| !stages.is_empty()).cloned();
        Ok(linked.chain(alone.into_iter().map(|shader| vec![shader.clone()])).collect())
    }
}

impl Script for Build {
    const HAS_INDEX: bool = false;

    fn folder_name(&self) -> Option<&Path> {
        self.out_name.as_deref().or(self.folder.file_name().map(Path::new))
    }

    fn origin(&self) -> &Path {
        &self.folder
    }

    fn plan(&self, out: &Path) -> Result<Plan, Error> {
        let implied =
            (self.translations.is_empty() && !self.pipelines.is_empty()).then(|| Language::Wgsl(Box::default()));
        let languages = iter::once(Language::Spirv {}).chain(self.translations.values().cloned()).chain(implied);
        let targets: Vec<_> = languages.map(|language| Target::new(String::new(), language)).collect();
        let mut compiler = self.glsl.clone();
        compiler.defines.extend_from_slice(&self.defines);
        let optimizer = self.optimizer.clone();
        let recipe =
            Arc::new(Recipe { compiler, optimizer, targets: (0..targets.len()).collect(), ..Recipe::default() });
        let unit = |sources| Unit { sources, recipe: recipe.clone(), variant: Arc::default() };
        let folders = self.include_dirs.clone();
        Ok(Plan {
            source_dir: self.folder.clone(),
            out_dir: out.to_owned(),
            includes: Search { folders, option: "an `include_dir`", headers: Headers::default() },
            targets,
            units: self.pipelines()?.into_iter().map(unit).collect(),
            // Cargo looks all through the folder that it watches.
            searched: Vec::new(),
        })
    }
}
