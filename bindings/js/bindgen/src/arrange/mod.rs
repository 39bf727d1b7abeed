//! Renumbers a module's locals and functions so that it compresses better. No instruction changes otherwise.
//!
//! gzip sees only the last 32 KB, and only exact repeats. So like functions are put side by side, and like code is made
//! to use the same locals.

mod body;
mod locals;
mod order;
mod phrases;
mod webs;

use std::cmp::Reverse;
use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Instruction, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef, Validator, WasmFeatures};

use crate::Result;
use body::Body;
use locals::Numbering;

/// A better order allows better locals, and the other way round.
const ROUNDS: usize = 3;

pub(crate) fn arrange(wasm: &[u8]) -> Result<Vec<u8>> {
    // A later version has jumps that `webs` does not know.
    Validator::new_with_features(WasmFeatures::WASM2).validate_all(wasm)?;
    let (mut signatures, mut imported, mut types, mut bodies) = (Vec::new(), 0, Vec::new(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::TypeSection(section) => {
                signatures = section.into_iter_err_on_gc_types().collect::<Result<_, _>>()?
            }
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(section) => types = section.into_iter().collect::<Result<_, _>>()?,
            Payload::CodeSectionEntry(body) => {
                bodies.push(Body::read(&body, &signatures[types[bodies.len()] as usize])?);
            }
            _ => {}
        }
    }

    let first = most_called(&bodies, imported);
    let mut indices: Vec<_> = (0..(imported + bodies.len()) as u32).collect();
    let (mut numbering, mut order) = (Numbering::new(&mut bodies), Vec::new());
    for _ in 0..ROUNDS {
        let encoded: Vec<_> = numbering.bodies().map(|it| it.encode(&indices).into_raw_body()).collect();
        order = order::by_likeness(&encoded, &first);
        (0..2).for_each(|_| numbering.fit(&order));
    }
    numbering.finish();
    for (new, &old) in order.iter().enumerate() {
        indices[imported + old] = (imported + new) as u32;
    }

    let mut module = Module::new();
    Arranged { types, bodies, order, indices }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    let arranged = module.finish();
    wasmparser::validate(&arranged)?;
    Ok(arranged)
}

/// The bodies that should have the indices of one byte.
fn most_called(bodies: &[Body<'_>], imported: usize) -> Vec<usize> {
    const SHORT_INDICES: usize = 128;
    let mut calls = vec![0_usize; imported + bodies.len()];
    for instruction in bodies.iter().flat_map(|body| &body.code) {
        if let Instruction::Call(callee) = *instruction {
            calls[callee as usize] += 1;
        }
    }
    let mut all: Vec<_> = (0..bodies.len()).collect();
    all.sort_by_key(|&body| Reverse(calls[imported + body]));
    all.truncate(SHORT_INDICES.saturating_sub(imported));
    all
}

/// Copies a module, with its functions in a new order.
struct Arranged<'a> {
    types: Vec<u32>,
    bodies: Vec<Body<'a>>,
    /// Which of the bodies comes at each place.
    order: Vec<usize>,
    /// The new index of each function, imported or not.
    indices: Vec<u32>,
}

impl Reencode for Arranged<'_> {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, reencode::Error> {
        Ok(self.indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        section: &mut FunctionSection,
        _: FunctionSectionReader<'_>,
    ) -> Result<(), reencode::Error> {
        for &old in &self.order {
            section.function(self.types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        section: &mut CodeSection,
        _: CodeSectionReader<'_>,
    ) -> Result<(), reencode::Error> {
        for &old in &self.order {
            section.function(&self.bodies[old].encode(&self.indices));
        }
        Ok(())
    }
}
