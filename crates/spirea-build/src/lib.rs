//! Compiles shaders from a build script, and tells Cargo when to do so again.
//!
//! In `build.rs`, [`Build`] takes a folder of Vulkan GLSL:
//!
//! ```no_run
//! use spirea_build::{Build, wgsl};
//!
//! Build::new("shaders").wgsl(wgsl::Options::default()).link(["lit.vert", "lit.frag"]).compile();
//! ```
//!
//! In the crate, `include_str!(concat!(env!("OUT_DIR"), "/shaders/lit.frag.wgsl"))` is then the WGSL.
//!
//! | Output for `lit.frag` | Is written |
//! | --- | --- |
//! | `lit.frag.spv` | Always |
//! | `lit.frag.wgsl` | With [`Build::wgsl`] |
//! | `lit.frag.metal` | With [`Build::msl`] |
//! | `lit.frag.hlsl` | With [`Build::hlsl`] |
//! | `lit.frag.glsl` | With [`Build::glsl_output`] |
//!
//! Each has its reflection beside it, with `.json` added to its name. A translation has its source map there too, with
//! `.map` added, if its options have `source_map`.
//!
//! For variants, or for several versions of one language, [`Manifest`] takes the file that `spirea build` does:
//!
//! ```no_run
//! spirea_build::Manifest::new("spirea.toml").compile();
//! ```

#![warn(missing_docs, missing_debug_implementations)]

mod cargo;
mod error;
mod folder_build;
mod language;
#[allow(missing_docs)]
mod make;
mod manifest;
mod manifest_build;
#[allow(missing_docs)]
mod plan;
#[allow(missing_docs)]
mod progress;
mod search;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use folder_build::Build;
pub use manifest_build::Manifest;
pub use spirea::{TargetEnv, glsl, hlsl, msl, opt, wgsl};

/// What only the `spirea` command needs. This is not part of the public API.
#[doc(hidden)]
pub mod tool {
    pub use crate::make::{Cause, File, Made};
    pub use crate::plan::{Plan, Unit};
    pub use crate::progress::Progress;
}
