//! `spirea build`.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TWO_STAGES, binary};

const VERTEX: &str = "#version 450
#include <scale.glsl>
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 tint;
layout(location = 1) out vec4 unread;
void main() { gl_Position = position * SCALE; tint = position; unread = position * 0.375; }";

const FRAGMENT: &str = "#version 450
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D idle;
void main() { color = tint * LIGHTS; }";

const COMPUTE: &str = "#version 450\nlayout(binding = 0) buffer B { float x; };\nvoid main() { x *= N; }";

const WHOLE: &str = "outDir = 'build'
sourceDir = 'shaders'
includeDirs = ['lib']
defines = { N = 0.25, LIGHTS = 1 }
optimize.level = 'speed'

[targets]
vulkan.spirv = {}
web.wgsl = { sourceMap = true }
ios.msl = { platform = 'ios' }
d3d.hlsl = {}
webgl.glsl = { version = '300es' }

[[shaders]]
sources = ['lit.vert', 'lit.frag']
link = true
variants = { plain = {}, large = { LARGE = true } }
permute.LIGHTS = [2, 7]

[[shaders]]
sources = ['post']
targets = ['vulkan']";

fn project(manifest: &str) -> Sandbox {
    Sandbox::new()
        .file("spirea.toml", manifest)
        .file("shaders/lit.vert", VERTEX)
        .file("shaders/lit.frag", FRAGMENT)
        .file("shaders/post/deep/blur.comp", COMPUTE)
        .file("lib/scale.glsl", "#ifdef LARGE\n#define SCALE 625.0\n#else\n#define SCALE 125.0\n#endif")
}

/// A manifest with one target, for these keys of one group.
fn manifest(group: &str) -> String {
    format!("sourceDir = 'shaders'\ndefines.N = 2\ntargets.gl.glsl = {{}}\n[[shaders]]\n{group}")
}

fn json_in(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.text(name)).unwrap()
}

#[test]
fn every_variant_is_written_for_every_target() {
    let sandbox = project(WHOLE);
    sandbox.run("build").exits(0);
    let index = json_in(&sandbox, "build/index.json");
    let shaders = index["shaders"].as_array().unwrap();
    assert_eq!(shaders.len(), 9);
    assert_eq!(shaders[2]["variant"], "large.LIGHTS-7");
    assert_eq!(shaders[2]["defines"], json!({ "LARGE": "1", "LIGHTS": "7" }));
    let blur = ["vulkan/post/deep/blur.comp.spv", "vulkan/post/deep/blur.comp.spv.json"];
    assert_eq!(shaders[8], json!({ "source": "post/deep/blur.comp", "outputs": { "vulkan": blur } }));

    let listed = shaders.iter().flat_map(|it| it["outputs"].as_object().unwrap().values());
    let mut listed: Vec<_> = listed.flat_map(|it| it.as_array().unwrap()).map(|it| it.as_str().unwrap()).collect();
    listed.extend(["index.d", "index.json"]);
    listed.sort_unstable();
    let files = sandbox.files();
    let mut written: Vec<_> = files.iter().filter_map(|it| it.strip_prefix("build/")).collect();
    written.sort_unstable();
    assert_eq!(written, listed);
    assert_eq!(written.len(), 8 * 11 + 4);

    for (target, extension) in [("web", "wgsl"), ("ios", "metal"), ("d3d", "hlsl"), ("webgl", "glsl")] {
        let code = |variant, name| sandbox.text(&format!("build/{target}/{variant}/{name}.{extension}"));
        assert!(
            code("large.LIGHTS-2", "lit.vert").contains("625") && code("plain.LIGHTS-2", "lit.vert").contains("125")
        );
        assert!(code("plain.LIGHTS-7", "lit.frag").contains("7.0"));
        assert!(!code("plain.LIGHTS-7", "lit.vert").contains("0.375"), "the unread varying stays");
    }
    let reflection = json_in(&sandbox, "build/vulkan/plain.LIGHTS-2/lit.frag.spv.json");
    assert_eq!(reflection["descriptors"][0]["binding"], 1);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let [one, four] = ["-j 1", "-j 4"].map(|threads| {
        let sandbox = project(WHOLE);
        let report = sandbox.run(&format!("build --format json {threads}")).exits(0).lines();
        (report, sandbox.files().iter().map(|name| sandbox.bytes(name)).collect::<Vec<_>>())
    });
    assert!(one == four);
    assert_eq!(one.0[0]["variant"], "large.LIGHTS-2");
    assert_eq!(one.0[0]["outputs"][0], "build/d3d/large.LIGHTS-2/lit.vert.hlsl");
}

#[test]
fn the_depfile_has_all_that_was_read_or_searched() {
    let sandbox = project(WHOLE);
    sandbox.run("build --out-dir there").exits(0);
    let rule = "there/index.json: spirea.toml shaders/post shaders/post/deep lib/scale.glsl shaders/lit.frag \
        shaders/lit.vert shaders/post/deep/blur.comp\n";
    assert_eq!(sandbox.text("there/index.d"), rule);
    sandbox.run("build --depfile shaders/lit.frag").exits(2).complains("would replace the input");
    assert_eq!(sandbox.text("shaders/lit.frag"), FRAGMENT);
}

#[test]
fn only_files_that_change_are_replaced() {
    let sandbox = project(&manifest("sources = ['post']\npermute.N = [2, 'M']\ndefines.M = 3"));
    let outputs = ["2", "M"].map(|it| sandbox.path(&format!("out/gl/N-{it}/post/deep/blur.comp.glsl")));
    sandbox.run("build").exits(0);
    for path in &outputs {
        fs::File::options().write(true).open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let changed = sandbox.text("spirea.toml").replace("M = 3", "M = 4");
    let sandbox = sandbox.file("spirea.toml", changed);
    sandbox.run("build").exits(0);
    assert_eq!(outputs.map(|it| it.metadata().unwrap().modified().unwrap() == std::time::UNIX_EPOCH), [true, false]);
}

#[test]
fn a_mistake_is_shown_once_and_the_other_variants_are_built() {
    let sandbox = project(&manifest("sources = ['post']\npermute = { N = [2, 'lost'], OTHER = [0, 1] }"));
    let run = sandbox.run("build").exits(1).complains("blur.comp:3:").complains("in the variant `N-lost.OTHER-0`");
    assert_eq!(run.stderr.matches("error[").count(), 1);
    assert!(sandbox.path("out/gl/N-2.OTHER-1/post/deep/blur.comp.glsl").exists());
    assert!(!sandbox.path("out/index.json").exists());
    assert_eq!(sandbox.run("build --format json").column("status"), ["ok", "ok", "invalid", "invalid"]);
}

#[test]
fn a_refusal_names_its_target_and_leaves_the_shader_unwritten() {
    let sandbox = project(&WHOLE.replace("targets = ['vulkan']", ""));
    sandbox.run("build").exits(3).complains("for the target `webgl`");
    assert!(!sandbox.path("build/vulkan/post").exists());
}

#[test]
fn a_module_gives_a_file_of_glsl_for_each_entry_point() {
    let sandbox = project(&manifest("sources = ['two.spv']")).file("shaders/two.spv", binary(TWO_STAGES));
    sandbox.run("build").exits(0);
    assert_eq!(sandbox.files().iter().filter(|it| it.starts_with("out/gl/two.") && it.ends_with(".glsl")).count(), 2);
}

#[test]
fn wgsl_is_found_in_a_folder_and_has_options_of_its_own() {
    let shader = "@group(0) @binding(0) var<storage, read_write> a: array<u32, 4>;
        @compute @workgroup_size(1) fn main() { a[a[0]] = 1; }";
    for is_checked in [true, false] {
        let text = format!("wgslCompiler.boundsChecks = {is_checked}\n{}", manifest("sources = ['post']"));
        let sandbox = project(&text).file("shaders/post/a.wgsl", shader);
        sandbox.run("build").exits(0);
        assert_eq!(sandbox.text("out/gl/post/a.wgsl.glsl").contains("min("), is_checked);
    }
}

#[test]
fn outputs_among_the_sources_are_neither_read_nor_put_over_one() {
    let text = "outDir = '.'\ndefines.N = 2\ntargets.gl.glsl = {}\n[[shaders]]\nsources = ['.']";
    let sandbox = Sandbox::new().file("spirea.toml", text).file("a.comp", COMPUTE);
    sandbox.run("build").exits(0);
    let files = sandbox.files();
    sandbox.run("build").exits(0);
    assert_eq!(sandbox.files(), files);

    let sandbox = sandbox.file("gl/a.comp.glsl", COMPUTE);
    sandbox.run("build").exits(2).complains("spirea did not write that file");
    let sandbox = sandbox.file("spirea.toml", text.replace("['.']", "['gl/a.comp.glsl']"));
    sandbox.run("build").exits(1).complains("among a target's outputs");
    assert_eq!(sandbox.text("gl/a.comp.glsl"), COMPUTE);
}

#[test]
fn a_faulty_manifest_is_refused_at_its_place() {
    let many = (0..70).map(|it| format!("permute.M{it} = [0, 1]\n")).collect::<String>();
    let faults = [
        ("source = ['post']", "5:1", "unknown field `source`"),
        ("sources = [", "5:12", "expected"),
        ("sources = []", "5:11", "name a file or a folder"),
        ("sources = ['post', '*.frag']", "5:20", "name a folder"),
        ("sources = ['../lib']", "5:12", "inside `sourceDir`"),
        ("sources = ['post', './post/deep']", "5:11", "two shaders would be written as"),
        ("sources = ['post']\ntargets = ['metal']", "6:12", "`targets` has no `metal`"),
        ("sources = ['post']\nname = '../up'", "6:8", "names a folder"),
        ("sources = ['post']\npermute.N = []", "6:13", "give the macro a value"),
        ("sources = ['post']\ndefines.N = [1]", "6:13", "a string, a number or a Boolean"),
        ("sources = ['post']\ncompiler.targetEnv = 'vulkan9'", "6:22", "vulkan9"),
        (&format!("sources = ['post']\n{many}"), "5:11", "past the limit"),
    ];
    for (group, place, words) in faults {
        let sandbox = project(&manifest(group));
        sandbox.run("build").exits(1).complains(&format!("spirea.toml:{place}")).complains(words);
        assert!(!sandbox.path("out").exists());
    }
    Sandbox::new().run("build").exits(2).complains("spirea.toml");
}

#[test]
fn a_manifest_as_people_save_it_builds_the_same() {
    let windows = format!("\u{feff}{}", WHOLE.replace('\n', "\r\n").replace("['post']", r"['.\post']"));
    let saved = [WHOLE.into(), windows.clone().into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    let indices = saved.map(|bytes: Vec<u8>| {
        let sandbox = project("").file("spirea.toml", bytes);
        sandbox.run("build").exits(0);
        sandbox.text("build/index.json")
    });
    assert!(indices.iter().all(|it| *it == indices[0]));
}

#[test]
fn paths_start_at_the_manifest_and_options_reach_each_step() {
    let text = "compiler.targetEnv = 'vulkan1.3'
        optimize = { specConstants = { 3 = 625 }, freezeSpecConstants = true }
        targets.web.wgsl = { entryPoints = ['main'], specConstants = { 9 = 1 } }
        targets.vk.spirv = {}
        shaders = [{ sources = ['a.comp'], name = 'kernels' }]";
    let shader = COMPUTE.replace("void", "layout(constant_id = 3) const int N = 1;\nvoid");
    let sandbox = Sandbox::new().file("game/all.toml", text).file("game/a.comp", shader);
    sandbox.run("build game/all.toml").exits(0).complains("the id 9");
    assert!(sandbox.text("game/out/web/kernels/a.comp.wgsl").contains("625"));
    assert_eq!(sandbox.bytes("game/out/vk/kernels/a.comp.spv")[4..8], [0, 6, 1, 0]);
}
