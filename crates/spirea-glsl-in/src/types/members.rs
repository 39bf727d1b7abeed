//! What takes a walk over a struct's members to know, kept from the first time that it is asked for.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::layout::Placement;
use super::{StructId, Types};

/// Among no more members than this, a search is faster than a table.
const MOST_SEARCHED: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Memo {
    /// For the first layout, which is mostly the only one.
    pub placement: OnceCell<Placement>,
    pub locations: OnceCell<u32>,
    scalar_starts: OnceCell<Vec<u32>>,
    by_name: OnceCell<FxHashMap<Box<str>, usize>>,
}

impl Types<'_> {
    pub(crate) fn find_member(&self, id: StructId, name: &str) -> Option<usize> {
        let members = &self[id].members;
        if members.len() <= MOST_SEARCHED {
            return members.iter().position(|member| member.name == name);
        }
        // Of several members with one name, the first is found.
        let by_name = || members.iter().enumerate().rev().map(|(index, it)| (it.name.into(), index)).collect();
        self.memo(id).by_name.get_or_init(by_name).get(name).copied()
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
