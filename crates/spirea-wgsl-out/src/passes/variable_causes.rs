//! What could make each local variable differ between invocations, along the path that the uniformity analysis walks.
//!
//! There is one table, with a log of its changes. So a branch costs only as much as it changes, and not a copy of all.

use rustc_hash::FxHashMap;
use spirea_ir::analysis::Scopes;
use spirea_ir::{Arena, Module, Op, Value};

/// A bit for each cause.
pub(super) type Causes = u64;

/// The control flow that the function is called in. Every load has this cause anyway, so no variable holds it.
pub(super) const CALLER: Causes = 2;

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
        let causes = causes & !CALLER;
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

    /// Keeps only what the changes since `mark` add up to, for the variables that matter. This ends every later mark.
    pub(super) fn condense_since(&mut self, mark: Mark, matters: impl Fn(Value) -> bool) {
        let changed = self.held_at(mark);
        self.log.truncate(mark.changes);
        for (variable, before) in changed {
            let now = std::mem::replace(&mut self.held[variable], before);
            if matters(variable) {
                self.set(variable, now);
            }
        }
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

/// Which variables belong to one round of a loop. Leaving them out spares the loops around it a second walk.
pub(super) struct Lifetimes {
    scopes: Scopes,
    /// For each local, its first use.
    first_uses: Arena<Value, Value>,
    /// Whether that is a store to all of it, which has every other use in its scope.
    is_scoped: Arena<Value, bool>,
}

impl Lifetimes {
    pub(super) fn of(m: &Module) -> Self {
        let mut found = Self { scopes: Scopes::of(m), first_uses: m.value_table(), is_scoped: m.value_table() };
        m.visit_all(|_, user| {
            for local in m.args(user).map(|arg| m.root(arg)).filter(|&root| matches!(m.op(root), Op::Local)) {
                if found.first_uses[local] == Value::NONE {
                    found.first_uses[local] = user;
                    found.is_scoped[local] = m.op(user) == Op::Store && m.arg(user, 0) == local;
                } else {
                    found.is_scoped[local] &= found.scopes.sees(user, found.first_uses[local]);
                }
            }
        });
        found
    }

    /// Whether what `variable`, which this loop writes, holds at the end of a round may be read later.
    pub(super) fn outlives(&self, variable: Value, repeat: Value) -> bool {
        !self.is_scoped[variable] || self.scopes.position(self.first_uses[variable]) < self.scopes.position(repeat)
    }
}
