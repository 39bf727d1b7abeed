//! The forms that `spirea compile` writes, and the options that it has for the sake of other compilers' users.

use crate::sandbox::{COLOR, Sandbox};

fn including() -> Sandbox {
    Sandbox::new().file("a.frag", "#version 450\n#include \"b c.h\"\nvoid main() {}\n").file("b c.h", "// shared")
}

#[test]
fn every_form_holds_the_same_module() {
    let sandbox = Sandbox::new().file("a.frag", COLOR);
    sandbox.run("compile a.frag").exits(0);
    let expected = sandbox.run("dis a.frag.spv").exits(0).stdout;
    assert_eq!(sandbox.run("compile a.frag --emit assembly").exits(0).stdout, expected);
    for (option, start) in [("-mfmt=num", "0x07230203,"), ("--emit c", "{0x07230203,"), ("--vn words", "//")] {
        sandbox.run(&format!("compile a.frag {option} -o a.h")).exits(0);
        assert!(sandbox.text("a.h").starts_with(start));
        assert_eq!(sandbox.run("dis a.h").exits(0).stdout, expected, "{option}");
    }
    assert!(sandbox.text("a.h").contains("\nconst uint32_t words[] = {\n"));
    sandbox.run("compile a.frag --vn 1st").exits(2).complains("a name in C");
    sandbox.run("compile a.frag -E --emit c").exits(2).complains("cannot be used with");
}

#[test]
fn a_header_that_holds_no_module_is_not_replaced() {
    let sandbox = Sandbox::new().file("a.frag", COLOR).file("mine.h", "int mine;");
    sandbox.run("compile a.frag --vn words -o mine.h").exits(2).complains("seems to be a source");
    sandbox.run("compile a.frag --vn words --out-dir out").exits(0);
    assert_eq!(sandbox.files(), ["a.frag", "mine.h", "out/a.frag.spv.h"]);
}

#[test]
fn a_rule_can_be_printed_renamed_and_given_empty_rules() {
    let sandbox = including();
    assert_eq!(sandbox.run("compile -M a.frag").exits(0).text(), "a.frag.spv: a.frag b\\ c.h\n");
    assert_eq!(sandbox.files(), ["a.frag", "b c.h"]);
    sandbox.run("compile a.frag -o - -MF a.d -MT $(OUT) -MP").exits(0);
    assert_eq!(sandbox.text("a.d"), "$(OUT): a.frag b\\ c.h\nb\\ c.h:\n");
}

#[test]
fn a_further_source_is_a_dependency_that_no_output_replaces() {
    let sandbox = Sandbox::new()
        .file("a.frag", "#version 450\nvoid f();\nvoid main() { f(); }\n")
        .file("lib/f", "#version 450\n#include \"body\"\n")
        .file("lib/body", "void f() {}\n");
    sandbox.run("compile a.frag --with lib/f -MD").exits(0);
    assert_eq!(sandbox.text("a.frag.spv.d"), "a.frag.spv: a.frag lib/f lib/body\n");
    sandbox.run("compile a.frag --with lib/f -o lib/body").exits(2).complains("would replace");
    sandbox.run("compile a.frag --with missing").exits(2).complains("cannot read `missing`");
}

#[test]
fn the_options_reach_the_compiler() {
    let source = "uniform float y; layout(binding = 1) uniform sampler2D t;
        void main() { gl_Position = texture(t, vec2(max(y, ONE)));\n#ifdef GONE\n#error\n#endif\n}";
    let sandbox = Sandbox::new().file("a.vert", source);
    let options = "-std=450 -DGONE -UGONE -Pconst/**/float/**/ONE=1.0; -R --default-block Loose:2:3 --default-set 1";
    let line = format!(
        "compile a.vert {options} --shift-binding combined-sampler:0=10 -finvert-y -fnan-clamp --emit assembly"
    );
    let run = sandbox.run(&line).exits(0);
    for expected in ["%Loose Block", "%_ Binding 3", "%t DescriptorSet 1", "%t Binding 11", "OpFNegate", "NMax"] {
        assert!(run.text().contains(expected), "{expected}: {}", run.text());
    }
    sandbox.run("compile a.vert --shift-binding uav=1").exits(2).complains("the kinds are");
}

#[test]
fn warnings_can_be_hidden_or_denied() {
    let sandbox = Sandbox::new().file("a.comp", "#version 450\nvoid main() { int i; i++; }");
    sandbox.run("compile a.comp").exits(0).complains("warning[glsl-unset]");
    sandbox.run("compile a.comp -Werror").exits(1).complains("error[glsl-unset]");
    assert_eq!(sandbox.run("compile a.comp -Werror -w").exits(0).stderr, "");
}
