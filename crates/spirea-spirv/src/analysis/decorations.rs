//! The decorations of each id and struct member, with groups expanded.

use super::features::BitSet;
use super::{Budget, Repeat};
use crate::grammar::{BuiltIn, Decoration, Op};
use crate::{Id, IdMap, Inst, Module};

/// One decoration on one target.
#[derive(Clone, Copy, Debug)]
pub struct Applied {
    pub target: Id,
    pub member: Option<u32>,
    pub kind: Decoration,
    /// Its first parameter, or 0.
    pub value: u32,
    /// The index of the instruction that spells it out. For a group's, that is the one that decorates the group.
    pub instruction: u32,
}

/// All decorations in one array, ordered by target, then member, then place in the module.
#[derive(Debug)]
pub struct Decorations {
    all: Vec<Applied>,
    /// Where each target's run starts and ends.
    runs: IdMap<(u32, u32)>,
    used: BitSet<{ Decoration::ALL.len().div_ceil(64) }>,
}

impl Decorations {
    pub fn all(&self) -> &[Applied] {
        &self.all
    }

    /// Whether anything in the module has this decoration.
    #[inline]
    pub fn uses(&self, kind: Decoration) -> bool {
        self.used.contains(kind as usize)
    }

    /// Those on `id` itself, then those on its members.
    #[inline]
    pub fn with_members(&self, id: Id) -> &[Applied] {
        let (start, end) = self.runs[id];
        &self.all[start as usize..end as usize]
    }

    /// Those on `id` itself.
    #[inline]
    pub fn of(&self, id: Id) -> &[Applied] {
        let run = self.with_members(id);
        if run.last().is_none_or(|last| last.member.is_none()) {
            return run;
        }
        &run[..run.iter().take_while(|it| it.member.is_none()).count()]
    }

    pub fn of_member(&self, id: Id, member: u32) -> &[Applied] {
        let run = self.with_members(id);
        let run = &run[run.partition_point(|it| it.member < Some(member))..];
        &run[..run.iter().take_while(|it| it.member == Some(member)).count()]
    }

    #[inline]
    pub fn has(&self, id: Id, kind: Decoration) -> bool {
        self.value(id, kind).is_some()
    }

    /// The first parameter of this decoration on `id`.
    #[inline]
    pub fn value(&self, id: Id, kind: Decoration) -> Option<u32> {
        self.uses(kind).then(|| find(self.of(id), kind))?
    }

    /// Whether `id` or any of its members has this decoration.
    #[inline]
    pub fn has_anywhere(&self, id: Id, kind: Decoration) -> bool {
        self.uses(kind) && find(self.with_members(id), kind).is_some()
    }

    pub fn member_has(&self, id: Id, member: u32, kind: Decoration) -> bool {
        self.member_value(id, member, kind).is_some()
    }

    pub fn member_value(&self, id: Id, member: u32, kind: Decoration) -> Option<u32> {
        self.uses(kind).then(|| find(self.of_member(id, member), kind))?
    }

    pub fn built_in(&self, id: Id) -> Option<BuiltIn> {
        self.value(id, Decoration::BuiltIn).and_then(BuiltIn::from_word)
    }
}

fn find(run: &[Applied], kind: Decoration) -> Option<u32> {
    run.iter().find(|it| it.kind == kind).map(|it| it.value)
}

/// Up to so many, sorting by insertion is faster than the library's sort.
const FEW: usize = 96;

pub(super) struct Builder<'m> {
    module: &'m Module<'m>,
    all: Vec<Applied>,
    group_uses: Vec<Inst<'m>>,
}

impl<'m> Builder<'m> {
    pub(super) fn new(module: &'m Module<'m>) -> Self {
        Self { module, all: Vec::with_capacity(32), group_uses: Vec::new() }
    }

    #[inline]
    pub(super) fn record(&mut self, inst: Inst<'m>) {
        let (member, position) = match inst.op() {
            Op::Decorate | Op::DecorateId | Op::DecorateString => (None, 1),
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => (Some(inst.word(1)), 2),
            Op::GroupDecorate | Op::GroupMemberDecorate => return self.group_uses.push(inst),
            _ => return,
        };
        if let Some(kind) = inst.get(position) {
            let target = inst.id(0);
            let value = inst.word(position + 1);
            self.all.push(Applied { target, member, kind, value, instruction: inst.index() });
        }
    }

    pub(super) fn finish(mut self, budget: &mut Budget) -> Decorations {
        self.sort();
        if !self.group_uses.is_empty() {
            self.expand_groups(budget);
            self.sort();
        }
        let mut runs = self.module.short_id_map(|| self.all.last().map(|it| it.target));
        let mut used = BitSet::default();
        let mut start = 0;
        for run in self.all.chunk_by(|a, b| a.target == b.target) {
            let end = start + run.len() as u32;
            runs[run[0].target] = (start, end);
            run.iter().for_each(|it| used.insert(it.kind as usize));
            start = end;
        }
        Decorations { all: self.all, runs, used }
    }

    fn sort(&mut self) {
        // As one number, the key compares without a branch.
        let key =
            |it: &Applied| u64::from(it.target.0) << 32 | u64::from(it.member.map_or(0, |it| it.saturating_add(1)));
        let all = &mut self.all[..];
        if all.len() > FEW {
            return all.sort_by_key(key);
        }
        // Most are in order already, and the rest belong only a few places back.
        for next in 1..all.len() {
            let (moved, mut at) = (all[next], next);
            while at > 0 && key(&all[at - 1]) > key(&moved) {
                all[at] = all[at - 1];
                at -= 1;
            }
            all[at] = moved;
        }
    }

    #[cold]
    fn expand_groups(&mut self, budget: &mut Budget) {
        let direct = self.all.len();
        for inst in &self.group_uses {
            let group = inst.id(0);
            let start = self.all[..direct].partition_point(|it| it.target < group);
            let end = self.all[..direct].partition_point(|it| it.target <= group);
            let targets = inst.words_from(1).chunks(if inst.op() == Op::GroupDecorate { 1 } else { 2 });
            if !budget.spend(Repeat::GroupDecorations, targets.len().saturating_mul(end - start), inst.index()) {
                return;
            }
            for target in targets {
                for index in start..end {
                    self.all.push(Applied { target: Id(target[0]), member: target.get(1).copied(), ..self.all[index] });
                }
            }
        }
    }
}
