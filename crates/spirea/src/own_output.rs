//! What the compilers of GLSL and WGSL do alike with the modules that they write.

use spirea_diagnostic::{Diagnostic as Found, Kind};
use spirea_spirv::{Api, Module};

use crate::{TargetEnv, ValidateOptions};

/// Stands for the name of a source that has none, as debug information needs one.
pub(crate) const UNNAMED: &str = "<input>";

/// The oldest Vulkan that reads what is compiled for `env`.
pub(crate) fn vulkan_for(env: TargetEnv) -> Option<TargetEnv> {
    let reads_it = |it: &TargetEnv| it.api() == Api::Vulkan && it.spirv_version() >= env.spirv_version();
    match env.api() {
        Api::Vulkan => Some(env),
        Api::Universal => TargetEnv::ALL.iter().copied().find(reads_it),
        _ => None,
    }
}

pub(crate) fn check(words: &[u32], rules: &ValidateOptions) -> Result<(), Vec<Found>> {
    let module = Module::from_words(words).map_err(|error| vec![error])?;
    spirea_val::validate(module, rules).map(drop).map_err(|mut rejected| {
        spirea_text::locate(&rejected.module, &mut rejected.errors);
        rejected.errors
    })
}

/// What GLSL leaves undefined and Vulkan forbids, so that only the finished module shows the source's mistake.
const RULES_OF_THE_SOURCE: &[&str] = &["mesh-output-count"];

pub(crate) fn own_fault(mut errors: Vec<Found>) -> Vec<Found> {
    for error in errors.iter_mut().filter(|error| !RULES_OF_THE_SOURCE.contains(&error.code.name)) {
        error.kind = Kind::Internal;
        error.message = format!("spirea wrote an invalid module: {}", error.message);
        error.help = Some("this is a fault in spirea; please report it, with the input".to_owned());
    }
    errors
}

/// Puts a diagnostic in terms of the source alone, as the user never sees the module.
pub(crate) fn leave_out_module(found: &mut Found, file_name: &str) {
    if let Some(location) = &mut found.location {
        location.file.take_if(|file| file == file_name);
        found.excerpts.retain(|excerpt| excerpt.first_line.is_some());
    }
    found.primary = None;
}
