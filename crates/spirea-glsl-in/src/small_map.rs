//! A map for what most shaders have few of.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many entries are searched for, which for so few costs less than to set up a hash table.
const FEW: usize = 16;

#[derive(Debug)]
pub(crate) struct SmallMap<K, V> {
    entries: SmallVec<[(K, V); FEW]>,
    /// Where each key is. It is empty until there are more than [`FEW`].
    positions: FxHashMap<K, usize>,
}

impl<K, V> Default for SmallMap<K, V> {
    fn default() -> Self {
        Self { entries: SmallVec::new(), positions: FxHashMap::default() }
    }
}

impl<K: Copy + Eq + Hash, V> SmallMap<K, V> {
    pub(crate) fn get(&self, key: K) -> Option<&V> {
        self.position(key).map(|position| &self.entries[position].1)
    }

    /// The value of `key`, which is `value` if the key is new.
    pub(crate) fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        let position = self.position(key).unwrap_or_else(|| {
            self.entries.push((key, value));
            if self.entries.len() > FEW {
                self.index_new_entries();
            }
            self.entries.len() - 1
        });
        &mut self.entries[position].1
    }

    /// Sets the value of `key`, and gives the one that it had.
    pub(crate) fn insert(&mut self, key: K, value: V) -> Option<V>
    where
        V: Copy,
    {
        let count = self.entries.len();
        let earlier = std::mem::replace(self.get_or_insert(key, value), value);
        (self.entries.len() == count).then_some(earlier)
    }

    fn position(&self, key: K) -> Option<usize> {
        if self.positions.is_empty() { self.entries.iter().position(|it| it.0 == key) } else { self.look_up(key) }
    }

    #[cold]
    fn look_up(&self, key: K) -> Option<usize> {
        self.positions.get(&key).copied()
    }

    #[cold]
    fn index_new_entries(&mut self) {
        let known = self.positions.len();
        self.positions.extend(self.entries[known..].iter().map(|it| it.0).zip(known..));
    }
}

#[cfg(test)]
mod tests {
    use super::{FEW, SmallMap};

    #[test]
    fn every_key_is_found_at_every_size() {
        let mut map = SmallMap::default();
        for key in 0..3 * FEW {
            assert_eq!(map.get(key), None);
            assert_eq!(map.insert(key, 0), None);
            assert_eq!(map.insert(key, key), Some(0));
            assert!((0..=key).all(|earlier| map.get(earlier) == Some(&earlier)));
        }
    }
}
