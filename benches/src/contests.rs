//! What is timed. The jobs of one contest do the same work, and the first is the one that the others are compared with.

use std::error::Error;
use std::ffi::CStr;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use naga::valid::{Capabilities, ValidationFlags, Validator};
use spirea::glsl::Version;
use spirea::{AssembleOptions, DisassembleOptions, Input, ValidateOptions};

use crate::glslang::Glslang;
use crate::peers;
use crate::sample::{Folder, Module, Sample, Shader};
use crate::spirv_cross::SpirvCross;
use crate::spirv_opt::SpirvOpt;
use crate::spirv_tools::SpirvTools;

const HEADER_WORDS: usize = 5;
const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

pub struct Contest<'a, S> {
    pub name: &'static str,
    pub jobs: Vec<Job<'a, S>>,
}

pub struct Job<'a, S> {
    pub name: &'static str,
    /// Whether it succeeded.
    pub run: Box<dyn Fn(&S) -> bool + 'a>,
}

fn job<'a, S>(name: &'static str, run: impl Fn(&S) -> bool + 'a) -> Option<Job<'a, S>> {
    Some(Job { name, run: Box::new(run) })
}

fn contest<'a, S>(name: &'static str, jobs: impl IntoIterator<Item = Option<Job<'a, S>>>) -> Contest<'a, S> {
    Contest { name, jobs: jobs.into_iter().flatten().collect() }
}

fn succeeded<T, E>(result: Result<T, E>) -> bool {
    black_box(result).is_ok()
}

pub fn on_modules<'a>(tools: Option<&'a SpirvTools>, optimizer: Option<&'a SpirvOpt>) -> Vec<Contest<'a, Module>> {
    let peer =
        |name, run: fn(&SpirvTools, &Module) -> bool| tools.and_then(|tools| job(name, move |it| run(tools, it)));
    let val = [
        job("spirea", |it: &Module| succeeded(spirea::validate(&it.words, &ValidateOptions::permissive_vulkan()))),
        peer("spirv-val", |tools, it| tools.validate(&it.words, true)),
        peer("spirv-val-no-names", |tools, it| tools.validate(&it.words, false)),
        job("bare-walk", |it: &Module| walk(&it.words)),
    ];
    let wgsl = [
        job("spirea", |it: &Module| succeeded(spirea::to_wgsl(&it.words, &spirea::wgsl::Options::default()))),
        job("naga", |it: &Module| succeeded(naga_to_wgsl(it.bytes()))),
    ];
    let dis = [
        job("spirea", |it: &Module| succeeded(spirea::disassemble(&it.words, &DisassembleOptions::default()))),
        peer("spirv-dis", |tools, it| tools.disassemble(&it.words)),
    ];
    let assemble = [
        job("spirea", |it: &Module| succeeded(spirea::assemble(it.assembly(), &AssembleOptions::default()))),
        peer("spirv-as", |tools, it| tools.assemble(it.assembly())),
    ];
    let mut options = spirea::opt::Options::default();
    options.validation = ValidateOptions::permissive_vulkan();
    let opt = [
        job("spirea", move |it: &Module| succeeded(spirea::optimize(&it.words, &options))),
        optimizer.and_then(|optimizer| job("spirv-opt", |it: &Module| optimizer.optimize(&it.words))),
    ];
    vec![contest("val", val), contest("opt", opt), contest("wgsl", wgsl), contest("dis", dis), contest("as", assemble)]
}

pub fn to_native_targets(cross: Option<&SpirvCross>) -> Vec<Contest<'_, Module>> {
    let peer = |language: &'static CStr| {
        cross.and_then(|cross| job("spirv-cross", move |it: &Module| cross.translate(language, &it.words)))
    };
    let msl = spirea::msl::Options::default();
    let to_msl = job("spirea", move |it: &Module| succeeded(spirea::to_msl(&it.words, &msl)));
    let mut hlsl = spirea::hlsl::Options::default();
    hlsl.shader_model = spirea::hlsl::ShaderModel::new(6, 6).unwrap_or_default();
    let to_hlsl = job("spirea", move |it: &Module| succeeded(spirea::to_hlsl(&it.words, &hlsl)));
    let to_glsl = |version| {
        let mut options = spirea::glsl::OutputOptions::default();
        options.version = version;
        job("spirea", move |it: &Module| succeeded(spirea::to_glsl(&it.words, &options)))
    };
    vec![
        contest("msl", [to_msl, peer(c"msl")]),
        contest("hlsl", [to_hlsl, peer(c"hlsl")]),
        contest("glsl", [to_glsl(Version::Glsl450), peer(c"glsl")]),
        contest("essl", [to_glsl(Version::Es310), peer(c"essl")]),
    ]
}

pub fn on_shaders(glslang: Option<&Glslang>) -> Vec<Contest<'_, Shader>> {
    let compile = [
        job("spirea", |it: &Shader| succeeded(spirea::compile(&it.text, &it.options))),
        glslang.and_then(|glslang| job("glslang", |it: &Shader| glslang.compile(&it.c_text, it.stage))),
    ];
    let translate = |input: Input| succeeded(spirea::to_wgsl(input, &spirea::wgsl::Options::default()));
    let to_wgsl = [
        job("spirea", move |it: &Shader| translate(it.input())),
        job("from-module", move |it: &Shader| it.module().is_some_and(|module| translate(module.into()))),
    ];
    vec![contest("compile", compile), contest("glsl-wgsl", to_wgsl)]
}

/// Each job starts a program, as a build script does, and needs that program to be there.
pub fn in_new_processes(spirea: &Path) -> Vec<Contest<'static, Shader>> {
    let program = |name, path: PathBuf, first_argument: &'static str| {
        path.is_file().then_some(())?;
        job(name, move |it: &Shader| {
            let mut command = Command::new(&path);
            command.args([first_argument, "--target-env", "vulkan1.2", "-o", NOWHERE]).arg(&it.path);
            command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
        })
    };
    let glslang = peers::program("glslang").ok().and_then(|path| program("glslang", path, "-V"));
    vec![contest("process", [program("spirea", spirea.to_owned(), "compile"), glslang])]
}

/// The command on a whole folder, with its reading and writing.
pub fn in_batches(spirea: &Path) -> Vec<Contest<'_, Folder>> {
    let batch = |name, threads: &'static str| {
        spirea.is_file().then_some(())?;
        job(name, move |it: &Folder| {
            let mut command = Command::new(spirea);
            command.args(["wgsl", "--format", "json", "-j", threads]).arg(&it.path);
            // Some modules may be refused.
            command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.code().is_some())
        })
    };
    vec![contest("batch", [batch("two-threads", "2"), batch("one-thread", "1")])]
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

/// Reads, validates and writes, with the settings under which naga translates the most. It flips Y, as spirea does.
fn naga_to_wgsl(bytes: &[u8]) -> Result<String, Box<dyn Error>> {
    let options = naga::front::spv::Options { strict_capabilities: false, ..Default::default() };
    let module = naga::front::spv::parse_u8_slice(bytes, &options)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    Ok(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?)
}
