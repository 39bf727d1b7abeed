//! Stores the tables of a module's data as differences, which its start function adds up again.
//!
//! Offsets and addresses rise from row to row. gzip finds no repeats in them, but does in the steps between them.

use std::convert::Infallible;
use std::ops::Range;

use wasm_encoder::reencode::{self, Reencode, utils};
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, DataSection, Function, FunctionSection, MemArg, Module, SectionId, StartSection,
    TypeSection, ValType,
};
use wasmparser::{Data, DataKind, Operator, Parser};

use crate::Result;

/// The data is taken as numbers of two bytes, in blocks of this many bytes.
const BLOCK: usize = 512;
/// The sizes of a row that are tried, in bytes.
const STRIDES: [usize; 10] = [2, 4, 8, 12, 16, 20, 24, 32, 40, 48];
/// How much of what comes before a block counts when it is tried.
const CONTEXT: usize = 2048;
/// About the bytes of code that one more run takes.
const COST_OF_A_RUN: usize = 8;

/// Bytes in which each number is stored less the one `stride` bytes before it.
struct Run {
    bytes: Range<usize>,
    stride: usize,
}

/// The data with its runs in place.
fn subtract(data: &[u8]) -> (Vec<u8>, Vec<Run>) {
    let number = |at: usize| u16::from_le_bytes([data[at], data[at + 1]]);
    let (mut stored, mut runs) = (data[..BLOCK.min(data.len())].to_vec(), Vec::<Run>::new());
    while let bytes = (stored.len()..stored.len() + BLOCK)
        && bytes.end <= data.len()
    {
        let context = &stored[stored.len().saturating_sub(CONTEXT)..];
        let size = |block: &[u8]| miniz_oxide::deflate::compress_to_vec(&[context, block].concat(), 6).len();
        let steps = |stride: usize| -> Vec<u8> {
            bytes.clone().step_by(2).flat_map(|at| number(at).wrapping_sub(number(at - stride)).to_le_bytes()).collect()
        };
        let (least, stride) =
            STRIDES.map(|stride| (size(&steps(stride)), stride)).into_iter().min().unwrap_or_default();
        if least + COST_OF_A_RUN >= size(&data[bytes.clone()]) {
            stored.extend(&data[bytes]);
            continue;
        }
        stored.extend(steps(stride));
        match runs.last_mut() {
            Some(last) if last.bytes.end == bytes.start && last.stride == stride => last.bytes.end = bytes.end,
            _ => runs.push(Run { bytes, stride }),
        }
    }
    stored.extend(&data[stored.len()..]);
    (stored, runs)
}

/// Undoes one run. It takes the addresses of its start and end, and its stride.
fn add_up() -> Function {
    let (at, end, stride, number) = (0, 1, 2, MemArg { offset: 0, align: 0, memory_index: 0 });
    let mut function = Function::new([]);
    let mut code = function.instructions();
    code.loop_(BlockType::Empty).local_get(at);
    code.local_get(at).i32_load16_u(number);
    code.local_get(at).local_get(stride).i32_sub().i32_load16_u(number);
    code.i32_add().i32_store16(number);
    code.local_get(at).i32_const(2).i32_add().local_tee(at).local_get(end).i32_lt_u().br_if(0).end().end();
    function
}

pub(crate) fn store(wasm: &[u8]) -> Result<Vec<u8>> {
    let known = wasmparser::validate(wasm)?;
    let (types, functions) = (known.as_ref().core_type_count_in_module(), known.as_ref().function_count());
    let mut rewriter = Rewriter { types, functions, segments: DataSection::new(), start: Function::new([]) };
    for payload in Parser::new(0).parse_all(wasm) {
        if let wasmparser::Payload::DataSection(section) = payload? {
            section.into_iter().try_for_each(|segment| rewriter.add_segment(&segment?))?;
        }
    }
    rewriter.start.instructions().end();

    let mut module = Module::new();
    rewriter.parse_core_module(&mut module, Parser::new(0), wasm)?;
    let stored = module.finish();
    // This also refuses a module that had a start function of its own.
    wasmparser::validate(&stored)?;
    Ok(stored)
}

/// Copies a module, and appends [`add_up`] and a start function to it.
struct Rewriter {
    /// How many of each the module had.
    types: u32,
    functions: u32,
    segments: DataSection,
    start: Function,
}

impl Rewriter {
    fn add_segment(&mut self, segment: &Data<'_>) -> Result<()> {
        let DataKind::Active { offset_expr, .. } = &segment.kind else { return Err("a segment is passive".into()) };
        let Operator::I32Const { value: address } = offset_expr.get_operators_reader().read()? else {
            return Err("a segment has no fixed address".into());
        };
        let (stored, runs) = subtract(segment.data);
        self.segments.active(0, &ConstExpr::i32_const(address), stored);
        for Run { bytes, stride } in runs {
            let [start, end] = [bytes.start, bytes.end].map(|offset| address + offset as i32);
            self.start.instructions().i32_const(start).i32_const(end).i32_const(stride as i32).call(self.functions);
        }
        Ok(())
    }
}

type Copied = Result<(), reencode::Error>;

impl Reencode for Rewriter {
    type Error = Infallible;

    fn parse_type_section(&mut self, types: &mut TypeSection, old: wasmparser::TypeSectionReader<'_>) -> Copied {
        utils::parse_type_section(self, types, old)?;
        types.ty().function([ValType::I32; 3], []);
        types.ty().function([], []);
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        new: &mut FunctionSection,
        old: wasmparser::FunctionSectionReader<'_>,
    ) -> Copied {
        utils::parse_function_section(self, new, old)?;
        new.function(self.types).function(self.types + 1);
        Ok(())
    }

    fn intersperse_section_hook(
        &mut self,
        module: &mut Module,
        after: Option<SectionId>,
        _: Option<SectionId>,
    ) -> Copied {
        if after == Some(SectionId::Export) {
            module.section(&StartSection { function_index: self.functions + 1 });
        }
        Ok(())
    }

    fn parse_code_section(&mut self, code: &mut CodeSection, old: wasmparser::CodeSectionReader<'_>) -> Copied {
        utils::parse_code_section(self, code, old)?;
        code.function(&add_up()).function(&self.start);
        Ok(())
    }

    fn parse_data_section(&mut self, data: &mut DataSection, _: wasmparser::DataSectionReader<'_>) -> Copied {
        *data = self.segments.clone();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rising_table_is_stored_as_its_steps_and_text_as_it_is() {
        let text = "Some text, which has its own repeats. ".repeat(27).into_bytes();
        let table = (0..512_u16).flat_map(|row| (7 * row).to_le_bytes());
        let data: Vec<_> = text[..1024].iter().copied().chain(table).chain([9]).collect();
        let (stored, runs) = subtract(&data);
        assert_eq!(runs.iter().map(|run| (run.bytes.clone(), run.stride)).collect::<Vec<_>>(), [(1024..2048, 2)]);
        assert_eq!(stored, [&data[..1024], &stored[1024..1026], &[7, 0].repeat(511), &[9]].concat());
    }
}
