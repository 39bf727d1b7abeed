//! The tables of functions, one for each family.

pub(crate) mod atomic;
pub(crate) mod barrier;
mod bits;
mod cooperative;
mod debug;
pub(crate) mod image;
mod math;
pub(crate) mod ray;
pub(crate) mod semantics;
mod stage;
pub(crate) mod subgroup;
mod tensor;
pub(crate) mod texture;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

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

static BY_NAME: LazyLock<FxHashMap<&str, &[Overload]>> = LazyLock::new(|| rows().copied().collect());

fn rows() -> impl Iterator<Item = &'static Row> {
    FAMILIES.into_iter().flatten()
}

pub(super) fn find(name: &str) -> Option<&'static [Overload]> {
    BY_NAME.get(name).copied()
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    rows().map(|row| row.0)
}

#[cfg(test)]
mod tests {
    use super::{BY_NAME, names};

    #[test]
    fn no_name_has_two_rows() {
        assert_eq!(BY_NAME.len(), names().count());
    }
}
