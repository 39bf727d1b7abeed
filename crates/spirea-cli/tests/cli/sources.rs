//! No output replaces a source.

use crate::sandbox::{COLOR, SHADER, Sandbox, binary};

const HEADER: &str = "float f() { return 1.0; }\n";

fn including(header: &str) -> String {
    format!("{COLOR}#include \"{header}\"\n")
}

/// The run is a usage error, and changes no file.
#[track_caller]
fn refuses(sandbox: &Sandbox, arguments: &str, words: &str) {
    let contents = || sandbox.files().into_iter().map(|name| (sandbox.bytes(&name), name)).collect::<Vec<_>>();
    let before = contents();
    sandbox.run(arguments).exits(2).complains(words);
    assert_eq!(contents(), before, "{arguments}");
}

#[test]
fn an_included_file_is_kept_whatever_its_name() {
    let sandbox = Sandbox::new().file("a.frag", including("lib/b.json")).file("lib/b.json", HEADER);
    for arguments in [
        "compile a.frag -o lib/b.json",
        "compile a.frag -E -o lib/../lib/b.json",
        "compile a.frag --depfile lib/b.json",
        "wgsl a.frag --reflect -o lib/b.wgsl",
        "wgsl a.frag --link -o lib/b.json",
        "reflect a.frag -o lib/b.json",
        "dis a.frag -o lib/b.json",
        "cfg a.frag -o lib/b.json",
    ] {
        refuses(&sandbox, arguments, "b.json`, which `a.frag` includes");
    }
}

#[test]
fn what_a_later_input_includes_stops_the_run_before_any_is_written() {
    let sandbox = Sandbox::new().file("a.frag", COLOR).file("b.frag", COLOR).file("c.frag", including("b.frag.i"));
    let sandbox = sandbox.file("b.frag.i", HEADER);
    refuses(&sandbox, "compile -E . --out-dir .", "c.frag` includes");
    refuses(&sandbox, "compile -E . --out-dir new/..", "c.frag` includes");
}

#[test]
fn standard_input_is_looked_through_and_still_compiled() {
    let sandbox = Sandbox::new().file("x.txt", HEADER).file("old", "an earlier output");
    sandbox.run_with_stdin("compile -S frag - -o x.txt", including("x.txt")).exits(2).complains("`-` includes");
    sandbox.run_with_stdin("compile -S frag - -o old", including("x.txt")).exits(0);
    sandbox.run("val old").exits(0);
}

#[test]
fn a_source_that_the_run_does_not_read_is_kept() {
    let sandbox =
        Sandbox::new().file("a.frag", COLOR).file("b.frag", format!("// Mine.\n{COLOR}")).file("b.txt", COLOR);
    let sandbox = sandbox.file("c.glsl", HEADER).file("d.spvasm", SHADER).file("e.spvasm", SHADER);
    for arguments in [
        "compile -o a.frag b.frag",
        "compile -o b.txt a.frag",
        "compile -E -o b.frag a.frag",
        "compile -E -o c.glsl a.frag",
        "compile -MF c.glsl a.frag",
        "wgsl -o b.frag a.frag",
        "as -o d.spvasm e.spvasm",
    ] {
        refuses(&sandbox, arguments, "seems to be a source");
    }
}

#[test]
fn an_earlier_output_is_replaced_even_if_it_is_named_like_a_source() {
    let sandbox = Sandbox::new().file("a.frag", including("x.h")).file("x.h", HEADER).file("empty.frag", "");
    for arguments in [
        "compile a.frag -MD -o module.frag",
        "compile a.frag -o empty.frag",
        "compile a.frag -E -o flat.frag",
        "wgsl a.frag --reflect -o a.wgsl",
        "dis a.frag -g -o a.spvasm",
        "dis a.frag -g -o a.txt",
    ] {
        sandbox.run(arguments).exits(0);
        sandbox.run(arguments).exits(0);
    }
}

#[test]
fn a_folder_that_is_yet_to_be_made_does_not_hide_an_input() {
    let sandbox = Sandbox::new().file("a.spvasm", binary(SHADER));
    refuses(&sandbox, "dis a.spvasm --out-dir new/..", "would replace the input");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_a_source() {
    let sandbox =
        Sandbox::new().file("in/a.frag", including("x.txt")).file("in/b.frag", COLOR).file("in/x.txt", HEADER);
    let sandbox = sandbox.file("other.vert", COLOR).file("out/.keep", "");
    for (target, words) in [("in/b.frag", "the input"), ("in/x.txt", "includes"), ("other.vert", "to be a source")] {
        std::os::unix::fs::symlink(format!("../{target}"), sandbox.path("out/a.frag.spv")).unwrap();
        refuses(&sandbox, "compile in --out-dir out", words);
        std::fs::remove_file(sandbox.path("out/a.frag.spv")).unwrap();
    }
}
