//! The tables of functions, one for each family, and an index of their names that is built with the compiler.

mod atomic;
mod barrier;
mod bits;
mod cooperative;
mod debug;
mod image;
mod math;
mod ray;
mod semantics;
mod stage;
mod subgroup;
mod tensor;
mod texture;

pub(super) use atomic::Atomic;
pub(super) use barrier::Barrier;
pub(crate) use stage::has_derivatives;
pub(super) use subgroup::{NARROW_MASK, Subgroup};
pub(super) use texture::Lookup;

use super::overload::{Overload, Row};

static FAMILIES: [&[Row]; 12] = [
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
];

/// More than twice the number of functions, so that a search ends soon.
const SLOTS: usize = 1024;

/// A hash table with linear probing. A slot has a family and a row in it.
static INDEX: [Option<(u8, u8)>; SLOTS] = {
    let mut index = [None; SLOTS];
    let mut family = 0;
    while family < FAMILIES.len() {
        let mut row = 0;
        while row < FAMILIES[family].len() {
            let mut slot = first_slot(FAMILIES[family][row].0);
            while index[slot].is_some() {
                slot = (slot + 1) % SLOTS;
            }
            index[slot] = Some((family as u8, row as u8));
            row += 1;
        }
        family += 1;
    }
    index
};

const fn first_slot(name: &str) -> usize {
    let (mut hash, mut rest) = (0u32, name.as_bytes());
    while let [byte, after @ ..] = rest {
        hash = (hash ^ *byte as u32).wrapping_mul(0x9e37_79b1);
        rest = after;
    }
    (hash >> (u32::BITS - SLOTS.ilog2())) as usize
}

pub(super) fn find(name: &str) -> Option<&'static [Overload]> {
    let slots = (first_slot(name)..).map_while(|slot| INDEX[slot % SLOTS]);
    let mut rows = slots.map(|(family, row)| &FAMILIES[usize::from(family)][usize::from(row)]);
    rows.find(|row| row.0 == name).map(|row| row.1)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FAMILIES.into_iter().flatten().map(|row| row.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_finds_its_own_row() {
        for &(name, overloads) in FAMILIES.into_iter().flatten() {
            assert!(find(name).is_some_and(|found| std::ptr::eq(found, overloads)), "{name}");
        }
        assert!(names().count() < SLOTS / 2);
        assert!(find("main").is_none());
    }
}
