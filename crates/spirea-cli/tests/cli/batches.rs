//! Many inputs in one run.

use crate::sandbox::{Run, SHADER, Sandbox, binary};

/// Every third module is cut short.
fn mixed(count: usize) -> Sandbox {
    let module = binary(SHADER);
    let length = |number| if number % 3 == 1 { 26 } else { module.len() };
    (0..count)
        .fold(Sandbox::new(), |sandbox, number| sandbox.file(&format!("in/{number:03}.spv"), &module[..length(number)]))
}

#[test]
fn a_batch_goes_on_and_exits_with_its_lowest_failure() {
    let sandbox = mixed(3);
    let run = sandbox.run("val --format json missing.spv in").exits(1);
    assert_eq!(run.column("status"), ["error", "ok", "invalid", "ok"]);
    assert_eq!(run.stderr, "");
    sandbox.run("val missing.spv in/000.spv").exits(2).complains("1 of 2 inputs failed");
}

#[test]
fn any_number_of_threads_prints_the_same_bytes() {
    let sandbox = mixed(300);
    for command in ["dis --format json in", "val in"] {
        let printed = |threads| {
            let run = sandbox.run(&format!("{command} -j {threads}")).exits(1);
            (run.stdout, run.stderr)
        };
        let alone = printed(1);
        assert!([2, 7, 1000].into_iter().all(|threads| printed(threads) == alone), "{command}");
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_files_nor_the_status() {
    let closed = || std::io::pipe().unwrap().1;
    let sandbox = mixed(6);
    let run = Run::of(sandbox.command("dis --format json in --out-dir out").stdout(closed())).exits(1);
    assert_eq!(run.stderr, "");
    assert_eq!(sandbox.files().iter().filter(|file| file.starts_with("out/")).count(), 4);

    Run::of(sandbox.command("val in").stderr(closed())).exits(1);
    for command in ["dis in/000.spv", "explain", "--help"] {
        assert_eq!(Run::of(sandbox.command(command).stdout(closed())).exits(0).stderr, "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_an_io_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    Run::of(mixed(600).command("val --format json in").stdout(full))
        .exits(2)
        .complains("cannot write to standard output");
}
