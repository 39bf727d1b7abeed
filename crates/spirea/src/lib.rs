//! A SPIR-V toolchain in pure Rust.
//!
//! | Call | What it does | Cargo feature |
//! | --- | --- | --- |
//! | [`compile`] | Compiles Vulkan GLSL to a module | `glsl` |
//! | [`compile_wgsl`] | Compiles WGSL to a module | `wgsl-in` |
//! | [`optimize`] | Makes a module faster or smaller | `optimize` |
//! | [`link_modules`] | Joins modules by their imports and exports | `optimize` |
//! | [`to_wgsl`] | Translates a module to WGSL | `wgsl` |
//! | [`to_msl`] | Translates a module to Metal Shading Language | `msl` |
//! | [`to_hlsl`] | Translates a module to HLSL | `hlsl` |
//! | [`to_glsl`] | Translates a module to GLSL for OpenGL, OpenGL ES or Vulkan | `glsl-out` |
//! | [`validate`] | Checks a module against the rules of SPIR-V and of a client API | `validate` |
//! | [`assemble`] | Turns assembly into a module | `text` |
//! | [`disassemble`] | Turns a module into assembly | `text` |
//! | [`reflect`] | Describes a module's entry points, resources, layouts and constants | `reflect` |
//!
//! Those features are on by default. No call does I/O or keeps state, so any number may run at once.
//!
//! A call takes a module as bytes, as words, as assembly, as GLSL or as WGSL: see [`Input`]. For several calls on
//! one input, make a [`Module`], which is validated once. A call fails with an [`Error`], which displays as the `spirea`
//! command prints it and holds each [`Diagnostic`] as data.
//!
//! ```
//! use spirea::{Input, TargetEnv, ValidateOptions};
//!
//! let mut options = ValidateOptions::default();
//! options.target_env = TargetEnv::Vulkan1_3;
//!
//! let error = spirea::validate(Input::assembly("OpCapability Shadr"), &options).unwrap_err();
//! assert_eq!(error.diagnostics()[0].line(), Some(1));
//! eprintln!("{error}");
//! ```
//!
//! Options and results may gain fields in any release, so start from `default()` and set what differs.
//!
//! # The `serde` feature
//!
//! Reflections and diagnostics serialize with the fields that `spirea --format json` prints.
//!
//! The options of every call deserialize. Their fields are in camelCase and are all optional, and an unknown one is
//! refused. Whatever parses from a string is given as that string, and so are the keys of maps. As JSON,
//! [`wgsl::Options`] may read:
//!
//! ```json
//! {
//!   "flipY": false,
//!   "allow": ["shadow-level"],
//!   "specConstants": { "0": 16 },
//!   "slots": { "0:1:sampler": { "group": 1, "binding": 0 } },
//!   "descriptors": { "0:2": { "isDepth": true } },
//!   "validation": { "targetEnv": "vulkan1.2" }
//! }
//! ```

#![warn(missing_docs, missing_debug_implementations)]
// With few features, part of what the calls share has no caller.
#![cfg_attr(not(all(feature = "validate", feature = "text")), allow(unused))]

#[cfg(feature = "text")]
mod assembly;
mod codes;
#[cfg(feature = "glsl")]
mod compile;
#[cfg(all(feature = "glsl-out", feature = "text"))]
mod declared;
mod diagnostic;
mod error;
#[cfg(any(feature = "glsl", feature = "glsl-out"))]
pub mod glsl;
#[cfg(feature = "hlsl")]
pub mod hlsl;
mod input;
#[cfg(feature = "optimize")]
mod link;
#[cfg(any(feature = "validate", feature = "_wgsl"))]
mod loaded;
#[cfg(any(feature = "validate", feature = "_wgsl"))]
mod module;
#[cfg(feature = "msl")]
pub mod msl;
#[cfg(feature = "optimize")]
pub mod opt;
#[cfg(feature = "optimize")]
mod optimize;
#[cfg(feature = "_source")]
mod own_output;
#[cfg(feature = "reflect")]
mod reflect;
mod render;
#[cfg(feature = "serde")]
mod serialize;
#[cfg(any(feature = "optimize", feature = "_back"))]
mod several;
#[cfg(feature = "_source")]
mod source;
#[cfg(feature = "text")]
mod text;
#[doc(hidden)]
pub mod tool;
#[cfg(feature = "_back")]
mod translation;
#[cfg(all(feature = "reflect", feature = "wgsl"))]
mod unused;
#[cfg(any(feature = "validate", feature = "_wgsl"))]
mod validate;
#[cfg(any(feature = "_wgsl", feature = "wgsl-in"))]
pub mod wgsl;
#[cfg(feature = "glsl")]
mod word_list;

pub use codes::{Code, codes};
#[cfg(feature = "glsl")]
pub use compile::compile;
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind};
#[cfg(feature = "glsl-out")]
pub use glsl::calls::to_glsl;
#[cfg(feature = "hlsl")]
pub use hlsl::calls::to_hlsl;
pub use input::Input;
#[cfg(feature = "optimize")]
pub use link::{LinkOptions, link_modules};
#[cfg(any(feature = "validate", feature = "_wgsl"))]
pub use module::Module;
#[cfg(feature = "msl")]
pub use msl::calls::to_msl;
#[cfg(feature = "optimize")]
pub use optimize::optimize;
#[cfg(feature = "reflect")]
pub use reflect::{ReflectOptions, reflect};
#[cfg(any(feature = "optimize", feature = "_back"))]
pub use several::LinkError;
#[cfg(feature = "_back")]
pub use spirea_back::print::source_map::{SourceFile, SourceMap};
pub use spirea_diagnostic::parse::ParseError;
#[cfg(feature = "reflect")]
#[doc(inline)]
pub use spirea_reflect::data as reflection;
pub use spirea_spirv::TargetEnv;
#[cfg(feature = "text")]
pub use text::{AssembleOptions, DisassembleOptions, Disassembly, Style, assemble, disassemble};
#[cfg(feature = "_back")]
pub use translation::Translation;
#[cfg(any(feature = "validate", feature = "_wgsl"))]
pub use validate::{DescriptorLayout, Limits, ValidateOptions, validate};
#[cfg(feature = "_wgsl")]
pub use wgsl::calls::to_wgsl;
#[cfg(feature = "wgsl-in")]
pub use wgsl::reading::compile_wgsl;
