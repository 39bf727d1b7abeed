//! What is timed. The jobs of one contest do the same work, and the first is the one that the others are compared with.

use std::error::Error;
use std::hint::black_box;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use spirea::{AssembleOptions, DisassembleOptions, ValidateOptions};

use crate::sample::Sample;
use crate::spirv_tools::SpirvTools;

const HEADER_WORDS: usize = 5;

pub struct Contest<'a> {
    pub name: &'static str,
    pub jobs: Vec<Job<'a>>,
}

pub struct Job<'a> {
    pub name: &'static str,
    /// Whether it succeeded.
    pub run: Box<dyn Fn(&Sample) -> bool + 'a>,
}

fn job<'a>(name: &'static str, run: impl Fn(&Sample) -> bool + 'a) -> Option<Job<'a>> {
    Some(Job { name, run: Box::new(run) })
}

fn contest<'a>(name: &'static str, jobs: impl IntoIterator<Item = Option<Job<'a>>>) -> Contest<'a> {
    Contest { name, jobs: jobs.into_iter().flatten().collect() }
}

fn succeeded<T, E>(result: Result<T, E>) -> bool {
    black_box(result).is_ok()
}

pub fn all(tools: Option<&SpirvTools>) -> Vec<Contest<'_>> {
    let peer =
        |name, run: fn(&SpirvTools, &Sample) -> bool| tools.and_then(|tools| job(name, move |it| run(tools, it)));
    let val = [
        job("spirea", |it| succeeded(spirea::validate(&it.words, &ValidateOptions::permissive_vulkan()))),
        peer("spirv-val", |tools, it| tools.validate(&it.words, true)),
        peer("spirv-val-no-names", |tools, it| tools.validate(&it.words, false)),
        job("bare-walk", |it| walk(&it.words)),
    ];
    let wgsl = [job("spirea", |it| succeeded(spirea::to_wgsl(&it.words, &spirea::wgsl::Options::default()))), job("naga", |it| succeeded(naga_to_wgsl(it.bytes())))];
    let dis = [
        job("spirea", |it| succeeded(spirea::disassemble(&it.words, &DisassembleOptions::default()))),
        peer("spirv-dis", |tools, it| tools.disassemble(&it.words)),
    ];
    let assemble = [
        job("spirea", |it| succeeded(spirea::assemble(it.assembly(), &AssembleOptions::default()))),
        peer("spirv-as", |tools, it| tools.assemble(it.assembly())),
    ];
    vec![contest("val", val), contest("wgsl", wgsl), contest("dis", dis), contest("as", assemble)]
}

/// Steps from each instruction to the next, which is the least that any reader does.
fn walk(words: &[u32]) -> bool {
    let (mut at, mut opcodes) = (HEADER_WORDS, 0u32);
    while let Some(&word) = words.get(at).filter(|&&word| word >> 16 != 0) {
        opcodes = opcodes.wrapping_add(word & 0xffff);
        at += (word >> 16) as usize;
    }
    black_box(opcodes);
    at == words.len()
}

/// Reads, validates and writes, with the settings under which naga translates the most.
fn naga_to_wgsl(bytes: &[u8]) -> Result<String, Box<dyn Error>> {
    let options =
        naga::front::spv::Options { adjust_coordinate_space: false, strict_capabilities: false, ..Default::default() };
    let module = naga::front::spv::parse_u8_slice(bytes, &options)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    Ok(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?)
}
