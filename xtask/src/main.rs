//! Chores of the repository, run as `cargo xtask CHORE`.

mod chart;
#[cfg(feature = "codes")]
mod codes;
mod grammar;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "usage:
    cargo xtask grammar DIR      regenerate the grammar tables from the Khronos JSON files in DIR
    cargo xtask codes [--check]  regenerate docs/codes.md, or check that it is current
    cargo xtask chart            redraw docs/performance.svg from the figures in docs/performance.md";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [chore, folder] if chore == "grammar" => {
            grammar::generate(Path::new(folder), &root.join("crates/spirea-spirv/src/grammar/generated"))
        }
        #[cfg(feature = "codes")]
        [chore] if chore == "codes" => codes::generate(&root.join("docs/codes.md")),
        #[cfg(feature = "codes")]
        [chore, flag] if chore == "codes" && flag == "--check" => codes::check(&root.join("docs/codes.md")),
        [chore] if chore == "chart" => chart::generate(&root.join("docs/performance.md")),
        _ => bail!(USAGE),
    }
}
