//! What is printed about an input, for a person and as JSON.

use serde_json::json;

use crate::sandbox::{LIBRARY, Run, SHADER, Sandbox, binary};

const ESCAPE: char = '\x1b';

#[test]
fn success_is_silent() {
    let run = Sandbox::with_modules(&["a.spv", "b.spv"]).run("val .").exits(0);
    assert_eq!((run.text(), &*run.stderr), ("", ""));
}

#[test]
fn a_json_line_has_only_the_fields_that_apply() {
    let sandbox = Sandbox::with_modules(&["a.spv"]);
    assert_eq!(sandbox.run("val --format json a.spv").lines(), [json!({"input": "a.spv", "status": "ok"})]);

    let written = json!({"input": "a.spv", "status": "ok", "output": "out"});
    assert_eq!(sandbox.run("dis --format json a.spv -o out").lines(), [written]);

    let printed = json!({"input": "a.spv", "status": "ok", "text": sandbox.text("out")});
    assert_eq!(sandbox.run("dis --format json a.spv").lines(), [printed]);
}

#[test]
fn a_diagnostic_about_assembly_names_its_line() {
    let sandbox = Sandbox::new().file("a.spvasm", LIBRARY);
    let lines = sandbox.run("val --format json --target-env vulkan1.3 a.spvasm").exits(1).lines();
    let found = &lines[0]["diagnostics"][0];
    let fields = ["severity", "instruction", "file", "line"].map(|field| found[field].clone());
    assert_eq!(fields, [json!("error"), json!(1), json!("a.spvasm"), json!(2)]);
    sandbox
        .run("val --target-env vulkan1.3 a.spvasm")
        .complains("--> a.spvasm:2")
        .complains("2 | OpCapability Linkage");
}

#[test]
fn a_diagnostic_about_a_binary_shows_its_instruction() {
    let run = Sandbox::new().file("a.spv", binary(LIBRARY)).run("val --target-env vulkan1.3 a.spv").exits(1);
    run.complains("--> a.spv, instruction 1").complains("| OpCapability Linkage").complains("^^^^^^^");
}

#[test]
fn the_vuid_is_shown_to_a_person_and_in_json() {
    let vuid = "VUID-StandaloneSpirv-None-04635";
    let text = format!("OpCapability Addresses\n{}", SHADER.replace("Logical", "Physical32"));
    let sandbox = Sandbox::new().file("a.spvasm", text);
    let lines = sandbox.run("val --format json --target-env vulkan1.3 a.spvasm").exits(1).lines();
    assert!(lines[0]["diagnostics"].as_array().unwrap().iter().any(|found| found["vuid"] == vuid), "{}", lines[0]);
    sandbox.run("val --target-env vulkan1.3 a.spvasm").complains(vuid);
}

#[test]
fn colour_is_off_in_a_pipe_unless_forced_and_no_color_wins() {
    let sandbox = Sandbox::new().file("a.spv", "");
    let is_coloured = |variables: &[&str]| {
        Run::of(sandbox.command("val a.spv").envs(variables.iter().map(|name| (name, "1")))).stderr.contains(ESCAPE)
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn the_last_colour_flag_of_dis_wins() {
    let sandbox = Sandbox::with_modules(&["a.spv"]);
    let is_coloured = |flags| sandbox.run(&format!("dis a.spv {flags}")).exits(0).text().contains(ESCAPE);
    assert_eq!(["", "--no-color --color", "--color --no-color"].map(is_coloured), [false, true, false]);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let text = SHADER.replace("\"main\"", "\"\x1b[2J\"");
    assert!(!Sandbox::new().run_with_stdin("reflect -", text).exits(0).text().contains(ESCAPE));
}

#[test]
fn explain_prints_one_code_lists_all_and_suggests() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("explain header").exits(0).text().starts_with("The input is not a SPIR-V module.\n\n"));
    assert_eq!(sandbox.run("explain").exits(0).text().lines().count(), spirea::codes().count());
    sandbox.run("explain haeder").exits(2).complains("did you mean `header`");
    sandbox.run("explain zzzz").exits(2).complains("lists them all");
}

#[test]
fn every_command_has_help_and_a_version() {
    let sandbox = Sandbox::new();
    for command in ["val", "as", "dis", "reflect", "cfg", "explain"] {
        assert!(sandbox.run(&format!("{command} --help")).exits(0).text().contains(&format!("spirea {command}")));
        assert!(sandbox.run(&format!("{command} --version")).exits(0).text().contains(env!("CARGO_PKG_VERSION")));
    }
}

#[test]
fn the_help_of_a_command_starts_with_its_line_in_the_list() {
    let sandbox = Sandbox::new();
    let list = sandbox.run("--help").exits(0);
    for command in ["compile", "val", "wgsl", "as", "dis", "reflect", "cfg", "explain", "completions", "man"] {
        let summary = list.text().lines().find_map(|line| line.strip_prefix(&format!("  {command} "))).map(str::trim);
        assert_eq!(sandbox.run(&format!("{command} -h")).exits(0).text().lines().next(), summary);
    }
}

#[test]
fn completions_and_the_manual_know_the_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(sandbox.run(&format!("completions {shell}")).exits(0).text().contains("flip-y"), "{shell}");
    }
    assert!(sandbox.run("man").exits(0).text().contains(".TH spirea 1"));
    sandbox.run("man --out-dir man").exits(0);
    assert!(sandbox.text("man/spirea-wgsl.1").contains(r"flip\-y"));
}
