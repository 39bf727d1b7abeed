//! The device's limits. The device is not known, so they are those of the `gl_Max` constants.

use spirea_spirv::grammar::{BuiltIn, ExecutionMode};

use super::context::Context;
use super::layouts::Setting;
use crate::extensions::Extension::NV_mesh_shader;
use crate::options::Stage;
use crate::qualifiers::Storage;
use crate::source::{Report, Span};
use crate::tree::Shader;
use crate::types::{Size, Type};
use crate::{builtins, codes};

/// The limits of mesh and task shaders, which no constant shows.
const MESH_WORKGROUP_SIZE: u32 = 128;
const MESH_OUTPUTS: u32 = 256;

/// One component of a built-in constant.
pub(super) fn maximum(name: &str, component: usize) -> u32 {
    builtins::constant(name).map_or(u32::MAX, |constant| constant.value[component] as u32)
}

pub(super) fn check_setting_maximum(cx: &mut Context, name: &str, setting: Setting, value: u32, span: Span) {
    let is_nv = cx.has(NV_mesh_shader, span);
    let most = match (setting, cx.stage) {
        (Setting::LocalSize(axis), Stage::Mesh) if is_nv => maximum("gl_MaxMeshWorkGroupSizeNV", axis),
        (Setting::LocalSize(axis), Stage::Task) if is_nv => maximum("gl_MaxTaskWorkGroupSizeNV", axis),
        (Setting::Count(ExecutionMode::OutputPrimitivesEXT), _) if is_nv => maximum("gl_MaxMeshOutputPrimitivesNV", 0),
        (Setting::LocalSize(axis), Stage::Compute) => maximum("gl_MaxComputeWorkGroupSize", axis),
        (Setting::LocalSize(_), _) => MESH_WORKGROUP_SIZE,
        (Setting::Count(ExecutionMode::OutputVertices), Stage::Geometry) => maximum("gl_MaxGeometryOutputVertices", 0),
        (Setting::Count(_), Stage::Mesh) => MESH_OUTPUTS,
        _ => return,
    };
    if value > most {
        let report = Report::invalid(codes::LAYOUT, span, format!("`{name}` can be at most {most}"));
        cx.report(match setting {
            Setting::LocalSize(_) => report.help(format!("for a device that allows more, use `{name}_id`")),
            _ => report,
        });
    }
}

/// Checks the arrays of clip and cull distances, once they have their sizes.
pub(super) fn check_distances(shader: &Shader, cx: &mut Context) {
    let types = &shader.types;
    for variable in shader.variables.iter().filter(|it| matches!(it.storage, Storage::Input | Storage::Output)) {
        if let Some(built_in) = variable.qualifiers.built_in {
            check_distance_count(shader, cx, built_in, variable.ty, variable.span);
        }
        for member in types.block(variable.ty).map_or(&[][..], |(block, _)| &types[block].members) {
            if let Some(built_in) = member.qualifiers.built_in {
                check_distance_count(shader, cx, built_in, member.ty, member.span);
            }
        }
    }
}

fn check_distance_count(shader: &Shader, cx: &mut Context, built_in: BuiltIn, ty: Type, span: Span) {
    let constant = match built_in {
        BuiltIn::ClipDistance => "gl_MaxClipDistances",
        BuiltIn::CullDistance => "gl_MaxCullDistances",
        _ => return,
    };
    // An array that is never used has one element, which needs no limit to be looked up.
    let Some(count @ 2..) = shader.types.length(ty).and_then(Size::fixed) else { return };
    let most = maximum(constant, 0);
    if count > most {
        cx.error(codes::ARRAY_SIZE, span, format!("this has {count} elements, but `{constant}` is {most}"));
    }
}
