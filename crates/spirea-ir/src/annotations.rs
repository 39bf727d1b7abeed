//! What decorations say of values, variables and members.

use spirea_spirv::grammar::BuiltIn;

bitflags::bitflags! {
    /// What the source says of a value, a variable or a member, besides its operation and its type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u16 {
        /// The operation is not fused with another, or reassociated.
        const PRECISE = 1 << 0;
        /// It needs only the range and the precision of 16 bits.
        const RELAXED = 1 << 1;
        /// This index into an array of descriptors may differ between invocations.
        const NON_UNIFORM = 1 << 2;
        /// This zero stands for any value at all.
        const UNDEFINED = 1 << 3;
        /// Other workgroups may see this access, or each access to this variable or member, within the same dispatch.
        const COHERENT = 1 << 4;
        /// No such access may be dropped or merged with another.
        const VOLATILE = 1 << 5;
        const NON_WRITABLE = 1 << 6;
        const NON_READABLE = 1 << 7;
        /// This block of workgroup memory starts at the same address as every other.
        const OVERLAPS = 1 << 8;
        /// A hint to unroll this loop, or to run both sides of this branch.
        const FLATTEN = 1 << 9;
        /// A hint not to.
        const DONT_FLATTEN = 1 << 10;
        /// It is part of the right side of `&&` or `||`, and must not run where the left side decides.
        const GUARDED = 1 << 11;
        /// This access is coherent, but only within the workgroup.
        const WORKGROUP_COHERENT = 1 << 12;
        /// This store puts a part of one composite in another, as each of those for `a.xy = v` does.
        const SWIZZLED = 1 << 13;
        /// This `&&` or `||` holds the effects of its [guarded](Self::GUARDED) right side, so it stays even if nothing reads it.
        const GUARDS = 1 << 14;
    }
}

/// How a stage's input or output, or a member of one, is matched and interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Io {
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    pub component: u8,
    /// Which input of dual-source blending this is.
    pub blend_source: u8,
    pub interpolation: Interpolation,
    pub sampling: Sampling,
    pub is_invariant: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interpolation {
    #[default]
    Perspective,
    Linear,
    Flat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sampling {
    #[default]
    Center,
    Centroid,
    Sample,
}
