//! Compiles the shaders beside this file. `BLESS=1` rewrites what is expected of them.
//!
//! Each shader in `errors/` is named for the code that it breaks, less `glsl-`, and ends with its diagnostics, each
//! line after `//>`. Each in `modules/` must be valid for every version of Vulkan, and has its assembly beside it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use spirea_diagnostic::Diagnostic;
use spirea_glsl::{Options, Stage, compile};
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
    options
}

fn expect(path: &Path, found: &str) {
    if env::var_os("BLESS").is_some_and(|value| value == "1") {
        fs::write(path, found).unwrap();
    }
    assert_eq!(found, fs::read_to_string(path).unwrap(), "{} differs; `BLESS=1` accepts this", path.display());
}

fn valid_module(name: &str, source: &str, target_env: TargetEnv) -> Vec<u32> {
    let words =
        compile(source, &options(name, target_env)).unwrap_or_else(|errors| panic!("{name}: {errors:#?}")).words;
    let verdict = spirea_val::validate(Module::from_words(&words).unwrap(), &spirea_val::Options::new(target_env));
    if let Err(rejected) = verdict {
        panic!("{name} for {target_env}: {:#?}", rejected.errors);
    }
    words
}

fn describe(diagnostic: &Diagnostic, text: &mut String) {
    let location = diagnostic.location.as_ref().unwrap();
    let (line, column) = (location.line, location.column.unwrap());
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
        let errors = compile(&found, &options(&name, TargetEnv::Vulkan1_1)).expect_err(&name);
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
    for code in spirea_glsl::CODES[1..].iter().copied().flatten() {
        let stem = code.name.strip_prefix("glsl-");
        assert!(shaders.iter().any(|(_, name)| name.split('.').next() == stem), "nothing breaks `{}`", code.name);
    }
}

#[test]
fn each_sound_shader_gives_its_module() {
    for (path, name) in shaders("modules") {
        let source = fs::read_to_string(&path).unwrap();
        let [oldest, ..] = [TargetEnv::Vulkan1_0, TargetEnv::Vulkan1_1, TargetEnv::Vulkan1_2, TargetEnv::Vulkan1_3]
            .map(|target_env| valid_module(&name, &source, target_env));
        let assembly = spirea_text::disassemble(bytemuck::cast_slice(&oldest), &Default::default()).unwrap();
        expect(&path.with_added_extension("spvasm"), &String::from_utf8(assembly).unwrap());
    }
}

fn shader(globals: &str, body: &str) -> String {
    format!("#version 450\n{globals}\nint x, list[4];\nvoid main() {{\n{body}\n}}\n")
}

#[test]
fn nesting_is_compiled_up_to_a_limit_and_refused_beyond_it() {
    let forms =
        [("(", ")"), ("- ", ""), ("list[", "]"), ("abs(", ")"), ("x = ", ""), ("x > 0 ? 1 : ", ""), ("x + (", ")")];
    let statements = [("{", "}"), ("if (x > 0) ", ""), ("for (;;) ", ""), ("switch (x) { default: ", "}")];
    for ((open, close), inner, end) in
        forms.map(|it| (it, "x", ";")).into_iter().chain(statements.map(|it| (it, "x++;", "")))
    {
        let nested = |depth| shader("", &format!("{}{inner}{}{end}", open.repeat(depth), close.repeat(depth)));
        valid_module("deep.comp", &nested(90), TargetEnv::Vulkan1_1);
        for depth in [195, 10_000] {
            match compile(&nested(depth), &options("deep.comp", TargetEnv::Vulkan1_1)) {
                Ok(_) => assert!(depth < 10_000, "{open}"),
                Err(errors) => assert_eq!(errors[0].code.name, "glsl-limit", "{open}"),
            }
        }
    }
}

#[test]
fn long_chains_are_not_nesting() {
    valid_module("sum.comp", &shader("", &format!("x = x{};", " + x".repeat(10_000))), TargetEnv::Vulkan1_1);
    valid_module(
        "choice.comp",
        &shader("", &format!("{} x++;", "if (x > 1) x--; else ".repeat(500))),
        TargetEnv::Vulkan1_1,
    );
}

#[test]
fn large_arrays_are_copied_and_compared_in_loops() {
    let globals = "layout(binding = 0) buffer Data { float stored[100000]; }; float copy[100000];";
    let source = shader(globals, "copy = stored; x = int(copy == stored);");
    assert!(valid_module("large.comp", &source, TargetEnv::Vulkan1_0).len() < 1000);
}

#[test]
fn a_source_that_ends_early_is_an_error() {
    for (path, name) in shaders("modules") {
        let source = fs::read_to_string(path).unwrap();
        for end in 0..source.rfind('}').unwrap() {
            assert!(compile(&source[..end], &options(&name, TargetEnv::Vulkan1_1)).is_err(), "{name} up to byte {end}");
        }
    }
}
