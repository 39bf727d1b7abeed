//! What `#version`, `#extension` and `#pragma` mean for the whole shader.

use spirea_spirv::Version;
use spirea_spirv::grammar::{Capability, ExecutionMode as Mode};

use super::context::Context;
use crate::availability::{ALWAYS, Availability, NEVER, since, with};
use crate::codes;
use crate::extensions::Extension::*;
use crate::options::Stage;
use crate::parse::keyword_needs;
use crate::preprocess::{Pragma, TokenKind};
use crate::qualifiers::{Flags, Storage};
use crate::source::{Report, Span};
use crate::tree::Shader;
use crate::version::Profile;

fn stage_availability(stage: Stage) -> Availability {
    match stage {
        Stage::Vertex | Stage::Fragment => ALWAYS,
        Stage::Geometry => since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader]),
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            since(400, 320).or(&[EXT_tessellation_shader, OES_tessellation_shader, ARB_tessellation_shader])
        }
        Stage::Compute => since(420, 310),
        Stage::Task | Stage::Mesh => with(&[EXT_mesh_shader, NV_mesh_shader]),
        _ => since(460, NEVER),
    }
}

pub(super) fn read(shader: &mut Shader, cx: &mut Context) {
    let source = cx.source;
    if cx.version.profile == Profile::Compatibility {
        let message = "Vulkan has no compatibility profile, so this is compiled as `core`";
        cx.report(Report::warning(codes::NOT_VULKAN, cx.version.span, message));
    }
    if cx.options.library && cx.options.invert_y {
        let message = "a library cannot invert Y, as another file may be the one that gives the position out";
        cx.report(Report::unsupported(codes::UNSUPPORTED, cx.version.span, message));
    }
    let needs = stage_availability(cx.stage);
    if !needs.is_in_language(cx.version, source.extensions.at_end()) {
        cx.report(needs.report(cx.version, cx.version.span, &format_args!("the {} stage", cx.stage)));
    }
    if source.extensions.has_warned() {
        note_keywords(cx);
    }
    for (pragma, _) in &source.pragmas {
        match pragma {
            Pragma::UseStorageBuffer => shader.prefers_storage_buffer_class = true,
            Pragma::UseVulkanMemoryModel => shader.has_vulkan_memory_model = true,
            Pragma::UseVariablePointers => shader.needs.capabilities.push(Capability::VariablePointers),
            Pragma::Shader64BitIndexing => shader.add_mode(Mode::Shader64BitIndexingEXT, &[]),
            Pragma::PromoteUint32Indices => shader.promotes_unsigned_indices = true,
            Pragma::InvariantAll | Pragma::UseReplicatedComposites => {}
        }
    }
}

#[cold]
fn note_keywords(cx: &mut Context) {
    for token in &cx.source.tokens {
        if let TokenKind::Identifier(symbol) = token.kind
            && let name = cx.source.symbols.text(symbol)
            && let Some(needs) = keyword_needs(name)
        {
            cx.note_use(needs, token.span, &format_args!("`{name}`"));
        }
    }
}

/// Checks that the target has what the shader has come to need, and applies the pragmas that wait for the end.
pub(super) fn finish(shader: &mut Shader, cx: &mut Context, span: Span) {
    let demands = [
        (shader.has_vulkan_memory_model, Version::V1_3, "Vulkan's memory model, which this shader uses,"),
        (!shader.id_modes.is_empty(), Version::V1_2, "an execution mode that takes constants"),
    ];
    for (_, version, what) in demands.into_iter().filter(|row| row.0) {
        cx.require_spirv(version, span, what);
    }
    if cx.source.pragmas.iter().any(|(pragma, _)| *pragma == Pragma::InvariantAll) {
        make_outputs_invariant(shader);
    }
}

#[cold]
fn make_outputs_invariant(shader: &mut Shader) {
    for variable in shader.variables.iter_mut().filter(|it| it.storage == Storage::Output) {
        match shader.types.block(variable.ty) {
            Some((id, _)) => shader
                .types
                .edit_struct(id, |it| it.members.iter_mut().for_each(|it| it.qualifiers.flags |= Flags::INVARIANT)),
            None => variable.qualifiers.flags |= Flags::INVARIANT,
        }
    }
}
