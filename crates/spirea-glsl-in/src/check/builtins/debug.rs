//! The signatures and rules of printing and aborting.

use spirea_spirv::grammar::Op;

use super::call::Call;
use super::signature::input;
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::VOID;
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::types::Type;

pub(super) fn format_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    Some(overload.signature(VOID, [Type::String].iter().chain(arguments.iter().skip(1)).copied().map(input)))
}

pub(super) fn check_values(cx: &mut Checker, call: &Call) {
    for index in 1..call.arguments.len() {
        let ty = call.ty(cx, index);
        let is_printable = match ty {
            Type::Scalar(_) | Type::Reference(_) | Type::Error => true,
            Type::Vector(_, size) => size.fixed().is_some(),
            Type::Matrix { .. } | Type::String => matches!(call.lowering, Around(Op::ExtInst, _)),
            _ => false,
        };
        if !is_printable {
            let fault = format!("cannot format a `{}`", cx.shader.types.show(ty));
            call.reject_argument(cx, index, fault);
        }
    }
}
