//! What takes a walk over a struct's members to know, kept from the first time that it is asked for.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use spirea_spirv::hash_index::HashIndex;

use super::layout::{Layout, Placement};
use super::{StructId, Types};

/// Among no more members than this, a search is faster than a table.
const MOST_SEARCHED: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Memo {
    pub placements: [OnceCell<Box<Placement>>; Layout::COUNT],
    pub locations: OnceCell<u32>,
    scalar_starts: OnceCell<Vec<u32>>,
    by_name: OnceCell<HashIndex>,
}

impl Types<'_> {
    pub(crate) fn find_member(&self, id: StructId, name: &str) -> Option<usize> {
        let members = &self[id].members;
        if members.len() <= MOST_SEARCHED {
            return members.iter().position(|member| member.name == name);
        }
        let find = |table: &HashIndex, name: &str| {
            table.find(FxBuildHasher.hash_one(name) as u32, |index| members[index].name == name)
        };
        let by_name = self.memo(id).by_name.get_or_init(|| {
            let mut table = HashIndex::with_capacity(members.len());
            for (index, member) in members.iter().enumerate() {
                if let Err(vacancy) = find(&table, member.name) {
                    table.insert(vacancy, index);
                }
            }
            table
        });
        find(by_name, name).ok()
    }

    /// How many scalars of a struct's value come before those of a member.
    pub(crate) fn scalars_before(&self, id: StructId, member: u32) -> u32 {
        let starts = self.memo(id).scalar_starts.get_or_init(|| {
            let sizes = self[id].members.iter().map(|member| self.summary(member.ty).scalars);
            sizes.scan(0_u32, |end, size| Some(std::mem::replace(end, end.saturating_add(size)))).collect()
        });
        starts[member as usize]
    }
}
