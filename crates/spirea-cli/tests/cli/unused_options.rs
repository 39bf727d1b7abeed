//! Options of `wgsl` that apply to nothing.

use crate::sandbox::{COLOR, Sandbox};

const RESOURCES: &str = "#version 450
layout(location = 0) out vec4 color;
layout(set = 0, binding = 1) uniform sampler2D one;
layout(set = 1, binding = 0) uniform sampler2D three[3];
layout(set = 1, binding = 2) buffer B { float x[]; };
layout(constant_id = 1) const float F = 1.0;
void main() { color = texture(one, vec2(F)) + texture(three[1], vec2(0)) + x[0]; }";

const OTHERS: &str = "#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(push_constant) uniform P { int index; };
layout(set = 2, binding = 0) uniform sampler2D many[];
layout(set = 2, binding = 1) uniform writeonly image2D unused;
void main() { gl_Position = textureLod(many[index], vec2(gl_DrawID), 0); }";

fn folder() -> Sandbox {
    Sandbox::new().file("in/a.frag", RESOURCES).file("in/b.vert", OTHERS).file("in/c.frag", COLOR)
}

/// The messages of the warnings about options, with the index of the JSON line of each.
#[track_caller]
fn warnings(sandbox: &Sandbox, arguments: &str, status: i32) -> Vec<(usize, String)> {
    let lines = sandbox.run(&format!("wgsl --format json {arguments}")).exits(status).lines();
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        for it in line["diagnostics"].as_array().into_iter().flatten().filter(|it| it["code"] == "unused-option") {
            assert_eq!(it["severity"], "warning");
            found.push((index, it["message"].as_str().unwrap().to_owned()));
        }
    }
    found
}

#[test]
fn each_is_named_with_its_reason() {
    let sandbox = folder();
    for (option, reason) in [
        ("--slot 0:9=2:0", "no input has a descriptor at set 0, binding 9"),
        ("--slot 1:0:3=2:0", "the descriptor 1:0 is not an array with an element 3"),
        ("--slot 1:2:sampler=2:0", "the descriptor 1:2 is not one with a sampler"),
        ("--slot 1:2:non-filtering=2:0", "the descriptor 1:2 is not one with a sampler"),
        ("--slot push-constants=2:0", "no input has push constants"),
        ("--slot draw-parameters=2:0", "no input has a use for draw parameters"),
        ("--group 7=1", "no input has a descriptor in set 7"),
        ("--depth 1:2", "the descriptor 1:2 is not a sampled texture"),
        ("--unfilterable 1:2", "the descriptor 1:2 is not a sampled texture"),
        ("--dynamic-offset 0:1", "the descriptor 0:1 is not a buffer"),
        ("--array-length 1:0=8", "the descriptor 1:0 is not an array without a length"),
        ("--storage-format 0:1=r32float", "the descriptor 0:1 is not a storage image without a format"),
        ("--storage-format r32float", "no input has a storage image without a format"),
        ("--spec-const 9=2", "no input has a specialization constant with the id 9"),
        ("--only mian", "no input has an entry point of that name"),
    ] {
        let expected = [(0, format!("`{option}` has no effect: {reason}"))];
        assert_eq!(warnings(&sandbox, &format!("in/a.frag --only main {option}"), 0), expected);
    }
}

#[test]
fn one_input_of_a_folder_is_enough() {
    let options = "--only main --spec-const 1=2 --group 1=3 --slot 1:0:2:sampler=0:7 --slot push-constants=0:8 \
        --slot draw-parameters=0:9 --slot 2:0:1=0:10 --unfilterable 0:1 --dynamic-offset 1:2 --array-length 2:0=2 \
        --storage-format r32float";
    assert_eq!(warnings(&folder(), &format!("--from glsl in {options}"), 0), []);
}

#[test]
fn a_run_warns_once_at_its_end() {
    let sandbox = folder();
    let expected = |index| [(index, "`--group 7=1` has no effect: no input has a descriptor in set 7".to_owned())];
    let options = "--array-length 2:0=2 --group 7=1";
    assert_eq!(warnings(&sandbox, &format!("--from glsl in -j 3 {options}"), 0), expected(2));
    assert_eq!(warnings(&sandbox, &format!("--link in/b.vert in/c.frag {options}"), 0), expected(1));
    let run = sandbox.run(&format!("wgsl --from glsl in --out-dir out {options}")).exits(0);
    assert_eq!(run.stderr.matches("warning[unused-option]: `--group 7=1`").count(), 1, "{}", run.stderr);
}

#[test]
fn an_option_may_be_meant_for_an_input_that_is_invalid() {
    let sandbox = folder().file("in/d.frag", "#version 450\nnonsense");
    assert_eq!(warnings(&sandbox, "in/a.frag in/d.frag --group 7=1", 1), []);
}
