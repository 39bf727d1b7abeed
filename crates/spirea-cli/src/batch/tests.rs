//! What no command can be made to do from outside. The rest is tested through the binary, in `tests/`.

use std::fs;

use super::*;

/// Does `work` on `a.spv` and `b.spv` together. It gives their failures, and the files that were written.
fn run(work: JointWork) -> (Vec<Failure>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.spv", "b.spv"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let out = folder.path().join("out");
    let args = InputArgs { inputs: vec![folder.path().to_owned()], format: Format::Json, jobs: None };
    let output = OutputArgs { output: None, out_dir: Some(out.clone()) };
    let writes = Writes { args: &output, kind: OutputKind::Text, extension: "txt", companion: Some("json") };
    let reads = Reads::Modules(Compiler { args: &GlslArgs::default(), env: spirea::TargetEnv::Vulkan1_2 });
    let jobs = plan::jobs(&Batch { args: &args, reads, writes: Some(writes) }).unwrap();

    let failures = run_jobs(&jobs, reads, work).into_iter().filter_map(Result::err).collect();
    let entries = fs::read_dir(out).into_iter().flatten();
    let mut written: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    written.sort();
    (failures, written)
}

#[test]
fn a_second_file_goes_beside_each_output() {
    let product = |_| Product { companion: Some(b"{}".to_vec()), ..Product::of("text") };
    let (failures, written) = run(&|sources| Ok((0..sources.len()).map(product).collect()));
    assert!(failures.is_empty());
    assert_eq!(written, ["a.json", "a.txt", "b.json", "b.txt"]);
}

#[test]
fn one_failure_in_joint_work_fails_every_input() {
    let (failures, written) = run(&|_| Err(vec![(1, Failure::io("on purpose"))]));
    let found: Vec<_> = failures.iter().map(|failure| (failure.status, failure.diagnostics[0].code())).collect();
    assert_eq!(found, [(Status::Error, "skipped"), (Status::Error, "io")]);
    assert!(written.is_empty());
}

#[test]
fn a_panic_is_a_failure_with_its_message_and_place() {
    let (failures, _) = run(&|_| panic!("on purpose"));
    let message = failures[0].diagnostics[0].message();
    assert_eq!(failures[0].status, Status::Internal);
    assert!(message.contains("on purpose") && message.contains("tests.rs"), "{message}");
}

#[test]
fn results_come_in_order_when_later_work_ends_first() {
    let second_is_done = std::sync::Barrier::new(2);
    let work = |&item: &u32| {
        // Item 0 waits until the other thread has sent item 1 and taken item 2.
        if item == 0 || item == 2 {
            second_is_done.wait();
        }
        item
    };
    let mut seen = Vec::new();
    let consume = |item| {
        seen.push(item);
        Ok::<_, ()>(())
    };
    parallel::for_each_in_order(&[0, 1, 2, 3], NonZeroUsize::new(2), work, consume).unwrap();
    assert_eq!(seen, [0, 1, 2, 3]);
}
