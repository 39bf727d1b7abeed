//! The calls that only the whole toolchain has.

use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::options;
use crate::reply::{Failure, Reported, reply};
use crate::source::Source;

#[derive(Serialize)]
struct Compilation {
    words: Vec<u32>,
    warnings: Vec<Reported>,
    included: Vec<String>,
}

#[wasm_bindgen]
pub fn compile(source: &Source) -> String {
    reply(|| {
        let compiled = spirea::compile(&source.text(), &source.glsl_options()?).map_err(Failure::of(source))?;
        let warnings = Reported::all(compiled.warnings, source, None);
        Ok(Compilation { words: compiled.words, warnings, included: compiled.included })
    })
}

#[wasm_bindgen]
pub fn validate(source: &Source, json: &str) -> String {
    reply(|| {
        let options = options::read(json)?;
        spirea::validate(source.read()?.input(), &options).map_err(Failure::of(source))
    })
}

#[wasm_bindgen]
pub fn assemble(source: &Source, json: &str) -> String {
    reply(|| spirea::assemble(&source.text(), &options::read(json)?).map_err(Failure::of(source)))
}

#[wasm_bindgen]
pub fn disassemble(source: &Source, json: &str) -> String {
    reply(|| {
        let options = options::read(json)?;
        Ok(spirea::disassemble(source.read()?.input(), &options).map_err(Failure::of(source))?.to_string())
    })
}

#[wasm_bindgen]
pub fn reflect(source: &Source, json: &str) -> String {
    reply(|| {
        let options = options::read(json)?;
        spirea::reflect(source.read()?.input(), &options).map_err(Failure::of(source))
    })
}
