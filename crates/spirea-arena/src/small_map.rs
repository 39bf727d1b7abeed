//! A map for what most shaders have few of.

use std::hash::Hash;
use std::ops::Index;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Up to `FEW` entries are kept inline and searched for, which costs less than to set up a hash table.
#[derive(Clone, Debug)]
pub struct SmallMap<K, V, const FEW: usize = 8> {
    entries: SmallVec<[(K, V); FEW]>,
    /// Where each key is, once there are more than `FEW`.
    positions: Option<Box<FxHashMap<K, usize>>>,
}

impl<K, V, const FEW: usize> Default for SmallMap<K, V, FEW> {
    fn default() -> Self {
        Self { entries: SmallVec::new(), positions: None }
    }
}

impl<K: Copy + Eq + Hash, V, const FEW: usize> SmallMap<K, V, FEW> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn contains(&self, key: K) -> bool {
        self.position(key).is_some()
    }

    pub fn get(&self, key: K) -> Option<&V> {
        self.position(key).map(|position| &self.entries[position].1)
    }

    /// The value of `key`, which is `value` if the key is new.
    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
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
    pub fn insert(&mut self, key: K, value: V) -> Option<V>
    where
        V: Copy,
    {
        let count = self.entries.len();
        let earlier = std::mem::replace(self.get_or_insert(key, value), value);
        (self.entries.len() == count).then_some(earlier)
    }

    fn position(&self, key: K) -> Option<usize> {
        if self.positions.is_none() { self.entries.iter().position(|it| it.0 == key) } else { self.look_up(key) }
    }

    #[cold]
    fn look_up(&self, key: K) -> Option<usize> {
        self.positions.as_ref()?.get(&key).copied()
    }

    #[cold]
    fn index_new_entries(&mut self) {
        let positions = self.positions.get_or_insert_default();
        let known = positions.len();
        positions.extend(self.entries[known..].iter().map(|it| it.0).zip(known..));
    }
}

impl<K: Copy + Eq + Hash, V, const FEW: usize> Index<K> for SmallMap<K, V, FEW> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        self.get(key).expect("the key has been inserted")
    }
}

#[cfg(test)]
mod tests {
    use super::SmallMap;

    #[test]
    fn every_key_is_found_at_every_size() {
        let mut map = SmallMap::<usize, usize, 4>::default();
        for key in 0..12 {
            assert_eq!(map.get(key), None);
            assert_eq!(map.insert(key, 0), None);
            assert_eq!(map.insert(key, key), Some(0));
            assert!((0..=key).all(|earlier| map.get(earlier) == Some(&earlier)));
        }
    }
}
