//! Finds what to test.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use crate::launch::Launch;

const SOURCE_EXTENSIONS: [&str; 5] = ["vert", "frag", "comp", "spvasm", "wgsl"];

/// One module under one set of options.
#[derive(Clone)]
pub struct Case {
    pub path: PathBuf,
    /// Its path inside the folder that was searched.
    pub relative: PathBuf,
    /// For the translation.
    pub options: Vec<String>,
    pub is_optimized: bool,
    pub launch: Option<Launch>,
}

impl Case {
    pub fn is_source(&self) -> bool {
        !has_extension(&self.path, &["spv"])
    }

    /// Such a case goes the other way: WebGPU runs the source, and Vulkan the module that spirea makes of it.
    pub fn is_wgsl(&self) -> bool {
        has_extension(&self.path, &["wgsl"])
    }

    /// Whether `spirea glsl` has its options too, and its source gives no reason to leave it out.
    pub fn suits_opengl(&self) -> bool {
        const SHARED: [&str; 4] = ["--drop-unused", "--no-flip-y", "--spec-const", "--target-env"];
        let is_excused = || fs::read_to_string(&self.path).is_ok_and(|text| text.contains("// Not on OpenGL:"));
        let has_options = self.options.iter().all(|it| !it.starts_with("--") || SHARED.contains(&it.as_str()));
        has_options && !self.is_wgsl() && !(self.is_source() && is_excused())
    }

    pub fn target_env(&self) -> &str {
        self.options.windows(2).find(|pair| pair[0] == "--target-env").map_or("vulkan1.2", |pair| &pair[1])
    }

    pub fn name(&self) -> String {
        let optimized = self.is_optimized.then(|| "(optimized)".to_owned());
        [&[self.relative.display().to_string()], &self.options[..], optimized.as_slice()].concat().join(" ")
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|it| extensions.iter().any(|&extension| it == extension))
}

fn files(root: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(entries.into_iter().map(DirEntry::into_path).filter(|path| has_extension(path, extensions)).collect())
}

/// The GLSL, WGSL and assembly under `root`.
pub fn sources(root: &Path) -> Result<Vec<PathBuf>> {
    files(root, &SOURCE_EXTENSIONS)
}

/// The modules under `root`; or, if it has none, its sources.
pub fn find(root: &Path) -> Result<Vec<Case>> {
    let modules = files(root, &["spv"])?;
    let has_modules = !modules.is_empty();
    let folder = root.parent().filter(|_| root.is_file()).unwrap_or(root);
    let mut cases = Vec::new();
    for path in if has_modules { modules } else { sources(root)? } {
        let relative = path.strip_prefix(folder)?;
        let mut option_sets = if has_modules { Vec::new() } else { option_sets(&fs::read_to_string(&path)?) };
        if option_sets.is_empty() {
            option_sets.push(Vec::new());
        }
        let case = |options| Case {
            path: path.clone(),
            relative: relative.into(),
            options,
            is_optimized: false,
            launch: None,
        };
        cases.extend(option_sets.into_iter().map(case));
    }
    Ok(cases)
}

/// A source is tested once for each comment like `// Options: --no-flip-y`.
fn option_sets(source: &str) -> Vec<Vec<String>> {
    let lines = source.lines().filter_map(|line| line.strip_prefix("// Options:").or(line.strip_prefix("; Options:")));
    lines.map(|line| line.split_whitespace().map(String::from).collect()).collect()
}
