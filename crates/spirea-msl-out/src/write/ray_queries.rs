//! Ray queries, which are Metal's intersection queries.

use spirea_back::print::names::{Identifier, Namespace};
use spirea_ir::{Hit, RayQuery, Value};

use super::Writer;

/// Each bit of SPIR-V's `RayFlags`, with the call that stands for it. A query runs no closest-hit shader to skip.
const FLAGS: [(u32, &str); 9] = [
    (1, "force_opacity(raytracing::forced_opacity::opaque)"),
    (2, "force_opacity(raytracing::forced_opacity::non_opaque)"),
    (4, "accept_any_intersection(true)"),
    (16, "set_triangle_cull_mode(raytracing::triangle_cull_mode::back)"),
    (32, "set_triangle_cull_mode(raytracing::triangle_cull_mode::front)"),
    (64, "set_opacity_cull_mode(raytracing::opacity_cull_mode::opaque)"),
    (128, "set_opacity_cull_mode(raytracing::opacity_cull_mode::non_opaque)"),
    (256, "set_geometry_cull_mode(raytracing::geometry_cull_mode::triangle)"),
    (512, "set_geometry_cull_mode(raytracing::geometry_cull_mode::bounding_box)"),
];

pub(super) fn call(w: &mut Writer<'_, '_>, op: RayQuery, value: Value) {
    let template = match op {
        RayQuery::Initialize => {
            let parameters = parameters_function(w);
            w.template("$0.reset(raytracing::ray($4, $6, $5, $7), $1, $3, ", value);
            w.identifier(parameters);
            "($2))"
        }
        RayQuery::Proceed => "$0.next()",
        RayQuery::Terminate => "$0.abort()",
        RayQuery::Confirm => "$0.commit_triangle_intersection()",
        RayQuery::Generate => "$0.commit_bounding_box_intersection($1)",
        RayQuery::MinDistance => "$0.get_ray_min_distance()",
        RayQuery::Origin => "$0.get_world_space_ray_origin()",
        RayQuery::Direction => "$0.get_world_space_ray_direction()",
        RayQuery::IsOpaqueBox => "(!$0.is_candidate_non_opaque_bounding_box())",
        RayQuery::Candidate(Hit::Kind) => {
            "uint($0.get_candidate_intersection_type() == raytracing::intersection_type::bounding_box)"
        }
        RayQuery::Committed(Hit::Kind) => "uint($0.get_committed_intersection_type())",
        RayQuery::Candidate(Hit::Distance) => "$0.get_candidate_triangle_distance()",
        RayQuery::Candidate(hit) => return property(w, value, "candidate", hit),
        RayQuery::Committed(hit) => return property(w, value, "committed", hit),
        RayQuery::Flags => unreachable!("it is refused"),
    };
    w.template(template, value);
}

fn property(w: &mut Writer<'_, '_>, value: Value, which: &str, hit: Hit) {
    let name = match hit {
        Hit::Distance => "distance",
        Hit::InstanceCustomIndex => "user_instance_id",
        Hit::InstanceIndex => "instance_id",
        Hit::GeometryIndex => "geometry_id",
        Hit::PrimitiveIndex => "primitive_id",
        Hit::Barycentrics => "triangle_barycentric_coord",
        Hit::IsFrontFace => "triangle_front_facing",
        Hit::ObjectOrigin => "ray_origin",
        Hit::ObjectDirection => "ray_direction",
        Hit::ObjectToWorld => "object_to_world_transform",
        Hit::WorldToObject => "world_to_object_transform",
        Hit::Kind | Hit::RecordOffset => unreachable!("{hit:?} is spelled apart, or refused"),
    };
    w.argument(w.m.arg(value, 0));
    w.out.extend([if hit == Hit::IsFrontFace { ".is_" } else { ".get_" }, which, "_", name, "()"]);
}

fn parameters_function(w: &mut Writer<'_, '_>) -> Identifier {
    if let Some(name) = w.language.ray_parameters {
        return name;
    }
    let name = w.identifiers.names.add(Namespace::Module, b"ray_parameters", "");
    w.in_prelude(|w| {
        w.put("static raytracing::intersection_params ");
        w.identifier(name);
        w.end_line("(uint flags) {");
        w.end_line("    raytracing::intersection_params parameters;");
        for (bit, setter) in FLAGS {
            w.put("    if (flags & ");
            w.number(bit);
            w.out.extend(["u) parameters.", setter]);
            w.put(";");
            w.out.end_unbroken_line();
        }
        w.end_line("    return parameters;");
        w.end_line("}");
        w.out.end_line();
    });
    *w.language.ray_parameters.insert(name)
}
