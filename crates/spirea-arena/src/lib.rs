//! Typed indices, the vectors that they index, and a small map. This crate is internal: use the `spirea` crate.

mod key;
mod list;
mod small_map;

use std::hint::cold_path;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub use key::Key;
pub use list::List;
pub use small_map::SmallMap;
use smallvec::SmallVec;

/// Collects a few items. For so few, `SmallVec`'s own `collect` takes longer to set up than to fill.
#[inline]
pub fn few<A: smallvec::Array>(items: impl IntoIterator<Item = A::Item>) -> SmallVec<A> {
    let mut list = SmallVec::new();
    items.into_iter().for_each(|item| list.push(item));
    list
}

/// An index into one kind of [`Arena`]. [`handles!`] declares one that can have methods; a [`Key`] needs no declaring.
pub trait Handle: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares types that are each a [`Handle`].
#[macro_export]
macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $crate::Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )+};
}

/// An arena whose handles are named for its items.
pub type Pool<T> = Arena<Key<T>, T>;

/// A vector indexed by `H`. It serves as a side table too.
#[derive(Clone, Debug)]
pub struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H: Handle, T> Arena<H, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { items: Vec::with_capacity(capacity), handle: PhantomData }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Drops every item, and keeps the memory.
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// `None` for a handle made after this table was.
    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index())
    }

    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + use<H, T> {
        (0..self.items.len()).map(H::from_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (H::from_index(index), item))
    }

    pub fn values(&self) -> &[T] {
        &self.items
    }

    /// A table with a default entry for each item of this arena.
    pub fn side_table<U: Clone + Default>(&self) -> Arena<H, U> {
        // `vec![0; n]` asks for zeroed memory, which allocators do not serve from their quick caches.
        let mut items = Vec::with_capacity(self.items.len());
        items.resize(self.items.len(), U::default());
        Arena { items, handle: PhantomData }
    }

    /// The same, for an arena that has only a few items in most modules.
    pub fn small_table<U: Default>(&self) -> Table<H, U> {
        self.table()
    }

    /// A flag for each item.
    pub fn flag_table(&self) -> FlagTable<H> {
        self.table()
    }

    fn table<U: Default, const FEW: usize>(&self) -> Table<H, U, FEW> {
        let rest = (self.len() > FEW).then(|| defaults(self.len() - FEW));
        Table { first: std::array::from_fn(|_| U::default()), rest, handle: PhantomData }
    }
}

#[cold]
#[inline(never)]
fn defaults<T: Default>(count: usize) -> Box<[T]> {
    std::iter::repeat_with(T::default).take(count).collect()
}

/// A side table that needs no allocation while it is short.
pub struct Table<H, T, const FEW: usize = 6> {
    first: [T; FEW],
    rest: Option<Box<[T]>>,
    handle: PhantomData<H>,
}

pub type FlagTable<H> = Table<H, bool, 32>;

impl<H: Handle, T, const FEW: usize> Index<H> for Table<H, T, FEW> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        self.first.get(handle.index()).unwrap_or_else(|| {
            cold_path();
            &self.rest.as_deref().unwrap_or_default()[handle.index() - FEW]
        })
    }
}

impl<H: Handle, T, const FEW: usize> IndexMut<H> for Table<H, T, FEW> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        self.first.get_mut(handle.index()).unwrap_or_else(|| {
            cold_path();
            &mut self.rest.as_deref_mut().unwrap_or_default()[handle.index() - FEW]
        })
    }
}

impl<H: Handle, T> Default for Arena<H, T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}
