//! The modules to work on.

use std::cell::OnceCell;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

pub struct Sample {
    pub words: Vec<u32>,
    assembly: OnceCell<String>,
}

impl Sample {
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut samples = Vec::new();
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "spv") && path.is_file() {
                let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
                let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
                samples.push(Self { words, assembly: OnceCell::new() });
            }
        }
        ensure!(!samples.is_empty(), "there is no .spv file in {}", folder.display());
        Ok(samples)
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    /// Its disassembly, made in the untimed first pass of a job that asks.
    pub fn assembly(&self) -> &str {
        self.assembly.get_or_init(|| {
            spirea::disassemble(&self.words, &Default::default()).map(|text| text.to_string()).unwrap_or_default()
        })
    }
}
