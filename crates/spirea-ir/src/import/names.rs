//! The source's names.

use spirea_spirv::grammar::Op as Spv;
use spirea_spirv::{Id, IdMap, Program};

use super::{Importer, Known};
use crate::{Name, Value};

/// Each copy of a function, and each element of an array of descriptors, repeats its names. So a longer one is cut.
const MAX_NAME_BYTES: usize = 1024;

/// The index of each `OpMemberName`, in the order of [`member_key`].
pub(super) type MemberNames = smallvec::SmallVec<[(u64, u32); 16]>;

fn member_key(id: Id, member: u32) -> u64 {
    u64::from(id.0) << 32 | u64::from(member)
}

/// Notes the name of each id in `known`, and returns those of members.
pub(super) fn find(spirv: &Program<'_>, known: &mut IdMap<Known>) -> MemberNames {
    let mut of_members = MemberNames::new();
    for (index, op) in (0..).zip(spirv.ops()) {
        let inst = || spirv.inst(index);
        match op {
            Spv::Name => known[inst().id(0)].name = index,
            Spv::MemberName => of_members.push((member_key(inst().id(0), inst().word(1)), index)),
            // Names come before any of these.
            Spv::Decorate | Spv::TypeVoid | Spv::Function => break,
            _ => {}
        }
    }
    of_members.sort_unstable();
    of_members
}

impl Importer<'_> {
    /// Compilers' names for their own temporaries count as none.
    #[inline]
    pub(super) fn name(&mut self, id: Id) -> Name {
        match self.known[id].name {
            0 => Name::NONE,
            index => self.name_at(index),
        }
    }

    #[inline(never)]
    fn name_at(&mut self, index: u32) -> Name {
        let text = self.spirv.inst(index).last_bytes(1);
        let is_temporary = matches!(&*text, b"param" | b"indexable") || text.starts_with(b"param.var.");
        if is_temporary { Name::NONE } else { self.m.add_name(&text[..text.len().min(MAX_NAME_BYTES)]) }
    }

    /// glslang adds the parameters' types to a function's name.
    pub(super) fn function_name(&mut self, id: Id) -> Name {
        let text = match self.known[id].name {
            0 => return Name::NONE,
            index => self.spirv.inst(index).bytes(1),
        };
        self.m.add_name(text.split(|&byte| byte == b'(').next().unwrap_or_default())
    }

    pub(super) fn member_name(&mut self, id: Id, member: u32) -> Name {
        let all = &self.member_names;
        let found = all.binary_search_by_key(&member_key(id, member), |it| it.0);
        found.map_or(Name::NONE, |at| self.m.add_name(self.spirv.inst(all[at].1).last_bytes(2)))
    }

    #[inline]
    pub(super) fn give_name(&mut self, value: Value, id: Id) {
        if self.m[value].name == Name::NONE {
            self.m[value].name = self.name(id);
        }
    }
}
