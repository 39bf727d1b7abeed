//! What no command can be made to do from outside. The rest is tested through the binary, in `tests/`.

use std::fs;

use super::*;
use crate::batch::job::Origin;
use crate::batch::{Compiler, Contents, Format, GlslArgs, InputArgs, OutputArgs, OutputKind, Reads, Writes};

/// Does `work` on `a.spv` and `b.spv` together. It gives their failures, and the files that were written.
fn run(work: JointWork) -> (Vec<Failure>, Vec<String>) {
    with_batch(|batch| run_jobs(&plan::jobs(batch).unwrap(), batch, work).into_iter().filter_map(Result::err).collect())
}

fn with_batch<T>(run: impl FnOnce(&Batch) -> T) -> (T, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.spv", "b.spv"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let out = folder.path().join("out");
    let args = InputArgs {
        inputs: vec![folder.path().to_owned()],
        format: Format::Json,
        jobs: None,
        is_exact: false,
        may_be_replaced: false,
        brief: None,
    };
    let output = OutputArgs { output: None, out_dir: Some(out.clone()) };
    let writes = Writes {
        args: &output,
        kind: OutputKind::Text,
        extension: "txt",
        companion: Some("json"),
        maps: false,
        splits: None,
    };
    let glsl = GlslArgs::default();
    let reads = Reads::Modules(Compiler::new(&glsl, spirea::TargetEnv::Vulkan1_2));
    let result = run(&Batch { args: &args, reads, writes: Some(writes) });
    let entries = fs::read_dir(out).into_iter().flatten();
    let mut written: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    written.sort();
    (result, written)
}

#[test]
fn a_second_file_goes_beside_each_output() {
    let product = |_| Product { companion: Some(b"{}".to_vec().into()), ..Product::of(b"text".to_vec()) };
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
fn a_panic_on_one_input_costs_only_that_input() {
    let work = |source: &Source| {
        if source.name.ends_with("a.spv") { panic!("on purpose") } else { Ok(Product::of(Vec::new())) }
    };
    let (status, written) = with_batch(|batch| batch.run_each(&work).unwrap());
    assert_eq!((status, written), (Status::Internal, vec!["b.txt".to_owned()]));
}

#[test]
fn a_panic_while_text_is_written_leaves_no_file() {
    let work = |_: &Source| Ok(Product::of(Contents::pieces(|sink| sink(b"half\n").map(|()| panic!("on purpose")))));
    let (status, written) = with_batch(|batch| batch.run_each(&work).unwrap());
    assert_eq!((status, written), (Status::Internal, Vec::new()));
}

#[test]
fn a_panic_while_text_is_printed_is_a_failure_of_its_input() {
    let job = Job::new("a.spv".as_ref(), Origin::Stdin, "a.spv".as_ref());
    let mut reporter = Reporter::new(
        &InputArgs {
            inputs: Vec::new(),
            format: Format::Human,
            jobs: None,
            is_exact: false,
            may_be_replaced: false,
            brief: None,
        },
        1,
    );
    let entry = reporter.style().entry(&job, Ok(Product::of(Contents::pieces(|_| panic!("on purpose")))), &[]);
    reporter.print(&job, &entry).unwrap();
    assert_eq!(reporter.finish(), Status::Internal);
}
