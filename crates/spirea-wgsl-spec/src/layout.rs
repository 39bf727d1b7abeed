//! The rules that place values in memory. Sizes saturate.

/// The size and the alignment of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

#[inline]
pub fn round_up(bytes: u64, alignment: u64) -> u64 {
    bytes.div_ceil(alignment).saturating_mul(alignment)
}

impl Extent {
    /// Of a vector, or of a scalar if `components` is 1.
    #[inline]
    pub fn vector(component_bytes: u64, components: u64) -> Self {
        Self { size: component_bytes * components, alignment: component_bytes * components.next_power_of_two() }
    }

    /// The distance between such elements of an array, or such columns of a matrix.
    #[inline]
    pub fn stride(self) -> u64 {
        round_up(self.size, self.alignment)
    }

    /// Of an array or a matrix that has `count` of these.
    #[inline]
    pub fn repeated(self, count: u64) -> Self {
        Self { size: self.stride().saturating_mul(count), alignment: self.alignment }
    }
}

/// Places the members of a struct, one after another.
#[derive(Debug, Default)]
pub struct StructLayout {
    end: u64,
    alignment: u64,
}

impl StructLayout {
    /// The offset of the next member.
    pub fn place(&mut self, member: Extent) -> u64 {
        let offset = round_up(self.end, member.alignment);
        self.end = offset.saturating_add(member.size);
        self.alignment = self.alignment.max(member.alignment);
        offset
    }

    pub fn finish(self) -> Extent {
        let alignment = self.alignment.max(1);
        Extent { size: round_up(self.end, alignment), alignment }
    }
}

#[cfg(test)]
mod tests {
    use super::{Extent, StructLayout};

    #[test]
    fn a_scalar_fills_the_gap_after_a_vec3_but_not_after_a_matrix() {
        let (float, vec3) = (Extent::vector(4, 1), Extent::vector(4, 3));
        let mut layout = StructLayout::default();
        assert_eq!([vec3, float, vec3.repeated(2), float].map(|member| layout.place(member)), [0, 12, 16, 48]);
        assert_eq!(layout.finish(), Extent { size: 64, alignment: 16 });
    }
}
