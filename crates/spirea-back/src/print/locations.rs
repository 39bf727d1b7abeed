//! Sets of memory, coarse enough to fit in a word.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use spirea_ir::{Handle, Value};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Locations(u64);

impl Locations {
    pub(super) const NONE: Self = Self(0);
    /// All that invocations share and may write.
    pub(super) const SHARED: Self = Self(1 << 0);
    /// All private variables.
    pub(super) const PRIVATE: Self = Self(1 << 1);
    /// Which invocations are running. Every branch changes that until it ends, and a discard changes it for good.
    pub(super) const CONTROL: Self = Self(1 << 2);
    const FIRST_LOCAL: usize = 3;
    const COUNT: usize = u64::BITS as usize;

    /// A function's own variable. Some share a location, which only makes a schedule more cautious.
    pub(super) fn of(local: Value) -> Self {
        Self(1 << (Self::FIRST_LOCAL + local.index() % (Self::COUNT - Self::FIRST_LOCAL)))
    }

    pub(super) fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    fn indices(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lowest = self.0.trailing_zeros() as usize;
            self.0 &= self.0.checked_sub(1)?;
            Some(lowest)
        })
    }
}

impl BitOr for Locations {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Locations {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOrAssign for Locations {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

pub(super) struct LastWrites {
    /// For each location, the position of its last write.
    of_each: [u32; Locations::COUNT],
    pub(super) of_any: u32,
}

impl LastWrites {
    pub(super) fn new() -> Self {
        Self { of_each: [0; Locations::COUNT], of_any: 0 }
    }

    pub(super) fn record(&mut self, written: Locations, position: u32) {
        for index in written.indices() {
            self.of_each[index] = position.max(self.of_each[index]);
            self.of_any = position.max(self.of_any);
        }
    }

    pub(super) fn any_since(&self, read: Locations, position: u32) -> bool {
        read.indices().any(|index| self.of_each[index] > position)
    }
}
