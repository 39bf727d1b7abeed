//! Runs of items in a [`Pool`].

use std::fmt;
use std::ops::{Index, Range};

use crate::{Key, Pool};

/// Consecutive items of a [`Pool`].
pub struct List<T> {
    start: Key<T>,
    len: u32,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: Key::new(0), len: 0 };

    pub const fn len(self) -> usize {
        self.len as usize
    }

    pub const fn is_empty(self) -> bool {
        self.len == 0
    }

    pub const fn first(self) -> Key<T> {
        self.start
    }

    pub const fn slice(self, start: usize, len: usize) -> Self {
        Self { start: Key::new(self.start.index() + start), len: len as u32 }
    }

    fn range(self) -> Range<usize> {
        self.start.index()..self.start.index() + self.len()
    }
}

impl<T> From<Key<T>> for List<T> {
    fn from(only: Key<T>) -> Self {
        Self { start: only, len: 1 }
    }
}

impl<T> Pool<T> {
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.len();
        self.items.extend(items);
        self.since(start)
    }

    pub fn extend_from_slice(&mut self, items: &[T]) -> List<T>
    where
        T: Copy,
    {
        let start = self.len();
        self.items.extend_from_slice(items);
        self.since(start)
    }

    /// `list` with one more item. It is copied unless it is the last in the pool.
    pub fn append(&mut self, list: List<T>, item: T) -> List<T>
    where
        T: Clone,
    {
        if list.range().end != self.len() {
            self.items.extend_from_within(list.range());
        }
        self.items.push(item);
        self.since(self.len() - list.len() - 1)
    }

    fn since(&self, start: usize) -> List<T> {
        List { start: Key::new(start), len: (self.len() - start) as u32 }
    }
}

impl<T> Index<List<T>> for Pool<T> {
    type Output = [T];

    fn index(&self, list: List<T>) -> &[T] {
        &self.items[list.range()]
    }
}

impl<T> Copy for List<T> {}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}+{}", self.start, self.len)
    }
}

#[cfg(test)]
mod tests {
    use crate::{List, Pool};

    #[test]
    fn appending_copies_only_a_list_that_is_not_last() {
        let mut pool = Pool::default();
        let first = pool.extend([1, 2]);
        let grown = pool.append(first, 3);
        assert_eq!(pool.len(), 3);
        let other = pool.append(List::EMPTY, 9);
        let copied = pool.append(grown, 4);
        assert_eq!([&pool[first], &pool[other], &pool[copied]], [&[1, 2][..], &[9], &[1, 2, 3, 4]]);
    }
}
