//! The project's own shaders, for the property tests here and in `fuzz/` to start from.

use std::fs;
use std::path::{Path, PathBuf};

use spirea::glsl::{Include, Includer};
use spirea::{AssembleOptions, TargetEnv, ValidateOptions};

/// A valid module for each shader of the examples and of the execution test.
pub(crate) fn modules(repository: &Path) -> Vec<Vec<u8>> {
    let mut paths = Vec::new();
    ["examples", "gpu-test/shaders"].iter().for_each(|folder| add_files(&repository.join(folder), &mut paths));
    paths.sort();
    let modules: Vec<_> = paths.iter().filter_map(|path| module(path)).collect();
    assert!(modules.len() > 50, "only {} of the samples were found", modules.len());
    modules
}

fn add_files(folder: &Path, paths: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() { add_files(&path, paths) } else { paths.push(path) }
    }
}

fn module(path: &Path) -> Option<Vec<u8>> {
    let text = fs::read_to_string(path).ok()?;
    let words = if path.extension()? == "spvasm" {
        let mut options = AssembleOptions::default();
        options.target_env = TargetEnv::Vulkan1_1;
        spirea::assemble(&text, &options).ok()?
    } else {
        let mut options = spirea::glsl::Options::default();
        (options.file_name, options.target_env) = (Some(path.to_str()?.to_owned()), TargetEnv::Vulkan1_1);
        let folder = path.parent()?.to_owned();
        options.includer = Some(Includer::new(move |request| {
            let text = fs::read_to_string(folder.join(request.path)).map_err(|error| error.to_string())?;
            Ok(Include::new(request.path, text))
        }));
        spirea::compile(&text, &options).ok()?.words
    };
    spirea::validate(&words, &ValidateOptions::permissive_vulkan()).ok()?;
    Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
}
