//! The signatures and rules of barriers.

use spirea_spirv::grammar::Op;

use super::call::Call;
use super::semantics::{check_execution_scope, check_memory_order};
use crate::builtins::lowering::Lowering;
use crate::check::Checker;
use crate::codes;
use crate::options::Stage;

pub(super) fn check_scoped(cx: &mut Checker, call: &Call) {
    let Lowering::Barrier(barrier) = call.lowering else { return };
    if barrier.op != Op::MemoryBarrier {
        check_execution_scope(cx, call, 0);
    }
    check_memory_order(cx, call, barrier.op, call.arguments.len() - 3);
}

pub(super) fn check_place(cx: &mut Checker, call: &Call) {
    if cx.stage == Stage::TessellationControl {
        require_top_of_main(cx, call);
    }
}

/// Reports a call that some invocations might not reach, or reach twice.
pub(super) fn require_top_of_main(cx: &mut Checker, call: &Call) {
    let place = match () {
        () if !cx.is_in_main => "outside `main`",
        () if cx.control_depth > 0 => "in a branch or a loop",
        () if cx.has_returned => "after a `return`",
        () => return,
    };
    cx.error(codes::CONTROL_FLOW, call.span, format!("a {} shader cannot call `{}` {place}", cx.stage, call.name));
}
