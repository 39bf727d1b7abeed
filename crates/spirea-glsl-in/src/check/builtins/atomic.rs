//! The signatures and rules of atomic operations.

use spirea_spirv::grammar::{ImageFormat, Op};

use super::call::Call;
use super::image::texel_parameters;
use super::semantics::{check_memory_order, check_semantics, check_unequal};
use super::signature::{in_place, input};
use crate::availability::since;
use crate::builtins::functions::atomic::{Parts, is_half_vector};
use crate::builtins::functions::image::image_of;
use crate::builtins::lowering::Lowering;
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{INT, VOID};
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::extensions::Extension::{self, *};
use crate::qualifiers::{Flags, Storage};
use crate::types::{Scalar, Type};

impl Parts {
    /// The extensions, if any, of which the operation needs one for its type.
    fn extensions(&self, is_texel: bool) -> Option<&'static [Extension]> {
        Some(match (self.scalar, self.op) {
            (Scalar::I32 | Scalar::U32, _) => return None,
            _ if self.ty.is_vector() => &[NV_shader_atomic_fp16_vector],
            (Scalar::F32, Op::AtomicExchange) if is_texel => return None,
            (Scalar::I64 | Scalar::U64, _) if is_texel => &[EXT_shader_image_int64],
            (Scalar::I64 | Scalar::U64, _) => &[EXT_shader_atomic_int64, NV_shader_atomic_int64],
            (Scalar::F16, _) | (_, Op::AtomicFMinEXT | Op::AtomicFMaxEXT) => &[EXT_shader_atomic_float2],
            _ => &[EXT_shader_atomic_float],
        })
    }
}

pub(super) fn memory_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    use Scalar::*;
    let target = *arguments
        .first()
        .filter(|&&it| matches!(it, Type::Scalar(I32 | U32 | I64 | U64 | F16 | F32 | F64)) || is_half_vector(it))?;
    complete(overload.signature(VOID, [in_place(target)]), overload, arguments)
}

pub(super) fn texel_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let (_, parameters) = texel_parameters(arguments).filter(|(image, _)| image.texel != Scalar::F16)?;
    complete(overload.signature(VOID, parameters), overload, arguments)
}

/// Completes a signature that so far names the target.
fn complete(mut signature: Signature, overload: &Overload, arguments: &[Type]) -> Option<Signature> {
    let Lowering::Atomic(atomic) = overload.lowering else { return None };
    let parts = atomic.parts(|index| arguments.get(index).copied());
    if parts.op == Op::Nop || parts.ty.is_vector() && matches!(parts.op, Op::AtomicLoad | Op::AtomicStore) {
        return None;
    }
    signature.parameters.resize(parts.scope, input(parts.ty));
    if arguments.len() > parts.scope || matches!(parts.op, Op::AtomicLoad | Op::AtomicStore) {
        signature.parameters.resize(parts.scope + 1 + 2 * parts.outcomes(), input(INT));
    }
    if parts.op != Op::AtomicStore {
        signature.result = parts.ty;
    }
    Some(signature)
}

pub(super) fn check(cx: &mut Checker, call: &Call) {
    let Lowering::Atomic(atomic) = call.lowering else { return };
    let parts = atomic.parts(|index| call.arguments.get(index).map(|&it| cx.ty(it)));
    let is_texel = image_of(call.ty(cx, 0)).is_some();
    // `GL_KHR_memory_scope_semantics` has forms of its own for all integers in memory.
    let is_scoped_integer = call.arguments.len() > parts.scope && parts.scalar.is_integer() && !is_texel;
    if let Some(extensions) = parts.extensions(is_texel).filter(|_| !is_scoped_integer) {
        call.require_extension_for(cx, extensions, parts.scalar);
    }
    let forbidding = match parts.op {
        Op::AtomicLoad => Flags::WRITE_ONLY,
        Op::AtomicStore => Flags::READ_ONLY,
        _ => Flags::READ_ONLY | Flags::WRITE_ONLY,
    };
    call.require_access(cx, 0, forbidding);
    if is_texel {
        check_format(cx, call, parts.ty);
    } else if !matches!(
        cx.shader.storage(call.arguments[0]),
        Some(Storage::Buffer | Storage::Physical | Storage::Shared | Storage::TaskPayload | Storage::Spirv(_))
    ) {
        call.reject_argument(cx, 0, "works only on a member of a buffer or on a shared variable");
    } else if cx.shader.storage(call.arguments[0]) == Some(Storage::TaskPayload) && parts.op != Op::AtomicLoad {
        cx.check_writable(call.arguments[0]);
    }
    if call.arguments.len() > parts.scope {
        call.require_extension(cx, &[KHR_memory_scope_semantics], "with a scope");
        let equal = check_memory_order(cx, call, parts.op, parts.scope);
        if parts.outcomes() == 2
            && let (Some(equal), Some(unequal)) = (equal, check_semantics(cx, call, parts.op, parts.scope + 3))
        {
            check_unequal(cx, call, equal, unequal);
        }
    }
}

fn check_format(cx: &mut Checker, call: &Call, texel: Type) {
    use ImageFormat::*;
    cx.require(&since(0, 320).or(&[OES_shader_image_atomic]), call.span, format_args!("`{}`", call.name));
    let (formats, names): (&[_], _) = match texel.components() {
        Some(2) => (&[Rg16f], "`rg16f`"),
        Some(4) => (&[Rgba16f], "`rgba16f`"),
        _ => (&[R32i, R32ui, R32f, R64i, R64ui], "`r32i`, `r32ui`, `r32f`, `r64i` or `r64ui`"),
    };
    if !formats.contains(&cx.shader.format(call.arguments[0])) {
        call.reject_argument(cx, 0, format_args!("needs an image of format {names}"));
    }
}
