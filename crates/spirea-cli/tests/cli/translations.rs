//! The files that `spirea msl`, `hlsl` and `glsl` write. `tests/targets` has the code in them.

use crate::sandbox::{COLOR, Sandbox, TWO_STAGES, binary};

const TARGETS: [(&str, &str); 3] = [("msl", "metal"), ("hlsl", "hlsl"), ("glsl", "glsl")];

#[test]
fn the_reflection_and_the_map_are_named_after_the_output() {
    for (target, extension) in TARGETS {
        let sandbox = Sandbox::new().file("a.frag", COLOR);
        sandbox.run(&format!("{target} a.frag -O --reflect --source-map --out-dir out")).exits(0);
        let names = ["", ".json", ".map"].map(|suffix| format!("out/a.frag.{extension}{suffix}"));
        assert_eq!(sandbox.files()[1..], names);
        assert!(sandbox.text(&names[2]).contains("../a.frag"));
    }
}

#[test]
fn a_translation_replaces_an_earlier_one_but_not_a_source_of_its_name() {
    for (target, extension) in TARGETS {
        let (command, output) = (format!("{target} a.frag --out-dir ."), format!("a.frag.{extension}"));
        let sandbox = Sandbox::new().file("a.frag", COLOR);
        sandbox.run(&command).exits(0);
        sandbox.run(&command).exits(0);
        let sandbox = sandbox.file(&output, "// By hand.");
        sandbox.run(&command).exits(2).complains("seems to be a source");
        assert_eq!(sandbox.text(&output), "// By hand.");
    }
}

#[test]
fn each_entry_point_gets_a_glsl_file() {
    let sandbox = Sandbox::new().file("a.spv", binary(TWO_STAGES));
    for options in ["", "--link"] {
        sandbox.run(&format!("glsl a.spv --out-dir out {options}")).exits(0);
        assert_eq!(sandbox.files(), ["a.spv", "out/a.first.vert.glsl", "out/a.second.frag.glsl"]);
        assert!(sandbox.text("out/a.first.vert.glsl").contains("0.25"));
        assert!(sandbox.text("out/a.second.frag.glsl").contains("0.75"));
    }
    sandbox.run("glsl a.spv").exits(3).complains("first").complains("second");
    sandbox.run("glsl a.spv --only second --out-dir one").exits(0);
    assert!(sandbox.text("one/a.glsl").contains("0.75"));
}

#[test]
fn the_name_of_an_entry_point_cannot_leave_the_folder() {
    let sandbox = Sandbox::new().file("a.spv", binary(&TWO_STAGES.replace("\"first\"", "\"/../../x\"")));
    sandbox.run("glsl a.spv --out-dir out").exits(0);
    assert_eq!(sandbox.files(), ["a.spv", "out/a._______x.vert.glsl", "out/a.second.frag.glsl"]);
}

#[test]
fn glsl_has_options_for_what_the_driver_or_the_host_does() {
    let source = "#version 450\n#extension GL_KHR_shader_subgroup_vote : require\nlayout(location = 0) out vec2 color;\n\
        void main() { color = subgroupAny(gl_FrontFacing) ? gl_PointCoord : vec2(0.0); }";
    let sandbox = Sandbox::new().file("a.frag", source);
    sandbox.run("glsl a.frag --subgroups --no-flip-point-coord -o a.glsl").exits(0);
    let text = sandbox.text("a.glsl");
    assert!(text.contains("#extension GL_KHR_shader_subgroup_vote : require"), "{text}");
    assert!(text.contains("gl_PointCoord") && !text.contains("1.0 -"), "{text}");
}
