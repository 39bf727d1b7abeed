//! Holds back the signals that stop a run for as long as it has a temporary file.

#[cfg(unix)]
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

#[cfg(unix)]
use nix::sys::signal::{self, SigSet, SigmaskHow, Signal};

/// Each writer shares this, and a signal takes it for itself.
static WRITING: RwLock<()> = RwLock::new(());

/// Whether a thread waits for the signals, which every other then blocks all the time.
#[cfg(unix)]
static IS_WATCHED: AtomicBool = AtomicBool::new(false);

#[cfg(unix)]
fn stops() -> SigSet {
    SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT])
}

/// Runs `write`, which must not wait for another process, to its end.
pub(super) fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    #[cfg(unix)]
    let before = (!IS_WATCHED.load(Ordering::Relaxed)).then(|| stops().thread_swap_mask(SigmaskHow::SIG_BLOCK));
    let written = write();
    #[cfg(unix)]
    let _ = before.map(|mask| mask?.thread_set_mask());
    written
}

/// Makes [`uninterrupted`] hold for this many jobs, on this thread and on those that it starts from now on.
///
/// The signals are blocked and waited for, not handled, so one that the caller ignores, as `nohup` does, stays ignored.
#[cfg(unix)]
pub(super) fn watch(jobs: usize) {
    // A write past the limit on a file's size then fails like one to a full disk.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    // One job has one thread, which can hold the signals back by itself. A second would slow every short run.
    if jobs == 1 {
        return;
    }
    let stops = stops();
    let watcher = move || -> nix::Result<()> {
        loop {
            let stop = stops.wait()?;
            let _no_writers = WRITING.write();
            stops.thread_unblock()?;
            signal::raise(stop)?;
            stops.thread_block()?;
        }
    };
    let _ = stops.thread_block();
    if std::thread::Builder::new().spawn(watcher).is_ok() {
        IS_WATCHED.store(true, Ordering::Relaxed);
    } else {
        let _ = stops.thread_unblock();
    }
}

#[cfg(not(unix))]
pub(super) fn watch(_jobs: usize) {}
