//! The test must fail when a translation is wrong, and go on when a module hangs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Runs the test on `shaders`, which are names and the text after `#version`. Gives its exit status and its output.
fn run(name: &str, shaders: &[(&str, &str)], arguments: &[&str]) -> (Option<i32>, String) {
    let sources: Vec<_> = shaders.iter().map(|&(file, text)| (file, format!("#version 450\n{text}"))).collect();
    run_sources(name, &sources, arguments)
}

fn run_sources(name: &str, sources: &[(&str, String)], arguments: &[&str]) -> (Option<i32>, String) {
    let work: PathBuf = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let inputs = work.join("inputs");
    fs::create_dir_all(&inputs).unwrap();
    for (file, text) in sources {
        fs::write(inputs.join(file), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_gpu-test"));
    let output = command.arg("--verbose").arg("--work").arg(&work).args(arguments).arg(inputs).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Each has the literal 0.625 on the way to a different kind of result.
const SHADERS: &[(&str, &str)] = &[
    ("buffer.comp", "layout(binding = 0) buffer B { float x; }; void main() { x *= 0.625; }"),
    (
        "image.comp",
        "layout(binding = 0, rgba8) uniform writeonly image3D volume;
        void main() { imageStore(volume, ivec3(3), vec4(0.625)); }",
    ),
    ("position.vert", "layout(location = 0) in vec4 p; void main() { gl_Position = vec4(p.xy, p.z * 0.625, 1); }"),
    (
        "varying.vert",
        "layout(location = 0) in vec4 p; layout(location = 9) out vec3 v;
        void main() { gl_Position = p; v = vec3(p.xy, 0.625); }",
    ),
    (
        "color.frag",
        "layout(location = 0) in vec4 v; layout(location = 2) out vec4 c; void main() { c = vec4(v.xyz, v.w * 0.625); }",
    ),
    ("depth.frag", "layout(location = 0) in float v; void main() { gl_FragDepth = v * 0.625; }"),
    ("discard.frag", "layout(location = 0) in float v; void main() { if (v > 0.625) discard; }"),
];

/// The options for WebGPU, and for OpenGL.
const APIS: [&[&str]; 2] = [&[], &["--opengl"]];

#[test]
fn right_translations_pass() {
    for api in APIS {
        let (status, output) = run("right", SHADERS, &[api, &["--require-all"]].concat());
        assert_eq!(status, Some(0), "{output}");
    }
}

#[test]
fn a_wrong_literal_shows_in_every_kind_of_result() {
    for api in APIS {
        let (status, output) = run("wrong", SHADERS, &[api, &["--edit", "0.625", "0.6"]].concat());
        assert_eq!(status, Some(1), "{output}");
        for (name, _) in SHADERS {
            assert!(output.contains(&format!("differs {name}")), "{output}");
        }
    }
}

#[test]
fn wgsl_that_dawn_rejects_fails() {
    let (status, output) = run("rejected", &SHADERS[..1], &["--edit", "0.625", "true"]);
    assert!(status == Some(1) && output.contains("failed  buffer.comp"), "{output}");
}

#[test]
fn a_hang_ends_only_its_own_module() {
    // lavapipe ends any one loop after a while, so it takes several to hang.
    let search = "layout(binding = 0) buffer B { uint x; };
        void main() { while (x != 76) while (x != 76) while (x != 76) x = (x + 1) % 77; }";
    let arguments = ["--timeout", "20", "--edit", "77", "5"];
    let (status, output) = run("hang", &[("a-search.comp", search), SHADERS[0]], &arguments);
    assert!(output.contains("a-search.comp: no result in time") && output.contains("same    buffer.comp"), "{output}");
    assert_eq!(status, Some(1), "{output}");
}

#[test]
fn a_difference_from_an_undefined_value_is_told_apart() {
    let shader = "layout(location = 0) out vec4 c; void main() { float unset; c = vec4(unset + 1); }";
    let (status, output) = run("undefined", &[("undefined.frag", shader)], &[]);
    assert!(status == Some(0) && output.contains("undefined.frag: only once the undefined values"), "{output}");
}

#[test]
fn a_statement_that_does_not_hold_fails() {
    let double = "layout(binding = 0) buffer B { uint x; float y; }; void main() { x *= 2; y *= 2; }";
    let cases = [
        ("Expect: 0 = 6 1.0", None),
        ("Expect: 0 = 7 1.0", Some("value 0 is 6, not 7")),
        ("Expect: 0 = _ 1.001", Some("value 1 is 1, not 1.001")),
        ("Refused: point-size", Some("the translation is not refused")),
        ("Pipeline: fails", Some("the pipeline is created")),
    ];
    for (statement, fault) in cases {
        let source = format!("// Given: 0 = 3 0.5\n// {statement}\n#version 450\n{double}");
        let (status, output) = run_sources("stated", &[("double.comp", source)], &["--stated"]);
        assert_eq!(status, Some(fault.is_some().into()), "{output}");
        assert!(output.contains(fault.unwrap_or("1 of 1 runs")), "{output}");
    }
}
