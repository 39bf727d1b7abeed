//! Execution modes, inputs and outputs.

use spirea_back::print::names::Namespace;
use spirea_ir::{BuiltIn, ExecutionMode, Global, Interpolation, Op, Sampling, Space, Stage};

use super::{W, types};
use crate::features::Feature;

/// Whether a variable passes between the vertex and the fragment shader.
fn is_varying(w: &W<'_, '_>, global: &Global) -> bool {
    (w.m.entry_points[0].stage == Stage::Vertex) == (global.space == Space::Output)
}

fn states_location(w: &W<'_, '_>, global: &Global) -> bool {
    !is_varying(w, global) || w.language.cx.features.has(Feature::VaryingLocations)
}

/// Names what another stage or the host finds by name, before anything else can take those names.
pub(super) fn name_variables(w: &mut W<'_, '_>) {
    let (m, cx) = (w.m, w.language.cx);
    for &(_, global) in &cx.draw_parameters {
        w.name(Namespace::Module, m.globals[global].place, "");
    }
    for global in cx.interface.iter().map(|&id| &m.globals[id]) {
        if let Some(location) = global.io.location.filter(|_| !states_location(w, global)) {
            w.name_as(Namespace::Module, global.place, format!("varying_{location}").as_bytes(), "");
        }
    }
}

pub(super) fn modes(w: &mut W<'_, '_>) {
    let entry = &w.m.entry_points[0];
    if entry.stage == Stage::Compute {
        workgroup_size(w);
    }
    for mode in &entry.modes {
        match mode.kind {
            ExecutionMode::EarlyFragmentTests => w.end_line("layout(early_fragment_tests) in;"),
            ExecutionMode::PostDepthCoverage => w.end_line("layout(post_depth_coverage) in;"),
            _ => {}
        }
    }
}

fn workgroup_size(w: &mut W<'_, '_>) {
    let m = w.m;
    w.put("layout(");
    w.separated(["x", "y", "z"].into_iter().zip(m.entry_points[0].workgroup_size), |w, (axis, size)| {
        let size = m.resolve(size);
        w.out.extend(["local_size_", axis, " = "]);
        let Op::Override(id) = m.op(size) else { return w.number(m.constant_index(size).unwrap_or(1)) };
        w.number(m.constant_index(m.arg(size, 0)).unwrap_or(1).max(1));
        w.out.extend([", local_size_", axis, "_id = "]);
        w.number(id);
    });
    w.end_line(") in;");
}

pub(super) fn declare_variables(w: &mut W<'_, '_>) {
    let m = w.m;
    for global in w.language.cx.interface.iter().map(|&id| &m.globals[id]) {
        w.traced(m[global.place].origin, |w| match global.io.built_in {
            Some(built_in) => redeclare(w, global, built_in),
            None => declare(w, global),
        });
    }
}

fn direction(global: &Global) -> &'static str {
    if global.space == Space::Input { "in " } else { "out " }
}

fn declare(w: &mut W<'_, '_>, global: &Global) {
    let Global { place, io, .. } = *global;
    if states_location(w, global) {
        w.put("layout(location = ");
        w.number(io.location.unwrap_or(0));
        for (qualifier, number) in [(", component = ", io.component), (", index = ", io.blend_source)] {
            if number > 0 {
                w.put(qualifier);
                w.number(number);
            }
        }
        w.put(") ");
    }
    let is_invariant = match global.space {
        Space::Output => io.is_invariant,
        _ => is_varying(w, global) && io.location.is_some_and(|it| w.language.cx.agreement.invariants.contains(&it)),
    };
    if is_invariant {
        w.put("invariant ");
    }
    if is_varying(w, global) {
        w.put(match io.interpolation {
            Interpolation::Perspective => "",
            Interpolation::Linear => "noperspective ",
            Interpolation::Flat => "flat ",
        });
        w.put(match io.sampling {
            Sampling::Center => "",
            Sampling::Centroid => "centroid ",
            Sampling::Sample => "sample ",
        });
    }
    w.put(direction(global));
    if w.is_named(place) {
        types::precision(w, place);
        w.declarator(w.m.ty(place), |w| w.value_name(place));
    } else {
        w.declare_global(place, if global.space == Space::Input { "in_value" } else { "out_value" });
    }
    w.end_line(";");
}

/// Says of a built-in what is not true of it by default.
fn redeclare(w: &mut W<'_, '_>, global: &Global, built_in: BuiltIn) {
    let m = w.m;
    let name = m.text(m[global.place].name);
    match built_in {
        BuiltIn::ClipDistance | BuiltIn::CullDistance => {
            w.put(direction(global));
            w.declarator(m.ty(global.place), |w| w.put(&name));
            w.end_line(";");
        }
        BuiltIn::FragDepth if w.language.cx.features.has(Feature::DepthPromises) => {
            let promise = m.entry_points[0].modes.iter().find_map(|mode| match mode.kind {
                ExecutionMode::DepthGreater => Some("greater"),
                ExecutionMode::DepthLess => Some("less"),
                ExecutionMode::DepthUnchanged => Some("unchanged"),
                _ => None,
            });
            if let Some(promise) = promise {
                w.out.extend(["layout(depth_", promise]);
                w.end_line(") out float gl_FragDepth;");
            }
        }
        _ => {}
    }
    if global.io.is_invariant && is_varying(w, global) && global.space == Space::Output {
        w.out.extend(["invariant ", &name]);
        w.end_line(";");
    }
}
