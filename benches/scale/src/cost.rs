//! Measures the processor time and the peak heap of some work, and how they grow from one input to another.

use std::time::Duration;

use cpu_time::ThreadTime;
use peak_alloc::PeakAlloc;
use spirea::Error;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const FEWEST_ROUNDS: usize = 7;

/// What is measured.
pub type Work<'a> = Box<dyn Fn() -> Result<(), Error> + 'a>;

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    /// The peak of the heap, above what was on it before.
    pub bytes: usize,
}

/// Each is the ratio of the large input's figure to the small one's.
pub struct Growth {
    pub time: f64,
    pub memory: f64,
    /// The large input's cost, and the code of its error.
    pub large: Cost,
    pub error: Option<&'static str>,
    /// Whether only the large input is refused.
    pub crosses_limit: bool,
}

/// By itself, glibc keeps small blocks and gives large ones back to the system. Then only the large input would pay for
/// fresh pages in every round. This has it keep them all, so that no input pays after its first round.
#[allow(unsafe_code)]
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (parameter, value) in [(libc::M_MMAP_MAX, 0), (libc::M_TRIM_THRESHOLD, i32::MAX), (libc::M_ARENA_MAX, 1)] {
        // SAFETY: `mallopt` takes only numbers, and no other thread has started.
        assert_eq!(unsafe { libc::mallopt(parameter, value) }, 1);
    }
}

/// The cost of one run, with the wording of its error as part of it.
pub fn once<T>(work: impl Fn() -> Result<T, Error>) -> (Cost, Result<T, Error>) {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let start = ThreadTime::now();
    let result = work().inspect_err(|error| drop(error.to_string()));
    (Cost { time: start.elapsed(), bytes: HEAP.peak_usage() - before }, result)
}

/// A round runs one input right after the other, so that both meet the same load on the machine and neither finds the
/// caches as it left them. Rounds go on for `duration`, and the one with the median ratio counts.
pub fn growth(small: &Work<'_>, large: &Work<'_>, duration: Duration) -> Growth {
    let (mut rounds, start) = (Vec::new(), ThreadTime::now());
    while rounds.len() < FEWEST_ROUNDS || start.elapsed() < duration {
        let ((small, small_result), (large, result)) = (once(small), once(large));
        rounds.push(Growth {
            time: large.time.div_duration_f64(small.time),
            memory: large.bytes as f64 / small.bytes as f64,
            large,
            crosses_limit: small_result.is_ok() && result.is_err(),
            error: result.as_ref().err().map(|error| error.diagnostics()[0].code()),
        });
    }
    rounds.sort_by(|one, other| one.time.total_cmp(&other.time));
    rounds.swap_remove(rounds.len() / 2)
}
