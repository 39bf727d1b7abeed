//! The signatures and rules of the functions of particular stages.

use spirea_spirv::grammar::Op;

use super::barrier::require_top_of_main;
use super::call::Call;
use crate::availability::{NEVER, Stages, since};
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::overload::Overload;
use crate::check::Checker;
use crate::codes;
use crate::qualifiers::Storage;
use crate::source::Report;
use crate::tree::{ExprKind, Shader};

/// Reports a call, used in the way that `usage` says, where there are no derivatives.
pub(super) fn require_derivatives(cx: &mut Checker, call: &Call, usage: &str) {
    if !cx.shader.has_derivatives(cx.stage) {
        let message = format!("`{}` {usage} needs derivatives, which this {} shader lacks", call.name, cx.stage);
        let report = Report::invalid(codes::WRONG_STAGE, call.span, message);
        cx.report(if Stages::WORKGROUP.has(cx.stage) {
            report.help("enable `GL_KHR_compute_shader_derivatives`, and add `layout(derivative_group_quadsKHR) in;`")
        } else {
            report
        });
    }
}

pub(super) fn check_interpolant(cx: &mut Checker, call: &Call) {
    let interpolant = call.arguments[0];
    if cx.shader.storage(interpolant) != Some(Storage::Input) {
        call.reject_argument(cx, 0, "needs an input of the shader, or a part of one");
    } else if matches!(cx.shader[interpolant].kind, ExprKind::Swizzle(..)) {
        cx.require(&since(440, NEVER), call.span, format_args!("`{}` on a swizzle", call.name));
    } else if let ExprKind::Member(base, _) = cx.shader[interpolant].kind
        && cx.shader.types.block(cx.shader[base].ty).is_none()
    {
        cx.require(&since(0, NEVER), call.span, format_args!("`{}` on a member of a struct", call.name));
    }
}

/// Whether an earlier expression calls the built-in function that is emitted as `op`.
fn has_called(shader: &Shader, op: Op) -> bool {
    shader.exprs.iter().any(|(_, expr)| {
        matches!(expr.kind, ExprKind::Builtin(Overload { lowering: Around(called, _), .. }, _) if *called == op)
    })
}

pub(super) fn check_interlock(cx: &mut Checker, call: &Call) {
    let Around(op, _) = call.lowering else { return };
    require_top_of_main(cx, call);
    if has_called(&cx.shader, op) {
        call.reject(cx, "can be called only once");
    } else if op == Op::EndInvocationInterlockEXT && !has_called(&cx.shader, Op::BeginInvocationInterlockEXT) {
        call.reject(cx, "must come after `beginInvocationInterlockARB`");
    }
}
