//! The built-ins that WGSL lacks, and that a varying can carry.

use spirea_back::lower::interface::clip_distances::{receive_clip_distances, send_clip_distances};
use spirea_back::lower::interface::points::draw_points_as_quads;
use spirea_diagnostic::Diagnostic;
use spirea_ir::analysis::Usage;
use spirea_ir::{BuiltIn, Global, Module, Result, Space, Stage};

use crate::context::{Context, add_once};
use crate::refusal::UNLINKED_CLIP_DISTANCES;

pub(super) fn carry_built_ins(m: &mut Module, cx: &mut Context) -> Result {
    let is_clip_input = |it: &Global| it.io.built_in == Some(BuiltIn::ClipDistance) && it.space == Space::Input;
    if !cx.options.point_quads && !cx.options.clip_varyings && !m.globals.values().iter().any(is_clip_input) {
        return Ok(());
    }
    let usage = Usage::of(m);
    receive_clip_distances(m, &usage, &mut cx.carriers)?;
    cx.reads_clip_distances = !cx.carriers.added.is_empty();
    let has_vertex_shader = m.entry_points.iter().any(|entry| entry.stage == Stage::Vertex);
    if cx.options.clip_varyings || cx.reads_clip_distances && has_vertex_shader {
        send_clip_distances(m, &usage, &mut cx.carriers)?;
    } else if cx.reads_clip_distances {
        let warning = Diagnostic::warning(UNLINKED_CLIP_DISTANCES, "the clip distances come as varyings").at(m.here());
        cx.report.warnings.push(warning.help("translate both stages with `--link`, or each with `--clip-varyings`"));
    }
    if cx.options.point_quads {
        draw_points_as_quads(m, &usage, &mut cx.carriers, cx.options.flip_y, |m, parameter| {
            add_once(&mut cx.draw_parameters, parameter);
            parameter.read(m, &mut cx.resources)
        })?;
    }
    Ok(())
}
