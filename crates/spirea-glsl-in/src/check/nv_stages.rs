//! The rules of the stages that NVIDIA's extensions give or change, which need the whole shader.

use spirea_spirv::Version;
use spirea_spirv::grammar::BuiltIn::{self, *};
use spirea_spirv::grammar::{ExecutionMode as Mode, Op};

use super::context::Context;
use super::layouts::OUTPUT_PRIMITIVES;
use crate::availability::{Stages, suggest_target};
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::lowering::Recipe;
use crate::codes;
use crate::extensions::Extension::{EXT_mesh_shader, NV_geometry_shader_passthrough, NV_mesh_shader, NV_ray_tracing};
use crate::options::Stage;
use crate::qualifiers::{Flags, Slot};
use crate::source::{Report, Span};
use crate::tree::{ExprKind, Shader, Variable};
use crate::types::Type;

/// An output for all views, and the same for each.
const PER_VIEW: [(BuiltIn, BuiltIn); 5] = [
    (Position, PositionPerViewNV),
    (ClipDistance, ClipDistancePerViewNV),
    (CullDistance, CullDistancePerViewNV),
    (Layer, LayerPerViewNV),
    (ViewportMaskNV, ViewportMaskPerViewNV),
];

/// Each input primitive, with its output primitive and its number of vertices.
const PASSED_PRIMITIVES: [(Mode, Mode, u32); 3] = [
    (Mode::InputPoints, Mode::OutputPoints, 1),
    (Mode::InputLines, Mode::OutputLineStrip, 2),
    (Mode::Triangles, Mode::OutputTriangleStrip, 3),
];

pub(super) fn check(shader: &mut Shader, cx: &mut Context) {
    match cx.stage {
        Stage::Mesh | Stage::Task if cx.source.extensions.at_end().contains(NV_mesh_shader) => check_mesh(shader, cx),
        Stage::Geometry if cx.source.extensions.at_end().contains(NV_geometry_shader_passthrough) => {
            pass_through(shader, cx);
        }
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

/// A shader with a `passthrough` input puts out the one primitive that it takes, and says nothing about that.
#[cold]
fn pass_through(shader: &mut Shader, cx: &mut Context) {
    let types = &shader.types;
    let is_passed = |it: &&Variable| {
        let members = types.block(it.ty).map_or(&[][..], |(id, _)| &types[id].members);
        members.iter().fold(it.qualifiers.flags, |all, it| all | it.qualifiers.flags).contains(Flags::PASSTHROUGH)
    };
    let Some(span) = shader.variables.iter().find(is_passed).map(|it| it.span) else { return };
    let primitive = PASSED_PRIMITIVES.into_iter().find(|row| shader.has_mode(row.0));
    if primitive.is_none() {
        cx.error(codes::LAYOUT, span, "a passthrough shader takes `points`, `lines` or `triangles`");
    } else if shader.has_any_mode(OUTPUT_PRIMITIVES)
        || shader.has_mode(Mode::OutputVertices)
        || shader.mode_operand(Mode::Invocations).is_some_and(|count| count != 1)
    {
        cx.error(
            codes::LAYOUT,
            span,
            "a passthrough shader declares no output primitive, `max_vertices` or `invocations`",
        );
    }
    if shader.has_mode(Mode::Xfb)
        || shader.variables.iter().any(|it| it.qualifiers.get(Slot::Stream).is_some_and(|stream| stream != 0))
    {
        cx.error(codes::LAYOUT, span, "a passthrough shader has no transform feedback, and only stream 0");
    }
    for (_, expr) in shader.exprs.iter() {
        if let ExprKind::Builtin(overload, _) = expr.kind
            && let Around(_, Recipe::ToFirstStream) | Core(Op::EmitStreamVertex | Op::EndStreamPrimitive) =
                overload.lowering
        {
            cx.error(codes::WRONG_STAGE, expr.span, "a passthrough shader emits no vertices and ends no primitives");
        }
    }
    let (_, output, vertices) = primitive.unwrap_or(PASSED_PRIMITIVES[0]);
    shader.add_mode(output, &[]);
    shader.add_mode(Mode::OutputVertices, &[vertices]);
}

#[cold]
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
