//! Where a constant buffer puts the members of a struct, and the padding that moves them to where the host has them.
//!
//! No vector crosses a row of 16 bytes. A struct, a matrix and each element of an array start a row, but what follows
//! one may share its last row.

use spirea_ir::{Layout, Scalar, SmallMap, StructId, Type, Types};

const ROW: u32 = 16;

/// A member that only takes room.
#[derive(Clone, Copy)]
pub(crate) enum Padding {
    Short,
    Words(u32),
    Rows(u32),
}

impl Padding {
    pub(crate) fn scalars(self) -> u32 {
        match self {
            Self::Short => 1,
            Self::Words(count) => count,
            Self::Rows(count) => 4 * count,
        }
    }
}

pub(crate) struct Packer {
    has_scalar: fn(Scalar) -> bool,
    sizes: SmallMap<StructId, Option<u32>, 4>,
    /// Whether any struct so far has needed some.
    pub(crate) has_padding: bool,
}

impl Packer {
    pub(crate) fn new(has_scalar: fn(Scalar) -> bool) -> Self {
        Self { has_scalar, sizes: SmallMap::default(), has_padding: false }
    }

    /// Whether padding alone gives `block` its layout.
    pub(crate) fn fits(&mut self, types: &Types, block: Type) -> bool {
        matches!(block, Type::Struct(id) if self.struct_size(types, id).is_some())
    }

    /// What goes before each member of a struct that [fits](Self::fits), with that member's index.
    pub(crate) fn padding(&mut self, types: &Types, id: StructId) -> Vec<(u32, Padding)> {
        let mut all = Vec::new();
        self.lay_out(types, id, &mut |padding| all.push(padding));
        all
    }

    fn struct_size(&mut self, types: &Types, id: StructId) -> Option<u32> {
        let size = self.sizes.get(id).copied().unwrap_or_else(|| self.lay_out(types, id, &mut |_| {}));
        *self.sizes.get_or_insert(id, size)
    }

    /// Gives the struct's size.
    fn lay_out(&mut self, types: &Types, id: StructId, pad: &mut dyn FnMut((u32, Padding))) -> Option<u32> {
        let mut end = 0u32;
        for (index, member) in (0..).zip(&types.structs[id].members) {
            let layout = member.layout.as_ref()?;
            let size = self.size(types, member.ty, layout, 0)?;
            let first_free = |from: u32| match member.ty {
                Type::Scalar(scalar) | Type::Vector(scalar, _) => {
                    let aligned = from.checked_next_multiple_of(scalar.bytes())?;
                    if aligned % ROW + size <= ROW { Some(aligned) } else { from.checked_next_multiple_of(ROW) }
                }
                _ => from.checked_next_multiple_of(ROW),
            };
            if layout.offset < end || first_free(layout.offset)? != layout.offset {
                return None;
            }
            if first_free(end)? != layout.offset {
                self.has_padding = true;
                fill(end, layout.offset, &mut |padding| pad((index, padding)));
            }
            end = layout.offset.checked_add(size)?;
        }
        (end > 0).then_some(end)
    }

    /// `level` counts the arrays of the member that are around `ty`.
    fn size(&mut self, types: &Types, ty: Type, layout: &Layout, level: usize) -> Option<u32> {
        let (count, last) = match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => {
                return Some(scalar.bytes() * ty.components()).filter(|&it| it <= ROW && (self.has_scalar)(scalar));
            }
            Type::Struct(id) => return self.struct_size(types, id),
            Type::Matrix { scalar: Scalar::F32, columns, rows } => {
                let (vectors, length) = if layout.is_row_major { (rows, columns) } else { (columns, rows) };
                (vectors.into(), 4 * u32::from(length))
            }
            Type::Array(_) => (types.part_count(ty)?, self.size(types, types.part(ty, 0), layout, level + 1)?),
            _ => return None,
        };
        let stride = *layout.strides.get(level).filter(|&&it| Some(it) == last.checked_next_multiple_of(ROW))?;
        stride.checked_mul(count.checked_sub(1)?)?.checked_add(last)
    }
}

/// Fills the bytes from `at` to `end`.
fn fill(mut at: u32, end: u32, pad: &mut dyn FnMut(Padding)) {
    while at < end {
        let left = end - at;
        let words = left.min(ROW - at % ROW) / 4;
        let (padding, bytes) = match () {
            () if !at.is_multiple_of(4) || left < 4 => (Padding::Short, 2),
            () if at.is_multiple_of(ROW) && left >= 2 * ROW => (Padding::Rows(left / ROW), left / ROW * ROW),
            () => (Padding::Words(words), 4 * words),
        };
        pad(padding);
        at += bytes;
    }
}
