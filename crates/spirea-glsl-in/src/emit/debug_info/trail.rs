//! What the emitter passed on its way, and where in the code.

use rustc_hash::FxHashMap;
use spirea_spirv::Id;

use crate::emit::Binding;
use crate::ids::{FunctionId, VariableId};
use crate::source::Span;
use crate::tree::Note;

#[derive(Default)]
pub(in crate::emit) struct Trail {
    pub(super) functions: Vec<Definition>,
    /// The innermost open scope. `None` is the function's own.
    scope: Option<usize>,
    /// The scope that each open list of statements started in.
    lists: Vec<Option<usize>>,
}

/// One function of the module.
pub(super) struct Definition {
    pub function: FunctionId,
    pub id: Id,
    /// Each event, with the word of the code that it comes before.
    pub events: Vec<(usize, Event)>,
    /// Where each scope starts, and the earlier one that it is in.
    pub scopes: Vec<(Span, Option<usize>)>,
    /// What each variable that it declares has become.
    pub bindings: FxHashMap<VariableId, Binding>,
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    Line(Span),
    /// It also ends the line.
    Scope(Option<usize>),
    Variable(VariableId),
    Constant(u32),
}

impl Trail {
    pub(in crate::emit) fn begin_function(&mut self, at: usize, function: FunctionId, id: Id) {
        self.functions.push(Definition { function, id, events: vec![], scopes: vec![], bindings: Default::default() });
        self.enter(at, None);
    }

    /// `variables` words are about to go before the function's code.
    #[cold]
    pub(in crate::emit) fn end_function(&mut self, variables: usize, bindings: &[Binding]) {
        let Some(function) = self.functions.last_mut() else { return };
        function.events.iter_mut().for_each(|(at, _)| *at += variables);
        function.bindings.iter_mut().for_each(|(variable, binding)| *binding = bindings[variable.index()]);
    }

    pub(in crate::emit) fn begin_list(&mut self) {
        self.lists.push(self.scope);
    }

    /// A jump may have left scopes of the list open.
    pub(in crate::emit) fn end_list(&mut self, at: usize) {
        let outer = self.lists.pop().flatten();
        self.enter(at, outer);
    }

    #[cold]
    pub(in crate::emit) fn line(&mut self, at: usize, span: Span) {
        let Some(function) = self.functions.last_mut() else { return };
        function.events.pop_if(|last| matches!(*last, (before, Event::Line(_)) if before == at));
        function.events.push((at, Event::Line(span)));
    }

    /// Only the first call for a variable counts. The one at its first use is for those that have no note.
    #[cold]
    pub(in crate::emit) fn declare(&mut self, at: usize, variable: VariableId) {
        if let Some(function) = self.functions.last_mut()
            && function.bindings.insert(variable, Binding::Pending).is_none()
        {
            function.events.push((at, Event::Variable(variable)));
        }
    }

    pub(in crate::emit) fn note(&mut self, at: usize, note: Note) {
        let Some(function) = self.functions.last_mut() else { return };
        match note {
            Note::Open(start) => {
                function.scopes.push((start, self.scope));
                let inner = function.scopes.len() - 1;
                self.enter(at, Some(inner));
            }
            Note::Close => {
                let outer = self.scope.and_then(|scope| function.scopes[scope].1);
                self.enter(at, outer);
            }
            Note::Variable(variable) => self.declare(at, variable),
            Note::Constant(index) => function.events.push((at, Event::Constant(index))),
        }
    }

    #[cold]
    fn enter(&mut self, at: usize, scope: Option<usize>) {
        self.scope = scope;
        if let Some(function) = self.functions.last_mut() {
            function.events.push((at, Event::Scope(scope)));
        }
    }
}
