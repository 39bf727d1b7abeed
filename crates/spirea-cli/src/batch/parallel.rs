//! Work on many threads whose results are taken in order, as soon as each is due.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// As much as the main thread usually has, so that no result depends on which thread did the work.
const STACK_BYTES: usize = 8 << 20;

/// How far the workers may run ahead of a slow consumer.
const BACKLOG: usize = 256;

/// Gives `consume` the result of `work` on each item, in the items' order, until it fails.
pub(super) fn for_each_in_order<T: Sync, R: Send, E>(
    items: &[T],
    threads: Option<NonZeroUsize>,
    work: impl Fn(&T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads = if items.len() > 1 { threads.map_or_else(cores, usize::from).min(items.len()) } else { 1 };
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());

    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(BACKLOG);
        let workers = if threads > 1 { threads } else { 0 };
        for _ in 0..workers {
            let (sender, work, take) = (sender.clone(), &work, &take);
            let worker =
                move || std::iter::from_fn(take).try_for_each(|index| sender.send((index, work(&items[index]))));
            if thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker).is_err() {
                break;
            }
        }
        drop(sender);

        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                consume(result)?;
                due += 1;
            }
        }
        // Everything is left if no worker was started.
        items[due..].iter().try_for_each(|item| consume(work(item)))
    })
}
