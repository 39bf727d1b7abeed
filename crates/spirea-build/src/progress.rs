//! What a run has read, written and said so far.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde::Serialize;

use crate::language::json;
use crate::make::{File, Made, identity};
use crate::plan::{Macros, Plan, Unit};

#[derive(Debug)]
pub struct Progress<'a> {
    plan: &'a Plan,
    read: BTreeSet<PathBuf>,
    said: HashSet<String>,
    index: Index,
}

/// `index.json`, by which a program finds the files of a variant.
#[derive(Debug, Default, Serialize)]
struct Index {
    shaders: Vec<Entry>,
}

#[derive(Debug, Serialize)]
struct Entry {
    source: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    variant: String,
    #[serde(skip_serializing_if = "Macros::is_empty")]
    defines: Macros,
    outputs: BTreeMap<String, Vec<String>>,
}

impl<'a> Progress<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, read: BTreeSet::new(), said: HashSet::new(), index: Index::default() }
    }

    pub fn note(&mut self, unit: &Unit, made: &Made) {
        self.read.extend(made.included.iter().chain([&made.source]).cloned());
        let mut outputs = BTreeMap::<_, Vec<_>>::new();
        for file in &made.files {
            outputs.entry(file.target.clone()).or_default().push(portable(&file.path, &self.plan.out_dir));
        }
        self.index.shaders.push(Entry {
            source: portable(&made.source, &self.plan.source_dir),
            name: unit.recipe.name.clone(),
            variant: unit.variant.name.clone(),
            defines: unit.variant.macros.clone(),
            outputs,
        });
    }

    /// One mistake would otherwise be shown once for each variant.
    pub fn drop_repeats(&mut self, made: &mut Made) {
        made.diagnostics.retain(|it| self.said.insert(format!("{:?}", (&made.source, identity(it)))));
    }

    /// Every source and every file that one included.
    pub fn read(&self) -> impl Iterator<Item = &Path> {
        self.read.iter().map(PathBuf::as_path)
    }

    pub fn index(&self) -> File {
        File { path: self.plan.out_dir.join("index.json"), bytes: json(&self.index), target: String::new() }
    }
}

/// `path` from `folder`, as it is spelt on any system.
fn portable(path: &Path, folder: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
