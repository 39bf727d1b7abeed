//! Debug symbols describe the source, and change nothing else.

use std::fmt::Write;

use spirea::glsl::{DebugSymbols, Include, Includer, Options};
use spirea::{Input, ReflectOptions, TargetEnv, wgsl};

const STORE: &str = "layout(binding = 0) buffer B { uint a, b; };\nvoid main() {\n    a = b;\n}\n";

fn options(symbols: DebugSymbols) -> Options {
    let mut options = Options::default();
    options.file_name = Some("a.comp".into());
    options.target_env = TargetEnv::Vulkan1_2;
    options.debug_symbols = symbols;
    options.includer = Some(Includer::new(|request| Ok(Include::new(request.path, "uint one() {\n return 1;\n}"))));
    options
}

/// The instructions of the debug set, each with its operands as text. `compile` has validated them.
fn described(body: &str, options: &Options) -> Vec<Vec<String>> {
    let words = spirea::compile(&format!("#version 450\n{body}"), options).unwrap().words;
    let module = spirea_spirv::Module::from_words(&words).unwrap();
    let instructions = module.instructions().filter(|it| it.name().starts_with("Debug"));
    let spell = |word: &u32| {
        let mut operand = module.def(spirea_spirv::Id(*word)).unwrap();
        if operand.name() == "DebugSource" {
            operand = module.def(operand.id(2)).unwrap();
        }
        match operand.name() {
            "OpString" => String::from_utf8(operand.bytes(0).into_owned()).unwrap(),
            "OpConstant" => operand.word(0).to_string(),
            name => name.to_owned(),
        }
    };
    instructions
        .map(|it| [it.name().to_owned()].into_iter().chain(it.args()[2..].iter().map(spell)).collect())
        .collect()
}

/// The first `count` operands of each instruction of one kind.
fn all(described: &[Vec<String>], name: &str, count: usize) -> Vec<String> {
    let operands = |it: &Vec<String>| it[1..].iter().take(count).cloned().collect::<Vec<_>>().join(" ");
    described.iter().filter(|it| it[0] == name).map(operands).collect()
}

#[test]
fn each_file_is_recorded_with_its_text_if_that_is_asked_for() {
    let body = "#include \"one.h\"\nuint two();\nvoid main() { one(); two(); }";
    let other = "#version 450\nuint two() { return 2; }";
    let sources = |symbols| {
        let mut options = options(symbols);
        options.more_sources.push(("b.glsl".into(), other.into()));
        all(&described(body, &options), "DebugSource", 2)
    };
    assert_eq!(sources(DebugSymbols::WithoutSource), ["a.comp", "one.h", "b.glsl"]);
    let with_text =
        [format!("a.comp #version 450\n{body}"), "one.h uint one() {\n return 1;\n}".into(), format!("b.glsl {other}")];
    assert_eq!(sources(DebugSymbols::WithSource), with_text);
}

#[test]
fn a_long_text_is_split_between_characters() {
    for filler in ["// é€\n".repeat(80_000), format!("// {}\n", "€".repeat(200_000))] {
        let body = format!("{filler}{STORE}");
        let found = described(&body, &options(DebugSymbols::WithSource));
        let rest = all(&found, "DebugSourceContinued", 1);
        assert!(rest.len() >= 2);
        assert!(all(&found, "DebugSource", 2).concat() + &rest.concat() == format!("a.comp #version 450\n{body}"));
    }
}

#[test]
fn lines_are_counted_as_the_source_says() {
    let lines = |body: &str| all(&described(body, &options(DebugSymbols::WithSource)), "DebugLine", 2);
    assert_eq!(lines(STORE), ["a.comp 3", "a.comp 4", "a.comp 5"]);
    assert_eq!(lines(&STORE.replace('\n', "\r")), lines(STORE));
    assert_eq!(lines(&STORE.replace('\n', "\r\n")), lines(STORE));
    assert_eq!(lines(&format!("#line 100\n{STORE}")), ["a.comp 101", "a.comp 102", "a.comp 103"]);
    // The members are beyond the end of the line that has their number.
    assert_eq!(lines(&format!("#line 1\n{STORE}")), ["a.comp 2", "a.comp 3", "a.comp 4"]);
    assert_eq!(lines("#line 0\nvoid main() {\n}"), ["a.comp 1"]);
    let named = format!("#extension GL_GOOGLE_cpp_style_line_directive : require\n#line 7 \"b\"\n{STORE}");
    assert_eq!(lines(&named), ["b 8", "b 9", "b 10"]);
}

#[test]
fn a_variable_is_described_wherever_it_is_declared() {
    let body = "layout(constant_id = 0) const int N = 1;
        void main() {
            const int twice = N * 2;
            while (bool goes_on = twice > 3) {}
            switch (N) { case 0: int late; case 1: late = 1; }
        }";
    let found = described(body, &options(DebugSymbols::WithSource));
    assert_eq!(all(&found, "DebugLocalVariable", 1), ["twice", "goes_on", "late"]);
    assert_eq!(all(&found, "DebugGlobalVariable", 1), ["N"]);
}

#[test]
fn a_chain_of_references_may_be_long() {
    let mut body = "#extension GL_EXT_buffer_reference : require\n".to_owned();
    (0..3000).for_each(|n| writeln!(body, "layout(buffer_reference) buffer B{n};").unwrap());
    (0..3000)
        .for_each(|n| writeln!(body, "layout(buffer_reference) buffer B{n} {{ B{} next; }};", (n + 1) % 3000).unwrap());
    let found = described(&(body + "void main() { B0 first; first = first; }"), &options(DebugSymbols::WithSource));
    // One of them is also named ahead, to close the cycle.
    assert_eq!(all(&found, "DebugTypeComposite", 1).len(), 3001);
}

#[test]
fn other_calls_give_the_same_with_symbols() {
    let outputs = |body: &str, symbols, debug_info| {
        let source = format!("#version 450\n{body}");
        let mut options = options(symbols);
        options.debug_info = debug_info;
        let input = Input::glsl(&source, &options);
        let mut reflection = spirea::reflect(input, &ReflectOptions::default()).unwrap();
        reflection.extensions.retain(|it| it != "SPV_KHR_non_semantic_info");
        let translation = spirea::to_wgsl(input, &wgsl::Options::default());
        (translation.map(|it| it.text).map_err(|it| it.to_string()), reflection)
    };
    let refused = "shared double x;\nvoid main() {\n    x += x;\n}";
    assert!(outputs(refused, DebugSymbols::Off, false).0.unwrap_err().contains("--> a.comp:"));
    for body in [STORE, refused] {
        let expected = outputs(body, DebugSymbols::Off, false);
        assert_eq!(outputs(body, DebugSymbols::WithoutSource, false), expected);
        assert_eq!(outputs(body, DebugSymbols::WithSource, false), expected);
        assert_eq!(outputs(body, DebugSymbols::WithSource, true), expected);
    }
}
