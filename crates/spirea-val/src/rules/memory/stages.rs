//! Which stages have which storage classes.

use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::StorageClass;

use crate::rules::Uses;
use crate::rules::prelude::*;
use crate::rules::ray::TRACING;

struct Restriction {
    stages: Stages,
    vuid: Option<&'static str>,
}

fn restriction(class: StorageClass, is_vulkan: bool) -> Option<Restriction> {
    use StorageClass::*;
    const HITS: Stages = Stages::ANY_HIT.or(Stages::CLOSEST_HIT);
    let (stages, vuid) = match class {
        Output if is_vulkan => (Stages::ALL.without(Stages::COMPUTE.or(Stages::RAY_TRACING)), Some("None-04644")),
        Workgroup if is_vulkan => (Stages::WORKGROUP, Some("None-04645")),
        TileImageEXT if is_vulkan => (Stages::FRAGMENT, Some("None-08720")),
        RayPayloadKHR => (TRACING, Some("RayPayloadKHR-04698")),
        IncomingRayPayloadKHR => (HITS.or(Stages::MISS), Some("IncomingRayPayloadKHR-04699")),
        HitAttributeKHR => (HITS.or(Stages::INTERSECTION), Some("HitAttributeKHR-04701")),
        CallableDataKHR => (TRACING.or(Stages::CALLABLE), Some("CallableDataKHR-04704")),
        IncomingCallableDataKHR => (Stages::CALLABLE, Some("IncomingCallableDataKHR-04705")),
        ShaderRecordBufferKHR => (Stages::RAY_TRACING, Some("ShaderRecordBufferKHR-07119")),
        TaskPayloadWorkgroupEXT => (Stages::TASK_EXT.or(Stages::MESH_EXT), None),
        HitObjectAttributeNV | HitObjectAttributeEXT => (TRACING, None),
        _ => return None,
    };
    Some(Restriction { stages, vuid })
}

pub(in crate::rules) fn check<'v>(cx: &'v Context<'v>, uses: &Uses, errors: &mut Errors<'v>) {
    for function in cx.functions.all() {
        for reference in uses.references(function) {
            if let Some(class) = cx.type_of(reference.variable).storage_class()
                && let Some(Restriction { stages, vuid }) = restriction(class, cx.is_vulkan())
                && !function.stages.without(stages).is_empty()
            {
                let feature = format_args!("the {class} storage class of {}", reference.variable);
                let checked = cx.at(reference.instruction).feature_only_in(stages, feature);
                errors.check(match vuid {
                    Some(vuid) => checked.vuid(format_args!("StandaloneSpirv-{vuid}")),
                    None => checked,
                });
            }
        }
    }
}
