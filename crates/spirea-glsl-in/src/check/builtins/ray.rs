//! The signatures and rules of ray tracing and ray queries.

use spirea_spirv::grammar::Op::*;

use super::call::Call;
use super::signature::{input, output};
use crate::builtins::functions::ray::QUERY;
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{BOOL, VEC3, VOID};
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::tree::Constness;
use crate::types::{Size, Type};

pub(super) fn positions_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let positions = *arguments.get(2)?;
    cx.shader.types.array(positions).filter(|it| it.element == VEC3 && it.size == Size::new(3))?;
    Some(overload.signature(VOID, [input(QUERY), input(BOOL), output(positions)]))
}

pub(super) fn check_location(cx: &mut Checker, call: &Call) {
    let (Around(op, _), last) = (call.lowering, call.arguments.len() - 1) else { return };
    if let Some(location) = call.constant(cx, last, "location")
        && cx.shader.shared_variable(op, call.arguments[last]).is_none()
    {
        let kind = if op == TraceRayKHR { "rayPayloadEXT" } else { "callableDataEXT" };
        call.reject_argument(cx, last, format_args!("finds no `{kind}` variable at location {location}"));
    }
}

pub(super) fn check_intersection(cx: &mut Checker, call: &Call) {
    call.require_known(cx, 1, Constness::Constant, "argument `committed`");
}
