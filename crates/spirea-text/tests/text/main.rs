//! The crate through its public calls.

mod assemble;
mod disassemble;
mod listing;
mod locate;

use spirea_text::{AssembleOptions, DisassembleOptions};

const SHADER: &str = include_str!("shader.spvasm");

fn words(source: &str) -> Vec<u32> {
    spirea_text::assemble(source, &AssembleOptions::default()).unwrap().words
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The text of `source` under the default options, less the header and as `change` says.
fn text(source: &str, change: impl FnOnce(&mut DisassembleOptions)) -> String {
    let mut options = DisassembleOptions::default();
    options.header = false;
    change(&mut options);
    String::from_utf8(spirea_text::disassemble(&bytes(&words(source)), &options).unwrap()).unwrap()
}
