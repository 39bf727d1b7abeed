//! Compiles the sources beside this file. `BLESS=1` rewrites what is expected of them.
//!
//! Each file in `errors/` is named for a code, less `wgsl-`. It holds many sources, with a blank line between them, and
//! each ends with its diagnostics, each line after `//>`. `valid.wgsl` holds sources that come close to a rule. Each
//! file in `modules/` must be valid for every version of Vulkan, or from the one in its name on. Beside it is its assembly
//! for the oldest of them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::Op;
use spirea_spirv::{Module, TargetEnv};
use spirea_wgsl_in::{Options, check, compile};

const OUTPUT_MARK: &str = "\n//> ";

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)
}

/// The path and the text of each source file in a folder.
fn sources(name: &str) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder(name)).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "wgsl"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn expect(path: &Path, found: &str) {
    if env::var_os("BLESS").is_some_and(|value| value == "1") {
        fs::write(path, found).unwrap();
    }
    assert_eq!(found, fs::read_to_string(path).unwrap(), "{} differs; `BLESS=1` accepts this", path.display());
}

fn describe(diagnostic: &Diagnostic, text: &mut String) {
    let location = diagnostic.location.as_ref().unwrap();
    write!(text, "{OUTPUT_MARK}{}:{} {}", location.line, location.column.unwrap(), diagnostic.message).unwrap();
    let labels = diagnostic.excerpts.iter().flat_map(|it| it.highlights.iter().map(move |highlight| (it, highlight)));
    for (excerpt, label) in labels.filter(|it| !it.1.is_primary) {
        write!(text, "{OUTPUT_MARK}    `{}`: {}", &excerpt.text[label.range.clone()], label.text).unwrap();
    }
    for aside in diagnostic.notes.iter().chain(&diagnostic.help) {
        write!(text, "{OUTPUT_MARK}    {aside}").unwrap();
    }
}

#[test]
fn each_faulty_source_gives_its_diagnostics() {
    for (path, text) in sources("errors") {
        let code = format!("wgsl-{}", path.file_stem().unwrap().display());
        let mut found = Vec::new();
        for case in text.trim_end().split("\n\n") {
            let mut case = case.split(OUTPUT_MARK).next().unwrap().to_owned();
            let diagnostics = match check(&case) {
                Ok(warnings) if warnings.is_empty() => compile(&case, &Options::default()).map(|it| it.warnings),
                verdict => verdict,
            };
            let (Ok(diagnostics) | Err(diagnostics)) = diagnostics;
            let codes: Vec<_> = diagnostics.iter().map(|it| it.code.name).collect();
            assert!(!codes.is_empty() && codes.iter().all(|&it| it == code), "{case}\nhas {codes:?}, not `{code}`");
            diagnostics.iter().for_each(|it| describe(it, &mut case));
            found.push(case);
        }
        expect(&path, &(found.join("\n\n") + "\n"));
    }
}

#[test]
fn each_code_has_its_sources() {
    for code in spirea_wgsl_in::CODES.iter().copied().flatten().map(|it| it.code.name) {
        assert!(
            folder("errors").join(code.replace("wgsl-", "")).with_extension("wgsl").exists(),
            "nothing breaks `{code}`"
        );
    }
}

#[test]
fn what_comes_close_to_a_rule_is_valid() {
    for case in fs::read_to_string(folder("valid.wgsl")).unwrap().split("\n\n") {
        let verdict = check(case);
        assert!(verdict.as_ref().is_ok_and(Vec::is_empty), "{case}\n{verdict:#?}");
    }
}

#[test]
fn every_kind_of_line_break_counts_and_ends_a_comment() {
    for line_break in ["\n", "\r", "\r\n", "\u{b}", "\u{c}", "\u{85}", "\u{2028}", "\u{2029}"] {
        let errors = check(&format!("// é{line_break}const é = \u{200e}missing;")).unwrap_err();
        let location = errors[0].location.as_ref().unwrap();
        assert_eq!((location.line, location.column), (2, Some(12)), "{line_break:?}");
    }
}

#[test]
fn a_null_character_is_an_error_even_in_a_comment() {
    for source in ["\0", "// \0", "/* \0 */", "\u{feff}"] {
        assert_eq!(check(source).unwrap_err()[0].code.name, "wgsl-syntax");
    }
}

fn valid_module(source: &str, options: &Options) -> Vec<u32> {
    let words = compile(source, options).unwrap_or_else(|errors| panic!("{source}\n{errors:#?}")).words;
    let mut rules = spirea_val::Options::new(options.target_env);
    rules.uniform_buffer_standard_layout = true;
    rules.allow_local_size_id = true;
    if let Err(rejected) = spirea_val::validate(Module::from_words(&words).unwrap(), &rules) {
        panic!("{source}\nfor {}: {:#?}", options.target_env, rejected.errors);
    }
    words
}

#[test]
fn each_sound_source_gives_its_module() {
    const TARGETS: [TargetEnv; 4] =
        [TargetEnv::Vulkan1_0, TargetEnv::Vulkan1_1, TargetEnv::Vulkan1_2, TargetEnv::Vulkan1_3];
    for (path, source) in sources("modules") {
        let oldest = TARGETS.iter().position(|it| path.to_string_lossy().contains(&format!(".{it}."))).unwrap_or(0);
        for (index, &target_env) in TARGETS[oldest..].iter().enumerate() {
            let mut options = Options::default();
            options.target_env = target_env;
            let words = valid_module(&source, &options);
            if index == 0 {
                let assembly = spirea_text::disassemble(bytemuck::cast_slice(&words), &Default::default()).unwrap();
                expect(&path.with_added_extension("spvasm"), &String::from_utf8(assembly).unwrap());
            }
            (options.debug_info, options.bounds_checks, options.point_size) = (true, false, true);
            valid_module(&source, &options);
        }
    }
}

/// How many instructions of GLSL.std.450 a compute shader has. In these, each is a bounds check.
fn checks_in(body: &str, bounds_checks: bool) -> usize {
    let source = format!(
        "var<private> a: array<u32, 8>; var<private> n: u32; var<private> s: i32;
         @compute @workgroup_size(4, 2) fn main(@builtin(local_invocation_index) index: u32) {{ {body} }}"
    );
    let mut options = Options::default();
    options.bounds_checks = bounds_checks;
    Module::from_words(valid_module(&source, &options)).unwrap().ops().filter(|&op| op == Op::ExtInst).count()
}

#[test]
fn an_index_is_checked_unless_it_is_known_to_be_in_bounds() {
    let needless = [
        "a[7] = 1;",
        "a[index] = 1;",
        "a[n % 8] = 1;",
        "a[s & 7] = 1;",
        "a[n >> 29] = 1;",
        "let i = n & 3; a[i * 2 + 1] = 1;",
        "a[select(0, 7, n == 0)] = 1;",
        "for (var i = 0; i < 8; i++) { a[i] = 1; }",
        "for (var i = n; i <= 7; i -= 3) { a[i] = 1; }",
    ];
    let needed = [
        "a[n] = 1;",
        "a[index + 1] = 1;",
        "a[n % 9] = 1;",
        "a[n % n] = 1;",
        "a[s % 8] = 1;",
        "a[s >> 29] = 1;",
        "a[(n & 7) - 1] = 1;",
        "let i = 8; a[i] = 1;",
        "for (var i = 0; i <= 8; i++) { a[i] = 1; }",
        "for (var i = s; i < 8; i++) { a[i] = 1; }",
        "for (var i = 0; i < 8; i--) { a[i] = 1; }",
        "for (var i = 1; i < 8; i += 2147483647) { a[i] = 1; }",
        "for (var i = 0; i < 8; i++) { i += s; a[i] = 1; }",
        "for (var i = 0; i < 8; i++) { let p = &i; *p = s; a[i] = 1; }",
    ];
    for (bodies, count) in [(&needless[..], 0), (&needed, 1)] {
        for body in bodies {
            assert_eq!((checks_in(body, true), checks_in(body, false)), (count, 0), "{body}");
        }
    }
}

#[test]
fn only_a_loop_that_may_not_end_counts_its_turns() {
    let counts = |header: &str| {
        let source = format!(
            "@group(0) @binding(0) var<storage> n: i32; @compute @workgroup_size(1) fn f() {{ for ({header}) {{}} }}"
        );
        let module = Module::from_words(compile(&source, &Options::default()).unwrap().words).unwrap();
        module.instructions().any(|it| it.op() == Op::Select)
    };
    for header in [
        "var i = 0; i < n; i++",
        "var i = n; i >= 0; i--",
        "var i = n; i <= 100; i += 7",
        "var i = n; i > 0; i >>= 1",
        "var i = 1u; i < 256; i <<= 1",
    ] {
        assert!(!counts(header), "{header}");
    }
    for header in [
        "var i = 0; i <= n; i++",
        "var i = 0; i < n; i += 2",
        "var i = 0; i != n; i += 0",
        "var i = 9u; i >= 0; i--",
        "var i = n; i >= 0; i /= 2",
        "var i = n; i < 256; i *= 2",
        "var i = 0.0; i < 1e9; i += 1",
    ] {
        assert!(counts(header), "{header}");
    }
}

#[test]
fn a_function_is_not_written_for_endless_kinds_of_pointer() {
    let mut source =
        "var<private> a: u32; var<private> b: u32; @compute @workgroup_size(1) fn f() { g0(); }".to_owned();
    for level in 0..=24 {
        let parameters: Vec<_> = (0..level).map(|it| format!("p{it}: ptr<private, u32>")).collect();
        let passed: Vec<_> = (0..level).map(|it| format!("p{it}, ")).collect();
        let call =
            |last| if level < 24 { format!("g{}({}&{last});", level + 1, passed.concat()) } else { String::new() };
        write!(source, "fn g{level}({}) {{ {} {} }}", parameters.join(", "), call("a"), call("b")).unwrap();
    }
    assert_eq!(compile(&source, &Options::default()).unwrap_err()[0].code.name, "wgsl-source-limit");
}
