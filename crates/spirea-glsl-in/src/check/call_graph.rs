//! Which function calls which, and so what of them counts for the module.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::context::Context;
use crate::codes;
use crate::ids::{ExprId, FunctionId};
use crate::source::{Report, Span};
use crate::tree::{ExprKind, Shader, Stmt};

/// The calls, and what else only the checker needs to know about each function.
#[derive(Default)]
pub(super) struct CallGraph {
    facts: SmallVec<[Facts; 2]>,
    /// The calls in the initializers of globals.
    global_calls: Vec<(FunctionId, Span)>,
}

#[derive(Default)]
pub(super) struct Facts {
    calls: Vec<(FunctionId, Span)>,
    pub has_precise_result: bool,
    /// The indices of the expressions in its body.
    pub exprs: Range<usize>,
    pub needs_vulkan_memory_model: bool,
}

/// How far the walk of the calls has got with a function.
#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Never,
    Open,
    Done,
}

impl CallGraph {
    pub(super) fn add_function(&mut self) {
        self.facts.push(Facts::default());
    }

    pub(super) fn facts(&mut self, function: FunctionId) -> &mut Facts {
        &mut self.facts[function.index()]
    }

    /// A call with no caller is in the initializer of a global.
    pub(super) fn add_call(&mut self, caller: Option<FunctionId>, callee: FunctionId, span: Span) {
        match caller {
            Some(caller) => self.facts(caller).calls.push((callee, span)),
            None => self.global_calls.push((callee, span)),
        }
    }

    pub(super) fn finish(&mut self, shader: &mut Shader, cx: &mut Context) {
        let mut visits: SmallVec<[_; 16]> = smallvec![Visit::Never; shader.functions.len()];
        match shader.entry_point {
            Some(main) => {
                self.facts[main.index()].calls.append(&mut self.global_calls);
                self.follow_calls(shader, cx, main, &mut visits);
            }
            None if cx.options.library => refuse_prologue(shader, cx),
            None => return cx.error(codes::FUNCTION, end_of_source(cx), "the shader has no `main` function"),
        }
        if cx.options.library {
            (0..visits.len()).for_each(|index| self.follow_calls(shader, cx, FunctionId::new(index), &mut visits));
            // A texture's type must be the same in every file, whichever of them compares with it first.
            shader.variables.iter_mut().for_each(|variable| variable.is_depth = false);
        }
        let mut uncalled = Vec::new();
        for (facts, visit) in self.facts.iter().zip(&visits) {
            if *visit == Visit::Done {
                shader.has_vulkan_memory_model |= facts.needs_vulkan_memory_model;
            } else if !facts.exprs.is_empty() {
                uncalled.push(facts.exprs.clone());
            }
        }
        if !uncalled.is_empty() {
            forget_uses_in(shader, uncalled);
            // Recursion is an error even where it is never reached.
            (0..visits.len()).for_each(|index| self.follow_calls(shader, cx, FunctionId::new(index), &mut visits));
        }
    }

    /// Checks that nothing which `first` reaches calls itself, and if `first` is a whole program's `main`, that all of it
    /// is defined.
    fn follow_calls(&mut self, shader: &Shader, cx: &mut Context, first: FunctionId, visits: &mut [Visit]) {
        let needs_bodies = shader.entry_point == Some(first) && !cx.options.library;
        let mut path = SmallVec::<[_; 8]>::from_slice(&[first]);
        visits[first.index()] = Visit::Open;
        while let Some(&caller) = path.last() {
            let Some((callee, span)) = self.facts[caller.index()].calls.pop() else {
                visits[caller.index()] = Visit::Done;
                path.pop();
                continue;
            };
            let function = &shader[callee];
            match visits[callee.index()] {
                Visit::Done => {}
                Visit::Open => cx.error(
                    codes::FUNCTION,
                    span,
                    format!("`{}` calls itself, which GLSL does not allow", function.name),
                ),
                Visit::Never => {
                    if needs_bodies && function.body.is_none() && function.instruction.is_none() {
                        let message = format!("`{}` is called, but has no body", function.name);
                        let report = Report::invalid(codes::FUNCTION, span, message);
                        cx.report(report.related(function.span, "declared here"));
                    }
                    visits[callee.index()] = Visit::Open;
                    path.push(callee);
                }
            }
        }
    }
}

fn end_of_source(cx: &Context) -> Span {
    cx.source.tokens[cx.source.tokens.len() - 1].span
}

/// Only `main` gives a global a value that is not constant.
#[cold]
fn refuse_prologue(shader: &Shader, cx: &mut Context) {
    for statement in &shader.prologue {
        if let &Stmt::Expr(assignment) = statement {
            let message = "in a library with no `main`, a global's initializer must be constant";
            let report = Report::unsupported(codes::UNSUPPORTED, shader[assignment].span, message);
            cx.report(report.help("assign the value in a function"));
        }
    }
}

/// Finds the first use of each variable again, outside these ranges of expressions.
#[cold]
fn forget_uses_in(shader: &mut Shader, mut ranges: Vec<Range<usize>>) {
    shader.variables.iter_mut().for_each(|variable| variable.first_use = None);
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.push(shader.exprs.len()..shader.exprs.len());
    let mut next = 0;
    for range in ranges {
        for id in (next..range.start).map(ExprId::new) {
            if let ExprKind::Variable(variable) = shader[id].kind {
                shader[variable].first_use.get_or_insert(id);
            }
        }
        next = range.end;
    }
}
