//! Finds what to test.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

const SOURCE_EXTENSIONS: [&str; 4] = ["vert", "frag", "comp", "spvasm"];

/// One module under one set of options.
#[derive(Clone)]
pub struct Case {
    pub path: PathBuf,
    /// Its path inside the folder that was searched.
    pub relative: PathBuf,
    /// For `spirea wgsl`.
    pub options: Vec<String>,
    pub is_optimized: bool,
}

impl Case {
    pub fn is_source(&self) -> bool {
        !has_extension(&self.path, &["spv"])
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

/// The modules under `root`; or, if it has none, its GLSL and assembly.
pub fn find(root: &Path) -> Result<Vec<Case>> {
    let files = WalkDir::new(root).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    let has_modules = files.iter().any(|file| has_extension(file.path(), &["spv"]));
    let extensions = if has_modules { &["spv"] } else { &SOURCE_EXTENSIONS[..] };
    let mut cases = Vec::new();
    for file in files.iter().filter(|file| has_extension(file.path(), extensions)) {
        let relative = if file.depth() == 0 { Path::new(file.file_name()) } else { file.path().strip_prefix(root)? };
        let mut option_sets = if has_modules { Vec::new() } else { option_sets(&fs::read_to_string(file.path())?) };
        if option_sets.is_empty() {
            option_sets.push(Vec::new());
        }
        let case = |options| Case { path: file.path().into(), relative: relative.into(), options, is_optimized: false };
        cases.extend(option_sets.into_iter().map(case));
    }
    Ok(cases)
}

/// A source is tested once for each comment like `// Options: --no-flip-y`.
fn option_sets(source: &str) -> Vec<Vec<String>> {
    let lines = source.lines().filter_map(|line| line.strip_prefix("// Options:").or(line.strip_prefix("; Options:")));
    lines.map(|line| line.split_whitespace().map(String::from).collect()).collect()
}
