//! The order in which rules run.

use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::Op;

use crate::context::Context;
use crate::errors::Errors;
use crate::rules::{self, ControlFlow, Uses};
use crate::vocabulary::Inst;

pub(crate) fn walk<'v>(cx: &'v Context<'v>) -> Vec<Diagnostic> {
    let mut walk = Walk { cx, uses: Uses::new(cx), errors: Errors::new(cx.module()) };
    // Every other rule takes for granted that instructions are in their sections, functions and blocks.
    match rules::check_layout(cx, &mut walk.errors) {
        Ok(()) => walk.module(),
        Err(fault) => walk.ids_up_to(fault),
    }
    walk.errors.finish(cx.is_vulkan())
}

struct Walk<'v> {
    cx: &'v Context<'v>,
    uses: Uses,
    errors: Errors<'v>,
}

impl<'v> Walk<'v> {
    fn module(&mut self) {
        rules::check_unique_types(self.cx, &mut self.errors);
        self.instructions();
        for rule in rules::MODULE_RULES {
            if !self.errors.is_full() {
                rule(self.cx, &self.uses, &mut self.errors);
            }
        }
    }

    /// Reports a fault of the layout, and the first misused id before it.
    #[cold]
    fn ids_up_to(&mut self, fault: Diagnostic) {
        let mut before = self.cx.range(0..fault.instruction().unwrap_or(self.cx.instruction_count()));
        self.errors.push(fault);
        self.errors.check(before.try_for_each(|raw| self.uses.check(&Inst::new(self.cx, raw, None))));
    }

    fn instructions(&mut self) {
        let cx = self.cx;
        let mut functions = cx.functions.all().iter();
        let mut function = None;
        let mut control_flow = ControlFlow::default();
        for raw in cx.instructions() {
            if raw.op() == Op::Function {
                function = functions.next();
            }
            self.instruction(&Inst::new(cx, raw, function));
            if raw.op() == Op::FunctionEnd
                && let Some(function) = function.take()
            {
                control_flow.check(cx, function, &self.uses, &mut self.errors);
            }
            if self.errors.is_full() {
                break;
            }
        }
    }

    #[inline]
    fn instruction(&mut self, inst: &Inst<'v>) {
        let ids = self.uses.check(inst);
        if self.errors.is_empty() || !self.errors.excuses(**inst) {
            self.errors.check(ids.and_then(|()| rules::check_instruction(inst)));
        }
    }
}
