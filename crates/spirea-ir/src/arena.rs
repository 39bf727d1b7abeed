//! The handles of the IR's arenas.

use spirea_arena::handles;
pub use spirea_arena::{Arena, FlagTable, Handle, SmallMap, Table};

handles! {
    /// An instruction, and its result if it has one.
    Value,
    /// A list of instructions.
    Block,
    /// The cases of one switch.
    Cases,
    FunctionId,
    GlobalId,
    IntrinsicId,
    ArrayId,
    StructId,
    /// A name from the source. It is any text at all, and need not be unique.
    Name,
}

impl Value {
    /// An optional operand that is not there.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn get(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

impl Name {
    pub const NONE: Self = Self(0);
}
