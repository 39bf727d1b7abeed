//! Turns input variables into the parameters of entry points, and output variables into their results.

mod between;
mod inputs;
mod interpolation;
mod outputs;
mod system_values;
mod workgroups;

use spirea_back::lower::interface::blocks::split_blocks;
use spirea_back::lower::interface::carried::Carriers;
use spirea_back::lower::interface::points::draw_points_as_quads;
use spirea_back::lower::interface::variables::localize_variables;
use spirea_back::signature::Signature;
use spirea_ir::analysis::Usage;
use spirea_ir::{BuiltIn, Has, Module, Result, Value};

use crate::context::{Context, POINT_COORD};

pub(super) fn lower_interface(m: &mut Module, cx: &mut Context) -> Result {
    split_blocks(m);
    if m.has(Has::RARE) {
        interpolation::lower_interpolation(m);
    }

    let mut usage = Usage::of(m);
    let is_of_point = |built_in| matches!(built_in, Some(BuiltIn::PointSize | BuiltIn::PointCoord));
    if cx.options.point_quads
        && m.globals
            .iter()
            .any(|(id, it)| is_of_point(it.io.built_in) && (usage.is_used(id) || it.initializer != Value::NONE))
    {
        let mut carriers = Carriers { first_location: POINT_COORD, added: Vec::new() };
        draw_points_as_quads(m, &usage, &mut carriers, cx.options.flip_y, |m, it| cx.draw_parameter(m, it))?;
        usage = Usage::of(m);
    }
    for _ in &m.entry_points {
        cx.used.push(Signature::default());
        cx.declared.push(Signature::default());
    }
    inputs::lower_inputs(m, cx, &usage)?;
    outputs::lower_outputs(m, cx, &usage)?;
    localize_variables(m, &mut usage)?;
    cx.resource_usage = Some(usage);
    Ok(())
}
