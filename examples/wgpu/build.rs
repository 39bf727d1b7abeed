//! Compiles `shaders/` to WGSL and its reflection.

use spirea_build::{Build, wgsl};

fn main() {
    Build::new("shaders").wgsl(wgsl::Options::default()).link(["scene.vert", "scene.frag"]).compile();
}
