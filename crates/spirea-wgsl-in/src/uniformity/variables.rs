//! The node for the value of each function-scope variable, at the point that the walk has reached.
//!
//! The work at a branch is in proportion to the variables that change in it, not to all that there are.

use rustc_hash::FxHashMap;
use spirea_arena::Arena;

use super::graph::{Cause, Graph, Node};
use crate::syntax::VariableId;

pub(super) struct Variables {
    values: Arena<VariableId, Node>,
    is_in_scope: Arena<VariableId, bool>,
    /// Those that are in scope, in the order of their declarations.
    declared: Vec<VariableId>,
    /// The old values of the changes that are in force.
    undo: Vec<(VariableId, Node)>,
    /// The old values of all changes, with those that undid others.
    journal: Vec<(VariableId, Node)>,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

/// A place where paths meet.
pub(super) struct Join {
    /// Where the paths part.
    pub mark: Mark,
    /// How much of the journal the last arrival saw.
    seen: usize,
    has_arrivals: bool,
    merged: FxHashMap<VariableId, Node>,
}

impl Variables {
    pub(super) fn new(values: Arena<VariableId, Node>) -> Self {
        Self { is_in_scope: values.side_table(), values, declared: Vec::new(), undo: Vec::new(), journal: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.close_scope(0);
        self.undo.clear();
        self.journal.clear();
    }

    pub(super) fn is_in_scope(&self, variable: VariableId) -> bool {
        self.is_in_scope[variable]
    }

    pub(super) fn get(&self, variable: VariableId) -> Node {
        self.values[variable]
    }

    /// Gives a variable its first value, which no path can be without.
    pub(super) fn declare(&mut self, variable: VariableId, value: Node) {
        self.values[variable] = value;
        self.is_in_scope[variable] = true;
        self.declared.push(variable);
    }

    /// What [`Self::close_scope`] takes to drop the variables that are declared from now on.
    pub(super) fn open_scope(&self) -> usize {
        self.declared.len()
    }

    pub(super) fn close_scope(&mut self, outer: usize) {
        self.declared.drain(outer..).for_each(|variable| self.is_in_scope[variable] = false);
    }

    pub(super) fn set(&mut self, variable: VariableId, value: Node) {
        let old = std::mem::replace(&mut self.values[variable], value);
        self.undo.push((variable, old));
        self.journal.push((variable, old));
    }

    pub(super) fn restore(&mut self, Mark(length): Mark) {
        for (variable, old) in self.undo.drain(length..).rev() {
            self.journal.push((variable, std::mem::replace(&mut self.values[variable], old)));
        }
    }

    pub(super) fn join(&self) -> Join {
        let (mark, seen) = (Mark(self.undo.len()), self.journal.len());
        Join { mark, seen, has_arrivals: false, merged: FxHashMap::default() }
    }

    /// Brings the present values to `join`, and says how many steps that took.
    pub(super) fn arrive(&self, join: &mut Join, graph: &mut Graph) -> usize {
        let changes = &self.journal[std::mem::replace(&mut join.seen, self.journal.len())..];
        for &(variable, old) in changes.iter().filter(|it| self.is_in_scope[it.0]) {
            // Every earlier arrival had the value that the variable had before its first change.
            let earlier = if join.has_arrivals { &[old][..] } else { &[] };
            let merged = *join.merged.entry(variable).or_insert_with(|| graph.node(Cause::Nothing, earlier));
            graph.edge(merged, self.values[variable]);
        }
        join.has_arrivals = true;
        changes.len()
    }

    /// Goes on from where the paths meet.
    pub(super) fn resume(&mut self, join: Join) {
        self.restore(join.mark);
        for (variable, value) in join.merged {
            if self.is_in_scope[variable] {
                self.set(variable, value);
            }
        }
    }
}
