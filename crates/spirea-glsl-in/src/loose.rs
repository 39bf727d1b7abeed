//! The members of the default uniform block, in a form that outlives a compilation.

/// The loose uniforms of the stages that have been compiled so far, which one compilation hands to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LooseUniforms(pub(crate) Vec<Field>);

/// A member of the block, or of a struct in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub name: String,
    pub offset: u32,
    pub shape: Shape,
}

/// A type that needs no table of types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// With the name of its components' type. A scalar or a vector has one column.
    Numbers {
        scalar: &'static str,
        columns: u8,
        rows: u32,
    },
    Array(Box<Shape>, u32),
    Struct(String, Vec<Field>),
}
