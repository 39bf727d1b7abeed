//! One-line shaders on either side of a rule, with the code of the diagnostic that each gets.

use spirea_glsl_in::{Options, compile};
use spirea_spirv::TargetEnv;

/// A stage's extension and a version, the global declarations, the body of `main`, and the code less `glsl-`.
type Case = (&'static str, &'static str, &'static str, &'static str);

const SILENT: &str = "";

fn check(cases: &[Case]) {
    for &(header, globals, body, expected) in cases {
        let (stage, version) = header.split_once(' ').unwrap();
        let mut options = Options::default();
        options.file_name = Some(format!("a.{stage}"));
        options.target_env = TargetEnv::Vulkan1_3;
        options.auto_map_bindings = true;
        options.auto_map_locations = true;
        let source = format!("#version {version}\n{globals}\nvoid main() {{ {body} }}");
        let found = compile(&source, &options).map_or_else(|errors| errors, |compiled| compiled.warnings);
        let code = found.first().map_or(SILENT, |first| first.code.name.trim_start_matches("glsl-"));
        assert_eq!(code, expected, "{source}\n{found:#?}");
    }
}

#[test]
fn the_limits_of_the_device_are_those_of_the_constants() {
    check(&[
        ("comp 450", "layout(local_size_x = 1024, local_size_z = 64) in;", "", SILENT),
        ("comp 450", "layout(local_size_z = 65) in;", "", "layout"),
        ("geom 450", "layout(points) in; layout(points, max_vertices = 257) out;", "", "layout"),
        ("task 450", "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 129) in;", "", "layout"),
        ("vert 450", "", "gl_ClipDistance[7] = 1;", SILENT),
        ("vert 450", "", "gl_ClipDistance[8] = 1;", "array-size"),
        ("frag 450", "in float gl_CullDistance[9];", "", "array-size"),
        ("vert 450", "layout(xfb_offset = 252) out float f;", "", SILENT),
        ("vert 450", "layout(xfb_offset = 256) out float f;", "", "layout"),
        ("vert 450", "layout(xfb_stride = 260) out;", "", "layout"),
        ("frag 450", "layout(location = 32) out vec4 color;", "", "slot"),
    ]);
}

#[test]
fn a_version_has_only_its_own_features() {
    check(&[
        ("vert 460", ";", "", SILENT),
        ("vert 450", "void f() {};", "", "unavailable"),
        ("vert 420", "out flat vec4 a;", "", SILENT),
        ("vert 400", "invariant flat centroid out highp vec4 a;", "", SILENT),
        ("vert 400", "out flat vec4 a;", "", "unavailable"),
        ("vert 400", "void f(in const float a) {}", "", "unavailable"),
        ("vert 400", "vec3 v;", "v.length();", "unavailable"),
        ("vert 150", "", "floatBitsToInt(1.0);", "unavailable"),
        ("vert 310 es", "layout(location = 1 + 1) out float f;", "", "unavailable"),
        ("vert 320 es", "out B { float a; } b[2][2];", "", "unavailable"),
        ("vert 310 es", "float sin;", "", "redeclared"),
        ("vert 310 es", "", "float sin;", SILENT),
        ("frag 310 es", "out lowp vec4 a, b;", "", "slot"),
        ("vert 450", "", "\"text\";", "unavailable"),
    ]);
}

#[test]
fn a_built_in_is_declared_again_only_for_a_purpose_and_before_its_use() {
    check(&[
        ("vert 450", "in int gl_VertexIndex;", "", "reserved"),
        ("vert 450", "out vec4 gl_Position;", "", "reserved"),
        ("frag 450", "out int gl_SampleMask[1];", "", SILENT),
        ("frag 450", "flat in vec4 gl_FragCoord;", "", "qualifier"),
        ("frag 310 es", "out highp float gl_FragDepth;", "", "unavailable"),
        ("frag 450", "void f() { gl_FragDepth = 1; } out float gl_FragDepth;", "", "redeclared"),
        ("frag 450", "in vec4 gl_FragCoord; vec4 v = gl_FragCoord; in vec4 gl_FragCoord;", "", SILENT),
        ("vert 450", "void f() { gl_Position = vec4(1); } invariant gl_Position;", "", "qualifier"),
        ("vert 450", "void f() { gl_PointSize = 1; } invariant gl_Position; precise gl_Position;", "", SILENT),
        ("vert 450", "uniform U { float gl_a; } u;", "", "reserved"),
        ("vert 450", "void f(float gl_a);", "", "reserved"),
    ]);
}

#[test]
fn an_array_of_specialized_length_is_only_passed_as_a_whole() {
    let arrays = "layout(constant_id = 0) const int n = 2; float a[n], b[n]; void f(inout float x[n]) {}";
    check(&[
        ("vert 450", arrays, "f(a);", SILENT),
        ("vert 450", arrays, "a = b;", "operands"),
        ("vert 450", arrays, "a == b;", "operands"),
        ("vert 450", arrays, "float c[n] = a;", "operands"),
    ]);
}

#[test]
fn declarations_keep_to_the_grammar_and_agree() {
    check(&[
        ("vert 450", "int, a;", "a = 1;", SILENT),
        ("vert 450", "[[inline]] int a;", "", "syntax"),
        ("vert 450", "", "[[unroll]] int a;", "syntax"),
        ("frag 450", "invariant in float;", "", "qualifier"),
        ("comp 450", "coherent shared float a;", "", "qualifier"),
        ("vert 450", "void f(layout(rgba8) float a) {}", "", "layout"),
        ("vert 450", "void f(const float a); void f(float a) {}", "", "redeclared"),
        ("geom 450", "in float a[]; float f(int i) { return a[i]; }", "", "array-size"),
    ]);
}

#[test]
fn the_types_of_extensions_have_only_their_own_operations() {
    let narrow = "#extension GL_EXT_shader_16bit_storage : require\nbuffer B { uint16_t at; int a[2]; };";
    let brain = "#extension GL_EXT_bfloat16 : require\nbfloat16_t b;";
    let non_uniform = "#extension GL_EXT_nonuniform_qualifier : require\nint a;";
    check(&[
        ("comp 450", narrow, "a[uint(at)] = 1;", SILENT),
        ("comp 450", narrow, "a[at] = 1;", "unavailable"),
        ("comp 450", brain, "float f = b; f += b;", SILENT),
        ("comp 450", brain, "b * b;", "operands"),
        ("comp 450", brain, "bool(b);", "constructor"),
        ("comp 450", "#extension GL_EXT_long_vector : require\nvector<int, 5> v;", "v.x;", "index"),
        ("comp 450", non_uniform, "nonuniformEXT(a) = 1;", "access"),
        ("comp 450", non_uniform, "struct S { nonuniformEXT int m; };", "qualifier"),
    ]);
}

#[test]
fn only_a_read_that_no_write_can_precede_is_reported() {
    let globals = "int n; void set(out int a) { a = 1; } void change(inout int a) {}";
    let bodies = [
        ("int a; n = a;", "unset"),
        ("int a; a++;", "unset"),
        ("int a; a = a + 1;", "unset"),
        ("int a[2]; n = a[n]; a[0] = 1;", "unset"),
        ("int a, list[2]; list[a] = 1;", "unset"),
        ("int a; if (n > 0) n = a; a = 1;", "unset"),
        ("for (int i; i < 4; i++) {}", "unset"),
        ("int sum; while (n-- > 0) if (n > 2) sum += n;", "unset"),
        ("int a; while (n-- > 0) { n -= a; if (n > 2) a = 1; }", "unset"),
        ("int a; if (n > 0) a = 1; n = a;", SILENT),
        ("int a; set(a); n = a;", SILENT),
        ("int a; change(a);", SILENT),
        ("ivec2 a; a.x = 1; n = a.y;", SILENT),
        ("int a[2]; n = a.length();", SILENT),
        ("int a, list[2]; list[a = 0] = a;", SILENT),
        ("int last; for (int i = 0; i < 4; i++) { if (i > 0) n += last; last = i; }", SILENT),
        ("int last; for (int i = 0; i < 4; i++) last = i > 0 ? last + n : n;", SILENT),
        ("int last; for (int i = 0; i < 4; last = i++) { if (i == 0) continue; n += last; }", SILENT),
        ("int last; for (int i = 0; i < 4; i++) { if (i == 0 || last > 1) last = i; }", SILENT),
        ("int last; for (int i = 0; i < 4; i++) { for (int j = 0; j < i; j++) n += last; last = i; }", SILENT),
        ("int a; for (int i = 0; i < 2; i++) switch (i) { case 1: n = a; case 0: a = 1; }", SILENT),
        ("int step; for (int i = 0; i < 4; i += step) step = n;", SILENT),
    ];
    check(&bodies.map(|(body, code)| ("comp 450", globals, body, code)));
}
