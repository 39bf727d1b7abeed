//! Runs the target that `$TARGET` names under libFuzzer. `fuzz/run` builds and starts this.

#![no_main]

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::{env, fs, panic};

use fastrand::Rng;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
use spirea_fuzz::{TARGETS, Target};

/// How many earlier inputs are kept to take parts from.
const DONORS: usize = 512;
/// How many inputs are kept for each fault, each shorter than the last.
const EXAMPLES: usize = 3;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("$TARGET must name a target")
});

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

thread_local! {
    static EARLIER: RefCell<Vec<Vec<u8>>> = RefCell::default();
    /// For each fault, the lengths of the inputs that were kept.
    static FAULTS: RefCell<HashMap<u64, Vec<usize>>> = RefCell::default();
}

// libFuzzer's own hook would end the run at the first panic.
fuzz_target!(init: panic::set_hook(Box::new(|info| *LAST_PANIC.lock().unwrap() = info.to_string())), |input: &[u8]| -> Corpus {
    match panic::catch_unwind(|| (TARGET.check)(input)) {
        Ok(true) => Corpus::Keep,
        Ok(false) => Corpus::Reject,
        Err(_) => {
            keep_find(input, &LAST_PANIC.lock().unwrap());
            Corpus::Reject
        }
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let (mut rng, input) = (Rng::with_seed(seed.into()), &buffer[..size]);
    let mutant = EARLIER.with_borrow_mut(|earlier| {
        if earlier.len() == DONORS {
            earlier.swap_remove(rng.usize(..DONORS));
        }
        earlier.push(input.to_vec());
        let donor = &earlier[rng.usize(..earlier.len())];
        // The mutators call spirea too. The check of the input that made it panic there will say so.
        panic::catch_unwind(move || (TARGET.mutate)(input, donor, &mut rng)).ok().flatten()
    });
    match mutant.filter(|mutant| mutant.len() <= max_size) {
        Some(mutant) => {
            buffer[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        None => fuzzer_mutate(buffer, size, max_size),
    }
});

/// Writes the input and the panic to `$FINDS`. Panics are one fault if they differ only in numbers and quoted text.
fn keep_find(input: &[u8], report: &str) {
    let (mut lines, mut hasher) = (report.lines(), DefaultHasher::new());
    lines.next().hash(&mut hasher);
    let unquoted = lines.next().unwrap_or_default().split(['`', '\'', '"']).step_by(2);
    unquoted.flat_map(str::chars).filter(char::is_ascii_alphabetic).take(80).for_each(|it| it.hash(&mut hasher));
    let fault = hasher.finish();
    FAULTS.with_borrow_mut(|faults| {
        let kept = faults.entry(fault).or_default();
        if kept.len() < EXAMPLES && kept.last().is_none_or(|&last| input.len() < last) {
            let folder = PathBuf::from(env::var_os("FINDS").unwrap_or_default());
            let path = folder.join(format!("{:08x}-{}", fault as u32, input.len()));
            fs::write(&path, input).and_then(|()| fs::write(path.with_extension("txt"), report)).unwrap();
            eprintln!("found {}", path.display());
            kept.push(input.len());
        }
    });
}
