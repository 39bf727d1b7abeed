//! The binary under the name of spirv-cross.

use crate::sandbox::{Sandbox, TWO_STAGES, binary};

const RESOURCES: &str = "#version 450
    layout(set = 1, binding = 3) uniform sampler2D late;
    layout(binding = 7) uniform Tint { vec4 tint; };
    layout(binding = 1) uniform Idle { vec4 idle; };
    layout(binding = 2) uniform texture2D pair[2];
    layout(binding = 0) uniform sampler smooth_;
    layout(push_constant) uniform Push { vec2 at; };
    layout(location = 0) out vec4 color;
    void main() { color = tint + texture(sampler2D(pair[1], smooth_), at) + texture(late, at); }";

fn shimmed() -> Sandbox {
    let sandbox = Sandbox::new().file("a.frag", RESOURCES).file("two.spv", binary(TWO_STAGES));
    let sandbox =
        sandbox.file("b.vert", "#version 310 es\nlayout(location = 0) in vec4 p;\nvoid main() { gl_Position = p; }");
    sandbox.run("compile a.frag b.vert").exits(0);
    sandbox.run("shims bin").exits(0);
    sandbox
}

#[track_caller]
fn output(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.shell(&format!("bin/spirv-cross {arguments}")).exits(0).text().to_owned()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in:\n{text}"));
}

#[test]
fn glsl_has_the_version_of_the_source_unless_another_is_given() {
    let sandbox = shimmed();
    let versions = [("", "310 es"), ("--version 300", "300 es"), ("--no-es --version 330", "330"), ("-V", "4")];
    for (flags, version) in versions {
        assert!(output(&sandbox, &format!("b.vert.spv {flags}")).starts_with(&format!("#version {version}")));
    }
    sandbox.shell("bin/spirv-cross b.vert.spv --version 100").exits(1).complains("100es");
}

#[test]
fn a_position_is_changed_only_by_the_fix_up_flags() {
    let sandbox = shimmed();
    for target in ["", "--msl", "--hlsl --shader-model 50"] {
        let [plain, flipped, fixed] = ["", "--flip-vert-y", "--fixup-clipspace"]
            .map(|flag| output(&sandbox, &format!("b.vert.spv {target} {flag}")));
        let touches = |text: &str| [".y", ".w"].map(|component| text.contains(component));
        assert_eq!(touches(&plain), [false; 2], "{plain}");
        assert!(flipped.contains('-') && flipped != plain, "{flipped}");
        assert!(touches(&fixed)[1] && fixed != flipped, "{fixed}");
    }
}

#[test]
fn metal_indices_count_the_resources_that_are_used() {
    let sandbox = shimmed();
    let counted =
        ["tint [[buffer(0)]]", "[[buffer(1)]]", "late [[texture(0)]]", "pair [[texture(1)]]", "smooth_ [[sampler(1)]]"];
    assert_has(&output(&sandbox, "a.frag.spv --msl"), &counted);
    let kept = ["tint [[buffer(7)]]", "[[buffer(0)]]", "late [[texture(3)]]", "[[sampler(3)]]"];
    let source = RESOURCES.replace("binding = 2", "binding = 4");
    let sandbox = sandbox.file("a.frag", source);
    sandbox.run("compile a.frag").exits(0);
    assert_has(&output(&sandbox, "a.frag.spv --msl --msl-version 30000 --msl-decoration-binding"), &kept);
}

#[test]
fn a_texture_and_a_sampler_with_one_binding_each_take_an_index() {
    let sandbox = shimmed().file("a.frag", RESOURCES.replace("binding = 0", "binding = 2"));
    sandbox.run("compile a.frag").exits(0);
    assert_has(&output(&sandbox, "a.frag.spv --msl"), &["pair [[texture(1)]]", "smooth_ [[sampler(1)]]"]);
}

#[test]
fn one_entry_point_is_written() {
    let sandbox = shimmed();
    assert_has(&output(&sandbox, "two.spv"), &["0.25"]);
    assert_has(&output(&sandbox, "two.spv --stage frag --hlsl --shader-model 60"), &["0.75", " main("]);
    let renamed =
        output(&sandbox, "two.spv --msl --rename-entry-point second a_longer_name frag --entry a_longer_name");
    assert_has(&renamed, &["0.75", " a_longer_name("]);
    sandbox.shell("bin/spirv-cross two.spv --entry third").exits(1).complains("no such entry point");
}

#[test]
fn what_a_host_would_bind_wrongly_is_refused() {
    let sandbox = shimmed();
    let refused = [
        ("", "--glsl-emit-push-constant-as-ubo"),
        ("--hlsl", "--shader-model 50"),
        ("--msl --msl-version 20000", "2.0"),
        ("--msl --msl-argument-buffers", "`--msl-argument-buffers` is not supported"),
        ("--flatten-ubo", "`--flatten-ubo` is not supported"),
    ];
    for (flags, words) in refused {
        sandbox.shell(&format!("bin/spirv-cross a.frag.spv --output out {flags}")).exits(1).complains(words);
        assert!(!sandbox.path("out").exists());
    }
    let sandbox = sandbox.file("c.vert", "#version 460\nvoid main() { gl_Position = vec4(gl_DrawID); }");
    sandbox.run("compile c.vert").exits(0);
    sandbox.shell("bin/spirv-cross c.vert.spv --msl").exits(1).complains("does not bind");
}
