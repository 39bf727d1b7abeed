//! Called by the name of another tool, the binary acts as that tool.

mod compiler;
mod family;
mod flags;
mod glslang;
mod glslang_flags;
mod glslc;
pub(crate) mod shims;
mod spirv_cross;
mod spirv_link;
mod spirv_opt;
mod spirv_tools;
mod tools;

pub(crate) use tools::called_as;
