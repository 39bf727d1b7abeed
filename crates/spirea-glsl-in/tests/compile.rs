//! Compiles the shaders beside this file. `BLESS=1` rewrites what is expected of them.
//!
//! Each shader in `errors/` is named for the code that it breaks, less `glsl-`, and ends with its diagnostics, each
//! line after `//>`. Each in `modules/` must be valid for every version of Vulkan, or from the one in its name on.
//! Beside it are its assembly for the oldest of them, and its warnings.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use spirea_diagnostic::Diagnostic;
use spirea_glsl_in::{BlockLayouts, Compiled, DebugSymbols, Options, Stage, compile};
use spirea_spirv::grammar::Op;
use spirea_spirv::{Module, TargetEnv};

const OUTPUT_MARK: &str = "\n//> ";

/// The path and file name of each shader in a folder.
fn shaders(folder: &str) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder)).unwrap();
    let named = entries.map(Result::unwrap).map(|entry| (entry.path(), entry.file_name().into_string().unwrap()));
    named.filter(|(_, name)| Stage::from_file_name(name).is_some()).collect()
}

fn options(name: &str, target_env: TargetEnv) -> Options {
    let mut options = Options::default();
    options.file_name = Some(name.to_owned());
    options.target_env = target_env;
    options.debug_info = name.contains(".debug.");
    if name.contains(".symbols.") {
        options.debug_symbols = DebugSymbols::WithSource;
    }
    options.library = name.contains(".library.");
    options
}

fn expect(path: &Path, found: &str) {
    if env::var_os("BLESS").is_some_and(|value| value == "1") {
        fs::write(path, found).unwrap();
    }
    assert_eq!(found, fs::read_to_string(path).unwrap(), "{} differs; `BLESS=1` accepts this", path.display());
}

/// The versions of Vulkan that a shader in `modules/` is for.
fn targets(name: &str) -> &'static [TargetEnv] {
    const ALL: &[TargetEnv] = &[TargetEnv::Vulkan1_0, TargetEnv::Vulkan1_1, TargetEnv::Vulkan1_2, TargetEnv::Vulkan1_3];
    &ALL[ALL.iter().position(|target_env| name.contains(&format!(".{target_env}."))).unwrap_or(0)..]
}

fn compile_and_validate(name: &str, source: &str, target_env: TargetEnv) -> Compiled {
    let compiled = compile(source, &options(name, target_env)).unwrap_or_else(|errors| panic!("{name}: {errors:#?}"));
    // Vulkan has no linkage.
    let mut rules =
        spirea_val::Options::new(if name.contains(".library.") { TargetEnv::Universal1_6 } else { target_env });
    rules.scalar_block_layout = compiled.block_layouts.scalar;
    rules.workgroup_scalar_block_layout = compiled.block_layouts.scalar;
    if let Err(rejected) = spirea_val::validate(Module::from_words(&compiled.words).unwrap(), &rules) {
        panic!("{name} for {target_env}: {:#?}", rejected.errors);
    }
    compiled
}

fn valid_module(name: &str, source: &str, target_env: TargetEnv) -> Vec<u32> {
    compile_and_validate(name, source, target_env).words
}

fn assembly_of(words: &[u32]) -> String {
    String::from_utf8(spirea_text::disassemble(bytemuck::cast_slice(words), &Default::default()).unwrap()).unwrap()
}

fn describe(diagnostic: &Diagnostic, text: &mut String) {
    let location = diagnostic.location.as_ref().unwrap();
    let line = location.line;
    let column = location.column.unwrap();
    write!(text, "{OUTPUT_MARK}{line}:{column} {}: {}", diagnostic.code.name, diagnostic.message).unwrap();
    for aside in diagnostic.notes.iter().chain(&diagnostic.help) {
        write!(text, "{OUTPUT_MARK}    {aside}").unwrap();
    }
}

#[test]
fn each_faulty_shader_gives_its_errors() {
    for (path, name) in shaders("errors") {
        let text = fs::read_to_string(&path).unwrap();
        let mut found = text.split(OUTPUT_MARK).next().unwrap().to_owned();
        let target_env = if name.ends_with(".mesh") { TargetEnv::Vulkan1_2 } else { TargetEnv::Vulkan1_1 };
        let errors = match compile(&found, &options(&name, target_env)) {
            Ok(compiled) if name.contains(".warning.") => compiled.warnings,
            result => result.expect_err(&name),
        };
        let code = format!("glsl-{}", name.split('.').next().unwrap());
        assert!(errors.iter().any(|error| error.code.name == code), "{name} lacks `{code}`: {errors:#?}");
        errors.iter().for_each(|error| describe(error, &mut found));
        expect(&path, &(found + "\n"));
    }
}

#[test]
fn each_code_of_the_compiler_has_a_shader() {
    let shaders = shaders("errors");
    // The first list is the preprocessor's, which has its own tests.
    for code in spirea_glsl_in::CODES[1..].iter().copied().flatten().map(|it| it.code) {
        let stem = code.name.strip_prefix("glsl-");
        assert!(shaders.iter().any(|(_, name)| name.split('.').next() == stem), "nothing breaks `{}`", code.name);
    }
}

#[test]
fn each_sound_shader_gives_its_module() {
    for (path, name) in shaders("modules") {
        let source = fs::read_to_string(&path).unwrap();
        let modules: Vec<_> = targets(&name).iter().map(|&it| compile_and_validate(&name, &source, it)).collect();
        let mut warnings = String::new();
        modules[0].warnings.iter().for_each(|warning| describe(warning, &mut warnings));
        let comments: String = warnings.split(OUTPUT_MARK).skip(1).map(|line| format!("; {line}\n")).collect();
        expect(&path.with_added_extension("spvasm"), &(assembly_of(&modules[0].words) + &comments));
    }
}

#[test]
fn each_sound_shader_is_also_a_library_with_or_without_its_main() {
    let env = TargetEnv::Vulkan1_3;
    for (path, name) in shaders("modules") {
        let name = format!("a.library.{name}");
        let source = fs::read_to_string(path).unwrap();
        valid_module(&name, &source, env);
        let renamed = source.replace("void main(", "void not_main(");
        match compile(&renamed, &options(&name, env)) {
            Ok(_) => assert!(!assembly_of(&valid_module(&name, &renamed, env)).contains("  OpEntryPoint")),
            Err(errors) => assert!(errors.iter().any(|it| it.message.contains("`main`")), "{name}: {errors:#?}"),
        }
    }
}

#[test]
fn debug_symbols_only_add_to_a_module() {
    for (path, name) in shaders("modules").into_iter().filter(|(_, name)| !name.contains(".debug.")) {
        let source = fs::read_to_string(path).unwrap();
        let name = name.replace(".symbols.", ".");
        let [plain, described] =
            [name.clone(), format!("a.symbols.{name}")].map(|it| valid_module(&it, &source, targets(&name)[0]));
        let [plain, described] = [&plain, &described].map(|words| Module::from_words(words).unwrap());
        // The symbols get their ids last, so all the rest has the same words.
        let own = |module: &Module| -> Vec<_> {
            let kept = module.instructions().filter(|it| it.op() != Op::Extension && it.result().0 < plain.words()[3]);
            kept.map(|it| (it.op(), it.result(), it.args().to_vec())).collect()
        };
        assert!(described.instructions().any(|it| it.name() == "DebugFunctionDefinition"), "{name}");
        assert_eq!(own(&described), own(&plain), "{name}");
    }
}

fn shader(globals: &str, body: &str) -> String {
    format!("#version 450\n{globals}\nvoid main() {{\n{body}\n}}\n")
}

#[test]
fn a_struct_may_refer_to_a_block_that_holds_it() {
    let globals = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node;
        struct Link { Node next; float weights[2]; };
        layout(buffer_reference, std430) buffer Node { Link link; };
        layout(binding = 0, std430) buffer Root { Link root; };";
    valid_module("linked.comp", &shader(globals, "root = root.next.link;"), TargetEnv::Vulkan1_2);
}

#[test]
fn an_abort_lays_its_values_out_after_its_format() {
    let globals = "#extension GL_EXT_abort : require\nlayout(binding = 0) buffer Data { int a, b; } data;";
    let source = shader(globals, r#"abortEXT("ints: %d %i", data.a, data.b);"#);
    let assembly = assembly_of(&valid_module("abort.comp", &source, TargetEnv::Vulkan1_3));
    let operands = |line: &str, opcode: &str| Some(line.trim().strip_prefix(opcode)?.trim().to_owned());
    let abort = assembly.lines().find_map(|line| operands(line, "OpAbortKHR")).unwrap();
    let decoration = format!("OpMemberDecorate {} ", abort.split(' ').next().unwrap());
    let offsets: Vec<_> = assembly.lines().filter_map(|line| operands(line, &decoration)).collect();
    assert_eq!(offsets, ["0 Offset 0", "1 Offset 12", "2 Offset 16"]);
}

#[test]
fn an_extension_that_is_to_warn_does_so_at_each_use() {
    let warnings = |directives: &str| {
        let source = shader(directives, "double d = gl_SubgroupSize; int64_t wide; subgroupBarrier();");
        let compiled = compile(&source, &options("a.comp", TargetEnv::Vulkan1_1)).unwrap();
        compiled.warnings.iter().map(|warning| warning.message.clone()).collect::<Vec<_>>()
    };
    let both = "#extension GL_KHR_shader_subgroup_basic : warn\n#extension GL_ARB_gpu_shader_int64 : warn\n";
    let expected = [
        "`int64_t` uses `GL_ARB_gpu_shader_int64`",
        "`gl_SubgroupSize` uses `GL_KHR_shader_subgroup_basic`",
        "`subgroupBarrier` uses `GL_KHR_shader_subgroup_basic`",
    ];
    assert_eq!(warnings(both), expected);
    assert_eq!(warnings(&format!("{both}#extension GL_EXT_shader_explicit_arithmetic_types : enable")), expected[1..]);
    assert_eq!(warnings(&format!("{both}#extension GL_KHR_shader_subgroup_basic : enable")), expected[..1]);
}

#[test]
fn only_the_layouts_that_a_source_asks_for_are_reported() {
    let none = BlockLayouts::default();
    for (block, asked) in [
        ("layout(binding = 0) buffer B { float a; vec3 b; };", none),
        ("layout(binding = 0) buffer B { layout(offset = 4) vec3 b; };", BlockLayouts { relaxed: true, ..none }),
        ("layout(binding = 0, std430) uniform B { float a[2]; };", BlockLayouts { standard_uniform: true, ..none }),
        ("layout(scalar) buffer; layout(binding = 0) buffer B { vec3 a, b; };", BlockLayouts { scalar: true, ..none }),
    ] {
        let source = shader(&format!("#extension GL_EXT_scalar_block_layout : require\n{block}"), "");
        assert_eq!(compile(&source, &options("a.comp", TargetEnv::Vulkan1_0)).unwrap().block_layouts, asked, "{block}");
    }
}

#[test]
fn the_way_that_a_file_was_saved_changes_nothing() {
    for (path, name) in
        shaders("modules").into_iter().filter(|(_, name)| !name.contains(".debug.") && !name.contains(".symbols."))
    {
        let extra = "#define ONE \\\n 1 // ¿\n#if !ONE\nskipped\n#endif\n/* ¿\n */ layout(constant_id = 99) const int line = __LINE__;";
        let clean = format!("{}{extra} // ¿\n", fs::read_to_string(path).unwrap());
        let words = |source: &str| valid_module(&name, source, targets(&name)[0]);
        let expected = words(&clean);
        // A reader puts U+FFFD for a byte of Latin-1.
        let changed = [("\n", "\r\n"), ("\n", "\r"), ("¿", "\u{fffd}")].map(|(from, to)| clean.replace(from, to));
        for source in changed.into_iter().chain([format!("\u{feff}{clean}"), clean.trim_end().to_owned()]) {
            assert_eq!(words(&source), expected, "{name}: {source:?}");
        }
    }
}

#[test]
fn a_source_that_ends_early_is_an_error() {
    for (path, name) in shaders("modules").into_iter().filter(|(_, name)| !name.contains(".library.")) {
        let source = fs::read_to_string(path).unwrap();
        for end in 0..source.rfind('}').unwrap() {
            assert!(compile(&source[..end], &options(&name, TargetEnv::Vulkan1_1)).is_err(), "{name} up to byte {end}");
        }
    }
}

#[test]
fn a_microscaling_float_becomes_an_integer_through_a_float() {
    let globals = "#extension GL_EXT_float_e3m2 : require\nlayout(binding = 0) buffer B { int n; };";
    let source = shader(globals, "floate3m2_t small = floate3m2_t(2); n = int(small);");
    let assembly = assembly_of(&valid_module("a.comp", &source, TargetEnv::Vulkan1_3));
    assert!(assembly.contains("OpFConvert %float") && assembly.contains("OpConvertFToS %int"), "{assembly}");
}

#[test]
fn shared_blocks_cannot_be_an_array() {
    let source = shader("#extension GL_EXT_shared_memory_block : require\nshared S { int n; } blocks[2];", "");
    let errors = compile(&source, &options("a.comp", TargetEnv::Vulkan1_3)).unwrap_err();
    assert_eq!(errors[0].message, "a `shared` block cannot be an array");
}

#[test]
fn a_shared_block_may_be_restrict() {
    let source = shader("#extension GL_EXT_shared_memory_block : require\nrestrict shared S { int n; };", "n = 1;");
    assert!(assembly_of(&valid_module("a.comp", &source, TargetEnv::Vulkan1_3)).contains("Aliased"));
}

#[test]
fn a_shader_record_may_be_readonly_and_end_in_an_array_sized_by_use() {
    let globals = "#extension GL_EXT_ray_tracing : require\nlayout(shaderRecordEXT) readonly buffer R { int list[]; };";
    let source = shader(globals, "int n = list[2];").replace("450", "460");
    assert!(assembly_of(&valid_module("a.rgen", &source, TargetEnv::Vulkan1_3)).contains("OpTypeArray %int %uint_3"));
}

#[test]
fn a_zero_byte_in_a_name_or_a_comment_does_not_end_its_string() {
    let words = valid_module("a\0long.debug.frag", "#version 450\nvoid main() {} // a\0comment", TargetEnv::Vulkan1_0);
    let assembly = assembly_of(&words);
    assert!(assembly.contains("OpString \"a long.debug.frag\"") && assembly.contains("// a comment"), "{assembly}");
}
