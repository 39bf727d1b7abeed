//! The signatures and rules of the functions of `GL_ARM_tensors`.

use spirea_spirv::grammar::{Op, TensorOperands};

use super::call::Call;
use super::signature::{input, output};
use crate::builtins::lowering::Lowering::{self, Around};
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{UINT, VOID};
use crate::check::Checker;
use crate::check::overload::Signature;

use crate::qualifiers::Flags;
use crate::tree::Constness;
use crate::types::{Size, Type};

fn is_read(lowering: Lowering) -> bool {
    matches!(lowering, Around(Op::TensorReadARM, _))
}

pub(super) fn size_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[tensor @ Type::StorageTensor(..), _] = arguments else { return None };
    Some(overload.signature(UINT, [tensor, UINT].map(input)))
}

pub(super) fn check_size(cx: &mut Checker, call: &Call) {
    let Type::StorageTensor(_, rank) = call.ty(cx, 0) else { return };
    call.require_known(cx, 1, Constness::Specialized, "dimension");
    if cx
        .shader
        .constant_int(call.arguments[1])
        .zip(rank.fixed())
        .is_some_and(|(dimension, rank)| dimension >= rank.into())
    {
        call.reject_argument(cx, 1, "needs a dimension below the tensor's rank");
    }
}

pub(super) fn access_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[tensor @ Type::StorageTensor(scalar, _), coordinates, data, ref rest @ ..] = arguments else { return None };
    let types = &cx.shader.types;
    let element = Type::Scalar(scalar);
    (types.array(coordinates)?.element == UINT).then_some(())?;
    let data = if types.array(data).is_some_and(|it| it.element == element && it.size != Size::UNSIZED) {
        data
    } else {
        element
    };
    let data = if is_read(overload.lowering) { output(data) } else { input(data) };
    let operands = [UINT, element].into_iter().take(rest.len()).map(input);
    Some(overload.signature(VOID, [input(tensor), input(coordinates), data].into_iter().chain(operands)))
}

pub(super) fn check_access(cx: &mut Checker, call: &Call) {
    let Type::StorageTensor(_, rank) = call.ty(cx, 0) else { return };
    let is_read = is_read(call.lowering);
    call.require_access(cx, 0, if is_read { Flags::WRITE_ONLY } else { Flags::READ_ONLY });
    if cx.shader.types.length(call.ty(cx, 1)) != Some(rank) {
        call.reject_argument(cx, 1, "needs as many coordinates as the tensor's rank");
    }
    if call.arguments.len() > 4 {
        call.require_known(cx, 4, Constness::Specialized, "value out of bounds");
    }
    if call.arguments.len() > 3
        && let Some(bits) = call.constant(cx, 3, "mask of operands")
    {
        let operands = TensorOperands::from_bits_retain(bits as u32);
        let has_value = operands.contains(TensorOperands::OutOfBoundsValueARM);
        let fault = match () {
            () if !(TensorOperands::NontemporalARM | TensorOperands::OutOfBoundsValueARM).contains(operands) => {
                "takes a mask of `gl_TensorOperands*ARM` values here"
            }
            () if has_value && !is_read => "takes no `gl_TensorOperandsOutOfBoundsValueARM`",
            () if has_value != (call.arguments.len() > 4) => {
                "takes a last value with `gl_TensorOperandsOutOfBoundsValueARM`, and only then"
            }
            () => return,
        };
        call.reject_argument(cx, 3, fault);
    }
}
