//! The binary under the names of SPIRV-Tools' programs.

use crate::sandbox::{COLOR, LIBRARY, SHADER, Sandbox, binary};

fn linked() -> Sandbox {
    let sandbox = Sandbox::with_modules(&["a.spv"]).file("a.spvasm", SHADER).file("a.frag", COLOR);
    sandbox.shell("for tool in val as dis; do ln -s \"$SPIREA\" spirv-$tool; done").exits(0);
    sandbox
}

#[test]
fn the_tools_read_standard_input_and_write_their_own_defaults() {
    let sandbox = linked();
    sandbox.shell("./spirv-as <a.spvasm && ./spirv-val <out.spv").exits(0);
    assert_eq!(sandbox.bytes("out.spv"), binary(SHADER));
    assert_eq!(
        sandbox.shell("./spirv-as a.spvasm -o - | ./spirv-dis").exits(0).stdout,
        sandbox.run("dis a.spv").stdout
    );
}

#[test]
fn the_tools_take_their_options() {
    let sandbox = linked().file("library.spv", binary(LIBRARY));
    sandbox.shell("./spirv-val library.spv && mkdir empty && ./spirv-val empty").exits(0);
    sandbox.shell("./spirv-val --target-env vulkan1.3 library.spv").exits(1);
    let run = sandbox
        .shell("./spirv-as --target-env=vulkan1.1 a.spvasm && ./spirv-dis --raw-id=true --no-header=false out.spv");
    assert!(run.text().contains("; Version: 1.3") && !run.text().contains("%void"), "{}", run.stderr);
    sandbox.shell("./spirv-dis --color a.spv -o a.txt").exits(0);
    assert!(!sandbox.text("a.txt").contains('\x1b'));
}

#[test]
fn each_tool_reads_only_its_own_kind_under_any_name() {
    let sandbox = linked().file("b.asm.frag", SHADER).file("c.spv", SHADER);
    sandbox.shell("./spirv-as b.asm.frag && ./spirv-as c.spv").exits(0);
    sandbox.shell("./spirv-val a.spvasm").exits(1).complains("it is assembly");
    sandbox.shell("./spirv-val a.frag").exits(1).complains("it is GLSL");
}

#[test]
fn the_tools_have_their_own_exit_statuses_and_version() {
    let sandbox = linked();
    for (tool, invalid) in [("val", 1), ("as", 251), ("dis", 252)] {
        sandbox.shell(&format!("./spirv-{tool} a.frag")).exits(invalid);
        sandbox.shell(&format!("./spirv-{tool} missing")).exits(1);
        sandbox.shell(&format!("./spirv-{tool} --nonsense")).exits(1);
        assert!(sandbox.shell(&format!("./spirv-{tool} -h")).exits(0).text().contains(&format!("Usage: spirv-{tool}")));
        assert!(sandbox.shell(&format!("./spirv-{tool} --version")).exits(0).text().starts_with("SPIRV-Tools v20"));
    }
}
