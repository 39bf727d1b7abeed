//! Sources that are large along one axis compile, and those past a limit are refused by its name.

use spirea_glsl_in::{Include, Includer, Options, Stage, compile};
use spirea_spirv::{Module, TargetEnv};

fn options() -> Options {
    let mut options = Options::default();
    options.stage = Some(Stage::Compute);
    options.target_env = TargetEnv::Vulkan1_2;
    options
}

fn shader(globals: &str, body: &str) -> String {
    format!("#version 450\n{globals}\nint x, list[4];\nvoid main() {{\n{body}\n}}\n")
}

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[track_caller]
fn compiles(source: &str) -> Vec<u32> {
    let words = compile(source, &options()).unwrap_or_else(|errors| panic!("{:#?}", errors[0])).words;
    let rules = spirea_val::Options::new(options().target_env);
    if let Err(rejected) = spirea_val::validate(Module::from_words(&words).unwrap(), &rules) {
        panic!("{:#?}", rejected.errors[0]);
    }
    words
}

/// The first error is a limit, and its message holds `phrase`.
#[track_caller]
fn is_refused(source: &str, phrase: &str) {
    let first = compile(source, &options()).map(drop).unwrap_err().remove(0);
    assert!(first.code.name.ends_with("-limit") && first.message.contains(phrase), "{first:#?}");
}

/// Runs `work` with the stack that the manual promises is enough.
fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

/// What comes before and after the innermost part at each level, and how many levels must compile.
#[rustfmt::skip]
const EXPRESSIONS: &[(&str, &str, usize)] = &[
    ("(", ")", 590), ("x + x * (", ")", 590), ("(", " + x)", 590), ("x > 0 ? x : ", "", 590), ("x > 0 ? ", " : x", 590),
    ("min(x, ", ")", 590), ("pick(x, ", ")", 590), ("min(x, x + ", ")", 400), ("x = ", "", 300), ("x += ", "", 300),
    ("(", " > 0 ? x : x)", 290), ("set(", ", x)", 300), ("bitCount(", ")", 300), ("- ", "", 190), ("list[", "]", 190),
    ("int(", ")", 190), ("x | x ^ x & x << x + x * (", ")", 190), ("x + pick(1, x = x + ", ")", 130),
    ("int(textureLod(map, vec2(0), ", ").x)", 80),
];
#[rustfmt::skip]
const STATEMENTS: &[(&str, &str, usize)] = &[
    ("{", "}", 590), ("if (x > 0) ", "", 590), ("if (x > 0) {", "}", 590), ("if (x > 0) {} else {", "}", 590),
    ("for (;;) {", "}", 190), ("do {", "} while (x > 0);", 190), ("switch (x) { default: ", "}", 190),
];

#[test]
fn nesting_is_compiled_up_to_a_limit_and_refused_beyond_it() {
    let globals = "int pick(int a, int b) { return a; } int set(int a, out int b) { return b = a; }
        layout(binding = 0) uniform sampler2D map;";
    let expressions = EXPRESSIONS.iter().map(|row| (row, "x", ";"));
    let forms = expressions.chain(STATEMENTS.iter().map(|row| (row, "x++;", "")));
    on_a_small_stack(move || {
        for (&(open, close, depth), inner, end) in forms {
            let nested = |depth| shader(globals, &format!("{}{inner}{}{end}", open.repeat(depth), close.repeat(depth)));
            compiles(&nested(depth));
            if depth < 590 {
                is_refused(&nested(590), "nested");
            }
            is_refused(&nested(10_000), "600 levels");
        }
    });
}

#[test]
fn choices_count_with_the_branches_around_them() {
    let body = format!("{} x = {} 0;", "if (x > 1) x--; else ".repeat(500), "x > 0 ? list[x] : ".repeat(500));
    is_refused(&shader("", &body), "950 deep");
}

#[test]
fn what_follows_a_parenthesis_deepens_all_that_is_in_it() {
    let closings = format!("{})", ".yx".repeat(50)).repeat(50);
    is_refused(&shader("vec2 v;", &format!("v = {}v{closings};", "(".repeat(50))), "600 levels");
}

#[test]
fn conversions_along_a_chain_are_not_nesting() {
    let globals = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        int8_t a; uint8_t b; int16_t c; uint16_t d; uint e; int64_t f; uint64_t g; double h;";
    compiles(&shader(
        globals,
        &format!("{}a{};", "int8_t(".repeat(150), "+ b + c + d + x + e + f + g + h)".repeat(150)),
    ));
}

#[test]
fn long_chains_are_not_nesting() {
    compiles(&shader("", &format!("x = x{};", " + x".repeat(10_000))));
    compiles(&shader("", &format!("{} x++;", "if (x > 1) x--; else ".repeat(500))));

    let links = each(5000, |it| format!("layout(buffer_reference) buffer R{} {{ R{it} next; int a[2]; }};", it + 1));
    let first = "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R0 { int a; };";
    compiles(&shader(&format!("{first}{links} R5000 last;"), "last.a[0] = 1;"));
}

#[test]
fn large_arrays_are_copied_and_compared_in_loops() {
    let globals = "layout(binding = 0) buffer Data { bool stored[100000]; }; bool copy[100000];";
    assert!(compiles(&shader(globals, "copy = stored; x = int(copy == stored);")).len() < 1000);
}

#[test]
fn one_of_many_overloads_is_found() {
    let overloads = each(300, |it| {
        format!("struct S{it} {{ int a; }}; bvec2 f(S{it} s, double d); int f(S{it} s, float k) {{ return 1; }}")
    });
    compiles(&shader(&overloads, "x = f(S0(1), 1.0) + f(S150(1), 1) + f(S299(1), 1u);"));
    let error = compile(&shader(&overloads, "f(1);"), &options()).unwrap_err().remove(0);
    assert_eq!(error.notes.last().unwrap(), "and 592 more");
}

#[test]
fn one_of_many_members_is_found() {
    let (members, values) = (each(300, |it| format!("ivec2 m{it};")), each(300, |it| format!("ivec2({it}),")));
    let globals = format!("struct S {{ {members} }}; const S s = {{ {values} }};");
    compiles(&shader(&globals, "int sized[s.m4.y + s.m0.x] = list; ivec2 last = s.m299;"));
}

#[test]
fn types_cannot_grow_without_end() {
    let structs =
        |count, names| each(count, |it| format!("struct S{} {{ S{it} {names}; }};", it + 1)).replace("S0", "int");
    compiles(&shader(&format!("{} layout(binding = 0) buffer B {{ S18 s; }};", structs(18, "a, b")), ""));
    is_refused(&shader(&structs(40, "a, b"), ""), "1048576 members");
    is_refused(&shader(&structs(70, "a"), ""), "64 deep");

    let wrapped =
        each(70, |it| format!("struct S{} {{ spirv_type(id = 29, S{it}) a; }};", it + 1)).replace("S0", "int");
    is_refused(&shader(&format!("#extension GL_EXT_spirv_intrinsics : require\n{wrapped}"), ""), "64 deep");

    let sizes = each(40, |it| format!("int a{}[a{it}.length() * a{it}.length()];", it + 1));
    is_refused(&shader("layout(constant_id = 0) const int n = 1; int a0[n];", &sizes), "256 specialized");
}

#[test]
fn constants_cannot_grow_without_end() {
    let row = format!("const int row[] = {{ {} }};", "1,".repeat(5000));
    is_refused(&shader(&row, &format!("const int all[][] = {{ {} }};", "row,".repeat(5000))), "4194304 scalars");
    let other = format!("{row} const int other[] = {{ {} }};", "2,".repeat(5000));
    is_refused(&shader(&other, &"x = int(row == other);".repeat(5000)), "16777216 steps");
}

#[test]
fn a_module_cannot_grow_without_end() {
    let name = "n".repeat(1000);
    let globals =
        format!("#define A {{ int {name} = 1; }}\n#define B {}\n#define C {}", "A ".repeat(10), "B ".repeat(10));
    is_refused(&shader(&globals, &"C ".repeat(1000)), "64 MiB");

    let vector = "#extension GL_EXT_long_vector : require\nvector<int, 16384> v;";
    is_refused(&shader(vector, &format!("v = v{};", " + x".repeat(5000))), "16777216 words");
    let globals = each(66_000, |it| format!("shared int g{it};"));
    is_refused(&shader(&globals, &each(66_000, |it| format!("g{it} = 0;"))), "65535 global variables");
}

#[test]
fn includes_cannot_make_tokens_without_end() {
    let mut options = options();
    options.includer = Some(Includer::new(|request| Ok(Include::new(request.path, ";".repeat(100_000)))));
    let errors = compile(&shader(&"#include \"a\"\n".repeat(100), ""), &options).unwrap_err();
    assert_eq!(errors[0].message, "the shader has more than 1048576 tokens");
}

#[test]
fn warnings_do_not_crowd_out_an_error() {
    let body = format!("{} x = missing;", "[[unknown]] if (x > 0) x++;".repeat(150));
    let found = compile(&shader("#extension GL_EXT_control_flow_attributes : require", &body), &options()).unwrap_err();
    assert_eq!((found.len(), found[100].code.name), (101, "glsl-undeclared"));
}

#[test]
fn a_column_far_along_a_line_counts_characters() {
    let errors = compile(&shader("", &format!("/*{}*/missing;", "é".repeat(1000))), &options()).unwrap_err();
    assert_eq!(errors[0].location.as_ref().unwrap().column, Some(1005));
}
