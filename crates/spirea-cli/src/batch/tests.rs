//! What no command can be made to do from outside. The rest is tested through the binary, in `tests/`.

use std::fs;
use std::path::Path;

use super::*;

/// Runs `test` on a batch of `a.spv`, `b.spv` and `c.spv`, and lists the files that it wrote.
fn with_batch(test: impl FnOnce(&Batch) -> Result<Status, Fatal>) -> (Status, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.spv", "b.spv", "c.spv"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let out = folder.path().join("out");
    let args = InputArgs { inputs: vec![folder.path().to_owned()], format: Format::Json, jobs: NonZeroUsize::new(2) };
    let output = OutputArgs { output: None, out_dir: Some(out.clone()) };
    let writes = Writes { args: &output, kind: OutputKind::Text, extension: "txt", companion: Some("json") };
    let status = test(&Batch { args: &args, searches_for: "spv", writes: Some(writes) }).unwrap();
    (status, names_in(&out))
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn two_files() -> Product {
    Product { companion: Some(b"{}".to_vec()), ..Product::of("text") }
}

#[test]
fn a_panic_costs_only_its_own_input() {
    let (status, written) = with_batch(|batch| {
        batch.run_each(&|source| if source.name.ends_with("b.spv") { panic!("on purpose") } else { Ok(two_files()) })
    });
    assert_eq!(status, Status::Internal);
    assert_eq!(written, ["a.json", "a.txt", "c.json", "c.txt"]);
}

#[test]
fn a_panic_is_reported_with_its_message_and_place() {
    let failure = catching_panics(|| panic!("on purpose")).err().unwrap();
    let message = failure.diagnostics[0].message();
    assert!(message.contains("on purpose") && message.contains("tests.rs"), "{message}");
}

#[test]
fn joint_work_writes_everything_or_nothing() {
    let (status, written) =
        with_batch(|batch| batch.run_together(&|all| Ok(all.iter().map(|_| two_files()).collect())));
    assert_eq!((status, written.len()), (Status::Ok, 6));

    let (status, written) = with_batch(|batch| batch.run_together(&|_| Err((2, Failure::io("on purpose")))));
    assert_eq!((status, written.len()), (Status::Error, 0));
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
