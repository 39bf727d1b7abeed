//! Inputs.

use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::lower::interface::inputs::{add_parameter, pass_inputs, read_locations};
use spirea_back::lower::interface::locations::assemble;
use spirea_back::lower::interface::masks::{first_word, own_coverage, subgroup_mask};
use spirea_back::lower::interface::variables::{is_per_sample, writes_resources};
use spirea_ir::analysis::Usage;
use spirea_ir::{
    BuiltIn, EntryPoint, Global, GlobalId, Inst, Io, Module, Name, Result, Sampling, Scalar, Space, Stage, Type, Value,
    Values,
};
use spirea_wgsl_spec::Enable;

use super::{built_ins, sample_rate};
use crate::context::{Context, add_once};

pub(super) fn lower_inputs(m: &mut Module, cx: &mut Context, usage: &Usage) -> Result {
    // WGSL would no longer know of a copy that it is the same across the workgroup.
    let is_uniform = |input: &Global| input.io.built_in.and_then(built_ins::native).is_some_and(|it| it.is_uniform);
    pass_inputs(m, usage, is_uniform, |m, index, inputs| {
        let is_per_sample = is_per_sample(m, &m.entry_points[index]);
        let mut parameters = Parameters { m, cx, index, is_per_sample };
        let values = parameters.read(inputs, usage)?;
        parameters.keep_sample_rate(usage).map(|()| values)
    })
}

/// Builds the parameters of the entry point with this index.
struct Parameters<'a> {
    m: &'a mut Module,
    cx: &'a mut Context,
    index: usize,
    is_per_sample: bool,
}

impl Parameters<'_> {
    fn stage(&self) -> Stage {
        self.m.entry_points[self.index].stage
    }

    /// The value of each of `inputs`.
    fn read(&mut self, inputs: &[GlobalId], usage: &Usage) -> Result<Values> {
        let (slots, leaves) = read_locations(self.m, self.index, inputs)?;
        self.cx.signatures[self.index].inputs = slots;
        let mut leaves = leaves.into_iter();
        let value = |&id: &GlobalId| {
            let Global { place, io, .. } = self.m.globals[id];
            let Inst { name, ty, .. } = self.m[place];
            self.m.origin = usage.globals[id].first_use.unwrap_or_default();
            let Some(built_in) = io.built_in else { return Ok(assemble(self.m, ty, &mut leaves)) };
            if !built_ins::fits(self.m, built_in, self.stage(), Space::Input, ty) {
                return Err(built_ins::refuse(self.m, built_in));
            }
            let mut value = self.built_in(built_in, name)?;
            if built_in == BuiltIn::SampleMask && self.is_per_sample {
                let index = self.built_in(BuiltIn::SampleId, Name::NONE)?;
                value = own_coverage(self.m, value, index);
            }
            Ok(if let Type::Array(_) = ty { first_word(self.m, value, ty) } else { self.m.convert(value, ty) })
        };
        let mut values = Values::new();
        for value in inputs.iter().map(value) {
            values.push(value?);
        }
        Ok(values)
    }

    /// Makes WebGPU run the shader for each sample, if Vulkan does.
    fn keep_sample_rate(&mut self, usage: &Usage) -> Result {
        if !self.is_per_sample {
            return Ok(());
        }
        let EntryPoint { function, origin, .. } = self.m.entry_points[self.index];
        self.m.origin = origin;
        let inputs = &self.cx.signatures[self.index].inputs;
        // Colours that do not depend on the sample are the same at either rate, but writes can be counted.
        if writes_resources(self.m, usage, function) {
            let index = self.built_in(BuiltIn::SampleId, Name::NONE)?;
            sample_rate::depend_on_index(self.m, index);
        } else if !inputs.iter().any(|it| it.io.sampling == Sampling::Sample) {
            self.built_in(BuiltIn::SampleId, Name::NONE)?;
        }
        Ok(())
    }

    fn built_in(&mut self, built_in: BuiltIn, name: Name) -> Result<Value> {
        use BuiltIn::*;
        if let Some(parameter) = DrawParameter::of(built_in) {
            return Ok(self.draw_parameter(parameter));
        }
        match built_in {
            // WebGPU has one device, and shades each pixel by itself.
            DeviceIndex | ShadingRateKHR => return Ok(self.m.u32(0)),
            SamplePosition => {
                let index = self.built_in(SampleId, Name::NONE)?;
                let count = self.draw_parameter(DrawParameter::SampleCount);
                return Ok(sample_rate::position(self.m, index, count));
            }
            WorkgroupSize if self.stage() == Stage::Compute => {
                let size = self.m.entry_points[self.index].workgroup_size;
                return Ok(self.m.construct(Scalar::U32.times(3), &size));
            }
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                let lane = self.built_in(SubgroupLocalInvocationId, Name::NONE)?;
                let needs_size = matches!(built_in, SubgroupGeMask | SubgroupGtMask);
                let size = if needs_size { self.built_in(SubgroupSize, Name::NONE)? } else { Value::NONE };
                return Ok(subgroup_mask(self.m, built_in, lane, size));
            }
            _ => {}
        }
        let is_here =
            |native: &built_ins::Native| native.enable != Some(Enable::Subgroups) || self.stage() != Stage::Vertex;
        let native = built_ins::native(built_in).filter(is_here).ok_or_else(|| built_ins::refuse(self.m, built_in))?;
        let known = self.cx.signatures[self.index].inputs.iter().position(|it| it.built_in == Some(native.name));
        Ok(match known {
            Some(position) => self.m.functions[self.m.entry_points[self.index].function].params[position],
            None => {
                let varying = native.varying(self.m, self.cx, name, Io::default());
                self.cx.signatures[self.index].inputs.push(varying);
                add_parameter(self.m, self.index, &varying)
            }
        })
    }

    fn draw_parameter(&mut self, parameter: DrawParameter) -> Value {
        add_once(&mut self.cx.draw_parameters, parameter);
        parameter.read(self.m, &mut self.cx.resources)
    }
}
