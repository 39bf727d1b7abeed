//! The signatures and rules of the functions of cooperative vectors.

use spirea_spirv::grammar::{ComponentType, CooperativeVectorMatrixLayout as MatrixLayout, Op};

use super::call::Call;
use super::cooperative::{check_buffer, is_buffer};
use super::signature::{in_place, input, offset, output};
use crate::builtins::functions::cooperative::{Role, roles};
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{BOOL, INT, UINT, VOID};
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::extensions::Extension::EXT_long_vector;
use crate::qualifiers::{Flags, Storage};
use crate::tree::Constness;
use crate::types::Scalar::{F16, F32, I32, U32};
use crate::types::{Size, Type};

pub(super) fn signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let Around(op, _) = overload.lowering else { return None };
    let has_long_vectors = cx.source.extensions.at_end().contains(EXT_long_vector);
    let parameter = |(index, role): (usize, &Role)| {
        let given = *arguments.get(index)?;
        let is_vector = matches!(given, Type::CooperativeVector(..)) || given.is_vector() && has_long_vectors;
        match role {
            Role::Result => is_vector.then(|| output(given)),
            Role::Input => is_vector.then(|| input(given)),
            Role::Memory => is_buffer(cx, given).then(|| in_place(given)),
            Role::Offset => Some(offset(given)),
            Role::Layout | Role::Interpretation => Some(input(INT)),
            Role::Rows | Role::Columns | Role::Stride => Some(input(UINT)),
            Role::Transpose => Some(input(BOOL)),
        }
    };
    let parameters: Option<Vec<_>> = roles(op).iter().enumerate().map(parameter).collect();
    Some(overload.signature(VOID, parameters?))
}

pub(super) fn check(cx: &mut Checker, call: &Call) {
    let Around(op, _) = call.lowering else { return };
    cx.shader.has_vulkan_memory_model = true;
    if matches!(op, Op::CooperativeVectorLoadNV | Op::CooperativeVectorStoreNV) {
        return check_buffer(cx, call, op == Op::CooperativeVectorLoadNV);
    }
    let is_product = roles(op)[0] == Role::Result;
    if op == Op::CooperativeVectorOuterProductAccumulateNV && call.ty(cx, 0).scalar() != call.ty(cx, 1).scalar() {
        call.reject(cx, "needs vectors of one component type");
    } else if is_product && !matches!(cx.shader.scalar_of(call.arguments[0]), F16 | F32 | I32 | U32) {
        call.reject_argument(cx, 0, "needs a result of `float16_t`, `float`, `int` or `uint`");
    }
    for (index, &role) in roles(op).iter().enumerate() {
        let what = match role {
            Role::Memory => {
                call.require_access(cx, index, if is_product { Flags::WRITE_ONLY } else { Flags::READ_ONLY });
                if !matches!(cx.shader.storage(call.arguments[index]), Some(Storage::Buffer | Storage::Physical)) {
                    call.reject_argument(cx, index, "needs an array that is in a buffer");
                }
                continue;
            }
            Role::Layout => "layout",
            Role::Interpretation => "interpretation",
            Role::Rows | Role::Columns => "size of the matrix",
            Role::Transpose => "argument `transpose`",
            _ => continue,
        };
        call.require_known(cx, index, Constness::Specialized, what);
        if let Some(fault) =
            cx.shader.constant_int(call.arguments[index]).and_then(|value| fault(cx, call, role, value as u32))
        {
            call.reject_argument(cx, index, fault);
        }
    }
}

/// What is wrong with the value of a constant argument.
fn fault(cx: &Checker, call: &Call, role: Role, value: u32) -> Option<&'static str> {
    let differs_from =
        |index| cx.shader.types.length(call.ty(cx, index)).and_then(Size::fixed).is_some_and(|count| count != value);
    let is_unpacked = || {
        let interpretation =
            cx.shader.constant_int(call.arguments[2]).and_then(|it| ComponentType::from_word(it as u32));
        !matches!(interpretation, None | Some(ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV))
    };
    Some(match role {
        Role::Layout if MatrixLayout::from_word(value).is_none() => {
            "takes a `gl_CooperativeVectorMatrixLayout*NV` value here"
        }
        Role::Interpretation if ComponentType::from_word(value).is_none() => "takes a `gl_ComponentType*NV` value here",
        Role::Rows if differs_from(0) => "needs as many rows as the result has components",
        Role::Columns if is_unpacked() && differs_from(1) => "needs as many columns as the input has components",
        _ => return None,
    })
}
