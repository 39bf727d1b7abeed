//! Functions, the calls between them, and which entry points reach each.

use std::collections::VecDeque;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Budget, EntryPoint, Repeat, Stages};
use crate::grammar::Op;
use crate::module::Entry;
use crate::{Id, Module};

/// From here on, counting the functions first is worth the memory that it saves.
const MANY_INSTRUCTIONS: u32 = 1 << 14;

#[derive(Clone, Debug)]
pub struct Function {
    pub id: Id,
    /// Its instructions, from `OpFunction` through `OpFunctionEnd`.
    pub range: Range<u32>,
    /// The stages of the entry points that reach it.
    pub stages: Stages,
    /// The entry points that reach it, as indices into [`Program::entry_points`](super::Program::entry_points).
    pub entry_points: SmallVec<[u32; 4]>,
    calls: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// The index of the `OpFunctionCall`.
    pub instruction: u32,
    /// An index into [`Functions::all`].
    pub callee: usize,
}

#[derive(Debug, Default)]
pub struct Functions {
    all: Vec<Function>,
    calls: Vec<Call>,
    by_id: SmallVec<[(Id, usize); 4]>,
}

impl Functions {
    /// In the module's order.
    #[inline]
    pub fn all(&self) -> &[Function] {
        &self.all
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.by_id.binary_search_by_key(&id, |it| it.0).ok().map(|found| self.by_id[found].1)
    }

    /// The function that holds this instruction.
    pub fn containing(&self, instruction: u32) -> Option<&Function> {
        let candidate = self.all.get(self.all.partition_point(|function| function.range.end <= instruction))?;
        candidate.range.contains(&instruction).then_some(candidate)
    }

    /// The runs of instructions that are in no function, in a module of `count` instructions.
    pub(super) fn gaps(&self, count: u32) -> impl Iterator<Item = Range<u32>> {
        let starts = std::iter::once(0).chain(self.all.iter().map(|function| function.range.end));
        let ends = self.all.iter().map(|function| function.range.start).chain([count]);
        starts.zip(ends).map(|(start, end)| start..end)
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub fn calls(&self, function: &Function) -> &[Call] {
        &self.calls[function.calls.clone()]
    }

    /// The functions on a shortest way from `from` to `to`, both included.
    pub fn call_chain(&self, from: Id, to: Id) -> Vec<Id> {
        let (Some(from), Some(to)) = (self.index_of(from), self.index_of(to)) else { return Vec::new() };
        let mut caller = vec![None; self.all.len()];
        let mut queue = VecDeque::from([from]);
        while let Some(function) = queue.pop_front() {
            for call in self.calls(&self.all[function]) {
                if call.callee != from && caller[call.callee].is_none() {
                    caller[call.callee] = Some(function);
                    queue.push_back(call.callee);
                }
            }
        }
        let mut chain: Vec<_> = std::iter::successors(Some(to), |&at| caller[at]).map(|at| self.all[at].id).collect();
        chain.reverse();
        chain
    }

    /// A call that closes a cycle which an entry point reaches.
    pub fn recursive_call(&self) -> Option<Call> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Running,
            Done,
        }
        if !self.has_calls() {
            return None;
        }
        let mut states: SmallVec<[State; 32]> = smallvec::smallvec![State::New; self.all.len()];
        let mut stack = SmallVec::<[(usize, Range<usize>); 8]>::new();
        for (root, function) in self.all.iter().enumerate() {
            if states[root] == State::New && !function.entry_points.is_empty() {
                stack.push((root, function.calls.clone()));
            }
            while let Some((caller, calls)) = stack.last_mut() {
                let next = calls.next().map(|call| self.calls[call]);
                states[*caller] = if next.is_some() { State::Running } else { State::Done };
                match next.map(|call| (call, states[call.callee])) {
                    Some((call, State::New)) => stack.push((call.callee, self.all[call.callee].calls.clone())),
                    Some((call, State::Running)) => return Some(call),
                    Some((_, State::Done)) => {}
                    None => _ = stack.pop(),
                }
            }
        }
        None
    }

    pub(super) fn find(module: &Module<'_>) -> Self {
        let is_large = module.instruction_count() > MANY_INSTRUCTIONS;
        let room = if is_large { module.ops().filter(|&op| op == Op::Function).count() } else { 4 };
        let mut found = Self { all: Vec::with_capacity(room), ..Self::default() };
        let mut open: Option<(u32, usize)> = None;
        let mut call_sites = Vec::new();
        let is_landmark = |entry: &Entry| matches!(entry.op, Op::Function | Op::FunctionCall | Op::FunctionEnd);
        let mut next = 0;
        while let Some(skipped) = module.entries[next..].iter().position(is_landmark) {
            let index = (next + skipped) as u32;
            next += skipped + 1;
            match module.op_at(index) {
                Op::Function if open.is_none() => open = Some((index, call_sites.len())),
                Op::FunctionCall if open.is_some() => call_sites.push(index),
                Op::FunctionEnd => {
                    found.all.extend(open.take().map(|(start, first_call)| Function {
                        id: module.inst(start).result(),
                        range: start..index + 1,
                        stages: Stages::NONE,
                        entry_points: SmallVec::new(),
                        calls: first_call..call_sites.len(),
                    }));
                }
                _ => {}
            }
        }
        found.by_id.reserve_exact(found.all.len());
        found.calls.reserve_exact(call_sites.len());
        found.all.iter().zip(0..).for_each(|(function, index)| found.by_id.push((function.id, index)));
        found.by_id.sort_unstable();
        for caller in 0..found.all.len() {
            let first = found.calls.len();
            for &instruction in &call_sites[found.all[caller].calls.clone()] {
                let callee = found.index_of(module.inst(instruction).id(0));
                found.calls.extend(callee.map(|callee| Call { instruction, callee }));
            }
            found.all[caller].calls = first..found.calls.len();
        }
        found
    }

    pub(super) fn trace_entry_points(&mut self, entry_points: &[EntryPoint], budget: &mut Budget) {
        let mut pending = SmallVec::<[usize; 16]>::new();
        for (number, entry) in (0..).zip(entry_points) {
            self.index_of(entry.function).into_iter().for_each(|index| pending.push(index));
            while let Some(index) = pending.pop() {
                let function = &mut self.all[index];
                if function.entry_points.last() != Some(&number) {
                    let repeated = if function.entry_points.is_empty() { 0 } else { function.range.len() };
                    if !budget.spend(Repeat::SharedCode, repeated, entry.instruction) {
                        return;
                    }
                    function.entry_points.push(number);
                    function.stages = function.stages.or(Stages::of(&[entry.model]));
                    self.calls[function.calls.clone()].iter().for_each(|call| pending.push(call.callee));
                }
            }
        }
    }
}
