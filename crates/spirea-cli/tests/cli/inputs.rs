//! Which files are read, and as what.

use crate::sandbox::{LIBRARY, SHADER, Sandbox, binary};

#[test]
fn a_folder_is_searched_in_order_for_the_commands_own_kind() {
    let sandbox = Sandbox::with_modules(&["in/b.spv", "in/a/deep.spv", "in/c.SPV", "in/other.bin"]);
    let sandbox = sandbox.file("in/text.spvasm", SHADER);
    assert_eq!(sandbox.run("val --format json in").exits(0).column("input"), ["in/a/deep.spv", "in/b.spv", "in/c.SPV"]);
    assert_eq!(sandbox.run("as --format json in").exits(0).column("input"), ["in/text.spvasm"]);
}

#[test]
fn a_folder_with_no_input_says_what_was_looked_for() {
    Sandbox::with_modules(&["in/a.spv"]).run("as in").exits(2).complains("no `.spvasm` file in `in`");
}

#[cfg(unix)]
#[test]
fn links_in_a_folder_are_followed_but_not_round_a_loop() {
    let sandbox = Sandbox::with_modules(&["in/a.spv", "elsewhere/b.spv"]);
    for (target, link) in [("../elsewhere", "in/linked"), (".", "in/loop"), ("gone", "in/notes"), ("gone", "in/z.spv")]
    {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let run = sandbox.run("val --format json in").exits(2);
    assert_eq!(run.column("input"), ["in/a.spv", "in/linked/b.spv", "in/z.spv"]);
    assert_eq!(run.column("status"), ["ok", "ok", "error"]);
}

#[test]
fn standard_input_may_be_binary_or_assembly() {
    let sandbox = Sandbox::new();
    sandbox.run_with_stdin("val -", binary(SHADER)).exits(0);
    sandbox.run_with_stdin("val -", SHADER).exits(0);
    sandbox.run_with_stdin("val -", "").exits(1).complains("error[header]").complains("<stdin>");
    sandbox.run_with_stdin("val - -", SHADER).exits(2).complains("only once");
}

#[test]
fn a_file_named_spv_is_never_text() {
    let sandbox = Sandbox::new().file("a.spv", SHADER);
    sandbox.run("val a.spv").exits(1).complains("error[header]");
    sandbox.run("as a.spv -o b.spv").exits(1).complains("error[input-kind]");
}

#[test]
fn a_module_is_known_by_its_magic_number_under_any_name() {
    Sandbox::with_modules(&["a.frag", "b.bin"]).run("val a.frag b.bin").exits(0);
}

#[test]
fn a_module_may_be_spelt_in_hexadecimal() {
    let text: String = binary(SHADER).iter().map(|byte| format!("{byte:#04x}, ")).collect();
    let sandbox = Sandbox::with_modules(&["a.spv"]).file("a.inc", text);
    assert_eq!(sandbox.run("dis a.inc").exits(0).stdout, sandbox.run("dis a.spv").stdout);
}

#[test]
fn assembly_may_have_a_byte_order_mark_and_any_line_ends() {
    let text = format!("\u{feff}{}", SHADER.replace('\n', "\r\n"));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sandbox = Sandbox::new().file("a.spvasm", &text).file("b.spvasm", utf16);
    let sandbox = sandbox.file("c.spvasm", format!("; A comment.\n{SHADER}").replace('\n', "\r"));
    sandbox.run("as .").exits(0);
    for name in ["a.spv", "b.spv", "c.spv"] {
        assert_eq!(sandbox.bytes(name), binary(SHADER), "{name}");
    }
}

#[test]
fn assembly_in_another_encoding_is_refused_with_its_line() {
    let sandbox = Sandbox::new().file("a.spvasm", b"OpCapability Shader\nOpName %a \"caf\xe9\"\n");
    sandbox.run("as a.spvasm").exits(1).complains("error[encoding]").complains("a.spvasm:2");
}

#[test]
fn assembly_gets_the_version_of_the_flag_then_the_comment_then_the_lowest_valid() {
    let version = |text: &str, flags: &str| {
        let run = Sandbox::new().run_with_stdin(&format!("reflect --format json - {flags}"), text).exits(0);
        run.lines()[0]["reflection"]["spirv_version"].clone()
    };
    let commented = format!("; SPIR-V\n; Version: 1.4\n{SHADER}");
    assert_eq!(version(&commented, "--target-env vulkan1.1"), "1.3");
    assert_eq!(version(&commented, ""), "1.4");
    assert_eq!(version(SHADER, ""), "1.0");
    assert_eq!(version(&format!("OpCapability GroupNonUniform\n{SHADER}"), ""), "1.3");
}

#[test]
fn assembly_that_no_version_accepts_gets_its_own_error_and_not_one_about_versions() {
    let text = format!("OpCapability GroupNonUniform\n{}", SHADER.replace("OpReturn", "OpKill\nOpReturn"));
    let lines = Sandbox::new().run_with_stdin("val --format json -", text).exits(1).lines();
    assert!(lines[0]["diagnostics"].as_array().unwrap().iter().all(|found| found["line"] != 1), "{}", lines[0]);
}

#[test]
fn val_is_universal_by_default_and_reflect_is_vulkan() {
    let sandbox = Sandbox::new().file("a.spv", binary(LIBRARY));
    sandbox.run("val a.spv").exits(0);
    sandbox.run("val a.spv --target-env vulkan1.3").exits(1);
    sandbox.run("reflect a.spv").exits(1);
    sandbox.run("reflect a.spv --target-env spv1.6").exits(0);
}

#[test]
fn a_limit_reaches_the_validator() {
    let sandbox = Sandbox::with_modules(&["a.spv"]);
    sandbox.run("val a.spv --max-id-bound 4").exits(1);
    sandbox.run("val a.spv --max-id-bound 4 --max-id-bound 5").exits(0);
}

#[test]
fn a_bad_option_is_a_usage_error() {
    let sandbox = Sandbox::with_modules(&["a.spv"]);
    sandbox.run("val a.spv --target-env vulkan9").exits(2).complains("vulkan1.3");
    sandbox.run("val a.spv --image-descriptor-layout 16").exits(2).complains("16:8");
    sandbox.run("val a.spv -j 0").exits(2);
    sandbox.run("val").exits(2).complains("INPUT");
}
