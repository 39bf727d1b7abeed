//! What one run builds, whether a manifest or a build script asked for it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use spirea::tool::Audit;
use spirea::{Diagnostic, glsl, opt, wgsl};
use spirea_files::includes::Search;

use crate::language::Language;

pub(crate) type Macros = BTreeMap<String, String>;

#[derive(Debug)]
pub struct Plan {
    /// Where the paths of sources start.
    pub source_dir: PathBuf,
    pub(crate) out_dir: PathBuf,
    pub(crate) includes: Search,
    pub(crate) targets: Vec<Target>,
    pub units: Vec<Unit>,
    /// The folders that were searched for sources.
    pub searched: Vec<PathBuf>,
}

#[derive(Debug)]
pub(crate) struct Target {
    /// Also that of its folder. With none, its files go straight into the folder of outputs.
    pub(crate) name: String,
    pub(crate) language: Language,
    pub(crate) audit: Option<Audit>,
}

impl Target {
    pub(crate) fn new(name: String, language: Language) -> Self {
        Self { name, audit: language.audit(), language }
    }
}

/// One variant of a shader, or of the stages of a pipeline. It is compiled once, for all of its targets.
#[derive(Debug)]
pub struct Unit {
    pub sources: Vec<PathBuf>,
    pub(crate) recipe: Arc<Recipe>,
    pub(crate) variant: Arc<Variant>,
}

impl Unit {
    pub fn variant_name(&self) -> Option<&str> {
        Some(self.variant.name.as_str()).filter(|name| !name.is_empty())
    }

    /// Where its outputs go in a target's folder.
    pub(crate) fn folder(&self) -> PathBuf {
        [&self.recipe.name, &self.variant.name].into_iter().filter(|name| !name.is_empty()).collect()
    }
}

/// What the units of one group of shaders share.
#[derive(Debug, Default)]
pub(crate) struct Recipe {
    pub(crate) name: String,
    pub(crate) compiler: glsl::Options,
    pub(crate) wgsl_compiler: wgsl::InputOptions,
    pub(crate) optimizer: Option<opt::Options>,
    /// Indices into the plan's targets.
    pub(crate) targets: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    pub(crate) name: String,
    /// They count for more than the recipe's.
    pub(crate) macros: Macros,
}

impl Plan {
    /// Once every unit is made, a warning for each option of a target that applied to none.
    pub fn unused_options(&self) -> Vec<Diagnostic> {
        let of_target = |(index, target): (usize, &Target)| {
            let units = self.units.iter().filter(|unit| unit.recipe.targets.contains(&index));
            target.audit.as_ref().map(|audit| audit.warnings(units.map(|unit| unit.sources.len()).sum()))
        };
        self.targets.iter().enumerate().filter_map(of_target).flatten().collect()
    }
}
