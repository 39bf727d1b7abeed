//! The binary under the names of glslc, glslang, spirv-opt and spirv-link. `conformance/compare_tools.py` compares it
//! with the real ones.

use crate::sandbox::{COLOR, Sandbox};

fn shimmed() -> Sandbox {
    let sandbox = Sandbox::new().file("a.frag", COLOR);
    sandbox.run("shims bin").exits(0);
    sandbox
}

const COMPILERS: [(&str, i32); 3] = [("bin/glslc", 1), ("bin/glslang -V", 2), ("bin/glslangValidator -V", 2)];

#[test]
fn shims_are_made_again_but_replace_nothing_else() {
    let sandbox = shimmed().file("sdk/spirv-val", "the real one");
    sandbox.shell("ln -sf /gone/spirea bin/glslc").exits(0);
    sandbox.run("shims bin").exits(0);
    sandbox.shell("for tool in bin/*; do $tool --help | grep -q spirea || exit 1; done").exits(0);
    sandbox.shell("for tool in bin/gl* bin/spirv-[!c]*; do $tool --version | grep -q spirea || exit 1; done").exits(0);
    sandbox.run("shims sdk").exits(2).complains("`sdk/spirv-val` exists");
    assert_eq!(sandbox.shell("ls sdk; cat sdk/*").text(), "spirv-val\nthe real one");
}

#[test]
fn an_error_is_one_line_that_starts_with_its_file_and_line() {
    let sandbox = shimmed().file("b.frag", "#version 450\n#include \"c.h\"\n").file("c.h", "\nvoid main() { x; }");
    for (tool, status) in COMPILERS {
        let run = sandbox.shell(&format!("{tool} b.frag")).exits(status);
        assert!(run.stderr.starts_with("c.h:2: error: there is no variable named `x`"), "{}", run.stderr);
        assert!(run.stderr.contains("\nc.h:2: note: included from b.frag:2\n"), "{}", run.stderr);
    }
    let run = sandbox.shell("bin/glslang -V b.frag --error-column --absolute-path").exits(2);
    assert!(run.stderr.starts_with('/') && run.stderr.contains("/c.h:2:15: error: "), "{}", run.stderr);
    assert_eq!(sandbox.shell("bin/glslang -V -s b.frag").exits(2).stderr, "");
}

#[test]
fn a_probe_for_an_extension_finds_its_words() {
    let sandbox = shimmed().file("b.comp", "#version 450\n#extension GL_XYZ_feature : require\nvoid main() {}");
    for (tool, status) in COMPILERS {
        let run = sandbox.shell(&format!("{tool} b.comp")).exits(status);
        run.complains("b.comp:2: error: extension not supported: GL_XYZ_feature");
    }
}

#[test]
fn only_the_warnings_of_the_real_tools_are_given_or_denied() {
    let sandbox = shimmed()
        .file("ours.comp", "#version 450\nvoid main() { int i; i++; }")
        .file("theirs.comp", "#version 450\n#extension GL_XYZ : enable\nvoid main() {}");
    for tool in ["bin/glslc -Werror", "bin/glslang -V"] {
        assert_eq!(sandbox.shell(&format!("{tool} ours.comp")).exits(0).stderr, "");
    }
    sandbox.shell("bin/glslc theirs.comp").exits(0).complains("theirs.comp:2: warning: ");
    sandbox.shell("bin/glslc -Werror theirs.comp").exits(1).complains("theirs.comp:2: error: ");
}

#[test]
fn what_cannot_be_done_is_refused_by_name_and_writes_nothing() {
    let sandbox = shimmed();
    let before = sandbox.files();
    for (line, words) in [
        ("glslc a.frag -fhlsl-offsets", "glslc: error: `-fhlsl-offsets` is not supported: "),
        ("glslc a.frag -x hlsl", "HLSL"),
        ("glslc a.hlsl", "HLSL"),
        ("glslc a.frag --target-env=opengl", "only for Vulkan"),
        ("glslc a.frag -Wall", "`-Wall` is not an option"),
        ("glslc a.frag -o", "`-o`: a value is missing"),
        ("glslc a.frag -fubo-binding-base frag x", "`x` is not a number"),
        ("glslc bin", "it is a folder"),
        ("glslc a.frag -o a.frag", "would replace"),
        ("glslang -G a.frag", "`-G` is not supported: "),
        ("glslang -V -D a.frag", "`-D` is not supported: "),
        ("glslang -V --reflect-intermediate-io a.frag", "`--reflect-intermediate-io` is not supported: "),
        ("glslang a.frag", "give -V"),
        ("glslang -V a.frag my.conf", "`my.conf` is not supported: "),
        ("glslang -V a.frag --sub 1 0 2", "`--sub`: a value is missing"),
        ("glslang -V a.frag b.vert -o x.spv", "several stages"),
    ] {
        sandbox.shell(&format!("bin/{line}")).exits(1).complains(words);
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn build_systems_can_read_the_versions() {
    let sandbox = shimmed();
    let text = |line: &str| sandbox.shell(line).exits(0).text().to_owned();
    assert!(text("bin/glslc --version").starts_with("shaderc v20"));
    assert!(text("bin/glslangValidator --version").split(':').nth(2).unwrap().starts_with("16.6.0\n"));
    assert_eq!(text("bin/glslang -dumpversion"), "11:16.6.0\n");
}

#[test]
fn the_optimiser_may_replace_its_input_but_not_with_a_failure() {
    let sandbox = shimmed();
    sandbox.shell("bin/glslc a.frag && cp a.spv old.spv && bin/spirv-opt --strip-debug a.spv -o a.spv").exits(0);
    assert!(sandbox.bytes("a.spv").len() < sandbox.bytes("old.spv").len());
    sandbox.shell("head -c 60 old.spv >a.spv && bin/spirv-opt -O a.spv -o a.spv").exits(1).complains("a.spv: error: ");
    assert_eq!(sandbox.bytes("a.spv").len(), 60);
    sandbox.shell("bin/spirv-opt old.spv -o a.frag").exits(1).complains("seems to be a source");
    sandbox.shell("bin/spirv-link old.spv -o a.frag").exits(1).complains("seems to be a source");
}

#[test]
fn the_optimiser_refuses_by_name_even_in_a_file_of_flags() {
    let sandbox = shimmed().file("wrong.cfg", "-O --wrap-opkill").file("loop.cfg", "-Oconfig=loop.cfg");
    for (flags, words) in [
        ("--legalize-hlsl", "`--legalize-hlsl` is not supported: "),
        ("-Oconfig=wrong.cfg", "`--wrap-opkill` is not supported: "),
        ("-Oconfig=loop.cfg", "cannot name another"),
        ("--set-spec-const-default-value 1", "`1` is not an id and a value"),
    ] {
        sandbox.shell(&format!("bin/glslc a.frag && bin/spirv-opt {flags} a.spv -o b.spv")).exits(1).complains(words);
    }
}

#[test]
fn a_file_of_flags_may_be_saved_in_any_way() {
    let sandbox = shimmed();
    sandbox.shell("bin/glslc a.frag && bin/spirv-opt --strip-debug a.spv -o stripped.spv").exits(0);
    for saved in [r"# Note\r--strip-debug\r", r"\357\273\277# Note\r\n--strip-debug", r"# Caf\351\n--strip-debug"] {
        sandbox.shell(&format!("printf '{saved}' >a.cfg && bin/spirv-opt -Oconfig=a.cfg a.spv -o b.spv")).exits(0);
        assert_eq!(sandbox.bytes("b.spv"), sandbox.bytes("stripped.spv"), "{saved}");
    }
}

#[test]
fn a_rule_can_go_to_standard_output() {
    let sandbox = shimmed();
    assert_eq!(
        sandbox.shell("bin/glslc -MD -MF - a.frag -o b.spv && test ! -e ./-").exits(0).text(),
        "b.spv: a.frag\n"
    );
    sandbox.run("compile a.frag --depfile - --format json").exits(2);
}

#[test]
fn files_that_glslang_compiles_apart_can_be_linked() {
    let sandbox = shimmed()
        .file("main.comp", "#version 450\nvoid work();\nvoid main() { work(); }")
        .file("work.comp", "#version 450\nvoid work() {}");
    sandbox.shell("for name in main work; do bin/glslang -V --no-link $name.comp -o $name.spv; done").exits(0);
    sandbox.shell("bin/spirv-link main.spv work.spv && bin/spirv-val --target-env vulkan1.0 out.spv").exits(0);
    sandbox.shell("bin/spirv-link main.spv").exits(1).complains("work()");
    let run = sandbox.shell("bin/spirv-link main.spv missing.spv").exits(1);
    assert!(run.stderr.starts_with("missing.spv: error: cannot read") && run.stderr.lines().count() == 1);
}
