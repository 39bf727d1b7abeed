//! Finds by their hashes items that are kept elsewhere.

/// A hash table of indices, with linear probing. It never removes one.
///
/// Inlined, it saves a fifth of the builder's instructions over hashbrown's table, which is about 1.4% of a compile.
#[derive(Debug)]
pub struct HashIndex {
    /// A power of two of them, at most half in use.
    slots: Vec<Slot>,
    len: usize,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    hash: u32,
    index: u32,
}

const EMPTY: Slot = Slot { hash: u32::MAX, index: u32::MAX };

/// Where an item that was not found belongs, until the table changes.
#[derive(Clone, Copy, Debug)]
pub struct Vacancy {
    hash: u32,
    at: usize,
}

impl HashIndex {
    pub fn with_capacity(count: usize) -> Self {
        Self { slots: vec![EMPTY; (2 * count).next_power_of_two()], len: 0 }
    }

    /// The index with this hash that `is_wanted` accepts. The low bits of the hash must be well mixed.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(usize) -> bool) -> Result<usize, Vacancy> {
        let mut at = hash as usize;
        loop {
            at &= self.slots.len() - 1;
            match self.slots[at] {
                Slot { index: u32::MAX, .. } => return Err(Vacancy { hash, at }),
                slot if slot.hash == hash && is_wanted(slot.index as usize) => return Ok(slot.index as usize),
                _ => at += 1,
            }
        }
    }

    #[inline]
    pub fn insert(&mut self, Vacancy { hash, at }: Vacancy, index: usize) {
        self.slots[at] = Slot { hash, index: index as u32 };
        self.len += 1;
        if 2 * self.len > self.slots.len() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_capacity(self.slots.len()));
        for slot in old.slots.into_iter().filter(|slot| slot.index != EMPTY.index) {
            if let Err(vacancy) = self.find(slot.hash, |_| false) {
                self.insert(vacancy, slot.index as usize);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_with_equal_hashes_are_told_apart_as_the_table_grows() {
        let mut table = HashIndex::with_capacity(0);
        let find = |table: &HashIndex, item: usize| table.find(item as u32 / 3, |index| index == item);
        for item in 0..100 {
            let vacancy = find(&table, item).unwrap_err();
            table.insert(vacancy, item);
        }
        assert!((0..100).all(|item| find(&table, item).ok() == Some(item)));
    }
}
