//! The instructions of ray tracing and ray queries.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op::{self, *};
use spirea_spirv::grammar::{Capability, ExecutionMode, Extension, RayFlags};

use super::{finish, operands, pointer};
use crate::builtins::functions::ray::Shared;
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

pub(super) fn invoke(emitter: &mut Emitter, op: Op, shared: Option<Shared>, arguments: &[ExprId]) -> Id {
    let shader = emitter.shader;
    // A ray's flags follow its scene, or a miss's hit object. A hit that is only recorded has an instance there.
    let is_miss = matches!(op, HitObjectRecordMissEXT | HitObjectRecordMissMotionEXT);
    let has_flags = |pair: &&[ExprId; 2]| {
        (is_miss || shader[pair[0]].ty == Type::AccelerationStructure) && shader[pair[1]].ty == Type::UINT
    };
    if let Some(&[_, flags]) = arguments.array_windows().find(has_flags) {
        enable_flags(emitter, flags);
    }
    // The grammar lists this as a choice, beside the capability of hit objects.
    if op.info().requires().capabilities.contains(&Capability::RayTracingMotionBlurNV) {
        emitter.module.capability(Capability::RayTracingMotionBlurNV);
    }
    // The oldest instructions take the location itself.
    let Some(shared) = shared.filter(|_| !matches!(op, TraceNV | ExecuteCallableNV)) else {
        let operands = operands(emitter, arguments);
        return finish(emitter, op, Type::Void, &operands);
    };
    let index = Shared::argument(op, arguments.len());
    let mut values = operands(emitter, &arguments[..index]);
    let has_hint = matches!(
        (op, arguments.len()),
        (HitObjectReorderExecuteShaderEXT, 4)
            | (HitObjectTraceReorderExecuteEXT, 14)
            | (HitObjectTraceMotionReorderExecuteEXT, 15)
    );
    if let Some(variable) = shader.shared_variable(shared.storage(), arguments[index]) {
        // In SPIR-V the hint and its number of bits come after the payload.
        values.insert(if has_hint { index - 2 } else { index }, emitter.variable_pointer(variable));
    }
    values.extend(operands(emitter, &arguments[index + 1..]));
    finish(emitter, op, Type::Void, &values)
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
