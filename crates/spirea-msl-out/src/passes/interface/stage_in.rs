//! Gathers the inputs at locations in the one struct that has the attribute `stage_in`, and interpolates its members.

use spirea_back::lower::interface::locations::{Leaves, assemble, flatten, share_slot};
use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_ir::{
    Binary, Edit, Effects, GlobalId, Has, Interpolant, Interpolation, Member, Module, Op, Result, Sampling, Scalar,
    Space, Stage, Type, Value, Values,
};

use super::inputs::SAMPLE_ID;
use crate::context::{Context, StageIn};

const AT_CENTER: &str = "$0.interpolate_at_center()";
const AT_CENTROID: &str = "$0.interpolate_at_centroid()";
const AT_SAMPLE: &str = "$0.interpolate_at_sample($1)";
const AT_OFFSET: &str = "$0.interpolate_at_offset($1)";

/// The variables that the interpolation functions take.
pub(super) fn interpolated_inputs(m: &mut Module) -> Result<Vec<GlobalId>> {
    let mut found = Vec::new();
    if !m.has(Has::RARE) {
        return Ok(found);
    }
    let fragment_shaders = m.entry_points.iter().filter(|entry| entry.stage == Stage::Fragment).count();
    m.try_rewrite_all(|m, value| {
        let Op::Interpolate(_) = m.op(value) else { return Ok(Edit::Keep) };
        let input = m.global_of(m.arg(value, 0)).filter(|&it| m.globals[it].space == Space::Input);
        let Some(input) = input.filter(|&it| m.globals[it].io.built_in.is_none()) else {
            let error = m.refuse(UNSUPPORTED_INTERFACE, "MSL interpolates only the inputs at locations");
            return Err(error.help("pass the value as a varying"));
        };
        if fragment_shaders != 1 {
            let message = "an interpolation function is translated only in a module with one fragment shader";
            return Err(m.refuse(UNSUPPORTED_INTERFACE, message).help("`--only NAME` picks one"));
        }
        found.push(input);
        Ok(Edit::Keep)
    })?;
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

pub(super) fn gather_locations(m: &mut Module, cx: &mut Context, interpolated: &[GlobalId]) -> Result {
    for (index, stage_in) in cx.stage_ins.iter_mut().enumerate().filter(|it| !it.1.members.is_empty()) {
        let (stage, function) = (m.entry_points[index].stage, m.entry_points[index].function);
        m.origin = m.entry_points[index].origin;
        let type_name = m.add_name(if stage == Stage::Vertex { "VertexInput" } else { "FragmentInput" });
        let ty = m.types.add_struct(type_name, stage_in.members.iter().map(|it| Member::new(it.name, it.ty)).collect());
        let name = m.add_name("in");
        let global = m.add_global(name, ty, Space::Input);
        stage_in.global = Some(global);
        let variable = m.globals[global].place;
        if stage == Stage::Fragment && !interpolated.is_empty() {
            find_interpolants(m, stage_in, interpolated)?;
            lower_interpolations(m, stage_in, variable)?;
        }
        let params: Values = m.functions[function].params.drain(..stage_in.members.len()).collect();
        let sample = cx.signatures[index].inputs.iter().position(|it| it.built_in == Some(SAMPLE_ID));
        let sample = sample.map_or(Value::NONE, |position| m.functions[function].params[position]);
        m.prepend(m.functions[function].body, |m| {
            for (member, param) in params.into_iter().enumerate() {
                m.origin = stage_in.members[member].origin;
                let how = match stage_in.members[member].io.sampling {
                    Sampling::Center => (AT_CENTER, Value::NONE),
                    Sampling::Centroid => (AT_CENTROID, Value::NONE),
                    Sampling::Sample => (AT_SAMPLE, sample),
                };
                let value = read_member(m, stage_in, variable, member, how);
                m.replace(param, value);
            }
        });
    }
    Ok(())
}

fn leaves_of(m: &mut Module, input: GlobalId) -> Result<Leaves> {
    let mut leaves = Leaves::new();
    flatten(m, input, &mut leaves).map(|()| leaves)
}

fn find_interpolants(m: &mut Module, stage_in: &mut StageIn, interpolated: &[GlobalId]) -> Result {
    for &input in interpolated {
        let leaves = leaves_of(m, input)?;
        let is_pulled = |slot: &Varying| {
            slot.io.interpolation != Interpolation::Flat && leaves.iter().any(|leaf| share_slot(slot, leaf))
        };
        stage_in.interpolants.extend(stage_in.members.iter().enumerate().filter(|it| is_pulled(it.1)).map(|it| it.0));
    }
    Ok(())
}

/// An interpolant is read by this template, with this operand.
fn read_member(m: &mut Module, stage_in: &StageIn, variable: Value, index: usize, how: (&'static str, Value)) -> Value {
    let place = m.member(variable, index as u32);
    if !stage_in.interpolants.contains(&index) {
        return m.load(place);
    }
    m.call_intrinsic(how.0, Effects::CONVERGES, m.ty(place), &[place, how.1])
}

/// Each interpolates its whole variable, and takes its part of that. The rest is dead code.
fn lower_interpolations(m: &mut Module, stage_in: &StageIn, variable: Value) -> Result {
    m.try_rewrite_all(|m, value| {
        let (Op::Interpolate(interpolant), [place, operand]) = (m.op(value), m.first_args(value)) else {
            return Ok(Edit::Keep);
        };
        let Some(input) = m.global_of(place) else { return Ok(Edit::Keep) };
        let leaves = leaves_of(m, input)?;
        m.origin = m[value].origin;
        let how = match interpolant {
            Interpolant::Centroid => (AT_CENTROID, Value::NONE),
            Interpolant::Sample => (AT_SAMPLE, m.convert(operand, Type::U32)),
            // Metal counts from the pixel's corner, and Vulkan from its centre.
            Interpolant::Offset => {
                let offset = m.convert(operand, Scalar::F32.times(2));
                (AT_OFFSET, m.binary_with(Binary::Add, offset, 0.5))
            }
        };
        let read = |leaf: &Varying| {
            let member = stage_in.members.iter().position(|slot| share_slot(slot, leaf)).unwrap_or(0);
            let slot = read_member(m, stage_in, variable, member, how);
            let components = m.slice(slot, leaf.io.component.into(), leaf.ty.components());
            m.bitcast(components, leaf.ty)
        };
        let values: Values = leaves.iter().map(read).collect();
        let whole = assemble(m, m.ty(m.root(place)), &mut values.into_iter());
        Ok(Edit::Replace(m.load_from(whole, place)))
    })
}
