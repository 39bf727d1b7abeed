//! A name, from a module or a path, stays text wherever it is written.

use crate::sandbox::{SHADER, Sandbox, binary};

const NAME: &str = "a\"\n\x1b[2J\u{9b}\u{202e}}z";

/// A module whose entry point and function are called [`NAME`].
fn named() -> String {
    let quoted = format!("\"{}\"", NAME.replace('"', "\\\""));
    SHADER.replace("\"main\"", &quoted).replacen("%void =", &format!("OpName %main {quoted}\n%void ="), 1)
}

#[track_caller]
fn assert_harmless(text: &str) {
    assert!(!text.contains("\x1b[2J") && !text.contains(['\u{9b}', '\u{202e}']), "{text:?}");
}

#[test]
fn json_keeps_a_name_whole_on_its_line() {
    let sandbox = Sandbox::new().file("a.spv", binary(&named()));
    assert_eq!(sandbox.run("reflect --format json a.spv").lines()[0]["reflection"]["entry_points"][0]["name"], NAME);
    for command in ["dis", "cfg", "wgsl --reflect"] {
        assert_eq!(sandbox.run(&format!("{command} --format json a.spv")).exits(0).column("status"), ["ok"]);
    }
}

#[test]
fn tables_graphs_and_diagnostics_spell_a_name_out() {
    let twice = named().replacen("OpExecutionMode", &format!("{}\nOpExecutionMode", entry_point()), 1);
    let sandbox = Sandbox::new().file("a.spvasm", named()).file("b.spvasm", &twice).file("b.spv", binary(&twice));
    assert_harmless(sandbox.run("reflect a.spvasm").exits(0).text());
    assert_harmless(sandbox.run("cfg a.spvasm").exits(0).text());
    assert_harmless(&sandbox.run("wgsl a.spvasm --only other").stderr);
    assert_harmless(&sandbox.run("val b.spv b.spvasm").exits(1).complains("2 of 2").stderr);
}

fn entry_point() -> String {
    format!("OpEntryPoint GLCompute %main \"{}\"", NAME.replace('"', "\\\""))
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_string_spelt_out_and_a_pipe_gets_its_bytes() {
    let sandbox = Sandbox::new().file("a.spv", binary(&named()));
    for options in ["", "--color", "--style glslang"] {
        let run = sandbox.shell(&format!("script -qec '\"$SPIREA\" dis a.spv {options}' /dev/null")).exits(0);
        assert!(run.text().contains(r"\u{1b}[2J"), "{}", run.text());
        assert_harmless(run.text());
    }
    assert!(sandbox.run("dis a.spv").text().contains("\x1b[2J"));
}

#[cfg(unix)]
#[test]
fn a_path_is_spelt_out_for_a_person_and_whole_in_json() {
    let [good, bad] = ["good", "bad"].map(|folder| format!("{folder}/{NAME}.spv"));
    let sandbox = Sandbox::with_modules(&[&good]).file(&bad, "");
    assert_eq!(sandbox.run("val --format json good").column("input"), [good]);
    assert_harmless(sandbox.run("reflect good").exits(0).text());
    assert_harmless(&sandbox.run("val bad").exits(1).stderr);
    assert_harmless(&sandbox.run("dis good bad --out-dir out").exits(2).stderr);
    assert_harmless(&sandbox.run("dis good --out-dir /dev/null/out").exits(2).stderr);
}

#[cfg(unix)]
#[test]
fn a_depfile_escapes_a_path_or_refuses_it() {
    use crate::sandbox::COLOR;

    let sandbox = Sandbox::new().file("in/a: #$\\ .frag", COLOR);
    sandbox.run("compile in -MD -o out").exits(0);
    assert_eq!(sandbox.text("out.d"), "out: in/a\\:\\ \\#$$\\\\\\ .frag\n");
    for name in ["in/a\nall:.frag", "in/a;echo.frag"] {
        let sandbox = Sandbox::new().file(name, COLOR);
        sandbox.run("compile in -MD -o out").exits(2).complains("cannot name");
        assert_eq!(sandbox.files().len(), 1);
    }
}
