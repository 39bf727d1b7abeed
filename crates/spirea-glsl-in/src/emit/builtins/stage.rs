//! The instructions of the functions of particular stages.

use spirea_spirv::Id;
use spirea_spirv::grammar::{Capability, ExecutionMode, Extension, GlslOp, Op};

use super::{finish, pointer};
use crate::emit::Emitter;
use crate::ids::{ExprId, VariableId};
use crate::qualifiers::Storage;
use crate::tree::ExprKind;
use crate::types::{Scalar, Type};

/// Vulkan differentiates only floats of 32 bits.
pub(super) fn differentiate(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let value = emitter.value(arguments[0]);
    let wide = result.with_scalar(Scalar::F32);
    let value = emitter.convert(value, result, wide);
    let derivative = emitter.op(op, wide, &[value]);
    emitter.convert(derivative, wide, result)
}

pub(super) fn interpolate(emitter: &mut Emitter, op: GlslOp, arguments: &[ExprId], result: Type) -> Id {
    match result.scalar() {
        // An input of doubles is flat, and so the same everywhere.
        Some(Scalar::F64) => return emitter.values(arguments)[0],
        Some(Scalar::F16) => emitter.module.extension(Extension::SPV_AMD_gpu_shader_half_float),
        _ => {}
    }
    emitter.module.capability(Capability::InterpolationFunction);
    let set = emitter.module.import("GLSL.std.450");
    read_input(emitter, set, op.word(), arguments)
}

/// An instruction of `set` whose first operand points to an input.
pub(super) fn read_input(emitter: &mut Emitter, set: Id, opcode: u32, arguments: &[ExprId]) -> Id {
    // Whole vectors are interpolated, and components are taken from the result.
    let shader = emitter.shader;
    let mut whole = arguments[0];
    let mut selections = Vec::new();
    while let ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) = shader[whole].kind
        && shader[base].ty.is_vector()
    {
        selections.push(whole);
        whole = base;
    }
    selections.reverse();
    let mut operands = vec![pointer(emitter, whole)];
    let index_of = |&selection: &ExprId| match shader[selection].kind {
        ExprKind::Index(_, index) => emitter.value(index),
        _ => Id::NONE,
    };
    let indices: Vec<_> = selections.iter().map(index_of).collect();
    operands.extend(emitter.values(&arguments[1..]));
    let interpolated = emitter.extended(set, opcode, shader[whole].ty, &operands);
    selections.into_iter().zip(indices).fold(interpolated, |vector, (selection, index)| match shader[selection].kind {
        ExprKind::Swizzle(base, swizzle) => emitter.swizzle(vector, shader[base].ty, swizzle),
        _ => emitter.op(Op::VectorExtractDynamic, shader[selection].ty, &[vector, index]),
    })
}

pub(super) fn lock(emitter: &mut Emitter, op: Op, _: &[ExprId], result: Type) -> Id {
    use ExecutionMode::*;
    let others = [
        PixelInterlockUnorderedEXT,
        SampleInterlockOrderedEXT,
        SampleInterlockUnorderedEXT,
        ShadingRateInterlockOrderedEXT,
        ShadingRateInterlockUnorderedEXT,
    ];
    if !emitter.shader.has_any_mode(&others) {
        emitter.mode(PixelInterlockOrderedEXT);
    }
    finish(emitter, op, result, &[Id::NONE; 0])
}

/// `EmitVertex` and `EndPrimitive`. A shader with several streams must name the stream.
pub(super) fn to_first_stream(emitter: &mut Emitter, op: Op, _: &[ExprId], result: Type) -> Id {
    if !emitter.module.has_capability(Capability::GeometryStreams) {
        return finish(emitter, op, result, &[Id::NONE; 0]);
    }
    let stream = emitter.int(0);
    finish(emitter, if op == Op::EmitVertex { Op::EmitStreamVertex } else { Op::EndStreamPrimitive }, result, &[stream])
}

pub(super) fn launch_meshes(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let mut operands = emitter.values(arguments);
    let payload = emitter.shader.variables.iter().position(|it| it.storage == Storage::TaskPayload);
    operands.extend(payload.map(|index| emitter.variable_pointer(VariableId::new(index))));
    finish(emitter, op, result, &operands)
}
