//! The keys of a manifest.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use spirea::{glsl, opt, wgsl};
use toml::Spanned;

use crate::language::Language;
use crate::plan::Macros;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Root {
    #[serde(default)]
    pub(super) source_dir: PathBuf,
    pub(super) out_dir: Option<PathBuf>,
    #[serde(default)]
    pub(super) include_dirs: Vec<PathBuf>,
    #[serde(default)]
    pub(super) defines: Defines,
    #[serde(default)]
    pub(super) compiler: glsl::Options,
    #[serde(default)]
    pub(super) wgsl_compiler: wgsl::InputOptions,
    pub(super) optimize: Option<opt::Options>,
    pub(super) targets: Spanned<BTreeMap<Name, Language>>,
    pub(super) shaders: Spanned<Vec<Group>>,
}

/// One `[[shaders]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Group {
    pub(super) sources: Spanned<Vec<Spanned<String>>>,
    pub(super) name: Option<Name>,
    #[serde(default)]
    pub(super) link: bool,
    pub(super) targets: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    pub(super) defines: Defines,
    #[serde(default)]
    pub(super) variants: BTreeMap<Name, Defines>,
    #[serde(default)]
    pub(super) permute: BTreeMap<Name, Spanned<Vec<Replacement>>>,
    pub(super) compiler: Option<glsl::Options>,
    pub(super) optimize: Option<opt::Options>,
}

#[derive(Default, Deserialize)]
pub(super) struct Defines(BTreeMap<String, Replacement>);

impl Defines {
    pub(super) fn macros(&self) -> Macros {
        self.0.iter().map(|(name, replacement)| (name.clone(), replacement.text())).collect()
    }
}

/// What a macro stands for.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a macro stands for a string, a number or a Boolean")]
pub(super) enum Replacement {
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

impl Replacement {
    pub(super) fn text(&self) -> String {
        match self {
            // `#if true` is false.
            Self::Boolean(value) => u8::from(*value).to_string(),
            Self::Integer(value) => value.to_string(),
            Self::Float(value) => format!("{value:?}"),
            Self::Text(text) => text.clone(),
        }
    }
}

/// A name that a folder gets.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub(super) struct Name(pub(super) String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_plain = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
        if is_plain {
            Ok(Self(name))
        } else {
            Err(format!("`{name}` names a folder, so use letters, digits, `_` and `-`"))
        }
    }
}
