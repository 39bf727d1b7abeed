//! `spirea opt`, `spirea link`, and `-O` on the other commands.

use crate::sandbox::{COLOR, SHADER, Sandbox};

const VERTEX: &str = "#version 450
    layout(binding = 0) uniform Camera { mat4 view; float unused; };
    layout(binding = 1) uniform Fog { float density; };
    layout(location = 0) in vec4 position;
    layout(location = 0) out mat2 frame;
    layout(location = 2) out float fog;
    layout(location = 3) out Extra { float first; float second; };
    void main() { gl_Position = view * position; frame = mat2(position); fog = density; first = 1; second = fog; }";

/// It reads the second column of `frame`, and declares `fog` only.
const FRAGMENT: &str = "#version 450
    layout(constant_id = 7) const int TURNS = 1;
    layout(binding = 2) uniform sampler2D spare;
    layout(location = 1) in vec2 column;
    layout(location = 2) in float fog;
    layout(location = 0) out vec4 color;
    vec4 brighter(vec4 x) { return x + column.x; }
    void main() { color = vec4(0); for (int i = 0; i < TURNS; i++) color = brighter(color); }";

fn after(arguments: &str) -> String {
    let sandbox = Sandbox::new().file("a.frag", FRAGMENT);
    sandbox.run(&format!("{arguments} a.frag -o out.spv")).exits(0);
    sandbox.run("dis out.spv").exits(0).text().to_owned()
}

#[test]
fn each_command_optimises_only_when_it_should() {
    for (arguments, has_call) in [
        ("opt", false),
        ("opt -Os", false),
        ("opt -O0", true),
        ("compile", true),
        ("compile -O", false),
        ("compile -O -O0", true),
    ] {
        assert_eq!(after(arguments).contains("OpFunctionCall"), has_call, "{arguments}");
    }
    let sandbox = Sandbox::new().file("a.frag", FRAGMENT);
    let translation = sandbox.run("wgsl -O a.frag").exits(0);
    assert!(!translation.text().contains("brighter"));
}

#[test]
fn what_is_unused_goes_unless_it_is_preserved() {
    for (options, kept) in
        [("", [false, false]), ("--preserve-bindings", [true, false]), ("--preserve-interface", [true, true])]
    {
        let text = after(&format!("opt {options}"));
        assert_eq!(["%spare", "%fog"].map(|name| text.contains(name)), kept, "{options}");
    }
}

#[test]
fn names_and_lines_stay_unless_they_are_stripped() {
    let marks = ["OpName", "OpLine", "OpString"];
    assert_eq!(marks.map(|it| after("opt -g").contains(it)), [true; 3]);
    assert_eq!(marks.map(|it| after("opt -g -O0 --strip-debug").contains(it)), [false; 3]);
}

#[test]
fn a_constant_is_set_and_frozen() {
    let set = after("opt --spec-const 7=2");
    assert!(set.contains("OpSpecConstant %int 2") && set.contains("OpLoopMerge"));
    let frozen = after("opt --spec-const 7=2 --freeze-spec-const");
    assert!(!frozen.contains("SpecId") && !frozen.contains("OpLoopMerge"));
    assert_eq!(frozen.matches("OpFAdd").count(), 2);

    let sandbox = Sandbox::new().file("a.frag", FRAGMENT);
    for value in ["0.5", "0x80000000"] {
        sandbox.run(&format!("opt a.frag --spec-const 7={value}")).exits(1).complains("opt-specialization");
    }
    sandbox.run("opt a.frag --spec-const 7=many").exits(2).complains("is not a number");
}

#[test]
fn an_input_is_never_replaced() {
    let sandbox = Sandbox::with_modules(&["in/a.spv", "in/b.spv"]);
    for arguments in ["in/a.spv", "in", "in --out-dir in"] {
        sandbox.run(&format!("opt {arguments}")).exits(2).complains("would replace the input");
    }
    sandbox.run("link in -o in/b.spv").exits(2).complains("would replace the input");
}

#[test]
fn an_invalid_input_gets_the_validators_errors() {
    let sandbox =
        Sandbox::new().file("a.spvasm", "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpName %x \"x\"");
    sandbox.run("opt a.spvasm").exits(1).complains("undefined-id");
    assert_eq!(sandbox.files(), ["a.spvasm"]);
}

#[test]
fn linked_stages_lose_the_outputs_that_the_next_never_reads() {
    let sandbox = Sandbox::new().file("a.vert", VERTEX).file("a.frag", FRAGMENT).file("b.frag", COLOR);
    sandbox.run("opt --link a.frag a.vert").exits(0);
    let vertex = sandbox.run("dis a.vert.spv").exits(0);
    let names = ["%frame", "\"unused\"", "%fog", "%Fog", "%Extra"];
    assert_eq!(names.map(|name| vertex.text().contains(name)), [true, true, false, false, false]);
    sandbox.run("opt --link a.frag b.frag").exits(1).complains("cannot come directly after");
}

fn parts(prototype: &str, library: &str) -> Sandbox {
    let start = "#version 450\nlayout(binding = 0) buffer Data { float x; };\n";
    Sandbox::new()
        .file("main.comp", format!("{start}{prototype};\nvoid main() {{ x = float(f(x)); }}"))
        .file("library.comp", format!("{start}{library}"))
}

#[test]
fn a_library_is_linked_into_a_module_for_vulkan() {
    let sandbox = parts("float f(float a)", "float f(float a) { return a * x; }");
    sandbox.run("link --library --target-env vulkan1.2 main.comp library.comp -o whole.spv").exits(0);
    let whole = sandbox.run("dis whole.spv").exits(0);
    assert_eq!(["Linkage", "Binding 0", "OpTypeFloat"].map(|it| whole.text().matches(it).count()), [0, 1, 1]);

    sandbox.run("link --library --create-library main.comp library.comp -o whole.spv").exits(0);
    assert!(sandbox.run("dis whole.spv").exits(0).text().contains("\"f(float)\" Export"));
}

#[test]
fn a_mismatch_names_both_declarations() {
    let sandbox = parts("float f(float a)", "int f(float a) { return 1; }");
    let run = sandbox.run("link --library main.comp library.comp -o whole.spv").exits(1);
    run.complains("differ in the type of the result").complains("main.comp").complains("library.comp");
    sandbox.run("link --library main.comp -o whole.spv").exits(1).complains("no module exports \"f(float)\"");
    sandbox.run("link --library --allow-partial-linkage main.comp -o part.spv").exits(0);
    sandbox.run("link --library library.comp library.comp -o whole.spv").exits(1).complains("exported twice");
    assert_eq!(sandbox.files(), ["library.comp", "main.comp", "part.spv"]);
}

#[test]
fn globals_of_one_name_are_one_variable_and_must_agree() {
    let link = |in_main: &str, in_library: &str| {
        let sandbox =
            parts(&format!("{in_main};\nfloat f(float a)"), &format!("{in_library}; float f(float a) {{ return n; }}"));
        let run = sandbox.run("link --library main.comp library.comp -o whole.spv");
        (run, sandbox)
    };
    let (run, sandbox) = link("float n; void g() { n++; }\nfloat h()", "float n = 7.0");
    run.exits(0);
    assert!(sandbox.run("dis whole.spv").exits(0).text().contains("Private %float_7"));
    link("float n = 1.0; void g() { n++; }\nfloat h()", "float n = 7.0").0.exits(1).complains("their initializers");
}

#[test]
fn structs_of_one_shape_keep_their_names() {
    let library = "layout(binding = 1) buffer Other { float y; }; float f(float a) { return a * y; }";
    let sandbox = parts("float f(float a)", library);
    sandbox.run("link --library main.comp library.comp -o whole.spv").exits(0);
    let whole = sandbox.run("dis whole.spv").exits(0);
    assert!(["%Data 0 \"x\"", "%Other 0 \"y\""].iter().all(|name| whole.text().contains(name)));
}

#[test]
fn a_library_may_write_the_depth_but_not_read_the_workgroup_size() {
    let sandbox = Sandbox::new()
        .file("main.frag", "#version 450\nvoid f(); void main() { f(); }")
        .file("library.frag", "#version 450\nvoid f() { gl_FragDepth = 0.5; }")
        .file("library.comp", "#version 450\nlayout(local_size_x = 8) in; uint f() { return gl_WorkGroupSize.x; }");
    sandbox.run("link --library --target-env vulkan1.2 main.frag library.frag -o whole.spv").exits(0);
    sandbox.run("compile --library library.comp").exits(3).complains("gl_WorkGroupSize");
}

#[test]
fn an_input_that_is_passed_through_stays() {
    let source = "#version 450
        #extension GL_NV_geometry_shader_passthrough : require
        layout(triangles) in;
        layout(location = 0) in Inputs { layout(passthrough) vec2 uv; } inputs[];
        void main() {}";
    let sandbox = Sandbox::new().file("a.geom", source);
    sandbox.run("opt a.geom").exits(0);
    assert!(sandbox.run("dis a.geom.spv").exits(0).text().contains("%inputs = OpVariable"));
}

#[test]
fn each_entry_point_keeps_its_workgroup_size() {
    let sized = SHADER.replace("%void = ", "OpDecorate %size BuiltIn WorkgroupSize\n%void = ").replace(
        "%signature =",
        "%uint = OpTypeInt 32 0\n%uvec3 = OpTypeVector %uint 3\n%two = OpConstant %uint 2
        %size = OpConstantComposite %uvec3 %two %two %two\n%signature =",
    );
    let sandbox = Sandbox::new().file("a.spvasm", SHADER.replace("\"main\"", "\"other\"")).file("b.spvasm", sized);
    sandbox.run("link a.spvasm b.spvasm -o whole.spv").exits(0);
    let whole = sandbox.run("dis whole.spv").exits(0);
    let found = ["LocalSize 8 4 1", "LocalSize 2 2 2", "WorkgroupSize"].map(|it| whole.text().contains(it));
    assert_eq!(found, [true, true, false]);
}

#[test]
fn debug_symbols_keep_nothing_alive() {
    let source = "#version 450
        layout(binding = 0) uniform sampler2D maps[2];
        layout(binding = 1) uniform sampler2D spare;
        layout(location = 0) in float x;
        layout(location = 0) out vec4 color;
        vec4 look(sampler2D map, sampler2D unused) { return texture(map, vec2(x)); }
        void main() { double dead = x; color = look(maps[1], spare); }";
    let sandbox = Sandbox::new().file("a.frag", source);
    sandbox.run("compile -O -gV a.frag").exits(0);
    let text = sandbox.run("dis a.frag.spv").exits(0).stdout;
    let found = ["DebugInlinedAt", "Binding 1", "Float64"].map(|it| String::from_utf8_lossy(&text).contains(it));
    assert_eq!(found, [true, false, false]);
}
