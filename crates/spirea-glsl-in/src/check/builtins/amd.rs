//! The rules of AMD's functions.

use super::call::Call;
use crate::check::Checker;
use crate::qualifiers::{Flags, Storage};
use crate::tree::Constness;

pub(super) fn check_vertex(cx: &mut Checker, call: &Call) {
    let interpolant = call.arguments[0];
    if cx.shader.storage(interpolant) != Some(Storage::Input) || !cx.shader.flags(interpolant).contains(Flags::EXPLICIT)
    {
        call.reject_argument(cx, 0, "needs an input that is `__explicitInterpAMD`");
    }
    check_lanes(cx, call, 3);
}

/// The second argument chooses among `count` invocations or vertices.
pub(super) fn check_lanes(cx: &mut Checker, call: &Call, count: u8) {
    call.require_known(cx, 1, Constness::Specialized, "second argument");
    if cx.shader.constant(call.arguments[1]).unwrap_or_default().iter().any(|it| it.uint() >= count.into()) {
        call.reject_argument(cx, 1, format_args!("takes values from 0 to {} here", count - 1));
    }
}
