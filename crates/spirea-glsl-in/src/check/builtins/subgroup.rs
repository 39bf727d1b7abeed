//! The signatures and rules of subgroup operations.

use spirea_spirv::Version;
use spirea_spirv::grammar::GroupOperation::ClusteredReduce;
use spirea_spirv::grammar::Op::*;

use super::call::Call;
use crate::builtins::functions::subgroup::Subgroup;
use crate::builtins::lowering::Lowering;
use crate::check::Checker;
use crate::extensions::Extension::{self, *};
use crate::tree::Constness;
use crate::types::Scalar;

pub(super) fn require_subgroups(cx: &mut Checker, call: &Call) {
    cx.context.require_spirv(Version::V1_3, call.span, format_args!("`{}`", call.name));
}

pub(super) fn check(cx: &mut Checker, call: &Call) {
    require_subgroups(cx, call);
    let scalar = cx.shader.scalar_of(call.arguments[0]);
    let extensions: &[Extension] = match scalar {
        Scalar::I8 | Scalar::U8 => &[EXT_shader_subgroup_extended_types_int8],
        Scalar::I16 | Scalar::U16 => &[EXT_shader_subgroup_extended_types_int16],
        Scalar::I64 | Scalar::U64 => &[EXT_shader_subgroup_extended_types_int64],
        Scalar::F16 => &[EXT_shader_subgroup_extended_types_float16],
        _ => &[],
    };
    if !extensions.is_empty() {
        call.require_extension_for(cx, extensions, scalar);
    }
    let last = call.arguments.len() - 1;
    match call.lowering {
        Lowering::Subgroup(Subgroup::Plain(GroupNonUniformBroadcast | GroupNonUniformQuadBroadcast))
            if cx.context.options.target_env.spirv_version() < Version::V1_5 =>
        {
            call.require_known(cx, last, Constness::Specialized, "invocation");
        }
        Lowering::Subgroup(Subgroup::Plain(GroupNonUniformRotateKHR)) if last == 2 => check_cluster(cx, call, last),
        Lowering::Subgroup(Subgroup::Combine(_, ClusteredReduce)) => check_cluster(cx, call, last),
        _ => {}
    }
}

fn check_cluster(cx: &mut Checker, call: &Call, index: usize) {
    call.require_known(cx, index, Constness::Specialized, "cluster size");
    if cx.shader.constant_int(call.arguments[index]).is_some_and(|size| !(size as u32).is_power_of_two()) {
        call.reject_argument(cx, index, "needs a cluster size that is a power of 2");
    }
}
