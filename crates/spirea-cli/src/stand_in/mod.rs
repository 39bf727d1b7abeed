//! Called by the name of another tool, the binary acts as that tool.

mod compiler;
mod flags;
mod glslang;
mod glslang_flags;
mod glslc;
pub(crate) mod shims;
mod spirv_tools;
mod tools;

pub(crate) use tools::called_as;
