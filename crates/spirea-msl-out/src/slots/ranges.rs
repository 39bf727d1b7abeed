//! The indices that are taken.

use std::ops::Range;

use crate::context::Home;

/// In order, and apart from each other.
#[derive(Default)]
pub(super) struct Ranges(Vec<(Home, Range<u32>)>);

impl Ranges {
    /// Takes `wanted`, and tells whether all of it was free.
    pub(super) fn take(&mut self, home: Home, wanted: Range<u32>) -> bool {
        let next = self.0.partition_point(|(own, taken)| (*own, taken.end) <= (home, wanted.start));
        let is_free = self.0.get(next).is_none_or(|(own, taken)| (*own, taken.start) >= (home, wanted.end));
        if is_free {
            self.0.insert(next, (home, wanted));
        }
        is_free
    }

    pub(super) fn count(&self, home: Home) -> u32 {
        self.0.iter().filter(|it| it.0 == home).map(|(_, taken)| taken.end - taken.start).sum()
    }

    /// Where the first `count` free indices in a row start.
    pub(super) fn first_gap(&self, home: Home, count: u32) -> u32 {
        let mut start = 0;
        for (_, taken) in self.0.iter().filter(|it| it.0 == home) {
            if taken.start - start >= count {
                break;
            }
            start = taken.end;
        }
        start
    }
}
