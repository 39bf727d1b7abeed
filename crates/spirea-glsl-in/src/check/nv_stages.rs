//! The rules of the stages that NVIDIA's extensions give or change, which need the whole shader.

use spirea_spirv::Version;
use spirea_spirv::grammar::BuiltIn::{self, *};

use super::context::Context;
use crate::availability::{Stages, suggest_target};
use crate::codes;
use crate::extensions::Extension::{EXT_mesh_shader, NV_mesh_shader, NV_ray_tracing};
use crate::options::Stage;
use crate::source::{Report, Span};
use crate::tree::{ExprKind, Shader};
use crate::types::Type;

/// An output for all views, and the same for each.
const PER_VIEW: [(BuiltIn, BuiltIn); 5] = [
    (Position, PositionPerViewNV),
    (ClipDistance, ClipDistancePerViewNV),
    (CullDistance, CullDistancePerViewNV),
    (Layer, LayerPerViewNV),
    (ViewportMaskNV, ViewportMaskPerViewNV),
];

pub(super) fn check(shader: &Shader, cx: &mut Context) {
    match cx.stage {
        Stage::Mesh | Stage::Task if cx.source.extensions.at_end().contains(NV_mesh_shader) => check_mesh(shader, cx),
        Stage::TessellationControl => {
            let layer = shader.variables.iter().find(|it| it.qualifiers.built_in == Some(Layer));
            if let Some(used) = layer.and_then(|it| it.first_use) {
                cx.error(codes::NOT_VULKAN, shader[used].span, "in Vulkan this stage cannot use `gl_Layer`");
            }
        }
        stage
            if Stages::RAY_TRACING.has(stage)
                && cx.options.target_env.spirv_version() < Version::V1_4
                && !cx.source.extensions.at_end().contains(NV_ray_tracing) =>
        {
            let report = Report::warning(
                codes::UNAVAILABLE,
                cx.version.span,
                "a ray tracing stage needs SPIR-V 1.4, or `GL_NV_ray_tracing`",
            );
            cx.report(suggest_target(report, Version::V1_4));
        }
        _ => {}
    }
}

fn check_mesh(shader: &Shader, cx: &mut Context) {
    let extensions = &cx.source.extensions;
    if let Some(&(_, span)) =
        extensions.requests().iter().find(|it| it.0 == EXT_mesh_shader && extensions.at_end().contains(it.0))
    {
        cx.error(codes::UNAVAILABLE, span, "a shader cannot enable both `GL_EXT_mesh_shader` and `GL_NV_mesh_shader`");
    }
    for (shared, per_view) in PER_VIEW {
        if let Some(((first, _), (second, span))) = first_use(shader, shared).zip(first_use(shader, per_view)) {
            cx.error(codes::ACCESS, span, format!("a mesh shader cannot use both `{first}` and `{second}`"));
        }
    }
}

/// The name of a member of a built-in block, and where it is first used.
fn first_use<'a>(shader: &Shader<'a>, built_in: BuiltIn) -> Option<(&'a str, Span)> {
    shader.exprs.iter().find_map(|(_, expr)| {
        let ExprKind::Member(base, index) = expr.kind else { return None };
        let Type::Struct(id) = shader[base].ty else { return None };
        let member = &shader.types[id].members[index as usize];
        (member.qualifiers.built_in == Some(built_in)).then_some((member.name, expr.span))
    })
}
