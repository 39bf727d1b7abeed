//! What each function reads and writes, and the rule that a callee must not reach written memory in two ways.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_arena::Arena;

use super::Checker;
use crate::codes;
use crate::source::{Failed, Outcome, Report};
use crate::syntax::{FunctionId, NodeId, Syntax, VariableId};
use crate::typed::Accesses;
use crate::types::Type;

/// What functions do to global variables. Few are ever passed by pointer, so callees are followed only on demand.
pub(super) struct GlobalAccesses {
    /// For each variable, the functions that access it themselves, in the order in which they were checked.
    direct: Arena<VariableId, Vec<(FunctionId, Accesses)>>,
    /// The same with what their callees do, for those that have been asked about.
    known: FxHashMap<(VariableId, FunctionId), Accesses>,
    /// For each function, how many were checked before it.
    ranks: Arena<FunctionId, u32>,
}

impl GlobalAccesses {
    pub(super) fn new(syntax: &Syntax) -> Self {
        Self {
            direct: syntax.variables.side_table(),
            known: FxHashMap::default(),
            ranks: syntax.functions.side_table(),
        }
    }

    pub(super) fn begin(&mut self, function: FunctionId, rank: usize) {
        self.ranks[function] = rank as u32;
    }

    fn direct(&self, variable: VariableId, function: FunctionId) -> Accesses {
        let all = &self.direct[variable];
        all.binary_search_by_key(&self.ranks[function], |it| self.ranks[it.0]).map_or(Accesses::empty(), |at| all[at].1)
    }
}

impl Checker<'_, '_> {
    #[inline]
    pub(super) fn note_access(&mut self, root: VariableId, accesses: Accesses) {
        let variable = &mut self.variables[root];
        variable.accesses |= accesses;
        if let (true, Some(body)) = (variable.is_global, self.body)
            && variable.value.memory.is_some_and(|it| it.is_writable())
        {
            match &mut self.global_accesses.direct[root][..] {
                [.., (function, known)] if *function == body.function => *known |= accesses,
                _ => self.global_accesses.direct[root].push((body.function, accesses)),
            }
        }
    }

    /// Notes a place that assigns to a variable or takes its address.
    pub(super) fn note_change(&mut self, root: VariableId) {
        self.variables[root].changes = self.variables[root].changes.saturating_add(1);
    }

    pub(super) fn check_aliasing(&mut self, callee: FunctionId, arguments: &[NodeId]) -> Outcome {
        let conflict = |one: Accesses, other: Accesses| (one | other).contains(Accesses::WRITE) && !other.is_empty();
        let mut earlier = SmallVec::<[(NodeId, Accesses); 4]>::new();
        for (&argument, parameter) in arguments.iter().zip(self.syntax.functions[callee].parameters.iter()) {
            let (root, accesses) = (self.nodes[argument].root, self.variables[parameter].accesses);
            if !matches!(self.nodes[argument].ty, Type::Pointer(_)) || accesses.is_empty() {
                continue;
            }
            if let Some(&(other, _)) =
                earlier.iter().find(|it| self.nodes[it.0].root == root && conflict(accesses, it.1))
            {
                return Err(self.aliased(argument, callee, Some(other)));
            } else if self.variables[root].is_global && conflict(accesses, self.accesses_under(callee, root, argument)?)
            {
                return Err(self.aliased(argument, callee, None));
            }
            self.note_access(root, accesses);
            earlier.push((argument, accesses));
        }
        Ok(())
    }

    /// What a function, or any that it calls, does to a global variable by its name.
    fn accesses_under(&mut self, function: FunctionId, variable: VariableId, argument: NodeId) -> Outcome<Accesses> {
        let table = &mut self.global_accesses;
        let mut path = vec![(function, 0, table.direct(variable, function))];
        let mut result = Accesses::empty();
        while let Some((current, next, accesses)) = path.last_mut() {
            *accesses |= std::mem::take(&mut result);
            self.budget.spend(1);
            if self.budget.is_spent() {
                let message = "too many pointers to global variables are passed through too many functions";
                return Err(self.reports.add(Report::unsupported(
                    codes::LIMIT,
                    self.syntax.nodes[argument].span,
                    message,
                )));
            }
            let known = table.known.get(&(variable, *current)).copied();
            if let (None, Some(&callee)) = (known, self.functions[*current].callees.get(*next)) {
                *next += 1;
                path.push((callee, 0, table.direct(variable, callee)));
            } else {
                result = known.unwrap_or(*accesses);
                table.known.insert((variable, *current), result);
                path.pop();
            }
        }
        Ok(result)
    }

    #[cold]
    fn aliased(&mut self, argument: NodeId, callee: FunctionId, other: Option<NodeId>) -> Failed {
        let root = self.syntax.text(self.syntax.variables[self.nodes[argument].root].name);
        let callee = self.syntax.functions[callee].name;
        let message = format!("`{}` would reach `{root}` in two ways, and write it", self.syntax.text(callee));
        let report = Report::invalid(codes::ALIASING, self.span(argument), message);
        self.reports.add(match other {
            Some(other) => report.related(self.span(other), format!("this points into `{root}` too")),
            None => report.related(callee.span, format!("this, or a function that it calls, uses `{root}` by name")),
        })
    }
}
