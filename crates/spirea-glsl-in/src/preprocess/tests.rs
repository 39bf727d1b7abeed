use spirea_diagnostic::Diagnostic;

use super::{MAX_REPORTS, Number, Preprocessed, Token, TokenKind, expand_to_text};
use crate::extensions::Extension;
use crate::lex::literal;
use crate::options::{Include, Includer, Options, Stage};

const HEADERS: &[(&str, &str)] = &[
    ("once.h", "#pragma once\nonce"),
    ("outer.h", "outer\n#include <inner.h>\n"),
    ("inner.h", "#define BAD 09\ninner BAD"),
    ("loop.h", "#include \"loop.h\""),
    ("open.h", "#if 1\n"),
];

fn options() -> Options {
    let find = |path: &str| HEADERS.iter().find(|it| it.0 == path).map(|&(name, text)| Include::new(name, text));
    let includer = Includer::new(move |request| find(request.path).ok_or_else(|| "it is not there".to_owned()));
    Options { file_name: Some("a.frag".to_owned()), includer: Some(includer), ..Options::default() }
}

fn preprocess(source: &str, options: &Options) -> Result<Preprocessed, Vec<Diagnostic>> {
    super::preprocess(source, options.file_name.as_deref(), options)
}

/// The output for a whole source, with one space between tokens.
fn tokens_of(source: &str, options: &Options) -> String {
    let output = preprocess(source, options).unwrap();
    assert!(output.reports.is_empty(), "{:?}", output.reports);
    let spell = |token: &Token| match token.kind {
        TokenKind::Identifier(name) => output.symbols.text(name).to_owned(),
        TokenKind::Number(id) => match output.number(id) {
            Number::Int { value, .. } => value.to_string(),
            Number::Float { value, .. } | Number::Encoded { value, .. } => format!("{value:?}"),
        },
        TokenKind::String(id) => format!("{:?}", output.string(id)),
        TokenKind::Punct(punct) => punct.text().to_owned(),
        TokenKind::End => String::new(),
    };
    output.tokens.iter().map(spell).collect::<Vec<_>>().join(" ").trim_end().to_owned()
}

#[track_caller]
fn gives(body: &str, expected: &str) {
    assert_eq!(tokens_of(&format!("#version 450\n{body}"), &options()), expected, "{body}");
}

fn diagnostics(source: &str) -> Vec<Diagnostic> {
    match preprocess(source, &options()) {
        Ok(output) => output.reports.iter().map(|report| output.sources.diagnostic(report.clone())).collect(),
        Err(diagnostics) => diagnostics,
    }
}

/// The first diagnostic of a whole source has this code and line.
#[track_caller]
fn source_fails(source: &str, code: &str, line: u32) {
    let found = diagnostics(source);
    let first = found.first().map(|it| (it.code.name, it.location.as_ref().unwrap().line));
    assert_eq!(first, Some((code, line)), "{:?}", found.first());
}

/// As [`source_fails`], with the lines of `body` counted from 1.
#[track_caller]
fn fails(body: &str, code: &str, line: u32) {
    source_fails(&format!("#version 450\n#line 1\n{body}"), code, line);
}

#[test]
fn operators_are_as_long_as_they_can_be() {
    gives("a+++b<<=c>>d^^e...f::g", "a ++ + b <<= c >> d ^^ e ... f :: g");
    gives("1.0.xx 1.e1 .5 a.b 0xE+1", "1.0 . xx 10.0 0.5 a . b 14 + 1");
}

#[test]
fn a_continuation_may_split_anything() {
    gives(
        "ab\\\ncd 1\\\r\n2 <\\\n<\\\n= \"a \\\nb\" /\\\n/ gone \\\n // too\n/\\\n* gone *\\\n/ x",
        "abcd 12 <<= \"a b\" x",
    );
    gives("#def\\\nine F\\\n(x) x \\\n + x\nF(1) __LINE__", "1 + 1 6");
}

#[test]
fn any_line_end_counts_as_one() {
    gives("__LINE__\r\n__LINE__\r__LINE__ /*\n*/ __LINE__", "2 3 4 5");
}

#[test]
fn a_suffix_gives_a_number_its_type() {
    let int = |value, bits, is_signed| Number::Int { value, bits, is_signed };
    let float = |value, bits| Number::Float { value, bits };
    for (text, number) in [
        ("017", int(15, 32, true)),
        ("0xFFFFFFFF", int(0xffff_ffff, 32, true)),
        ("4294967295U", int(0xffff_ffff, 32, false)),
        ("18446744073709551615ul", int(u64::MAX, 64, false)),
        ("1L", int(1, 64, true)),
        ("65535us", int(0xffff, 16, false)),
        ("09.5", float(9.5, 32)),
        ("1e-2LF", float(0.01, 64)),
        ("2.hf", float(2.0, 16)),
        ("0x1.8p-1f", float(0.75, 32)),
    ] {
        assert_eq!(literal::number(text), Ok(number), "{text}");
    }
    for text in ["4294967296", "65536s", "08", "0x", "1f", "1e", "1e+", "1.0u", "1x", "0x1.8"] {
        fails(text, "glsl-token", 1);
    }
}

#[test]
fn a_short_number_is_read_as_any_other() {
    for text in ["0", "7u", "123456789", "1.", ".5", "0.1f", "00.30", "3.1415926535897", "999999999999.99"] {
        let window = format!("{text:16}");
        let found = literal::short_number(window.as_bytes().try_into().unwrap());
        assert_eq!(found, Some((literal::number(text).unwrap(), text.len())), "{text}");
    }
    for text in [".", "017", "4294967296", "1e3", "1f", "1.0u", "1ul", "1\\", "0.123456789012345"] {
        assert_eq!(literal::short_number(format!("{text:16.16}").as_bytes().try_into().unwrap()), None, "{text}");
    }
}

#[test]
fn a_string_has_the_escapes_of_c() {
    gives(r#""a\n\"\\\x41\101é""#, r#""a\n\"\\AAé""#);
    for text in [r#""\q""#, r#""\xff""#, "\"open\n\"", "/* open", "$", "é", &"a".repeat(1025)] {
        fails(text, "glsl-token", 1);
    }
}

#[test]
fn a_word_that_is_not_ascii_is_one_error() {
    let found = diagnostics("#version 450\n/* é */ цвет");
    assert_eq!((found.len(), found[0].location.as_ref().unwrap().column), (1, Some(9)));
}

#[test]
fn a_macro_is_not_expanded_within_itself() {
    gives("#define A A B\n#define B A\nA", "A A");
    gives("#define f(x) x + f(x)\nf(f(1))", "1 + f ( 1 ) + f ( 1 + f ( 1 ) )");
    gives("#define f(x) x\n#define g f(g\ng)", "g");
}

#[test]
fn a_call_may_take_its_arguments_from_what_follows() {
    gives("#define f(x) [x]\n#define g f\ng\n(1) f + f((a, b))", "[ 1 ] f + [ ( a , b ) ]");
    gives("#define f() 1\n#define g(x) <x>\n#define h (x)\nf() g() h", "1 < > ( x )");
    gives("#define f(x) x\nf(\n#if 0\na\n#else\nb\n#endif\n)", "b");
}

#[test]
fn pasting_and_quoting_take_arguments_as_written() {
    let macros = "#define N 4\n#define cat(a, b) a##b\n#define join(a, b) cat(a, b)\n#define quote(a) #a\n";
    gives(&format!("{macros}cat(vec, N) join(vec, N) cat(1, 2u) cat(<, <=)"), "vecN vec4 12 <<=");
    gives(&format!("{macros}x cat(, a) cat(b, ) cat(,) cat(c d, e f)"), "x a b c de f");
    gives(&format!("{macros}quote(N  +\"a\")"), r#""N +\"a\"""#);
    fails("#define cat(a, b) a##b\ncat(+, x)", "glsl-macro", 2);
}

#[test]
fn a_macro_is_defined_again_only_alike() {
    gives("#define A (1 + 2)\n#define A   (1 /**/ + 2)\n#undef A\n#define A 3\nA", "3");
    fails("#define A 1\n#define A 2", "glsl-macro", 2);
    fails("#define A(x) 1\n#define A(y) 1", "glsl-macro", 2);
    for body in ["#define GL_mine", "#undef defined", "#define f(a, a)"] {
        fails(body, "glsl-macro", 1);
    }
    fails("#define f(a) a\nf(1, 2)", "glsl-macro", 2);
    fails("#define f(a) a\nf(1\n\n", "glsl-macro", 2);
}

#[test]
fn the_language_defines_macros_by_profile_and_stage() {
    let names = "__VERSION__ VULKAN GL_ES GL_core_profile GL_FRAGMENT_SHADER GL_VERTEX_SHADER GL_OES_texture_3D";
    gives(names, "450 100 GL_ES 1 1 GL_VERTEX_SHADER GL_OES_texture_3D");
    let es = tokens_of(&format!("#version 310 es\n{names}"), &options());
    assert_eq!(es, "310 100 1 GL_core_profile GL_FRAGMENT_SHADER GL_VERTEX_SHADER 1");
}

#[test]
fn the_options_define_macros_and_the_last_of_a_name_counts() {
    let defines = [("A", "1"), ("A", "2"), ("TWICE(x)", "x x"), ("B", "(3)"), ("EMPTY", "")];
    let options = Options { defines: defines.map(|(name, value)| (name.into(), value.into())).into(), ..options() };
    assert_eq!(tokens_of("#version 450\nTWICE(A) B EMPTY __LINE__", &options), "2 2 ( 3 ) 2");
}

#[test]
fn conditions_follow_the_rules_of_c() {
    for condition in [
        "1 + 2 * 3 == 7 && 8 - 4 - 2 == 2",
        "-1 < 0 && ~0 == -1 && !(1 & 2) && (1 | 2 ^ 3) == 1 && 1 << 2 + 1 == 8",
        "defined A && defined(A) && !defined B && HAS_A && A == 5 && B == 0",
        "1 || 1 / 0",
        "(-2147483647 - 1) / -1 < 0",
    ] {
        gives(&format!("#define A 5\n#define HAS_A defined(A)\n#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
    for condition in ["", "1 +", "(1", "1.0", "1 % 0", "defined"] {
        fails(&format!("#if {condition}\n#endif"), "glsl-condition", 1);
    }
    source_fails("#version 310 es\n#if defined(A) && A\n#elif A\n#endif", "glsl-condition", 3);
}

#[test]
fn only_the_first_true_branch_is_read() {
    gives("#if 0\n$ ' \"\n#bad\n#if 1 +\n#else\na\n#endif\n#elif 1\nb\n#elif 1 / 0\nc\n#else\nd\n#endif", "b");
    fails("#if 1\n#else\n#elif 1\n#endif", "glsl-directive", 3);
    fails("#if 1\n#endif\n#endif", "glsl-directive", 3);
    fails("#ifdef A\nx", "glsl-directive", 2);
    fails("#pragma STDGL invariant(", "glsl-directive", 1);
    fails("x #define A", "glsl-directive", 1);
    fails("\n#error on purpose", "glsl-error-directive", 2);
}

#[test]
fn line_renumbers_what_follows() {
    gives("#define N 10\n#line N * 2 7\n__LINE__ __FILE__\n__LINE__", "20 7 21");
    assert_eq!(tokens_of("#version 150\n#line 5\n__LINE__", &options()), "6");
    let found = diagnostics("#version 450\n#extension GL_GOOGLE_include_directive : enable\n#line 9 \"b.h\"\n\n $");
    let location = found[0].location.clone().unwrap();
    assert_eq!((location.file.as_deref(), location.line, location.column), (Some("b.h"), 10, Some(2)));
}

#[test]
fn a_version_comes_first_and_suits_vulkan() {
    assert_eq!(tokens_of("\u{feff}// A shader.\n\n # version 460 core\nx", &options()), "x");
    for source in ["", "x", "#version 120", "#version 300 es", "#version 310", "#version 140 core"] {
        source_fails(source, "glsl-version", 1);
    }
    source_fails("\n#version 310 es", "glsl-version", 2);
    source_fails("#version 450\n#version 450", "glsl-version", 2);
}

#[test]
fn a_token_knows_the_extensions_in_force() {
    let name = "#extension GL_KHR_shader_subgroup_vote";
    let source = format!("#version 450\n#define M b\na\n{name} : enable\nM\n{name} : disable\nc");
    let output = preprocess(&source, &options()).unwrap();
    let is_enabled = |token: &Token| output.extensions.at(token.span).contains(Extension::KHR_shader_subgroup_basic);
    assert_eq!(output.tokens[..3].iter().map(is_enabled).collect::<Vec<_>>(), [false, true, false]);

    let is_error = |line: &str| {
        diagnostics(&format!("#version 450\n#extension {line}"))[0].kind != spirea_diagnostic::Kind::Warning
    };
    assert!(is_error("GL_none : require") && is_error("all : enable") && is_error("GL_EXT_ray_tracing : enable"));
    assert!(!is_error("GL_none : enable"));
}

#[test]
fn the_stage_comes_from_the_options_then_a_pragma_then_the_name() {
    let stage = |source: &str, options: &Options| preprocess(source, options).map(|it| it.stage).ok();
    let pragma = "#version 450\n#pragma shader_stage(vertex)";
    assert_eq!(stage(pragma, &Options { stage: Some(Stage::Mesh), ..options() }), Some(Stage::Mesh));
    assert_eq!(stage(pragma, &options()), Some(Stage::Vertex));
    assert_eq!(stage("#version 450", &options()), Some(Stage::Fragment));
    assert_eq!(stage("#version 450", &Options::default()), None);
}

#[test]
fn includes_are_read_in_place() {
    gives("a\n#include \"once.h\"\n#define NAME <once.h>\n#include NAME\nb __LINE__", "a once b 6");
    fails("\n#include \"missing.h\"", "glsl-include", 2);
    fails("#include \"open.h\"\n#endif", "glsl-directive", 2);
}

#[test]
fn a_file_that_is_read_once_is_not_asked_for_again_and_again() {
    let requests = std::sync::Arc::new(std::sync::Mutex::new(0));
    let counted = requests.clone();
    let includer = Includer::new(move |_| {
        *counted.lock().unwrap() += 1;
        Ok(Include::new("once.h", "#pragma once\nonce"))
    });
    let source = format!("#version 450\n{}", "#include <once.h>\n".repeat(10));
    assert_eq!(tokens_of(&source, &Options { includer: Some(includer), ..options() }), "once");
    assert_eq!(*requests.lock().unwrap(), 2);
}

#[test]
fn an_error_shows_the_macros_and_includes_that_led_to_it() {
    let found = diagnostics("#version 450\n\n#include \"outer.h\"");
    let location = found[0].location.clone().unwrap();
    assert_eq!((location.file.as_deref(), location.line, location.column), (Some("inner.h"), 2, Some(7)));
    assert_eq!(found[0].notes, ["included from outer.h:2", "included from a.frag:3"]);
    let definition = &found[0].excerpts[1];
    assert_eq!(definition.text, "#define BAD 09");
    assert_eq!(definition.highlights[0].text, "expanded from the macro `BAD`");
}

#[test]
fn runaway_input_meets_a_limit() {
    let doubling: String = (0..40).map(|level| format!("#define M{} M{level} M{level}\n", level + 1)).collect();
    fails(&format!("{doubling}M40"), "glsl-preprocessor-limit", 41);
    fails(&format!("#define f(x) x\n{}1{}", "f(".repeat(1100), ")".repeat(1100)), "glsl-preprocessor-limit", 2);
    let pasting = format!("#version 450\n#define c(a) a##a\n#define d(a) c(a)\n{}x{}", "d(".repeat(20), ")".repeat(20));
    assert_eq!(diagnostics(&pasting)[0].message, "this is longer than 1024 characters");
    fails("#include \"loop.h\"", "glsl-preprocessor-limit", 1);
    assert_eq!(diagnostics(&format!("#version 450\n{}", "$".repeat(1000))).len(), MAX_REPORTS);
}

#[test]
fn depth_does_not_use_the_stack() {
    let depth = 20_000;
    gives(&format!("#if {}1{}\nx\n#endif", "(-".repeat(depth), ")".repeat(depth)), "x");
    gives(&format!("{}x\n{}", "#if 1\n".repeat(depth), "#endif\n".repeat(depth)), "x");
    let chain: String = (0..depth).map(|level| format!("#define M{} M{level}\n", level + 1)).collect();
    gives(&format!("{chain}M{depth}"), "M0");
}

#[test]
fn text_output_keeps_lines_directives_and_the_bounds_of_tokens() {
    let source = "// A\n#version 450\n#define NEG -1\n#pragma debug(on)\nvoid f() {\n\tx = -NEG;  // B\n}";
    let text = expand_to_text(source, &options()).unwrap().text;
    assert_eq!(text, "\n#version 450\n\n#pragma debug(on)\nvoid f() {\n\tx = - -1;\n}\n");

    let source = "#version 450\n#define id(x) x\n#define P +\nid(a)b P+ +P id(1).5\n#include \"once.h\"\nid(\n-\n)-";
    let text = expand_to_text(source, &options()).unwrap().text;
    assert_eq!(tokens_of(&text, &options()), tokens_of(source, &options()));
}

/// The tokens of a body, and the code and line of each of its warnings.
#[track_caller]
fn warns(body: &str, expected: &str, warnings: &[(&str, u32)]) {
    let output = expand_to_text(&format!("#version 450\n#line 1\n{body}"), &options()).unwrap();
    assert_eq!(output.text.split_whitespace().skip(2).collect::<Vec<_>>().join(" "), expected, "{body}");
    let found = diagnostics(&format!("#version 450\n#line 1\n{body}"));
    let found: Vec<_> = found.iter().map(|it| (it.code.name, it.location.as_ref().unwrap().line)).collect();
    assert_eq!(found, warnings, "{body}");
}

#[test]
fn a_comment_that_swallows_code_gets_a_warning() {
    let warning = |line| [("glsl-continued-comment", line)];
    warns("a // C:\\shaders\\\nb\nc", "a c", &warning(1));
    warns("a\n// x\n// y \\\r\n// z \\\r\nb \\\r\nc\r\nd", "a d", &warning(4));
    warns("#define A 1 // x \\\nb\nA", "1", &warning(1));
    warns("#if 0\n// x \\\n#else\nb\n#endif\nc", "c", &warning(2));
    warns("a // /\\\n  // \\/ \\\n\\\n\nb // \\", "a b", &[]);
}

#[test]
fn a_conditional_with_extra_hashes_counts_in_skipped_text() {
    let warning = |line| [("glsl-directive", line)];
    for directive in ["##else", "### else", "# #else", "##elif 1"] {
        warns(&format!("#ifdef A\na\n{directive}\nb\n#endif"), "b", &warning(3));
    }
    warns("#if 0\na\n##endif\nb", "b", &warning(3));
    warns("#if 0\n##ifdef A\n#endif\na\n#endif\nb", "b", &warning(2));
    warns("#if 0\n## Title\n##\na ##else\n##define b c\n#endif\nb", "b", &[]);
    fails("#if 1\n##else\n#endif", "glsl-directive", 2);
}

#[test]
fn an_include_is_also_looked_for_beside_the_outer_files_and_without_its_slash() {
    const FILES: &[(&str, &str)] = &[
        ("top/x.h", "top_x"),
        ("top/y.h", "top_y"),
        ("top/lib/x.h", "lib_x"),
        ("top/lib/a.h", "#include \"deep/b.h\""),
        ("top/lib/deep/b.h", "#include \"x.h\"\n#include \"y.h\"\n#include \"/lib/x.h\""),
        ("top/lib/angled.h", "#include <y.h>"),
    ];
    let includer = Includer::new(|request| {
        let name = format!("{}/{}", request.from.rsplit_once('/').unwrap().0, request.path);
        let found = FILES.iter().find(|file| file.0 == name).ok_or_else(|| format!("no {name}"))?;
        Ok(Include::new(found.0, found.1))
    });
    let options = Options { file_name: Some("top/a.frag".to_owned()), includer: Some(includer), ..options() };
    assert_eq!(tokens_of("#version 450\n#include \"lib/a.h\"\n#include \"/x.h\"", &options), "lib_x top_y lib_x top_x");
    let errors = preprocess("#version 450\n#include \"lib/angled.h\"", &options).unwrap_err();
    assert_eq!(errors[0].message, "cannot include `y.h`: no top/lib/y.h");
}

#[test]
fn a_header_reads_the_same_however_often_it_has_been_included() {
    let headers = [
        "\u{feff}float a = 1.5f, b = .5lf; uint c = 7u + 0x10 + 010 + N; // one\r\n/* two\n*/ \"three\"",
        "#if N == 1\n  odd 'text # here\n  // #endif\n#elif N > 3\n  N##N late\n#else\n  int id = 1\\\n2;\n#endif\n__LINE__",
        "#define F(x) x #x N\nF\n(1) F (2 3) F\n#undef N\nN gl_Position # 4 09",
        "kept // swallows \\\nthe next line\n/* open",
        "_\\\n_LINE__ i\\\nd",
        "",
    ];
    for text in headers {
        let kept = Include::new("kept.h", text);
        let with = |includer| Options { includer: Some(includer), ..options() };
        let shared = with(Includer::new(move |_| Ok(kept.clone())));
        let fresh = with(Includer::new(move |_| Ok(Include::new("kept.h", text))));
        for round in 0..12 {
            let source =
                format!("#version 450\n#define N {}\n{}\n#include \"kept.h\"\nend", round % 5, "x ".repeat(round));
            let read = |options| {
                let output = preprocess(&source, options).unwrap();
                let token = |it: &Token| match it.kind {
                    TokenKind::Identifier(name) => (output.symbols.text(name).to_owned(), it.span),
                    TokenKind::Number(id) => (format!("{:?}", output.number(id)), it.span),
                    other => (format!("{other:?}"), it.span),
                };
                format!("{:?} {:?}", output.tokens.iter().map(token).collect::<Vec<_>>(), output.reports)
            };
            assert_eq!(read(&shared), read(&fresh), "{text}");
        }
    }
}
