//! Entry points, with their inputs and outputs.

use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::lower::interface::points::VERTICES_PER_POINT;
use spirea_back::signature::{self, Signature};
use spirea_ir::{self as ir, BuiltIn, Interpolation, Module};

use super::data::{ColorOutput, EntryPoint, PointQuads, ScalarType, Stage, Varying, VertexAttribute};
use super::{Finished, scalar_type};

pub(super) fn stage(entry: &ir::EntryPoint) -> Stage {
    match entry.stage {
        ir::Stage::Vertex => Stage::Vertex,
        ir::Stage::Fragment => Stage::Fragment,
        _ => Stage::Compute,
    }
}

pub(super) fn entry_points(module: &Finished<'_>) -> Vec<EntryPoint> {
    let m = module.m;
    let describe = |(index, entry): (usize, &ir::EntryPoint)| {
        let Signature { inputs, outputs } = &module.cx.signatures[index];
        let carriers = || module.cx.carriers.added.iter().filter(move |it| it.0 == index);
        let draws_quads = entry.stage == ir::Stage::Vertex && carriers().any(|it| it.2 == BuiltIn::PointCoord);
        let [attributes, varyings, colors] = match entry.stage {
            ir::Stage::Vertex => [&inputs[..], outputs, &[]],
            _ => [&[], &inputs[..], outputs],
        };
        EntryPoint {
            name: module.written.identifiers.function(entry.function).to_owned(),
            source_name: m.text(entry.name).into_owned(),
            stage: stage(entry),
            workgroup_size: module.workgroup_size(entry),
            point_quads: draws_quads.then(|| PointQuads {
                topology: "triangle-strip",
                vertex_count: VERTICES_PER_POINT,
                step_mode: "instance",
                viewport_size_offset: DrawParameter::ViewportSize.offset(),
            }),
            vertex_attributes: at_locations(m, attributes, |it, shader_location, name| VertexAttribute {
                shader_location,
                format: vertex_format(scalar_type(it.ty), it.ty.components()),
                name,
            }),
            varyings: at_locations(m, varyings, |it, location, name| Varying {
                carries: carriers()
                    .find(|it| it.1 == location)
                    .map(|it| if it.2 == BuiltIn::PointCoord { "PointCoord" } else { "ClipDistance" }),
                ..varying(it, location, name)
            }),
            color_outputs: at_locations(m, colors, |it, location, name| ColorOutput {
                location,
                blend_source: it.is_blend_source.then_some(it.io.blend_source.into()),
                ty: scalar_type(it.ty),
                components: it.ty.components(),
                name,
            }),
            built_in_inputs: inputs.iter().filter_map(|it| it.built_in).collect(),
            built_in_outputs: outputs.iter().filter_map(|it| it.built_in).collect(),
        }
    };
    m.entry_points.iter().enumerate().map(describe).collect()
}

/// Describes each of `all` that is not a built-in, given its location and its name.
fn at_locations<T>(
    m: &Module,
    all: &[signature::Varying],
    describe: impl Fn(&signature::Varying, u32, String) -> T,
) -> Vec<T> {
    let mut described = Vec::with_capacity(all.len());
    described.extend(all.iter().filter_map(|it| Some(describe(it, it.io.location?, m.text(it.name).into_owned()))));
    described
}

fn varying(it: &signature::Varying, location: u32, name: String) -> Varying {
    let sampling = ["center", "centroid", "sample"][it.io.sampling as usize];
    Varying {
        location,
        ty: scalar_type(it.ty),
        components: it.ty.components(),
        interpolation: ["perspective", "linear", "flat"][it.io.interpolation as usize],
        sampling: if it.io.interpolation == Interpolation::Flat { "first" } else { sampling },
        carries: None,
        name,
    }
}

pub(super) fn vertex_format(scalar: ScalarType, components: u32) -> &'static str {
    let formats = match scalar {
        ScalarType::I32 => ["sint32", "sint32x2", "sint32x3", "sint32x4"],
        ScalarType::U32 => ["uint32", "uint32x2", "uint32x3", "uint32x4"],
        ScalarType::F16 => ["float16", "float16x2", "float16x4", "float16x4"],
        _ => ["float32", "float32x2", "float32x3", "float32x4"],
    };
    formats[components as usize - 1]
}
