//! The source's names.

use super::*;

/// Where the names are, as indices of instructions.
pub(super) struct Names {
    /// 0 for an id with no name, since a module starts with a capability.
    of_ids: IdMap<u32>,
    /// In the order of [`member_key`].
    of_members: Vec<(u64, u32)>,
}

fn member_key(id: Id, member: u32) -> u64 {
    u64::from(id.0) << 32 | u64::from(member)
}

impl Names {
    pub(super) fn find(spirv: &Program<'_>) -> Self {
        let mut names = Self { of_ids: spirv.id_map(), of_members: Vec::with_capacity(16) };
        for index in 0..spirv.instruction_count() {
            match spirv.op_at(index) {
                Spv::Name => names.of_ids[spirv.inst(index).id(0)] = index,
                Spv::MemberName => {
                    names.of_members.push((member_key(spirv.inst(index).id(0), spirv.inst(index).word(1)), index));
                }
                // Names come before any of these.
                Spv::Decorate | Spv::TypeVoid | Spv::Function => break,
                _ => {}
            }
        }
        names.of_members.sort_unstable();
        names
    }
}

impl Importer<'_> {
    /// Compilers' names for their own temporaries count as none.
    #[inline(always)]
    pub(super) fn name(&mut self, id: Id) -> Name {
        match self.names.of_ids[id] {
            0 => Name::NONE,
            index => self.name_at(index),
        }
    }

    #[inline(never)]
    fn name_at(&mut self, index: u32) -> Name {
        let text = self.spirv.inst(index).bytes(1);
        let is_temporary = matches!(&*text, b"param" | b"indexable") || text.starts_with(b"param.var.");
        if is_temporary { Name::NONE } else { self.m.add_name(text) }
    }

    /// glslang adds the parameters' types to a function's name.
    pub(super) fn function_name(&mut self, id: Id) -> Name {
        let text = match self.names.of_ids[id] {
            0 => return Name::NONE,
            index => self.spirv.inst(index).bytes(1),
        };
        self.m.add_name(text.split(|&byte| byte == b'(').next().unwrap_or_default())
    }

    pub(super) fn member_name(&mut self, id: Id, member: u32) -> Name {
        let all = &self.names.of_members;
        let found = all.binary_search_by_key(&member_key(id, member), |it| it.0);
        found.map_or(Name::NONE, |at| self.m.add_name(self.spirv.inst(all[at].1).bytes(2)))
    }

    #[inline]
    pub(super) fn give_name(&mut self, value: Value, id: Id) {
        if self.m[value].name == Name::NONE {
            self.m[value].name = self.name(id);
        }
    }
}
