//! The tables of functions, one for each family.

pub(crate) mod amd;
pub(crate) mod atomic;
pub(crate) mod barrier;
mod bits;
pub(crate) mod cooperative;
mod debug;
mod hit_object;
pub(crate) mod image;
mod intel;
mod math;
mod processing;
pub(crate) mod ray;
pub(crate) mod semantics;
mod stage;
pub(crate) mod subgroup;
mod tensor;
pub(crate) mod texture;

use super::overload::{Overload, Row};

static FAMILIES: [&[Row]; 16] = [
    math::FUNCTIONS,
    bits::FUNCTIONS,
    texture::FUNCTIONS,
    image::FUNCTIONS,
    atomic::FUNCTIONS,
    barrier::FUNCTIONS,
    stage::FUNCTIONS,
    subgroup::FUNCTIONS,
    ray::FUNCTIONS,
    cooperative::FUNCTIONS,
    tensor::FUNCTIONS,
    debug::FUNCTIONS,
    hit_object::FUNCTIONS,
    amd::FUNCTIONS,
    intel::FUNCTIONS,
    processing::FUNCTIONS,
];

const SLOTS: usize = 2048;

/// A hash table with linear probing. It is filled at compile time, so the library allocates nothing that outlives a call.
static BY_NAME: [Option<&Row>; SLOTS] = {
    let mut slots = [None; SLOTS];
    let mut families = FAMILIES.as_slice();
    while let [family, later_families @ ..] = families {
        let mut rows = *family;
        while let [row, later_rows @ ..] = rows {
            let mut slot = first_slot(row.0);
            while slots[slot].is_some() {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = Some(row);
            rows = later_rows;
        }
        families = later_families;
    }
    slots
};

const fn first_slot(name: &str) -> usize {
    let mut hash: usize = 0;
    let mut bytes = name.as_bytes();
    while let [byte, rest @ ..] = bytes {
        hash = hash.wrapping_mul(31).wrapping_add(*byte as usize);
        bytes = rest;
    }
    hash % SLOTS
}

fn rows() -> impl Iterator<Item = &'static Row> {
    FAMILIES.into_iter().flatten()
}

pub(super) fn find(name: &str) -> Option<&'static [Overload]> {
    let mut candidates = (first_slot(name)..).map_while(|slot| BY_NAME[slot % SLOTS]);
    candidates.find(|row| row.0 == name).map(|row| row.1)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    rows().map(|row| row.0)
}

#[cfg(test)]
mod tests {
    use super::{find, rows};

    #[test]
    fn each_name_leads_to_its_only_row() {
        for (name, overloads) in rows() {
            assert!(find(name).is_some_and(|found| std::ptr::eq(found, *overloads)), "{name}");
        }
        assert!(find("textur").is_none());
    }
}
