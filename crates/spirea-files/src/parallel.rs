//! Work on many threads whose results are taken in order, as soon as each is due.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::{iter, thread};

/// As much as the main thread usually has, so that no result depends on which thread did the work.
const STACK_BYTES: usize = 8 << 20;

/// How many bytes of results may wait behind a slow item or a slow consumer before the threads wait too.
pub const BACKLOG_BYTES: usize = 16 << 20;

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// `-j`.
pub type Threads = Option<NonZeroUsize>;

/// The results that are not due yet, each with its size.
struct Backlog<R, E> {
    results: BTreeMap<usize, (R, usize)>,
    bytes: usize,
    due: usize,
    error: Option<E>,
}

/// Gives `consume` the result of `work` on each item, in the items' order, until it fails. `work` also says how many
/// bytes its result holds.
///
/// No thread is set aside for `consume`: the one that finds a result due passes it on, so none has to be woken.
pub fn for_each_in_order<'t, T: Sync, R: Send, E: Send>(
    items: &'t [T],
    threads: Threads,
    work: impl Fn(&'t T) -> (R, usize) + Sync,
    consume: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let backlog = Mutex::new(Backlog { results: BTreeMap::new(), bytes: 0, due: 0, error: None });
    let (next, consume, has_room) = (AtomicUsize::new(0), Mutex::new(consume), Condvar::new());
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
    let worker = || {
        while let Some(index) = take() {
            let (result, bytes) = work(&items[index]);
            let mut waiting = lock(&backlog);
            waiting.bytes += bytes;
            waiting.results.insert(index, (result, bytes));
            while let due = waiting.due
                && let Some((result, bytes)) = waiting.results.remove(&due)
            {
                drop(waiting);
                let consumed = lock(&consume)(result);
                waiting = lock(&backlog);
                if waiting.bytes > BACKLOG_BYTES {
                    has_room.notify_all();
                }
                waiting.bytes -= bytes;
                waiting.due += usize::from(consumed.is_ok());
                waiting.error = consumed.err();
            }
            let is_full = |it: &mut Backlog<R, E>| it.bytes > BACKLOG_BYTES && it.error.is_none();
            if has_room.wait_while(waiting, is_full).unwrap_or_else(PoisonError::into_inner).error.is_some() {
                return;
            }
        }
    };
    run_on(if items.len() > 1 { threads.map_or_else(|| *CORES, usize::from).min(items.len()) } else { 1 }, worker);
    lock(&backlog).error.take().map_or(Ok(()), Err)
}

/// Runs `worker` on this many threads, of which the caller's is one.
fn run_on(threads: usize, worker: impl Fn() + Sync) {
    if threads == 1 {
        return worker();
    }
    thread::scope(|scope| {
        let (starting, all_started) = mpsc::channel::<Infallible>();
        let spawn = |starting| {
            let helper = || {
                drop(starting);
                worker();
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, helper).map(drop)
        };
        // The threads that the system refuses leave more work for the others.
        let _ = iter::repeat_n(starting, threads - 1).try_for_each(spawn);
        // A new thread can be left waiting behind its parent for milliseconds, whereas one that wakes gets an idle core.
        let _ = all_started.recv();
        worker();
    });
}

/// The result of `work`, which is as small as a system call, on each item.
pub fn map<T: Sync, R: Send>(items: &[T], threads: Threads, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results = Vec::with_capacity(items.len());
    let chunks: Vec<_> = items.chunks(8).collect();
    let work = |chunk: &&[T]| (chunk.iter().map(&work).collect::<Vec<_>>(), 0);
    let Ok(()) = for_each_in_order(&chunks, threads, work, |chunk| {
        results.extend(chunk);
        Ok::<_, Infallible>(())
    });
    results
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    const TWO: Threads = NonZeroUsize::new(2);

    #[test]
    fn results_come_in_order_when_later_work_ends_first() {
        let second_is_done = Barrier::new(2);
        let work = |&item: &u32| {
            // Item 0 waits until the other thread has left item 1 and taken item 2.
            if item == 0 || item == 2 {
                second_is_done.wait();
            }
            (item, 0)
        };
        let mut seen = Vec::new();
        let consume = |item| {
            seen.push(item);
            Ok::<_, ()>(())
        };
        for_each_in_order(&[0, 1, 2, 3], TWO, work, consume).unwrap();
        assert_eq!(seen, [0, 1, 2, 3]);
    }

    #[test]
    fn large_results_do_not_pile_up_behind_a_slow_item() {
        let (items, done) = ((0..100).collect::<Vec<usize>>(), AtomicUsize::new(0));
        let work = |&item: &usize| {
            if item == 0 {
                thread::sleep(std::time::Duration::from_millis(50));
            }
            done.fetch_add(1, Ordering::Relaxed);
            (item, BACKLOG_BYTES / 2)
        };
        let consume = |item| if done.load(Ordering::Relaxed) <= item + 5 { Ok(()) } else { Err(item) };
        assert_eq!(for_each_in_order(&items, TWO, work, consume), Ok(()));
    }

    #[test]
    fn a_failure_to_consume_stops_every_thread() {
        let items: Vec<_> = (0..100).collect();
        assert_eq!(for_each_in_order(&items, TWO, |&item| (item, BACKLOG_BYTES), Err), Err(0));
    }
}
