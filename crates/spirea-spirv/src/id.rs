//! Ids, and tables indexed by them.

use std::fmt;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

/// A SPIR-V id. It displays as `%31`, which a diagnostic later replaces with the id's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// No instruction defines this id.
    pub const NONE: Self = Self(0);
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// A value for every id, `T::default()` until it is set. Get one from [`Module::id_map`](crate::Module::id_map).
///
/// Low ids index an array whose length follows the module's, not the bound that it claims. The bounds check that safe
/// indexing needs anyway sends the ids of a sparse module to a hash table.
#[derive(Clone, Debug)]
pub struct IdMap<T> {
    dense: Vec<T>,
    sparse: FxHashMap<Id, T>,
    absent: T,
}

impl<T: Clone + Default> IdMap<T> {
    /// A table whose array holds the ids below `dense_ids`.
    pub fn new(dense_ids: usize) -> Self {
        // `vec![0; n]` asks for zeroed memory, which allocators do not serve from their quick caches.
        let mut dense = Vec::with_capacity(dense_ids);
        dense.resize(dense_ids, T::default());
        Self { dense, sparse: FxHashMap::default(), absent: T::default() }
    }
}

impl<T> IdMap<T> {
    pub(crate) fn dense_ids(&self) -> usize {
        self.dense.len()
    }

    #[cold]
    fn sparse(&self, id: Id) -> &T {
        self.sparse.get(&id).unwrap_or(&self.absent)
    }
}

impl<T> Index<Id> for IdMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        self.dense.get(id.0 as usize).unwrap_or_else(|| self.sparse(id))
    }
}

impl<T: Default> IndexMut<Id> for IdMap<T> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut T {
        #[cold]
        fn insert<T: Default>(sparse: &mut FxHashMap<Id, T>, id: Id) -> &mut T {
            sparse.entry(id).or_default()
        }
        self.dense.get_mut(id.0 as usize).unwrap_or_else(|| insert(&mut self.sparse, id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_past_the_array_are_kept_too() {
        let mut map = IdMap::new(4);
        map[Id(3)] = 'a';
        map[Id(u32::MAX)] = 'b';
        assert_eq!([map[Id(3)], map[Id(u32::MAX)], map[Id(4)]], ['a', 'b', '\0']);
    }
}
