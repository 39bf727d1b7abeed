//! What must hold for any input, and ways to make inputs that test it.

mod checks;
mod judge;
pub mod mutators;
pub mod properties;
pub mod translations;

#[path = "../../crates/spirea/tests/mutate/mod.rs"]
mod mutate;

use fastrand::Rng;

/// One thing to fuzz.
pub struct Target {
    pub name: &'static str,
    /// Panics if spirea does wrong by the input, and otherwise says whether the input is worth changing further.
    pub check: fn(&[u8]) -> bool,
    pub mutate: Mutator,
}

/// Changes an input, perhaps with parts of a second. With `None`, it leaves that to a mutator of bytes.
pub type Mutator = fn(&[u8], &[u8], &mut Rng) -> Option<Vec<u8>>;

pub const TARGETS: [Target; 10] = [
    Target { name: "read", check: properties::read, mutate: mutators::any_module },
    Target { name: "assemble", check: properties::assemble, mutate: mutators::text },
    Target { name: "compile", check: properties::compile, mutate: mutators::glsl },
    Target { name: "compile-wgsl", check: properties::compile_wgsl, mutate: mutators::text },
    Target { name: "optimize", check: properties::optimize, mutate: mutators::valid_module },
    Target { name: "link", check: properties::link, mutate: mutators::valid_pair },
    Target { name: "to-wgsl", check: translations::wgsl, mutate: mutators::valid_module },
    Target { name: "to-msl", check: translations::msl, mutate: mutators::valid_module },
    Target { name: "to-hlsl", check: translations::hlsl, mutate: mutators::valid_module },
    Target { name: "to-glsl", check: translations::glsl, mutate: mutators::valid_module },
];
