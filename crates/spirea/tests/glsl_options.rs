//! What each option of the GLSL compiler does to the module.

#![cfg(all(feature = "glsl", feature = "text"))]

use spirea::glsl::{self, BindingShift, Options, ResourceKind, Stage, Warnings};
use spirea::{ErrorKind, TargetEnv};

fn options(stage: Stage, change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    options.stage = Some(stage);
    options.file_name = Some("main".to_owned());
    change(&mut options);
    options
}

fn assembly(source: &str, options: &Options) -> String {
    let words = spirea::compile(source, options).unwrap_or_else(|error| panic!("{error}")).words;
    spirea::disassemble(&words, &Default::default()).unwrap().to_string()
}

/// Each resource as `name=set.binding`.
fn bindings(source: &str, options: &Options) -> String {
    let piece = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["OpDecorate", name, "DescriptorSet", set] => Some(format!(" {}={set}.", &name[1..])),
        ["OpDecorate", _, "Binding", binding] => Some(binding.to_owned()),
        _ => None,
    };
    assembly(source, options).lines().filter_map(piece).collect::<String>().trim().to_owned()
}

/// The file, line and message of the first diagnostic.
fn first_error(source: &str, options: &Options) -> String {
    let error = spirea::compile(source, options).unwrap_err();
    let first = &error.diagnostics()[0];
    format!("{}:{}: {}", first.file().unwrap_or("main"), first.line().unwrap(), first.message())
}

#[test]
fn defines_come_first_then_undefines_then_the_preamble() {
    let options = options(Stage::Compute, |it| {
        it.defines = vec![("A".into(), "1".into()), ("B".into(), "2".into())];
        it.undefines = vec!["B".into(), "VULKAN".into()];
        it.preamble = "#define C A B\nint first;".into();
    });
    let text = glsl::preprocess("#version 450\nC VULKAN __LINE__", &options).unwrap().text;
    assert_eq!(text.split_whitespace().collect::<Vec<_>>().join(" "), "#version 450 int first; 1 B VULKAN 2");
}

#[test]
fn an_error_in_the_preamble_has_its_place_there() {
    let options = options(Stage::Compute, |it| it.preamble = "\n#error stop".into());
    assert_eq!(first_error("#version 450\nvoid main() {}", &options), "<preamble>:2: stop");
}

#[test]
fn a_forced_version_replaces_that_of_the_source_or_stands_for_it() {
    let forced = |version: &str| options(Stage::Vertex, |it| it.version = Some(version.to_owned()));
    for source in ["void main() {}", "#version 110\nvoid main() {}", "\n#define F void main() {}\nF"] {
        assert!(assembly(source, &forced("460core")).contains("OpSource GLSL 460"));
        assert!(assembly(source, &forced("310es")).contains("OpSource ESSL 310"));
    }
    assert!(first_error("\nint a = b;", &forced("450")).starts_with("main:2: "));
    assert!(glsl::preprocess("int a;", &forced("310es")).unwrap().text.starts_with("#version 310 es\n"));
    for wrong in ["", "es", "451", "450x", "450 core core"] {
        assert!(first_error("void main() {}", &forced(wrong)).starts_with("<command line>:1: "), "{wrong}");
    }
}

#[test]
fn warnings_are_shown_hidden_or_denied() {
    let source = "#version 450\n#extension GL_XYZ : enable\nvoid main() {}";
    let with = |warnings| options(Stage::Compute, |it| it.warnings = warnings);
    assert_eq!(spirea::compile(source, &with(Warnings::Show)).unwrap().warnings.len(), 1);
    assert!(spirea::compile(source, &with(Warnings::Hide)).unwrap().warnings.is_empty());
    assert_eq!(spirea::compile(source, &with(Warnings::Deny)).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(glsl::preprocess(source, &with(Warnings::Deny)).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(spirea::compile(&format!("{source} x"), &with(Warnings::Hide)).unwrap_err().diagnostics().len(), 1);
}

#[test]
fn only_what_main_reaches_takes_an_automatic_binding() {
    let source = "#version 450
        uniform sampler2D uncalled, dead, chosen, looped, initial, last;
        layout(binding = 2) uniform sampler2D given;
        layout(set = 0) uniform sampler2D placed;
        layout(location = 0) out vec4 o;
        vec4 at(sampler2D s) { return texture(s, vec2(0)); }
        vec4 unused() { return at(uncalled); }
        vec4 global = at(initial);
        void main() {
            if (false) o = at(dead);
            o += true ? o : at(chosen);
            while (false) o += at(looped);
            o += at(last) + at(placed) + global;
        }";
    assert_eq!(
        bindings(source, &options(Stage::Fragment, |it| it.auto_map_bindings = true)),
        "uncalled=0.0 dead=0.0 chosen=0.0 looped=0.1 initial=0.3 last=0.4 given=0.2 placed=0.0"
    );
}

#[test]
fn a_shift_moves_given_bindings_and_starts_automatic_ones() {
    let source = "#version 450
        layout(binding = 1) buffer A { int n; } a;
        buffer B { int n; } b;
        layout(set = 1, binding = 1) buffer C { int n; } c;
        layout(binding = 1) uniform D { int n; } d;
        void main() { a.n = b.n + c.n + d.n; }";
    let mut options = options(Stage::Compute, |it| (it.auto_map_bindings, it.default_set) = (true, 3));
    options.binding_shifts = [20, 10, 30].map(|by| BindingShift::new(ResourceKind::StorageBuffer, by)).into();
    options.binding_shifts[0].set = Some(1);
    options.binding_shifts[2].stage = Some(Stage::Vertex);
    assert_eq!(bindings(source, &options), "a=3.11 b=3.10 c=1.21 d=3.1");
    options.binding_shifts[1].by = u32::MAX;
    assert_eq!(first_error(source, &options), "main:2: with its shift, this binding does not fit in 32 bits");
}

#[test]
fn relaxed_rules_gather_loose_uniforms_in_order() {
    let source = "#version 450
        uniform mat4 view;
        layout(binding = 0) uniform sampler2D picture;
        float first() { return view[0][0]; }
        uniform float spacing = 2.0, weights[2];
        uniform bool is_on;
        void main() { gl_Position = view * vec4(gl_VertexID * spacing, gl_InstanceID + gl_VertexIndex, is_on, first()); }";
    assert!(first_error(source, &options(Stage::Vertex, |_| {})).contains("must be in a block"));
    let mut options = options(Stage::Vertex, |it| it.relaxed = true);
    let text = assembly(source, &options);
    for (member, offset) in [0, 64, 80, 112].into_iter().enumerate() {
        assert!(text.contains(&format!("%gl_DefaultUniformBlock {member} Offset {offset}\n")), "{text}");
    }
    assert_eq!(text.matches("BuiltIn VertexIndex").count(), 1);
    assert!(bindings(source, &options).starts_with("_=0.1 "));
    assert_eq!(spirea::compile(source, &options).unwrap().warnings.len(), 1);
    let block = &mut options.default_block;
    (block.name, block.set, block.binding) = (Some("Loose".to_owned()), Some(2), Some(5));
    assert!(assembly(source, &options).contains("%Loose Block") && bindings(source, &options).starts_with("_=2.5 "));

    let holds_a_handle = "#version 450\nstruct S { sampler2D s; };\nuniform S s;\nvoid main() {}";
    assert_eq!(spirea::compile(holds_a_handle, &options).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn relaxed_rules_ignore_opengls_packings() {
    let source = "#version 450
        layout(packed) uniform;
        layout(shared, binding = 0) uniform Old { float first[2], second; };
        void main() {}";
    assert_eq!(first_error(source, &options(Stage::Vertex, |_| {})), "main:2: Vulkan has no `packed` layout");
    assert!(assembly(source, &options(Stage::Vertex, |it| it.relaxed = true)).contains("%Old 1 Offset 32\n"));
}

#[test]
fn stages_share_one_block_of_loose_uniforms() {
    let vertex = "#version 450
        struct Light { vec3 at; mat2x3 turns[2]; };
        uniform Light light;
        uniform vec4 tint;
        void main() {}";
    let mut options = options(Stage::Vertex, |it| it.relaxed = true);
    for source in [vertex, "#version 450\nvoid main() {}"] {
        options.default_block.members = spirea::compile(source, &options).unwrap().loose_uniforms;
    }
    options.stage = Some(Stage::Fragment);
    let fragment =
        "#version 450\nuniform float light_count;\nuniform vec4 tint;\nvoid main() { gl_FragDepth = tint.w; }";
    let text = assembly(fragment, &options);
    for (member, (name, offset)) in [("light", 0), ("tint", 80), ("light_count", 96)].into_iter().enumerate() {
        assert!(text.contains(&format!("%gl_DefaultUniformBlock {member} \"{name}\"\n")), "{text}");
        assert!(text.contains(&format!("%gl_DefaultUniformBlock {member} Offset {offset}\n")), "{text}");
    }
    assert!(text.lines().any(|line| line.contains("OpAccessChain") && line.contains("%_ %int_1")), "{text}");
    let narrower = fragment.replace("vec4", "ivec4");
    assert_eq!(first_error(&narrower, &options), "main:3: `tint` has another type or layout in another stage");
}

#[test]
fn relaxed_rules_put_atomic_counters_in_buffers() {
    let source = |rest: &str| {
        format!(
            "#version 420
            layout(binding = 2, offset = 16) uniform atomic_uint;
            layout(binding = 2) uniform atomic_uint pair[2], next;
            layout(binding = 2, offset = 4) uniform atomic_uint early;
            layout(binding = 1) uniform atomic_uint other;
            layout(location = 0) out uint count;
            {rest}"
        )
    };
    let mut options = options(Stage::Fragment, |it| it.relaxed = true);
    let calling = |call: &str| source(&format!("void main() {{ count = {call}; memoryBarrierAtomicCounter(); }}"));
    for (call, instructions) in [
        ("atomicCounter(early)", &[("OpAtomicLoad", "%uint_0")][..]),
        ("atomicCounterIncrement(pair[1])", &[("OpAtomicIAdd", "%uint_1")]),
        ("atomicCounterDecrement(next)", &[("OpAtomicIAdd", "%uint_4294967295"), ("OpIAdd", "%uint_4294967295")]),
        ("atomicCounterSubtract(next, 3)", &[("OpAtomicIAdd", "%uint_4294967293")]),
        ("atomicCounterMinARB(other, 7)", &[("OpAtomicUMin", "%uint_7")]),
        ("atomicCounterCompSwap(other, 5, 6)", &[("OpAtomicCompareExchange", "%uint_6 %uint_5")]),
    ] {
        let text = assembly(&calling(call), &options);
        for (op, end) in instructions {
            assert!(text.lines().any(|line| line.contains(op) && line.ends_with(end)), "{call}: {text}");
        }
    }
    let counting = calling("atomicCounter(early) + atomicCounter(other)");
    let text = assembly(&counting, &options);
    for (member, offset) in [16, 24, 4].into_iter().enumerate() {
        assert!(text.contains(&format!("%gl_AtomicCounterBlock_2 {member} Offset {offset}\n")), "{text}");
    }
    assert_eq!(bindings(&counting, &options), "_=0.2 __0=0.1");
    options.auto_map_bindings = true;
    assert_eq!(bindings(&counting, &options), "_=0.0 __0=0.1");

    for (wrong, words) in [
        (calling("atomicCounterAdd(count, 1)"), "takes `(atomic_uint, uint)`"),
        (calling("atomicCounter(pair)"), "takes `(atomic_uint)`"),
        (calling("atomicCounterSubtract(next, 1.5)"), "needs `uint`"),
        (source("layout(binding = 2, offset = 20) uniform atomic_uint x; void main() {}"), "inside `pair`"),
        (source("layout(binding = 1, offset = 6) uniform atomic_uint x; void main() {}"), "a multiple of 4"),
        (source("layout(binding = 16) uniform atomic_uint x; void main() {}"), "below 16"),
        (source("void f(atomic_uint x) {} void main() {}"), "only as the type of a uniform"),
    ] {
        assert!(first_error(&wrong, &options).contains(words), "{}", first_error(&wrong, &options));
    }
}

#[test]
fn y_is_inverted_wherever_the_position_is_given_out() {
    let negations = |stage, source: &str| {
        let text = assembly(&format!("#version 450\n{source}"), &options(stage, |it| it.invert_y = true));
        text.matches("OpFNegate").count()
    };
    let sets = "void set() { gl_Position = vec4(1); }";
    assert_eq!(negations(Stage::Vertex, &format!("{sets} void main() {{ set(); }}")), 1);
    assert_eq!(
        negations(Stage::Vertex, &format!("{sets} void main() {{ set(); if (gl_VertexIndex > 0) return; }}")),
        2
    );
    assert_eq!(negations(Stage::Vertex, "void main() {}"), 0);
    let library = options(Stage::Vertex, |it| (it.invert_y, it.library) = (true, true));
    assert_eq!(spirea::compile("#version 450", &library).unwrap_err().kind(), ErrorKind::Unsupported);
    let layout = "layout(points) in; layout(points, max_vertices = 3) out;";
    let body = "set(); EmitVertex(); set(); EmitVertex(); set(); EmitVertex();";
    assert_eq!(negations(Stage::Geometry, &format!("{layout} {sets} void main() {{ {body} }}")), 3);
}

#[test]
fn clamps_may_pass_over_nan_and_discard_may_terminate() {
    let source = "#version 450
        layout(location = 0) out float o;
        void main() { o = clamp(min(o, 1.0), max(o, 0.0), 2.0); if (o > 1.0) discard; }";
    let mut options = options(Stage::Fragment, |it| it.target_env = TargetEnv::Vulkan1_3);
    let wanted = [" NMin ", " NMax ", " NClamp ", "OpTerminateInvocation"];
    assert!(!wanted.iter().any(|it| assembly(source, &options).contains(it)));
    (options.nan_clamp, options.terminate_on_discard) = (true, true);
    assert!(wanted.iter().all(|it| assembly(source, &options).contains(it)));
}

fn with_source(text: &str) -> Options {
    options(Stage::Compute, |it| it.more_sources = vec![("other".to_owned(), text.to_owned())])
}

#[test]
fn the_sources_of_a_stage_share_their_globals_but_not_their_macros() {
    let common = "struct S { int n; }; const int N = 2; layout(binding = 0) buffer B { S s[N]; }; int total;";
    let main =
        format!("#version 450\n#define K 3\n{common}\nvoid add();\nvoid main() {{ add(); s[0].n = total + K; }}");
    let other =
        format!("#version 460\n#define K 7\n{common}\nlayout(local_size_x = 8) in;\nvoid add() {{ total += K; }}");
    let text = assembly(&main, &with_source(&other));
    assert_eq!(text.matches("= OpVariable").count(), 2, "{text}");
    assert!(["%int_3", "%int_7", "LocalSize 8 1 1", "GLSL 460"].iter().all(|it| text.contains(it)), "{text}");
}

#[test]
fn a_source_may_repeat_a_global_in_other_words() {
    let main = "#version 450
        layout(binding = 3, r32i) uniform iimage2D counts;
        const int N = 2;
        int total;
        void add();
        void main() { add(); }";
    let other = "#version 450
        const int M = 5, N = M - 3;
        layout(r32i) uniform iimage2D counts;
        int total = 7;
        void add() { imageAtomicAdd(counts, ivec2(N), total); }";
    let text = assembly(main, &with_source(other));
    assert_eq!(text.matches("= OpVariable").count(), 2, "{text}");
    assert!(text.contains("Private %int_7\n") && text.contains("%counts Binding 3\n"), "{text}");
    let rebound = with_source(&other.replace("(r32i)", "(r32i, binding = 0)"));
    assert_eq!(first_error(main, &rebound), "other:3: `counts` has other qualifiers in an earlier source");
}

#[test]
fn the_sources_of_a_stage_must_agree() {
    let main = "#version 450\nconst int N = 2;\nvoid main() {}";
    for (other, expected) in [
        ("#version 450\nconst int N = 3;", "other:2: `N` has another initializer in an earlier source"),
        ("#version 450\nconst uint N = 2u;", "other:2: `N` has another type in an earlier source"),
        ("#version 450\nint N = 2;", "other:2: `N` has other qualifiers in an earlier source"),
        ("#version 450\nconst int N = 1 + 1, N = 2;", "other:2: `N` is already declared in this scope"),
        ("#version 450\nint a;\nint a;", "other:3: `a` is already declared in this scope"),
        ("#version 450\nvoid main() {}", "other:2: `main` already has a body"),
        ("#version 310 es", "other:1: the sources of a stage must all be GLSL ES, or none"),
        ("int a;", "other:1: a shader must start with `#version`"),
    ] {
        assert_eq!(first_error(main, &with_source(other)), expected);
    }
    let open_call = "#version 450\n#define F(x) x\n#define G F(\nG";
    assert!(first_error(open_call, &with_source("#version 450\n)")).contains("no `main`"));
    let leaks = "#version 450\nlayout(row_major) uniform;\nvoid main() {}";
    assert_eq!(spirea::compile(leaks, &with_source("#version 450")).unwrap_err().kind(), ErrorKind::Unsupported);
}
