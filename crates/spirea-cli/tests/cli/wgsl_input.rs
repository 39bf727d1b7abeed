//! WGSL as the input of each command.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const DRAW: &str = "@group(0) @binding(0) var<storage> corners: array<vec4f>;
@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return corners[i];
}
";

fn sandbox() -> Sandbox {
    Sandbox::new().file("a.wgsl", DRAW)
}

fn reflection(source: &str, options: &str) -> Value {
    let sandbox = Sandbox::new().file("a.wgsl", source);
    sandbox.run(&format!("wgsl a.wgsl --reflect -o out.wgsl {options}")).exits(0);
    assert_eq!(sandbox.text("out.wgsl"), source);
    serde_json::from_str(&sandbox.text("out.json")).unwrap()
}

#[test]
fn every_command_takes_a_wgsl_file() {
    let sandbox = sandbox();
    for command in [
        "compile",
        "val",
        "opt -O -o opt.spv",
        "link -o linked.spv",
        "wgsl",
        "msl",
        "hlsl",
        "glsl",
        "dis",
        "cfg",
        "reflect",
    ] {
        sandbox.run(&format!("{command} a.wgsl")).exits(0);
    }
    sandbox.run("val --target-env vulkan1.1 a.wgsl.spv").exits(0);
    sandbox.run("val --target-env vulkan1.3 opt.spv linked.spv").exits(0);
    sandbox.run("compile -E a.wgsl").exits(1).complains("no preprocessor");
    sandbox.run("val --target-env opengl4.5 a.wgsl").exits(0);
    sandbox.run("msl --target-env opengl4.5 a.wgsl").exits(3).complains("wgsl-target");
}

#[test]
fn from_wgsl_searches_folders_and_names_a_stream() {
    let sandbox = Sandbox::new().file("in/deep/a.wgsl", DRAW).file("in/b.frag", "not this");
    sandbox.run("compile --from wgsl in --out-dir out").exits(0);
    assert!(sandbox.files().contains(&"out/deep/a.wgsl.spv".to_owned()));
    sandbox.run_with_stdin("val --from wgsl -", DRAW).exits(0);
    sandbox.run_with_stdin("val -", DRAW).exits(1).complains("--from wgsl");
}

#[test]
fn val_needs_no_entry_point_and_reports_several_errors() {
    let sandbox = Sandbox::new().file("lib.wgsl", "fn f() {}").file("bad.wgsl", "const a: i32 = 0.5;\nconst b = c;\n");
    sandbox.run("val lib.wgsl").exits(0);
    sandbox.run("compile lib.wgsl").exits(3).complains("needs an entry point");
    sandbox.run("val bad.wgsl").exits(1).complains("bad.wgsl:1:16").complains("bad.wgsl:2:11");
}

#[test]
fn the_options_change_the_module() {
    let sandbox = sandbox();
    for (option, instruction, is_default) in [
        ("--unchecked", "OpArrayLength", true),
        ("--keep-y", "OpFNegate", true),
        ("--point-size", "PointSize", false),
        ("-g", "OpLine", false),
    ] {
        let has = |option| {
            sandbox.run(&format!("compile a.wgsl --emit assembly {option}")).exits(0).text().contains(instruction)
        };
        assert_eq!([has(""), has(option)], [is_default, !is_default], "{option}");
    }
}

#[test]
fn a_later_refusal_points_into_the_wgsl() {
    let source = "enable subgroups;\n@fragment fn main() {\n    if subgroupElect() { discard; }\n}";
    Sandbox::new().file("a.wgsl", source).run("hlsl a.wgsl --shader-model 5.0").exits(3).complains("a.wgsl:3:");
}

#[test]
fn a_round_trip_negates_y_twice() {
    let sandbox = sandbox();
    sandbox.run("compile a.wgsl --unchecked").exits(0);
    // The arrow before the result is no negation.
    let negations = |options| sandbox.run(&format!("wgsl {options}")).exits(0).text().matches('-').count() - 1;
    assert_eq!([negations("a.wgsl.spv") % 2, negations("a.wgsl --unchecked --no-flip-y") % 2], [0, 1]);
}

#[test]
fn the_reflection_has_the_layout_that_the_source_declares() {
    let source = "@group(1) @binding(0) var<storage, read_write> only_read: array<vec3f>;
        @group(1) @binding(1) var depths: texture_depth_2d;
        @group(1) @binding(2) var nearest: sampler;
        @group(1) @binding(3) var video: texture_external;
        @group(1) @binding(4) var screen: texture_storage_2d<bgra8unorm, write>;
        @group(1) @binding(5) var unused: sampler_comparison;
        var<immediate> shift: vec2f;
        fn depth(t: texture_depth_2d, s: sampler) -> f32 { return textureSample(t, s, shift); }
        @fragment fn step() -> @location(0) f32 { _ = video; _ = screen; return depth(depths, nearest) + only_read[0].x; }";
    let found = reflection(source, "--dynamic-offset 1:0");
    let entries = found["bindGroups"][1]["entries"].as_array().unwrap();
    let column = |field: &str| entries.iter().map(|it| it[field].clone()).collect::<Value>();
    assert_eq!(column("name"), json!(["only_read", "depths", "nearest", "video", "screen", "unused"]));
    assert_eq!(column("visibility"), json!([2, 2, 2, 2, 2, 0]));
    assert_eq!(entries[0]["buffer"], json!({ "type": "storage", "hasDynamicOffset": true, "minBindingSize": 16 }));
    assert_eq!([&entries[2]["sampler"]["type"], &entries[5]["sampler"]["type"]], ["non-filtering", "comparison"]);
    assert_eq!(entries[3]["externalTexture"], json!({}));
    assert_eq!((&found["entryPoints"][0]["name"], &found["immediateSize"]), (&json!("step"), &json!(8)));
    assert_eq!(found["requiredFeatures"], json!(["bgra8unorm-storage"]));
}

#[test]
fn the_reflection_has_the_keys_of_overrides_and_what_their_defaults_need() {
    let source = "override width = 300u; @id(0) override count = width * 20;
        var<workgroup> tile: array<f32, count>;
        @group(0) @binding(0) var<uniform> close: array<f32, 2>;
        @compute @workgroup_size(width) fn main() { let all = &tile; all[0] = close[1]; }";
    let found = reflection(source, "");
    let overrides = found["overrides"].as_array().unwrap().iter().map(|it| json!([it["key"], it["default"]]));
    assert_eq!(overrides.collect::<Value>(), json!([["0", 6000.0], ["width", 300.0]]));
    assert_eq!(found["entryPoints"][0]["workgroupSize"], json!([300, 1, 1]));
    assert_eq!(found["requiredLimits"]["maxComputeWorkgroupStorageSize"], 24_000);
    assert_eq!(found["languageFeatures"], json!(["pointer_composite_access", "uniform_buffer_standard_layout"]));
}

#[test]
fn an_option_that_changes_the_shader_has_it_translated() {
    let moved = sandbox().run("wgsl a.wgsl --group 0=2").exits(0);
    assert!(moved.text().contains("@group(2) @binding(0)"));
}

#[test]
fn warnings_can_be_hidden_or_denied() {
    let sandbox = Sandbox::new().file("a.wgsl", "override n: u32; @compute @workgroup_size(n) fn main() {}");
    sandbox.run("compile a.wgsl").exits(0).complains("wgsl-needs-host");
    sandbox.run("compile --deny-warnings a.wgsl").exits(1).complains("error[wgsl-needs-host]");
    assert_eq!(sandbox.run("compile -w a.wgsl").exits(0).stderr, "");
}

#[test]
fn a_byte_order_mark_is_an_error() {
    Sandbox::new().file("a.wgsl", "\u{feff}const a = 1;").run("val a.wgsl").exits(1).complains("byte order mark");
}

#[test]
fn entry_points_that_share_a_slot_have_one_layout_or_must_be_chosen() {
    let source = |other: &str| {
        format!(
            "@group(0) @binding(0) var<uniform> a: vec4f;
            @group(0) @binding(0) {other};
            @group(0) @binding(1) var s: sampler;
            @compute @workgroup_size(1) fn first() {{ _ = a; }}
            @compute @workgroup_size(1) fn second() {{ _ = b; _ = s; }}"
        )
    };
    let entries = |source: &str, options| reflection(source, options)["bindGroups"][0]["entries"].take();
    assert_eq!(entries(&source("var<uniform> b: mat4x4f"), "")[0]["buffer"]["minBindingSize"], 0);

    let source = source("var b: texture_2d<f32>");
    let sandbox = Sandbox::new().file("a.wgsl", &source);
    sandbox.run("wgsl a.wgsl").exits(0);
    sandbox.run("wgsl a.wgsl --reflect -o out.wgsl").exits(3).complains("`a` and `b`").complains("--only");
    assert_eq!(entries(&source, "--only first").as_array().unwrap().len(), 1);
    assert_eq!(entries(&source, "--only second")[0]["name"], "b");
}
