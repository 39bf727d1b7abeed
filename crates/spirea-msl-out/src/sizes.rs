//! The bytes that types take, as Metal lays them out.

use spirea_ir::{Module, Scalar, StructId, Table, Type};

#[derive(Clone, Copy, Default)]
pub(crate) struct Extent {
    /// With one element of an array of unknown length.
    pub size: u64,
    pub alignment: u64,
    /// Whether some of its bytes belong to no number.
    pub has_gaps: bool,
}

/// The size and the alignment of a scalar or a vector. One of three components takes the room of four.
pub(crate) fn vector_size(scalar: Scalar, count: u32) -> u32 {
    scalar.bytes().max(1) * count.next_power_of_two()
}

/// Remembers the extents of the structs that there are when it is made.
pub(crate) struct Sizes(Table<StructId, Option<Extent>>);

impl Sizes {
    pub(crate) fn new(m: &Module) -> Self {
        Self(m.types.structs.small_table())
    }

    pub(crate) fn of(&mut self, m: &Module, ty: Type) -> Extent {
        match ty {
            Type::Struct(id) => self.0[id].unwrap_or_else(|| self.of_struct(m, id)),
            Type::Array(_) | Type::Matrix { .. } => {
                let part = self.of(m, m.types.part(ty, 0));
                Extent { size: part.size.saturating_mul(m.types.part_count(ty).unwrap_or(1).into()), ..part }
            }
            Type::Packed(scalar, count) => {
                let alignment = scalar.bytes().into();
                Extent { size: alignment * u64::from(count), alignment, has_gaps: false }
            }
            _ => {
                let size = ty.scalar().map_or(8, |scalar| vector_size(scalar, ty.components())).into();
                Extent { size, alignment: size, has_gaps: ty.components() == 3 }
            }
        }
    }

    fn of_struct(&mut self, m: &Module, id: StructId) -> Extent {
        let mut whole = Extent { alignment: 1, ..Extent::default() };
        let mut filled = 0_u64;
        for member in &m.types.structs[id].members {
            let part = self.of(m, member.ty);
            let start = round_up(whole.size, part.alignment);
            whole.size = start.saturating_add(member.padded_size.map_or(part.size, u64::from));
            whole.alignment = whole.alignment.max(part.alignment);
            whole.has_gaps |= part.has_gaps;
            filled = filled.saturating_add(part.size);
        }
        whole.size = round_up(whole.size.max(1), whole.alignment);
        whole.has_gaps |= filled < whole.size;
        *self.0[id].insert(whole)
    }
}

pub(crate) fn round_up(bytes: u64, alignment: u64) -> u64 {
    bytes.div_ceil(alignment).saturating_mul(alignment)
}
