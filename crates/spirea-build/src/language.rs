//! The languages that a build writes.

use serde::{Deserialize, Serialize};
use spirea::tool::{Audit, Common, TargetOptions};
use spirea::{Diagnostic, Error, Input, LinkError, Module, ReflectOptions, Translation, glsl, hlsl, msl, wgsl};

/// A language, with its options.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub(crate) enum Language {
    Spirv {},
    Wgsl(Box<wgsl::Options>),
    Msl(Box<msl::Options>),
    Hlsl(Box<hlsl::Options>),
    Glsl(Box<glsl::OutputOptions>),
}

/// One module in one language.
pub(crate) struct Written {
    /// The code, its reflection and perhaps its source map, each with what follows the code's extension.
    pub(crate) files: Vec<(&'static str, Vec<u8>)>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// The index and the error of each module that is at fault.
pub(crate) type Faults = Vec<(usize, Error)>;

impl Language {
    pub(crate) fn extension(&self) -> &'static str {
        match self {
            Self::Spirv {} => "spv",
            Self::Wgsl(_) => "wgsl",
            Self::Msl(_) => "metal",
            Self::Hlsl(_) => "hlsl",
            Self::Glsl(_) => "glsl",
        }
    }

    pub(crate) fn audit(&self) -> Option<Audit> {
        match self {
            Self::Spirv {} => None,
            Self::Wgsl(options) => Some(Audit::new(options)),
            Self::Msl(options) => Some(Audit::common(&**options)),
            Self::Hlsl(options) => Some(Audit::common(&**options)),
            Self::Glsl(options) => Some(Audit::common(&**options)),
        }
    }

    /// Several modules are the stages of one pipeline.
    pub(crate) fn write(&self, modules: &[Module]) -> Result<Vec<Written>, Faults> {
        match self {
            Self::Spirv {} => {
                modules.iter().enumerate().map(|(index, it)| binary(it).map_err(|error| vec![(index, error)])).collect()
            }
            Self::Wgsl(options) => translate(modules, &**options, |it, with| spirea::to_wgsl(it, with), wgsl::link),
            Self::Msl(options) => translate(modules, &**options, |it, with| spirea::to_msl(it, with), msl::link),
            Self::Hlsl(options) => translate(modules, &**options, |it, with| spirea::to_hlsl(it, with), hlsl::link),
            Self::Glsl(options) => translate(modules, &**options, |it, with| spirea::to_glsl(it, with), glsl::link),
        }
    }
}

fn binary(module: &Module) -> Result<Written, Error> {
    let reflection = spirea::reflect(module, &ReflectOptions::default())?;
    let bytes = module.words().iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok(Written { files: vec![("", bytes), ("json", json(&reflection))], warnings: Vec::new() })
}

fn translate<O: TargetOptions + Clone, R: Serialize>(
    modules: &[Module],
    given: &O,
    alone: impl Fn(&Module, &O) -> Result<Translation<R>, Error>,
    linked: impl Fn(&[Input<'_>], &O) -> Result<Vec<Translation<R>>, LinkError>,
) -> Result<Vec<Written>, Faults> {
    let mut options = given.clone();
    options.set_common(Common { reflect: true, ..given.common() });
    let translations = match modules {
        [module] => vec![alone(module, &options).map_err(|error| vec![(0, error)])?],
        _ => linked(&modules.iter().map(Input::from).collect::<Vec<_>>(), &options).map_err(LinkError::into_errors)?,
    };
    let written = |translation: Translation<R>| {
        let mut files = vec![("", translation.text.into_bytes()), ("json", json(&translation.reflection))];
        files.extend(translation.source_map.map(|map| ("map", map.to_string().into_bytes())));
        Written { files, warnings: translation.warnings }
    };
    Ok(translations.into_iter().map(written).collect())
}

pub(crate) fn json(value: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_vec_pretty(value).expect("it has a JSON form");
    text.push(b'\n');
    text
}
