//! The signatures and rules of ray tracing and ray queries.

use spirea_spirv::grammar::{Capability, Op};

use super::call::Call;
use super::signature::{input, output};
use crate::builtins::functions::ray::{Holder, QUERY, Shared};
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{BOOL, VOID};
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::codes;
use crate::extensions::Extension::NV_ray_tracing_motion_blur;
use crate::qualifiers::Storage;
use crate::source::Report;
use crate::tree::Constness;
use crate::types::{Array, Scalar, Size, Type};

pub(super) fn array_signature(
    cx: &Checker,
    holder: Holder,
    (components, length): (u8, u8),
    overload: &'static Overload,
    arguments: &[Type],
) -> Option<Signature> {
    let wanted = Array { element: Type::vector(Scalar::F32, components.into()), size: Size::new(length.into()) };
    let array = *arguments.last().filter(|&&it| cx.shader.types.array(it) == Some(wanted))?;
    Some(match holder {
        Holder::Query => overload.signature(VOID, [input(QUERY), input(BOOL), output(array)]),
        Holder::HitObject(vendor) => overload.signature(VOID, [input(Type::HitObject(vendor)), output(array)]),
    })
}

pub(super) fn check_invocation(cx: &mut Checker, call: &Call) {
    let Around(op, Recipe::Invoke(shared)) = call.lowering else { return };
    if op.info().requires().capabilities.contains(&Capability::RayTracingMotionBlurNV) {
        call.require_extension(cx, &[NV_ray_tracing_motion_blur], "with a time");
    }
    let index = Shared::argument(op, call.arguments.len());
    let Some(storage) = shared.map(Shared::storage) else { return };
    let Some(location) = call.constant(cx, index, "location") else { return };
    let found = cx.shader.shared_variable(storage, call.arguments[index]).map(|it| cx.shader[it].storage);
    if op == Op::HitObjectExecuteShaderNV && found == Some(Storage::IncomingRayPayload) {
        call.reject_argument(cx, index, "needs a `rayPayloadEXT` variable, and not the incoming one");
    } else if found.is_none() {
        let message = format!("`{}` finds no `{}` variable at location {location}", call.name, storage.keyword());
        // The oldest instructions take any number, and glslang does not check it.
        let report = if matches!(op, Op::TraceNV | Op::ExecuteCallableNV) { Report::warning } else { Report::invalid };
        cx.report(report(codes::ARGUMENT, cx.span(call.arguments[index]), message));
    }
}

pub(super) fn check_intersection(cx: &mut Checker, call: &Call) {
    call.require_known(cx, 1, Constness::Constant, "argument `committed`");
}
