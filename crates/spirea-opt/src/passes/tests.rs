//! Runs one pass on each file of `tests/passes`, whose name starts with the pass's and a hyphen.
//!
//! A file has declarations, and code that goes on from the first label of `%main`. `PRELUDE` supplies the rest. Its last
//! lines are the same things after the pass, each after `;>`. `BLESS=1` rewrites those.

use std::path::Path;
use std::{env, fs};

use spirea_spirv::Version;
use spirea_text::{AssembleOptions, DisassembleOptions};

use super::{
    blocks, capabilities, constants, dead_code, dead_globals, guarded, if_conversion, inline, parameters, privates,
    promote, propagate, purity, returns, sampled_images, simplify, split, strip, tables, unroll,
};
use crate::analysis::{Calls, Cfg, Locals};
use crate::check;
use crate::edit::reorder;
use crate::form::{Function, Module, Numbering};
use crate::limits::{Budget, Limits};
use crate::options::{Options, SpecValue, permissive};

/// In the order of a module's sections. A file's lines go after those that start alike.
const PRELUDE: [&str; 5] = [
    "OpCapability Shader",
    r#"%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1"#,
    "OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0
    OpMemberDecorate %Data 1 Offset 4
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0",
    "%void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %uvec2 = OpTypeVector %uint 2
    %action = OpTypeFunction %void
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %two = OpConstant %uint 2
    %true = OpConstantTrue %bool
    %n = OpSpecConstant %uint 5
    %p = OpSpecConstantTrue %bool
    %Data = OpTypeStruct %uint %uint
    %to_Data = OpTypePointer StorageBuffer %Data
    %to_uint = OpTypePointer StorageBuffer %uint
    %local = OpTypePointer Function %uint
    %data = OpVariable %to_Data StorageBuffer",
    "%main = OpFunction %void None %action
    %start = OpLabel",
];

fn section_of(line: &str) -> usize {
    let is_global = ["OpType", "OpConstant", "OpSpecConstant", "OpUndef", " Private", " Workgroup", "; global"];
    match line {
        _ if line.starts_with("OpCapability") || line.starts_with("OpExtension") => 0,
        _ if line.contains("OpString") || line.starts_with("OpName") => 1,
        _ if line.starts_with("OpDecorate") || line.starts_with("OpMemberDecorate") => 2,
        _ if is_global.iter().any(|it| line.contains(it)) => 3,
        _ => 4,
    }
}

fn each_function(module: &mut Module, pass: impl Fn(&mut Module, &mut Function, &mut Cfg) -> bool) {
    for index in 0..module.functions.len() {
        module.edit(index, |module, function| {
            let mut cfg = reorder(module, function);
            pass(module, function, &mut cfg);
        });
    }
}

fn with_locals(module: &mut Module, pass: fn(&mut Module, &mut Function, &Cfg, &Locals, &mut Budget) -> bool) {
    each_function(module, |module, function, cfg| {
        let locals = Locals::new(module, function);
        pass(module, function, cfg, &locals, &mut Budget::new(0))
    });
}

fn inline_all(module: &mut Module) {
    let calls = Calls::new(module);
    let mut callees = vec![None; module.functions.len()];
    for &index in &calls.bottom_up {
        callees[index] = module.edit(index, |module, function| {
            let (cfg, copies) = (&mut reorder(module, function), calls.counts[index]);
            inline::run(module, function, cfg, &calls, &callees, &mut Budget::new(0));
            sampled_images::run(module, function);
            (copies > 0)
                .then(|| inline::choose(module, function, cfg, copies, &Limits::FOR_SIZE, &mut Budget::new(0)))?
        });
    }
    dead_globals::remove_functions(module, &Calls::new(module));
}

fn run(pass: &str, module: &mut Module) {
    if pass == "constants" {
        let mut options = Options { freeze_spec_constants: true, ..Options::default() };
        options.spec_constants.insert(0, SpecValue::Integer(-3));
        constants::specialize(module, &options).unwrap();
    }
    constants::run(module);
    match pass {
        "blocks" => each_function(module, blocks::run),
        "capabilities" => capabilities::run(module),
        "constants" => {}
        "dead_code" => each_function(module, dead_code::run),
        "dead_globals" => dead_globals::run(module, &Options::default()),
        "guarded" => {
            each_function(module, simplify::run);
            guarded::run(module);
        }
        "if_conversion" => each_function(module, if_conversion::run),
        "inline" => inline_all(module),
        "parameters" => drop(parameters::run(module, &Calls::new(module))),
        "privates" => drop(privates::run(module, &Calls::new(module))),
        "promote" => with_locals(module, promote::run),
        "propagate" => each_function(module, |module, it, _| propagate::run(module, it)),
        "purity" => {
            each_function(module, |module, it, cfg| purity::run(module, it, cfg));
            each_function(module, dead_code::run);
        }
        "returns" => each_function(module, |module, it, cfg| returns::unify(module, it, cfg, &mut Budget::new(0))),
        "simplify" => each_function(module, simplify::run),
        "split" => with_locals(module, |module, it, _, locals, budget| split::run(module, it, locals, budget)),
        "strip" => strip::debug(module),
        "tables" => with_locals(module, |module, function, _, locals, _| tables::run(module, function, locals)),
        "unroll" => each_function(module, |module, it, cfg| {
            unroll::run(module, it, cfg, &Limits::FOR_SIZE, &mut Budget::new(0))
        }),
        _ => panic!("there is no pass `{pass}`"),
    }
}

/// The module after the pass, without the lines of the prelude, and with the ids spelt as in the file.
fn after(pass: &str, file: &str) -> String {
    let mut sections = PRELUDE.map(|it| format!("{it}\n"));
    sections[1].insert_str(0, "OpExtension \"SPV_KHR_non_semantic_info\"\n");
    let prelude: Vec<String> = sections.concat().lines().map(|line| line.trim().to_owned()).collect();
    for line in file.lines().filter(|line| !line.starts_with(';')) {
        sections[section_of(line)] += &format!("{line}\n");
    }
    let source = sections.concat() + "OpFunctionEnd";
    let assembler = AssembleOptions { version: Version::V1_3, ..AssembleOptions::default() };
    let words = spirea_text::assemble(&source, &assembler).unwrap_or_else(|error| panic!("{}", error.message)).words;
    let input = spirea_val::validate(spirea_spirv::Module::from_words(words).unwrap(), &permissive());
    let input = input.unwrap_or_else(|rejected| panic!("the input is invalid: {}", rejected.errors[0].message));
    let mut module = Module::read(&input);
    run(pass, &mut module);
    let output = check::written(&module, Numbering::Of(&input), &permissive()).unwrap();

    let mut names: Vec<&str> = Vec::new();
    for name in source.split_whitespace().filter(|word| word.starts_with('%')) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let spell = |word: &str| {
        let number: Option<usize> = word.strip_prefix('%').and_then(|number| number.parse().ok());
        number.and_then(|number| names.get(number - 1)).map_or(word.to_owned(), |&name| name.to_owned())
    };
    let mut style = DisassembleOptions::default();
    style.header = false;
    style.indent = false;
    style.raw_id = true;
    let bytes: Vec<u8> = output.words().iter().flat_map(|word| word.to_le_bytes()).collect();
    let text = String::from_utf8(spirea_text::disassemble(&bytes, &style).unwrap()).unwrap();
    let lines = text.lines().map(|line| line.split(' ').map(spell).collect::<Vec<_>>().join(" "));
    lines.filter(|line| !prelude.contains(line) && line != "OpFunctionEnd").map(|line| format!(";> {line}\n")).collect()
}

#[test]
fn each_pass_gives_what_its_files_say() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes")).unwrap();
    let mut count = 0;
    for path in files.map(|entry| entry.unwrap().path()) {
        println!("{}", path.display());
        let file = fs::read_to_string(&path).unwrap();
        let (input, expected) = file.split_at(file.find(";>").unwrap_or(file.len()));
        let found = after(path.file_name().unwrap().to_str().unwrap().split('-').next().unwrap(), input);
        if found != expected {
            let is_blessed = env::var_os("BLESS").is_some_and(|value| value == "1");
            assert!(is_blessed, "expected:\n{expected}\nbut got this, which `BLESS=1` accepts:\n{found}");
            fs::write(&path, format!("{input}{found}")).unwrap();
        }
        count += 1;
    }
    assert!(count > 0);
}
