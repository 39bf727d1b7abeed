//! What an entry point takes and gives, once its interface has been flattened.

use spirea_ir::{Io, Name, Type};

#[derive(Debug, Default)]
pub struct Signature {
    /// One for each parameter.
    pub inputs: Vec<Varying>,
    /// One for the result, or for each of its members if there are several.
    pub outputs: Vec<Varying>,
}

/// One input or output of an entry point: a built-in, or a scalar or vector at a location.
#[derive(Clone, Copy, Debug)]
pub struct Varying {
    pub name: Name,
    pub ty: Type,
    /// As the target spells it.
    pub built_in: Option<&'static str>,
    pub io: Io,
    /// Whether it is one of the two outputs of dual-source blending.
    pub is_blend_source: bool,
    /// That of its variable.
    pub origin: u32,
}
