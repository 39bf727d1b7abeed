//! Vectors whose items are named by typed indices.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// One item of an [`Arena`].
pub(crate) struct Handle<T>(u32, PhantomData<fn() -> T>);

/// Consecutive items of an [`Arena`].
pub(crate) struct List<T> {
    start: Handle<T>,
    len: u32,
}

#[derive(Debug)]
pub(crate) struct Arena<T>(Vec<T>);

impl<T> Handle<T> {
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

impl<T> List<T> {
    pub(crate) const EMPTY: Self = Self { start: Handle::new(0), len: 0 };

    pub(crate) const fn len(self) -> usize {
        self.len as usize
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.len == 0
    }

    pub(crate) const fn first(self) -> Handle<T> {
        self.start
    }

    pub(crate) const fn slice(self, start: usize, len: usize) -> Self {
        Self { start: Handle::new(self.start.index() + start), len: len as u32 }
    }
}

impl<T> From<Handle<T>> for List<T> {
    fn from(only: Handle<T>) -> Self {
        Self { start: only, len: 1 }
    }
}

impl<T> Arena<T> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Handle<T> {
        self.0.push(item);
        Handle::new(self.0.len() - 1)
    }

    #[inline]
    pub(crate) fn extend(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.0.len();
        self.0.extend(items);
        List { start: Handle::new(start), len: (self.0.len() - start) as u32 }
    }

    #[inline]
    pub(crate) fn extend_from_slice(&mut self, items: &[T]) -> List<T>
    where
        T: Copy,
    {
        let start = Handle::new(self.0.len());
        self.0.extend_from_slice(items);
        List { start, len: items.len() as u32 }
    }

    /// `list` with one more item. It is copied unless it is the last in the arena.
    pub(crate) fn append(&mut self, mut list: List<T>, item: T) -> List<T>
    where
        T: Clone,
    {
        let range = list.start.index()..list.start.index() + list.len();
        if range.end != self.0.len() {
            list.start = Handle::new(self.0.len());
            self.0.extend_from_within(range);
        }
        self.0.push(item);
        List { len: list.len + 1, ..list }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (Handle::new(index), item))
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<Handle<T>> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: Handle<T>) -> &T {
        &self.0[handle.index()]
    }
}

impl<T> IndexMut<Handle<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        &mut self.0[handle.index()]
    }
}

impl<T> Index<List<T>> for Arena<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.start.index()..][..list.len()]
    }
}

// Derived, these would ask the same of `T`.

impl<T> Copy for Handle<T> {}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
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
