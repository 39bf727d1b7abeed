//! The bytes that types take, as WGSL lays them out.

use spirea_ir::analysis::OverrideValues;
use spirea_ir::{Length, Module, StructId, Table, Type};
use spirea_wgsl_spec::{Extent, StructLayout};

pub(crate) struct Sizes<'a> {
    m: &'a Module,
    /// Without them, an array that an override sizes counts one element, as one of unknown length does.
    overrides: Option<&'a OverrideValues>,
    structs: Table<StructId, Option<Extent>>,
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
                return Extent::vector(bytes, ty.components().into());
            }
        };
        self.extent(m.types.part(ty, 0)).repeated(count.unwrap_or(1))
    }

    fn extent_of_struct(&mut self, id: StructId) -> Extent {
        let mut layout = StructLayout::default();
        for member in &self.m.types.structs[id].members {
            let Extent { size, alignment } = self.extent(member.ty);
            layout.place(Extent { size: member.padded_size.map_or(size, u64::from), alignment });
        }
        *self.structs[id].insert(layout.finish())
    }
}
