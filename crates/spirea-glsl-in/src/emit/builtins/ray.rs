//! The instructions of ray tracing and ray queries.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op::{self, *};
use spirea_spirv::grammar::{Capability, ExecutionMode, Extension, RayFlags};

use super::{finish, operands, pointer};
use crate::emit::Emitter;
use crate::extensions::Extension::*;
use crate::ids::ExprId;
use crate::types::Type;

/// Declares what the flags of a ray need.
///
/// Flags that are not constant may force opacity if the extension is enabled. For culling, a layout qualifier says so.
fn enable_flags(emitter: &mut Emitter, flags: ExprId) {
    let mut possible = RayFlags::empty();
    possible.set(RayFlags::ForceOpacityMicromap2StateKHR, emitter.extensions.contains(EXT_opacity_micromap));
    let flags = emitter.shader.constant_int(flags).map_or(possible, |bits| RayFlags::from_bits_retain(bits as u32));
    if flags.intersects(RayFlags::SkipTrianglesKHR | RayFlags::SkipAABBsKHR) {
        emitter.module.capability(Capability::RayTraversalPrimitiveCullingKHR);
    }
    if flags.contains(RayFlags::ForceOpacityMicromap2StateKHR) {
        emitter.module.capability(Capability::RayTracingOpacityMicromapKHR);
        // The capability is in two extensions, and only the later has the execution mode.
        if emitter.shader.id_modes.iter().all(|(mode, _)| *mode != ExecutionMode::OpacityMicromapIdKHR) {
            emitter.module.extension(Extension::SPV_EXT_opacity_micromap);
        }
    }
}

pub(super) fn invoke(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let Some((&location, arguments)) = arguments.split_last() else { return Id::NONE };
    if op == TraceRayKHR {
        enable_flags(emitter, arguments[1]);
    }
    let mut operands = operands(emitter, arguments);
    operands.extend(emitter.shader.shared_variable(op, location).map(|it| emitter.variable_pointer(it)));
    finish(emitter, op, result, &operands)
}

pub(super) fn initialize(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    enable_flags(emitter, arguments[2]);
    let operands = operands(emitter, arguments);
    finish(emitter, op, result, &operands)
}

/// Reads a property of the candidate or of the committed intersection. An array is written to a third argument.
pub(super) fn intersection(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let is_committed = emitter.shader.constant(arguments[1]).is_some_and(|value| value[0].bool());
    let operands = [pointer(emitter, arguments[0]), emitter.int(is_committed.into())];
    let Some(&target) = arguments.get(2) else { return emitter.op(op, result, &operands) };
    let ty = emitter.shader[target].ty;
    let output = emitter.output(target);
    let value = emitter.op(op, ty, &operands);
    emitter.store_converted(&output, value, ty);
    Id::NONE
}
