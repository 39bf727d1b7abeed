//! The order in which rules run.

use std::hint::cold_path;
use std::ops::Range;

use spirea_diagnostic::Diagnostic;
use spirea_spirv::analysis::Function;

use crate::context::Context;
use crate::errors::Errors;
use crate::rules::{self, ControlFlow, Uses};
use crate::vocabulary::Inst;

pub(crate) fn walk<'v>(cx: &'v Context<'v>) -> Vec<Diagnostic> {
    let mut walk = Walk { cx, uses: Uses::new(cx), errors: Errors::new(cx.module()) };
    // Every other rule takes for granted that instructions are in their sections, functions and blocks.
    match rules::check_repeats(cx).and_then(|()| rules::check_layout(cx, &mut walk.errors)) {
        Ok(()) => walk.module(),
        Err(fault) => walk.errors.push(fault),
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

    fn instructions(&mut self) {
        let cx = self.cx;
        let mut control_flow = None;
        let mut next = 0;
        for function in cx.functions.all() {
            self.run(next..function.range.start, None);
            self.run(function.range.clone(), Some(function));
            if self.errors.is_full() {
                return;
            }
            if self.uses.has_control_flow() {
                control_flow.get_or_insert_with(ControlFlow::default).check(cx, function, &self.uses, &mut self.errors);
            }
            next = function.range.end;
        }
        self.run(next..cx.instruction_count(), None);
    }

    fn run(&mut self, indices: Range<u32>, function: Option<&'v Function>) {
        let cx = self.cx;
        for inst in cx.range(indices).filter(|&raw| !Uses::is_plain_name(raw)).map(|raw| Inst::new(cx, raw, function)) {
            let ids = self.uses.check(&inst);
            if !self.errors.is_empty() {
                cold_path();
                if self.errors.is_full() {
                    return;
                } else if self.errors.excuses(cx.inst(inst.index())) {
                    continue;
                }
            }
            self.errors.check(ids.and_then(|()| rules::check_instruction(&inst)));
        }
    }
}
