//! Compiles `shaders/` to WGSL and its reflection.

use spirea_build::{Build, wgsl};

fn main() {
    let mut options = wgsl::Options::default();
    // The shaders and the matrices are Vulkan's, where Y points down.
    options.flip_y = true;
    Build::new("shaders").wgsl(options).link(["scene.vert", "scene.frag"]).compile();
}
