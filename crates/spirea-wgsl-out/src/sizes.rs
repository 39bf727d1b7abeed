//! The bytes that types take, as WGSL lays them out.

use spirea_ir::analysis::OverrideValues;
use spirea_ir::{Length, Module, StructId, Table, Type};

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

pub(crate) struct Sizes<'a> {
    m: &'a Module,
    /// Without them, an array that an override sizes counts one element, as one of unknown length does.
    overrides: Option<&'a OverrideValues>,
    structs: Table<StructId, Option<Extent>>,
}

pub(crate) fn round_up(bytes: u64, alignment: u64) -> u64 {
    bytes.div_ceil(alignment).saturating_mul(alignment)
}

impl<'a> Sizes<'a> {
    pub(crate) fn new(m: &'a Module, overrides: Option<&'a OverrideValues>) -> Self {
        Self { m, overrides, structs: m.types.structs.small_table() }
    }

    pub(crate) fn of(&mut self, ty: Type) -> u64 {
        self.extent(ty).size
    }

    fn extent(&mut self, ty: Type) -> Extent {
        let m = self.m;
        let count = match ty {
            Type::Struct(id) => return self.structs[id].unwrap_or_else(|| self.extent_of_struct(id)),
            Type::Array(id) if let Length::Override(length) = m.types.arrays[id].length => {
                self.overrides.and_then(|values| values.get(m, length))
            }
            Type::Array(_) | Type::Matrix { .. } => m.types.part_count(ty).map(u64::from),
            _ => {
                let bytes = if ty.scalar().is_some_and(|it| it.bits == 16) { 2 } else { 4 };
                let count = u64::from(ty.components());
                return Extent { size: bytes * count, alignment: bytes * count.next_power_of_two() };
            }
        };
        let Extent { size, alignment } = self.extent(m.types.part(ty, 0));
        Extent { size: round_up(size, alignment).saturating_mul(count.unwrap_or(1)), alignment }
    }

    fn extent_of_struct(&mut self, id: StructId) -> Extent {
        let (mut end, mut widest) = (0, 2);
        for member in &self.m.types.structs[id].members {
            let Extent { size, alignment } = self.extent(member.ty);
            end = round_up(end, alignment).saturating_add(member.padded_size.map_or(size, u64::from));
            widest = alignment.max(widest);
        }
        *self.structs[id].insert(Extent { size: round_up(end, widest), alignment: widest })
    }
}
