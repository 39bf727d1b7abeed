//! Inputs. A function that reads one is handed its value.

use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::lower::interface::inputs::{add_parameter, pass_inputs, read_locations};
use spirea_back::lower::interface::locations::assemble;
use spirea_back::lower::interface::masks::{first_word, own_coverage, subgroup_mask};
use spirea_back::lower::interface::variables::is_per_sample;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    Binary, BuiltIn, Effects, ExecutionMode, Global, GlobalId, Inst, Math, Module, Name, Result, Scalar, Stage, Type,
    Value, Values,
};

use super::{built_ins, check_locations};
use crate::context::Context;

const MAX_ATTRIBUTES: u32 = 31;
pub(super) const SAMPLE_ID: &str = "sample_id";

/// The parameters for locations come first, until [`gather_locations`](super::stage_in::gather_locations) takes them.
pub(super) fn lower_inputs(m: &mut Module, cx: &mut Context, usage: &Usage) -> Result {
    pass_inputs(
        m,
        usage,
        |_| true,
        |m, index, inputs| {
            let is_per_sample = is_per_sample(m, &m.entry_points[index]);
            let stage = m.entry_points[index].stage;
            Parameters { m, cx, index, stage, is_per_sample }.read(inputs, usage)
        },
    )
}

/// Builds the parameters of the entry point with this index.
struct Parameters<'a> {
    m: &'a mut Module,
    cx: &'a mut Context,
    index: usize,
    stage: Stage,
    is_per_sample: bool,
}

impl Parameters<'_> {
    /// The value of each of `inputs`.
    fn read(&mut self, inputs: &[GlobalId], usage: &Usage) -> Result<Values> {
        let (slots, leaves) = read_locations(self.m, self.index, inputs)?;
        check_locations(
            self.m,
            &slots,
            (self.stage == Stage::Vertex).then_some((MAX_ATTRIBUTES, "vertex attributes")),
        )?;
        self.cx.stage_ins[self.index].members = slots;
        let mut leaves = leaves.into_iter();
        let mut values = Values::new();
        for &id in inputs {
            let Global { place, io, .. } = self.m.globals[id];
            self.m.origin = usage.globals[id].first_use.unwrap_or_default();
            values.push(match io.built_in {
                Some(built_in) => self.variable(built_in, place)?,
                None => assemble(self.m, self.m.ty(place), &mut leaves),
            });
        }
        // A function that takes the sample's index runs for each sample.
        if self.is_per_sample {
            self.native(BuiltIn::SampleId, Name::NONE)?;
        }
        Ok(values)
    }

    fn variable(&mut self, built_in: BuiltIn, place: Value) -> Result<Value> {
        let Inst { name, ty, .. } = self.m[place];
        let value = self.built_in(built_in, name)?;
        if !built_ins::fits(self.m, built_in, ty, self.m.ty(value)) {
            return Err(built_ins::refuse(self.m, built_in));
        }
        Ok(if let Type::Array(_) = ty { first_word(self.m, value, ty) } else { self.m.convert(value, ty) })
    }

    fn built_in(&mut self, built_in: BuiltIn, name: Name) -> Result<Value> {
        use BuiltIn::*;
        Ok(match built_in {
            DrawIndex => self.draw_parameter(DrawParameter::DrawIndex),
            ViewIndex => self.draw_parameter(DrawParameter::ViewIndex),
            // There is one device, and it shades each pixel by itself.
            DeviceIndex | ShadingRateKHR => self.m.u32(0),
            SamplePosition => self.sample_position()?,
            FragCoord if self.is_per_sample => {
                let position = self.native(built_in, name)?;
                let within = self.sample_position()?;
                let m = &mut *self.m;
                let (xy, zw) = (m.slice(position, 0, 2), m.slice(position, 2, 2));
                let pixel = m.math(Math::Floor, &[xy]);
                let xy = m.binary(Binary::Add, pixel, within);
                m.construct(m.ty(position), &[xy, zw])
            }
            SampleMask if self.is_per_sample => {
                let (coverage, sample) = (self.native(built_in, name)?, self.native(SampleId, Name::NONE)?);
                own_coverage(self.m, coverage, sample)
            }
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                let lane = self.native(SubgroupLocalInvocationId, Name::NONE)?;
                let size = self.native(SubgroupSize, Name::NONE)?;
                subgroup_mask(self.m, built_in, lane, size)
            }
            _ => self.native(built_in, name)?,
        })
    }

    /// The parameter for a built-in that MSL has.
    fn native(&mut self, built_in: BuiltIn, name: Name) -> Result<Value> {
        let mut native = built_ins::input(self.stage, built_in).ok_or_else(|| built_ins::refuse(self.m, built_in))?;
        let entry = &self.m.entry_points[self.index];
        if built_in == BuiltIn::SampleMask && entry.mode(ExecutionMode::PostDepthCoverage).is_some() {
            native.0 = "sample_mask, post_depth_coverage";
        }
        let known = &mut self.cx.signatures[self.index].inputs;
        if let Some(position) = known.iter().position(|it| it.built_in == Some(native.0)) {
            return Ok(self.m.functions[entry.function].params[self.cx.stage_ins[self.index].members.len() + position]);
        }
        let varying = built_ins::varying(self.m, native, name);
        known.push(varying);
        Ok(add_parameter(self.m, self.index, &varying))
    }

    fn sample_position(&mut self) -> Result<Value> {
        let sample = self.native(BuiltIn::SampleId, Name::NONE)?;
        Ok(self.m.call_intrinsic("get_sample_position", Effects::empty(), Scalar::F32.times(2), &[sample]))
    }

    fn draw_parameter(&mut self, parameter: DrawParameter) -> Value {
        if !self.cx.draw_parameters.contains(&parameter) {
            self.cx.draw_parameters.push(parameter);
        }
        parameter.read(self.m, &mut self.cx.resources)
    }
}
