//! Inputs.

use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::lower::interface::inputs::{add_parameter, pass_inputs};
use spirea_back::lower::interface::locations::{Leaves, assemble, flatten, pack, share_slot};
use spirea_back::lower::interface::masks::{first_word, own_coverage, subgroup_mask};
use spirea_back::lower::interface::variables::is_per_sample;
use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::Varying;
use spirea_diagnostic::Diagnostic;
use spirea_ir::analysis::Usage;
use spirea_ir::{
    Binary, BuiltIn, Effects, Global, GlobalId, Has, Inst, Interpolation, Io, Module, Name, Op, Result, Sampling,
    Scalar, Space, Stage, Type, Value, Values, few,
};

use super::between::{self, Passed};
use super::system_values::{FOUR_FLOATS, POSITION, refuse, system_value};
use super::workgroups::number_waves;
use crate::context::Context;
use crate::model::ShaderModel;
use crate::passes::waves::require_waves;
use crate::refusal::UNLINKED_SIGNATURE;

const MAX_ATTRIBUTES: usize = 32;

pub(super) fn lower_inputs(m: &mut Module, cx: &mut Context, usage: &Usage) -> Result {
    let has_barriers = m.has(Has::BARRIER);
    let read = |m: &mut Module, index: usize, inputs: &[GlobalId]| {
        let (stage, is_per_sample) = (m.entry_points[index].stage, is_per_sample(m, &m.entry_points[index]));
        Parameters { m, cx, index, stage, is_per_sample, waves: None }.read(inputs, usage)
    };
    // A proof that all threads come to a barrier follows a parameter, but not a private variable.
    let is_uniform = |input: &Global| has_barriers && input.io.built_in == Some(BuiltIn::WorkgroupId);
    pass_inputs(m, usage, is_uniform, read)
}

/// Builds the parameters of the entry point with this index.
struct Parameters<'a> {
    m: &'a mut Module,
    cx: &'a mut Context,
    index: usize,
    stage: Stage,
    is_per_sample: bool,
    waves: Option<[Value; 2]>,
}

impl Parameters<'_> {
    /// The value of each of `inputs`.
    fn read(&mut self, inputs: &[GlobalId], usage: &Usage) -> Result<Values> {
        let mut leaves = Leaves::new();
        let mut passed = Passed::default();
        let mut position = Name::NONE;
        let mut first_passed = None;
        for &id in inputs {
            let Global { place, io, .. } = self.m.globals[id];
            match io.built_in {
                None => flatten(self.m, id, &mut leaves)?,
                Some(BuiltIn::FragCoord) => position = self.m[place].name,
                Some(built_in) if between::is_passed(built_in) => {
                    self.m.origin = usage.globals[id].first_use.unwrap_or(self.m.origin);
                    passed.add(self.m, built_in, self.m.ty(place))?;
                    first_passed = first_passed.or(usage.globals[id].first_use);
                }
                Some(_) => {}
            }
        }
        self.m.origin = first_passed.unwrap_or(self.m.origin);
        self.declare(inputs, &leaves, &passed, position)?;
        // FXC wants it before the other values that the rasterizer makes.
        if let Some(&id) = inputs.iter().find(|&&id| self.m.globals[id].io.built_in == Some(BuiltIn::PrimitiveId)) {
            self.named_built_in(BuiltIn::PrimitiveId, self.m[self.m.globals[id].place].name, Io::default())?;
        }
        let mut leaves = few::<[_; 8]>(leaves.iter().map(|leaf| self.leaf(leaf))).into_iter();
        let mut values = Values::new();
        for &id in inputs {
            let Global { place, io, .. } = self.m.globals[id];
            let Inst { name, ty, .. } = self.m[place];
            self.m.origin = usage.globals[id].first_use.unwrap_or_default();
            values.push(match io.built_in {
                None => assemble(self.m, ty, &mut leaves),
                Some(built_in) => self.variable(built_in, name, io, ty)?,
            });
        }
        // A compiler may drop the interpolation of an input that is not read.
        if self.is_per_sample {
            self.built_in(BuiltIn::SampleId)?;
        }
        if self.stage == Stage::Fragment {
            between::check_registers(self.m, self.declared())?;
        }
        Ok(values)
    }

    fn declared(&self) -> &[Varying] {
        &self.cx.declared[self.index].inputs
    }

    fn add(&mut self, varying: Varying) -> Value {
        self.cx.declared[self.index].inputs.push(varying);
        add_parameter(self.m, self.index, &varying)
    }

    /// The parameters for which `test` holds.
    fn find(&self, test: impl Fn(&Varying) -> bool) -> impl Iterator<Item = Value> {
        let params = &self.m.functions[self.m.entry_points[self.index].function].params;
        self.declared().iter().zip(params).filter(move |it| test(it.0)).map(|it| *it.1)
    }

    /// Declares what comes from the vertex buffers, or from the stage before.
    fn declare(&mut self, inputs: &[GlobalId], leaves: &[Varying], passed: &Passed, position: Name) -> Result {
        between::check_widths(self.m, leaves)?;
        let used = pack(self.m, leaves, self.stage == Stage::Fragment)?;
        let mut declared = match self.stage {
            Stage::Fragment => {
                let unread = self.unread(inputs);
                between::locations(self.m, self.cx, &used, &unread)
            }
            Stage::Vertex if used.len() <= MAX_ATTRIBUTES => used.clone(),
            _ if used.is_empty() => Vec::new(),
            _ => {
                let message =
                    format_args!("a vertex shader has {MAX_ATTRIBUTES} inputs at most, and a compute shader none");
                return Err(self.m.refuse(UNSUPPORTED_INTERFACE, message).help("read the data from a buffer"));
            }
        };
        self.cx.used[self.index].inputs = used;
        if self.stage == Stage::Fragment {
            let sampling = if self.is_per_sample { Sampling::Sample } else { Sampling::Center };
            let position = POSITION.varying(self.m, self.cx, position, Io { sampling, ..Io::default() })?;
            declared.insert(0, position);
            if passed.widths.iter().any(|&width| width > 0) {
                passed.declare(self.m, self.cx, &mut declared)?;
                self.note_passed_values(passed);
            }
        }
        declared.iter().for_each(|varying| _ = add_parameter(self.m, self.index, varying));
        self.cx.declared[self.index].inputs = declared;
        Ok(())
    }

    /// The leaves of the variables at locations that the shader declares besides the `inputs` that it reads.
    fn unread(&mut self, inputs: &[GlobalId]) -> Leaves {
        let (mut leaves, origin) = (Leaves::new(), self.m.origin);
        for position in 0..self.m.entry_points[self.index].inputs.len() {
            let id = self.m.entry_points[self.index].inputs[position];
            if self.m.globals[id].io.built_in.is_none() && !inputs.contains(&id) {
                _ = flatten(self.m, id, &mut leaves);
            }
        }
        self.m.origin = origin;
        leaves
    }

    #[cold]
    fn note_passed_values(&mut self, passed: &Passed) {
        self.cx.read_values.iter_mut().zip(passed.widths).for_each(|(most, width)| *most = width.max(*most));
        if self.cx.agreement.varyings.is_none() {
            let message = "the registers of some built-in inputs depend on the vertex shader";
            let warning = Diagnostic::warning(UNLINKED_SIGNATURE, message).at(self.m.here());
            self.cx.report.warnings.push(warning.help("translate both stages with `--link`"));
        }
    }

    fn leaf(&mut self, leaf: &Varying) -> Value {
        let register = self.find(|slot| share_slot(slot, leaf)).next().unwrap_or_default();
        let components = self.m.slice(register, leaf.io.component.into(), leaf.ty.components());
        self.m.bitcast(components, leaf.ty)
    }

    /// The value of a built-in variable, as the source declares it.
    fn variable(&mut self, built_in: BuiltIn, name: Name, io: Io, ty: Type) -> Result<Value> {
        if between::is_passed(built_in) && self.stage == Stage::Fragment {
            let parts: Values = self.find(|it| it.io.built_in == Some(built_in)).collect();
            return Ok(between::assemble(self.m, &parts, ty));
        }
        let value = self.named_built_in(built_in, name, io)?;
        match ty {
            Type::Array(_) if built_in == BuiltIn::SampleMask => Ok(first_word(self.m, value, ty)),
            _ if ty.is_scalar_or_vector() && ty.components() == self.m.ty(value).components() => {
                Ok(self.m.convert(value, ty))
            }
            _ => Err(refuse(self.m, built_in)),
        }
    }

    fn built_in(&mut self, built_in: BuiltIn) -> Result<Value> {
        self.named_built_in(built_in, Name::NONE, Io::default())
    }

    /// What a built-in is in Vulkan, from what Direct3D has.
    fn named_built_in(&mut self, built_in: BuiltIn, name: Name, io: Io) -> Result<Value> {
        use BuiltIn::*;
        let is_native = system_value(built_in, self.stage, Space::Input).is_some_and(|it| it.is_in(self.cx.model()));
        Ok(match built_in {
            BaseVertex | BaseInstance if self.cx.options.zero_bases => self.m.u32(0),
            _ if !is_native && let Some(parameter) = DrawParameter::of(built_in) => {
                self.cx.draw_parameter(self.m, parameter)
            }
            NumWorkgroups => self.cx.draw_parameter(self.m, DrawParameter::WorkgroupCount),
            VertexIndex | InstanceIndex if !self.cx.options.zero_bases => {
                let id = self.parameter(built_in, Name::NONE, io)?;
                let base = self.built_in(if built_in == VertexIndex { BaseVertex } else { BaseInstance })?;
                let base = self.m.bitcast(base, Type::U32);
                self.m.binary(Binary::Add, id, base)
            }
            FragCoord => {
                let position = self.parameter(built_in, name, io)?;
                let m = &mut *self.m;
                let (first, w, one) = (m.slice(position, 0, 3), m.part(position, 3), m.number(Type::F32, 1.0));
                let reciprocal = m.binary(Binary::Divide, one, w);
                m.construct(FOUR_FLOATS, &[first, reciprocal])
            }
            SampleMask if self.is_per_sample => {
                let (coverage, index) = (self.parameter(built_in, name, io)?, self.built_in(SampleId)?);
                own_coverage(self.m, coverage, index)
            }
            SamplePosition => {
                let (index, pair) = (self.built_in(SampleId)?, Scalar::F32.times(2));
                let offset = self.m.call_intrinsic("GetRenderTargetSamplePosition", Effects::empty(), pair, &[index]);
                self.m.binary_with(Binary::Add, offset, 0.5)
            }
            HelperInvocation => {
                self.cx.require(self.m, ShaderModel::six(0), "way to ask whether an invocation is a helper")?;
                self.m.emit(Op::IsHelper, Type::BOOL, &[])
            }
            DeviceIndex => self.m.u32(0),
            // Before there were coarse rates, each pixel was shaded by itself.
            ShadingRateKHR if !is_native => self.m.u32(0),
            WorkgroupSize if self.stage == Stage::Compute => {
                let size = self.m.entry_points[self.index].workgroup_size;
                self.m.construct(Scalar::U32.times(3), &size)
            }
            SubgroupLocalInvocationId | SubgroupSize => {
                require_waves(self.m, self.cx)?;
                let function = if built_in == SubgroupSize { "WaveGetLaneCount" } else { "WaveGetLaneIndex" };
                self.m.call_intrinsic(function, Effects::empty(), Type::U32, &[])
            }
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                let (lane, size) = (self.built_in(SubgroupLocalInvocationId)?, self.built_in(SubgroupSize)?);
                subgroup_mask(self.m, built_in, lane, size)
            }
            SubgroupId | NumSubgroups => self.waves()?[usize::from(built_in == NumSubgroups)],
            _ => self.parameter(built_in, name, io)?,
        })
    }

    fn parameter(&mut self, built_in: BuiltIn, name: Name, io: Io) -> Result<Value> {
        let value = system_value(built_in, self.stage, Space::Input).ok_or_else(|| refuse(self.m, built_in))?;
        if let Some(known) = self.find(|it| value.is(it)).next() {
            return Ok(known);
        }
        let is_coverage = |it: Option<BuiltIn>| matches!(it, Some(BuiltIn::SampleMask | BuiltIn::FullyCoveredEXT));
        if is_coverage(Some(built_in)) && self.find(|it| is_coverage(it.io.built_in)).next().is_some() {
            let message = "HLSL cannot read both the sample mask and whether the pixel is fully covered";
            return Err(self.m.refuse(UNSUPPORTED_INTERFACE, message).help("read only one of them"));
        }
        let io = match built_in {
            BuiltIn::BaryCoordKHR => Io { sampling: io.sampling, ..Io::default() },
            BuiltIn::BaryCoordNoPerspKHR => {
                Io { sampling: io.sampling, interpolation: Interpolation::Linear, ..Io::default() }
            }
            _ => Io::default(),
        };
        let varying = value.varying(self.m, self.cx, name, Io { built_in: Some(built_in), ..io })?;
        Ok(self.add(varying))
    }

    /// The number of this thread's wave, and how many there are. Every device fills waves from a single row in order.
    #[cold]
    fn waves(&mut self) -> Result<[Value; 2]> {
        if let Some(known) = self.waves {
            return Ok(known);
        }
        let (thread, lanes) = (self.built_in(BuiltIn::LocalInvocationIndex)?, self.built_in(BuiltIn::SubgroupSize)?);
        let m = &mut *self.m;
        let waves = match m.entry_points[self.index].workgroup_size.map(|it| m.constant_index(it)) {
            [Some(width), Some(1), Some(1)] => {
                let rounded_up = m.binary_with(Binary::Add, lanes, width - 1);
                [thread, rounded_up].map(|threads| m.binary(Binary::Divide, threads, lanes))
            }
            _ => number_waves(m, thread),
        };
        Ok(*self.waves.insert(waves))
    }
}
