//! What could make each local variable differ between invocations, along the path that the uniformity analysis walks.
//!
//! There is one table, with a log of its changes. So a branch costs only as much as it changes, and not a copy of all.

use rustc_hash::FxHashMap;

use super::prelude::*;

/// A bit for each cause.
pub(super) type Causes = u64;

pub(super) struct Variables {
    held: Arena<Value, Causes>,
    /// Each variable that has changed, with what it held before.
    log: Vec<(Value, Causes)>,
    /// Whether control can come here at all.
    pub is_reached: bool,
}

/// A point of the walk to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    changes: usize,
    is_reached: bool,
}

/// A point where paths meet.
pub(super) struct Meeting {
    last_arrival: Mark,
    /// What the paths so far have brought, for the variables that changed on the way to one of them.
    held: FxHashMap<Value, Causes>,
}

impl Variables {
    pub(super) fn new(m: &Module) -> Self {
        Self { held: m.value_table(), log: Vec::new(), is_reached: true }
    }

    pub(super) fn get(&self, variable: Value) -> Causes {
        if self.is_reached { self.held[variable] } else { 0 }
    }

    pub(super) fn set(&mut self, variable: Value, causes: Causes) {
        let before = std::mem::replace(&mut self.held[variable], causes);
        if before != causes {
            self.log.push((variable, before));
        }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { changes: self.log.len(), is_reached: self.is_reached }
    }

    /// What each variable that has changed since `mark` held there.
    pub(super) fn held_at(&self, mark: Mark) -> FxHashMap<Value, Causes> {
        self.log[mark.changes..].iter().rev().copied().collect()
    }

    pub(super) fn go_back_to(&mut self, mark: Mark) {
        self.held_at(mark).into_iter().for_each(|(variable, causes)| self.set(variable, causes));
        self.is_reached = mark.is_reached;
    }

    /// A meeting of paths that start here.
    pub(super) fn meeting(&self) -> Meeting {
        Meeting { last_arrival: Mark { is_reached: false, ..self.mark() }, held: FxHashMap::default() }
    }

    pub(super) fn arrive_at(&self, meeting: &mut Meeting) {
        if self.is_reached {
            let last = std::mem::replace(&mut meeting.last_arrival, self.mark());
            for &(variable, before) in &self.log[last.changes..] {
                *meeting.held.entry(variable).or_insert(if last.is_reached { before } else { 0 }) |=
                    self.held[variable];
            }
        }
    }

    /// Goes on with what any of the paths to `meeting` has brought.
    pub(super) fn go_on_from(&mut self, meeting: Meeting) {
        self.go_back_to(meeting.last_arrival);
        meeting.held.into_iter().for_each(|(variable, causes)| self.set(variable, causes));
    }
}
