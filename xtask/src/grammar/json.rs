//! The parts of the Khronos grammar files that spirea reads.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Grammar {
    pub instructions: Vec<Instruction>,
    #[serde(default)]
    pub operand_kinds: Vec<Kind>,
}

#[derive(Deserialize)]
pub(super) struct Instruction {
    pub opname: String,
    pub opcode: u32,
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub operands: Vec<Operand>,
    #[serde(flatten)]
    pub requires: Requirements,
}

#[derive(Deserialize)]
pub(super) struct Operand {
    pub kind: String,
    pub quantifier: Option<String>,
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Kind {
    pub kind: String,
    pub category: String,
    #[serde(default)]
    pub enumerants: Vec<Enumerant>,
}

#[derive(Deserialize)]
pub(super) struct Enumerant {
    pub enumerant: String,
    value: serde_json::Value,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub parameters: Vec<Operand>,
    #[serde(flatten)]
    pub requires: Requirements,
}

#[derive(Deserialize)]
pub(super) struct Requirements {
    #[serde(default)]
    pub capabilities: Vec<String>,
    #[serde(default)]
    pub extensions: Vec<String>,
    pub version: Option<String>,
    #[serde(rename = "lastVersion")]
    pub last_version: Option<String>,
}

impl Grammar {
    /// Reads a grammar, with everything in it sorted by number.
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut grammar: Self = serde_json::from_str(&text).with_context(|| format!("in {}", path.display()))?;
        grammar.instructions.sort_by_key(|instruction| instruction.opcode);
        for kind in &mut grammar.operand_kinds {
            kind.enumerants.sort_by_key(Enumerant::value);
        }
        Ok(grammar)
    }

    pub(super) fn requirements(&self) -> impl Iterator<Item = &Requirements> {
        let enumerants = self.operand_kinds.iter().flat_map(|kind| &kind.enumerants);
        self.instructions.iter().map(|it| &it.requires).chain(enumerants.map(|it| &it.requires))
    }
}

impl Enumerant {
    /// The files write a value as a number, or as a string in either base.
    pub(super) fn value(&self) -> u32 {
        let text = self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned);
        let parsed = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16));
        parsed.unwrap_or_else(|_| panic!("{} has the value {text}", self.enumerant))
    }
}
