//! What the system can do to a run: limits, full disks and signals.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::sandbox::{COLOR, Run, SHADER, Sandbox, binary};

#[test]
fn a_batch_goes_on_after_an_unreadable_input_and_a_full_disk() {
    let commands =
        [("compile", "spv"), ("as", "spv"), ("wgsl", "wgsl"), ("reflect", "json"), ("dis", "spvasm"), ("cfg", "dot")];
    for (command, extension) in commands {
        let text = if command == "compile" { COLOR } else { SHADER };
        let sandbox = Sandbox::new().file("a", text).file("b", text).file("out/.keep", "");
        symlink("/dev/full", sandbox.path(&format!("out/a.{extension}"))).unwrap();
        let stage = if command == "compile" { "-S frag" } else { "" };
        let run = sandbox.run(&format!("{command} {stage} --format json --out-dir out missing a b")).exits(2);
        assert_eq!(run.column("status"), ["error", "error", "ok"], "{command}");
        assert!(!sandbox.bytes(&format!("out/b.{extension}")).is_empty());
    }
}

#[test]
fn an_output_past_the_size_limit_leaves_the_old_one_and_the_batch_goes_on() {
    let large = format!("{SHADER}OpSourceExtension \"{}\"", "x".repeat(20_000));
    let sandbox = Sandbox::new().file("a.spvasm", large).file("a.spv", "old").file("b.spvasm", SHADER);
    let run = sandbox.shell("ulimit -f 8; \"$SPIREA\" as --format json .").exits(2);
    assert_eq!(run.column("status"), ["error", "ok"]);
    assert_eq!(sandbox.text("a.spv"), "old");
    assert_eq!(sandbox.files(), ["a.spv", "a.spvasm", "b.spv", "b.spvasm"]);
}

#[test]
fn an_input_past_the_size_limit_is_refused_by_name() {
    let sandbox = Sandbox::new().file("a.frag", format!("{COLOR}#include \"big\""));
    let sparse = File::create(sandbox.path("big")).unwrap();
    sparse.set_len((200 << 20) + 1).unwrap();
    for command in ["val", "as", "compile"] {
        sandbox.run(&format!("{command} big")).exits(2).complains("error[input-size]").complains("200 MiB");
    }
    sandbox.run("compile a.frag").exits(1).complains("200 MiB");
    Run::of(sandbox.command("val -").stdin(File::open("/dev/zero").unwrap())).exits(2).complains("error[input-size]");
}

#[test]
fn an_input_at_the_size_limit_is_read() {
    let sandbox = Sandbox::new().file("big.spv", 0x0723_0203_u32.to_le_bytes());
    File::options().write(true).open(sandbox.path("big.spv")).unwrap().set_len(200 << 20).unwrap();
    sandbox.run("val big.spv").exits(1).complains("error[header]");
}

#[test]
fn an_interrupted_run_leaves_only_whole_outputs() {
    let text = format!("{SHADER}{}", format!("OpSourceExtension \"{}\"\n", "x".repeat(50_000)).repeat(2));
    let sandbox = Sandbox::new().file("a.spvasm", &text).file("in/.keep", "");
    (0..500).for_each(|it| symlink("../a.spvasm", sandbox.path(&format!("in/{it}.spvasm"))).unwrap());
    // The run cannot end by itself, as nothing closes its standard input.
    for signal in [Signal::SIGTERM; 8] {
        let mut run = sandbox.command("as in - -j 4 --out-dir out").stdin(Stdio::piped()).spawn().unwrap();
        let _open = run.stdin.take();
        while !sandbox.path("out/0.spv").exists() {
            assert_eq!(run.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        kill(Pid::from_raw(run.id() as i32), signal).unwrap();
        assert_eq!(run.wait().unwrap().signal(), Some(signal as i32));
        let module = binary(&text);
        for file in sandbox.files().iter().filter(|file| file.starts_with("out/")) {
            assert!(file.ends_with(".spv") && sandbox.bytes(file) == module, "{file}");
        }
        fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

#[test]
fn a_signal_that_the_caller_ignores_stays_ignored() {
    let sandbox = Sandbox::new().file("a.spvasm", SHADER);
    let script = r#"mkfifo pipe; trap '' HUP; "$SPIREA" as pipe -o a.spv &
        { kill -HUP $!; cat a.spvasm; } >pipe; wait $!"#;
    sandbox.shell(script).exits(0);
    assert_eq!(sandbox.bytes("a.spv"), binary(SHADER));
}

#[test]
fn a_small_stack_is_enough() {
    let sandbox = Sandbox::new().file("a.frag", COLOR);
    let script = r#"set -e; ulimit -s 1024; "$SPIREA" compile a.frag; "$SPIREA" dis a.frag.spv -o b.spvasm
        "$SPIREA" as b.spvasm; for command in val reflect cfg wgsl; do "$SPIREA" $command b.spv; done"#;
    assert!(sandbox.shell(script).exits(0).text().contains("@fragment"));
}
