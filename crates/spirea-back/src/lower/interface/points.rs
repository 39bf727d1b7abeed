//! Draws each point as a quad, for a target whose points have no size.
//!
//! The host draws a strip of four vertices, with an instance for each point. Every corner runs the whole vertex shader,
//! and then moves its position by half the point's size.

use spirea_ir::analysis::Usage;
use spirea_ir::{Binary, BuiltIn, GlobalId, Math, Module, Result, Scalar, Space, Stage, Type, Value};

use super::carried::{Carriers, at_each_end, replace_input, written_output};
use super::draw_parameters::DrawParameter;
use crate::helper::Helper;
use crate::refusal::UNSUPPORTED_INTERFACE;

pub const VERTICES_PER_POINT: u32 = 4;

const PAIR: Type = Scalar::F32.times(2);
const POSITION: Type = Scalar::F32.times(4);

const CORNER: Helper<4> = Helper {
    name: "point_corner",
    comment: "Moves the centre of a point to one corner of its quad.",
    params: ["center", "size", "coord", "viewport"],
    body: |m, [center, size, coord, viewport]| {
        let (xy, zw, w) = (m.slice(center, 0, 2), m.slice(center, 2, 2), m.part(center, 3));
        let one = m.number(Type::F32, 1.0);
        let pixels = m.math(Math::Max, &[size, one]);
        let doubled = m.binary_with(Binary::Multiply, coord, 2.0);
        let direction = m.binary_with(Binary::Subtract, doubled, 1.0);
        let scale = m.binary(Binary::Multiply, pixels, w);
        let scaled = m.binary(Binary::Multiply, direction, scale);
        let offset = m.binary(Binary::Divide, scaled, viewport);
        let moved = m.binary(Binary::Add, xy, offset);
        m.construct(POSITION, &[moved, zw])
    },
};

/// The outputs that make a vertex shader one of points.
#[derive(Clone, Copy)]
struct Point {
    position: Value,
    size: GlobalId,
}

fn find_point(m: &Module, usage: &Usage, entry: usize) -> Option<Point> {
    let output = |built_in, ty| written_output(m, usage, entry, built_in).filter(|&id| m.ty(m.globals[id].place) == ty);
    let size = output(BuiltIn::PointSize, Type::F32)?;
    Some(Point { position: m.globals[output(BuiltIn::Position, POSITION)?].place, size })
}

/// `is_y_down` tells where the positions that the source writes have their Y, on the screen.
pub fn draw_points_as_quads(
    m: &mut Module,
    usage: &Usage,
    carriers: &mut Carriers,
    is_y_down: bool,
    mut read: impl FnMut(&mut Module, DrawParameter) -> Value,
) -> Result {
    refuse_primitive_id(m, usage)?;
    replace_input(
        m,
        usage,
        (Stage::Fragment, BuiltIn::PointCoord),
        |_, ty| ty == PAIR,
        |m, entry, _| carriers.add(m, entry, BuiltIn::PointCoord, 0, PAIR).map(|carrier| m.load(carrier)),
    )?;
    let points: Vec<_> = (0..m.entry_points.len()).map(|entry| find_point(m, usage, entry)).collect();
    if points.iter().all(Option::is_none) {
        return Ok(());
    }
    for built_in in [BuiltIn::InstanceIndex, BuiltIn::VertexIndex] {
        let is_index = |_: &Module, ty| matches!(ty, Type::I32 | Type::U32);
        replace_input(m, usage, (Stage::Vertex, built_in), is_index, |m, entry, ty| {
            let index = match (points[entry], built_in) {
                (None, _) => m.read_built_in(built_in, Type::U32),
                (_, BuiltIn::VertexIndex) => m.read_built_in(BuiltIn::InstanceIndex, Type::U32),
                _ => read(m, DrawParameter::InstanceIndex),
            };
            Ok(m.bitcast(index, ty))
        })?;
    }
    for (entry, point) in points.into_iter().enumerate() {
        let Some(Point { position, size }) = point else { continue };
        m.entry_points[entry].outputs.retain(|output| *output != size);
        let carrier = carriers.add(m, entry, BuiltIn::PointCoord, 0, PAIR)?;
        at_each_end(m, entry, |m| {
            let coord = corner_coord(m);
            m.store(carrier, coord);
            let mut viewport = read(m, DrawParameter::ViewportSize);
            if !is_y_down {
                let signs = [1.0, -1.0].map(|it| m.number(Type::F32, it));
                let signs = m.construct(PAIR, &signs);
                viewport = m.binary(Binary::Multiply, viewport, signs);
            }
            let [center, size] = [position, m.globals[size].place].map(|output| m.load(output));
            let corner = CORNER.call(m, [center, size, coord, viewport]);
            m.store(position, corner);
        });
    }
    Ok(())
}

/// The strip starts counter-clockwise, since a point always faces the front.
fn corner_coord(m: &mut Module) -> Value {
    let corner = m.read_built_in(BuiltIn::VertexIndex, Type::U32);
    let column = m.binary_with(Binary::Divide, corner, 2);
    let row = m.binary_with(Binary::Remainder, corner, 2);
    let cell = m.construct(Scalar::U32.times(2), &[column, row]);
    m.convert(cell, PAIR)
}

/// It would count the triangles of one quad.
fn refuse_primitive_id(m: &mut Module, usage: &Usage) -> Result {
    let is_it = |id: &GlobalId| {
        m.globals[*id].space == Space::Input && m.globals[*id].io.built_in == Some(BuiltIn::PrimitiveId)
    };
    let Some(origin) = usage.globals.handles().filter(is_it).find_map(|id| usage.globals[id].first_use) else {
        return Ok(());
    };
    m.origin = origin;
    let error = m.refuse(UNSUPPORTED_INTERFACE, "a point that is drawn as a quad has no PrimitiveId");
    Err(error
        .help("pass the vertex's index as a varying; or, if the pipeline draws no points, leave out `--point-quads`"))
}
