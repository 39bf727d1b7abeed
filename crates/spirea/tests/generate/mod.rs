//! Inputs of any size, made from templates. The tests of the limits and the scale benchmark share this.
//!
//! In a template, what stands between `<<` and `>>` is repeated for each step from 1 to the size. There `$` is the
//! step, `@` the step before it, and `^` counts down to 1. Elsewhere `$` is the size.

pub(crate) mod limits;

use std::hint::black_box;
use std::io::{self, Write};
use std::thread;

use spirea::glsl::{Include, Includer, Stage};
use spirea::tool::{self, Sink};
use spirea::{AssembleOptions, DisassembleOptions, Error, Style, TargetEnv, ValidateOptions};

/// No input may need more stack than this.
const STACK_BYTES: usize = 1 << 20;

/// An overflow is reported under `name`.
pub(crate) fn on_a_small_stack<T: Send>(name: &str, work: impl FnOnce() -> T + Send) -> T {
    let small = thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES);
    thread::scope(|scope| small.spawn_scoped(scope, work).unwrap().join().unwrap())
}

#[derive(Clone, Copy)]
pub(crate) enum Template {
    /// A compute shader, which can use `b.n`, `b.f` and `b.v[]` in a buffer.
    Compute(&'static str),
    /// A vertex shader, with the same buffer.
    Vertex(&'static str),
    /// A fragment shader, with the same buffer.
    Fragment(&'static str),
    /// Instructions to add to [`MODULE`]. Each goes to its section, and the rest to the body of `%main`.
    Assembly(&'static str),
    /// WGSL, with the same buffer. `#` stands for `@`, and `main` is made a compute shader.
    WgslSource(&'static str),
}

const GLSL_START: &str = "#version 450\nlayout(binding = 0) buffer B { int n; float f; int v[]; } b;\n";

const WGSL_START: &str = "struct B { n: i32, f: f32, v: array<i32> }
    @group(0) @binding(0) var<storage, read_write> b: B;\n";

/// `%n` is a number and `%p` a condition, both from the buffer, and `%out` points into that.
const MODULE: &str = r#"OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Buffer Block
    OpMemberDecorate %Buffer 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %Buffer = OpTypeStruct %uint
    %to_Buffer = OpTypePointer StorageBuffer %Buffer
    %to_uint = OpTypePointer StorageBuffer %uint
    %buffer = OpVariable %to_Buffer StorageBuffer
    %out = OpAccessChain %to_uint %buffer %zero
    %n = OpLoad %uint %out
    %p = OpIEqual %bool %n %one
"#;

impl Template {
    pub(crate) fn text(self, size: usize) -> String {
        match self {
            Self::Compute(template) | Self::Vertex(template) | Self::Fragment(template) => {
                GLSL_START.to_owned() + &expand(template, size)
            }
            Self::WgslSource(template) => {
                let text = expand(template, size).replace('#', "@");
                WGSL_START.to_owned() + &text.replace("fn main(", "@compute @workgroup_size(1) fn main(")
            }
            Self::Assembly(template) => in_sections(&(MODULE.to_owned() + &expand(template, size))),
        }
    }

    /// The module of this template's `text`.
    pub(crate) fn build(self, text: &str) -> Result<Vec<u32>, Error> {
        let mut options = spirea::glsl::Options::default();
        options.stage = Some(match self {
            Self::Compute(_) => Stage::Compute,
            Self::Vertex(_) => Stage::Vertex,
            Self::Fragment(_) => Stage::Fragment,
            Self::Assembly(_) => return assemble(text),
            Self::WgslSource(_) => return spirea::compile_wgsl(text, &Default::default()).map(|it| it.words),
        });
        (options.target_env, options.auto_map_bindings, options.auto_map_locations) =
            (TargetEnv::Vulkan1_2, true, true);
        options.includer = Some(Includer::new(|request| Ok(Include::new(request.path, header(request.path)))));
        spirea::compile(text, &options).map(|compiled| compiled.words)
    }
}

/// | Header | Text |
/// | --- | --- |
/// | `7` | Defines `included_7` |
/// | `deep/7` | Includes `deep/6`, and so on down to `deep/1` |
/// | `comment/7` | A comment of 7 KiB |
/// | `extensions/7` | Enables the seventh of 2,047 different sets of extensions, given the sixth |
fn header(path: &str) -> String {
    #[rustfmt::skip]
    const EXTENSIONS: [&str; 11] = [
        "control_flow_attributes", "debug_printf", "device_group", "multiview", "nonuniform_qualifier", "null_initializer",
        "samplerless_texture_functions", "scalar_block_layout", "shader_16bit_storage", "shader_8bit_storage",
        "terminate_invocation",
    ];
    match path.split_once('/').map(|(kind, number)| (kind, number.parse::<usize>().unwrap())) {
        Some(("deep", 1)) => String::new(),
        Some(("deep", depth)) => format!("#include \"deep/{}\"\n", depth - 1),
        Some(("comment", size)) => ["/*", &" ".repeat(size * 1024 - 4), "*/"].concat(),
        Some((_, set)) => {
            // A Gray code, so that one directive leads from each set to the next.
            let changed = set.trailing_zeros() as usize;
            let behavior = ["disable", "enable"][(set ^ set >> 1) >> changed & 1];
            format!("#extension GL_EXT_{} : {behavior}\n", EXTENSIONS[changed])
        }
        None => format!("#pragma once\nconst int included_{path} = {path};\n"),
    }
}

pub(crate) fn assemble(text: &str) -> Result<Vec<u32>, Error> {
    let mut options = AssembleOptions::default();
    // Until SPIR-V 1.4, an entry point need not list its buffers.
    (options.target_env, options.preserve_numeric_ids) = (TargetEnv::Universal1_3, true);
    spirea::assemble(text, &options)
}

fn expand(template: &str, size: usize) -> String {
    let mut text = String::new();
    for (index, piece) in template.split("<<").flat_map(|piece| piece.split(">>")).enumerate() {
        for step in if index % 2 == 0 { size..=size } else { 1..=size } {
            for letter in piece.chars() {
                match letter {
                    '$' => text += &step.to_string(),
                    '@' => text += &(step - 1).to_string(),
                    '^' => text += &(size + 1 - step).to_string(),
                    _ => text.push(letter),
                }
            }
        }
    }
    text
}

fn in_sections(instructions: &str) -> String {
    const STARTS: [&[&str]; 9] = [
        &["OpCapability"],
        &["OpExtension", "OpExtInstImport"],
        &["OpMemoryModel"],
        &["OpEntryPoint"],
        &["OpExecutionMode"],
        &["OpString", "OpSource"],
        &["OpName", "OpMemberName"],
        &["OpDecorat", "OpMemberDecorate", "OpGroup"],
        &["OpType", "OpConstant", "OpSpecConstant", "OpVariable"],
    ];
    let (mut sections, mut functions, mut body) = (STARTS.map(|_| String::new()), String::new(), String::new());
    let mut is_in_function = false;
    for line in instructions.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let op = line.split(' ').find(|word| word.starts_with("Op")).unwrap_or_default();
        is_in_function |= op == "OpFunction";
        let place = match STARTS.iter().position(|starts| starts.iter().any(|start| op.starts_with(start))) {
            _ if is_in_function => &mut functions,
            Some(section) => &mut sections[section],
            None => &mut body,
        };
        place.extend([line, "\n"]);
        is_in_function &= op != "OpFunctionEnd";
    }
    let start = "%main = OpFunction %void None %action\n%start = OpLabel";
    format!("{}{functions}{start}\n{body}OpReturn\nOpFunctionEnd\n", sections.concat())
}

/// What is done to a module, each as the command of that name does it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Val,
    Opt,
    Wgsl,
    Msl,
    Hlsl,
    Glsl,
    Reflect,
    Dis,
    /// `dis` with every option that adds to its work.
    Nested,
    Listing,
    Cfg,
}

impl Command {
    fn run(self, module: &[u32], sink: Sink) -> Result<(), Error> {
        let mut style = DisassembleOptions::default();
        let text = match self {
            Self::Val => spirea::validate(module, &ValidateOptions::permissive_vulkan()).map(|()| Vec::new())?,
            Self::Opt => spirea::optimize(module, &Default::default()).map(|_| Vec::new())?,
            Self::Wgsl => {
                let mut options = spirea::wgsl::Options::default();
                options.reflect = true;
                spirea::to_wgsl(module, &options)?.text.into_bytes()
            }
            Self::Msl => spirea::to_msl(module, &Default::default())?.text.into_bytes(),
            Self::Hlsl => spirea::to_hlsl(module, &Default::default())?.text.into_bytes(),
            Self::Glsl => spirea::to_glsl(module, &Default::default())?.text.into_bytes(),
            Self::Reflect => spirea::reflect(module, &Default::default())?.to_string().into_bytes(),
            Self::Cfg => return tool::control_flow_graph(module.into(), None).map(|it| it.write(sink).unwrap()),
            Self::Dis | Self::Nested | Self::Listing => {
                style.style = if self == Self::Listing { Style::Glslang } else { Style::Standard };
                [style.nested_indent, style.reorder_blocks, style.comment, style.offsets] = [self == Self::Nested; 4];
                return tool::disassembler(module.into(), &style).map(|it| it.write(sink).unwrap());
            }
        };
        sink(&text).unwrap();
        Ok(())
    }

    /// Runs it for its cost, or its error.
    pub(crate) fn discard(self, module: &[u32]) -> Result<(), Error> {
        self.run(module, &mut |piece| io::sink().write_all(black_box(piece)))
    }

    pub(crate) fn text(self, module: &[u32]) -> String {
        let mut text = Vec::new();
        self.run(module, &mut |piece| text.write_all(piece)).unwrap();
        String::from_utf8(text).unwrap()
    }
}
