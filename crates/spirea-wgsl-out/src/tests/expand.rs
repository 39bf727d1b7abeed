//! Makes a whole module of a case's few lines.
//!
//! Each line goes to the section that its opcode belongs in, and those outside any function make the body of `%main`.
//! An id that the case uses and does not define comes from `tests/preamble.spvasm`. Variables, functions, structs
//! and the like are named after their ids, unless those start with `_`.

use std::collections::BTreeSet;

const PREAMBLE: &str = include_str!("../../tests/preamble.spvasm");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Strings,
    Names,
    Decorations,
    Globals,
    Functions,
    MainHead,
    MainVariables,
    MainPrologue,
    MainBody,
}

fn result(line: &str) -> Option<&str> {
    line.split_once(" = ").map(|it| it.0)
}

fn opcode(line: &str) -> &str {
    line.split(' ').find(|word| word.starts_with("Op")).unwrap_or_default()
}

fn ids(line: &str) -> impl Iterator<Item = &str> {
    line.split(' ').filter(|word| word.starts_with('%'))
}

fn section(line: &str) -> Section {
    match opcode(line) {
        "OpCapability" => Section::Capabilities,
        "OpExtension" => Section::Extensions,
        "OpExtInstImport" => Section::Imports,
        "OpEntryPoint" => Section::EntryPoints,
        "OpExecutionMode" | "OpExecutionModeId" => Section::Modes,
        "OpString" => Section::Strings,
        "OpName" | "OpMemberName" => Section::Names,
        "OpDecorate" | "OpMemberDecorate" => Section::Decorations,
        "OpVariable" if line.split(' ').any(|word| word == "Function") => Section::MainVariables,
        "OpVariable" => Section::Globals,
        op if ["OpType", "OpConstant", "OpSpecConstant"].iter().any(|it| op.starts_with(it)) => Section::Globals,
        _ => Section::MainBody,
    }
}

/// The definition of an id that says what it is: `%u32_5`, `%f32_n0_5` or `%Private_vec2`.
fn spelled_out(id: &str) -> Option<String> {
    let (head, tail) = id[1..].split_once('_')?;
    Some(match head.starts_with(char::is_uppercase) {
        true => format!("{id} = OpTypePointer {head} %{tail}"),
        false => format!("{id} = OpConstant %{head} {}", tail.replace('n', "-").replace('_', ".")),
    })
}

#[derive(Default)]
struct Expansion {
    lines: Vec<(Section, String)>,
    defined: BTreeSet<String>,
}

impl Expansion {
    fn add(&mut self, section: Section, line: &str) {
        for id in ids(line) {
            if self.defined.insert(id.to_owned()) {
                self.supply(id);
            }
        }
        let is_named = ["OpVariable", "OpFunction", "OpFunctionParameter", "OpTypeStruct", "OpSpecConstant", "OpPhi"];
        if let Some(id) = result(line).filter(|id| is_named.contains(&opcode(line)) && !id.starts_with("%_")) {
            self.lines.push((Section::Names, format!("OpName {id} \"{}\"", &id[1..])));
        }
        self.lines.push((section, line.to_owned()));
    }

    fn supply(&mut self, id: &str) {
        let known = PREAMBLE.lines().filter(|line| !line.starts_with(';') && ids(line).next() == Some(id));
        let mut lines: Vec<_> = known.map(str::to_owned).collect();
        if lines.is_empty() {
            lines.push(spelled_out(id).unwrap_or_else(|| panic!("nothing defines {id}")));
        }
        lines.iter().for_each(|line| self.add(section(line).min(Section::MainPrologue), line));
    }

    fn has(&self, section: Section) -> bool {
        self.lines.iter().any(|it| it.0 == section)
    }
}

/// The module's instructions, one a line. A case that has an `OpMemoryModel` is whole already.
pub(super) fn expand(case: &[&str], stage: &str) -> Vec<String> {
    if case.iter().any(|line| opcode(line) == "OpMemoryModel") {
        return case.iter().map(|&line| line.to_owned()).collect();
    }
    let defined = case.iter().filter_map(|line| result(line)).chain(["%main", "%entry"]).map(str::to_owned).collect();
    let mut module = Expansion { defined, ..Expansion::default() };
    module.add(Section::Capabilities, "OpCapability Shader");
    module.add(Section::MemoryModel, "OpMemoryModel Logical GLSL450");
    module.add(Section::MainHead, "%main = OpFunction %void None %action");
    module.add(Section::MainHead, "%entry = OpLabel");
    let mut is_in_function = false;
    for line in case {
        is_in_function |= opcode(line) == "OpFunction";
        module.add(if is_in_function { Section::Functions } else { section(line) }, line);
        is_in_function &= opcode(line) != "OpFunctionEnd";
    }
    module.add(Section::MainBody, "OpReturn");
    module.add(Section::MainBody, "OpFunctionEnd");

    let variables = module.lines.iter().filter(|it| it.0 == Section::Globals && opcode(&it.1) == "OpVariable");
    let interface: String = variables.filter_map(|it| result(&it.1)).flat_map(|id| [" ", id]).collect();
    module.add(Section::EntryPoints, &format!("OpEntryPoint {stage} %main \"main\"{interface}"));
    match stage {
        "Fragment" => module.add(Section::Modes, "OpExecutionMode %main OriginUpperLeft"),
        "GLCompute" if !module.has(Section::Modes) => {
            module.add(Section::Modes, "OpExecutionMode %main LocalSize 1 1 1");
        }
        _ => {}
    }
    module.lines.sort_by_key(|it| it.0);
    module.lines.into_iter().map(|it| it.1).collect()
}
