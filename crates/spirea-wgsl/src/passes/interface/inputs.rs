//! Inputs.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{built_ins, is_entry, locations, sample_rate, writes_resources};
use crate::passes::prelude::*;

/// The members of the uniform buffer that stands in for the built-ins that WebGPU lacks.
const DRAW_PARAMETERS: [(BuiltIn, &str); 4] = [
    (BuiltIn::BaseVertex, "base_vertex"),
    (BuiltIn::BaseInstance, "base_instance"),
    (BuiltIn::DrawIndex, "draw_index"),
    (BuiltIn::ViewIndex, "view_index"),
];

/// The value that each function has of each input that is passed to it.
type Passed = FxHashMap<(FunctionId, GlobalId), Value>;

pub(super) fn lower_inputs(m: &mut Module, cx: &mut Context<'_>, usage: &Usage) -> Result {
    let is_only_in_entries = few::<[bool; 32]>(
        usage.globals.values().iter().map(|used| used.functions.iter().all(|&function| is_entry(m, function))),
    );
    let is_passed = |m: &Module, id: GlobalId| {
        m.globals[id].io.built_in.and_then(built_ins::native).is_some_and(|native| native.is_uniform)
            || is_only_in_entries[id.index()]
    };
    let mut passed = Passed::with_capacity_and_hasher(7, FxBuildHasher);
    for index in 0..m.entry_points.len() {
        let function = m.entry_points[index].function;
        let mut inputs = usage.globals_of(m, function);
        inputs.retain(|id| m.globals[*id].space == Space::Input);
        let is_per_sample = sample_rate::is_per_sample(m, &m.entry_points[index]);
        m.prepend(m.functions[function].body, |m| {
            let mut parameters = Parameters { m, cx, index, is_per_sample };
            let values = parameters.read(&inputs, usage)?;
            parameters.keep_sample_rate(usage)?;
            for (&id, value) in inputs.iter().zip(values) {
                if is_passed(m, id) {
                    passed.insert((function, id), value);
                } else {
                    m.store(m.globals[id].place, value);
                }
            }
            m.check_growth()
        })?;
    }
    let mut handed_down = Vec::new();
    for id in usage.globals.handles() {
        if m.globals[id].space == Space::Input && !is_passed(m, id) {
            m.globals[id].space = Space::Private;
        } else if m.globals[id].space == Space::Input && !is_only_in_entries[id.index()] {
            add_parameters(m, usage, id, &mut passed);
            handed_down.push(id);
            m.check_growth()?;
        }
    }
    for function in m.live_functions() {
        m.rewrite(m.functions[function].body, |m, value| {
            match m.op(value) {
                Op::Load
                    if let Some(id) =
                        m.global_of(m.arg(value, 0)).filter(|&id| m.globals[id].space == Space::Input) =>
                {
                    return Edit::Replace(m.load_from(passed[&(function, id)], m.arg(value, 0)));
                }
                Op::Call(callee) if !handed_down.is_empty() => {
                    let needed = handed_down.iter().filter(|&&id| passed.contains_key(&(callee, id)));
                    let arguments: Values = m.args(value).chain(needed.map(|&id| passed[&(function, id)])).collect();
                    m.set_args(value, &arguments);
                }
                _ => {}
            }
            Edit::Keep
        });
    }
    Ok(())
}

/// Gives a parameter for `input` to each function that reads it or calls one that does.
fn add_parameters(m: &mut Module, usage: &Usage, input: GlobalId, passed: &mut Passed) {
    let Inst { ty, name, .. } = m[m.globals[input].place];
    let mut readers = usage.globals[input].functions.iter().peekable();
    for function in m.live_functions() {
        let passes_on = usage.callees[function].iter().any(|&callee| passed.contains_key(&(callee, input)));
        if (readers.next_if_eq(&&function).is_some() || passes_on) && !is_entry(m, function) {
            let param = m.make(Op::Param, ty, &[]);
            m[param].name = name;
            m.functions[function].params.push(param);
            passed.insert((function, input), param);
        }
    }
}

/// Builds the parameters of the entry point with this index.
struct Parameters<'a, 'o> {
    m: &'a mut Module,
    cx: &'a mut Context<'o>,
    index: usize,
    is_per_sample: bool,
}

impl Parameters<'_, '_> {
    fn stage(&self) -> Stage {
        self.m.entry_points[self.index].stage
    }

    fn add_parameter(&mut self, varying: &Varying) -> Value {
        let (param, function) = (self.m.make(Op::Param, varying.ty, &[]), self.m.entry_points[self.index].function);
        self.m[param].name = varying.name;
        self.m.functions[function].params.push(param);
        param
    }

    /// The value of each of `inputs`.
    fn read(&mut self, inputs: &[GlobalId], usage: &Usage) -> Result<Values> {
        let mut leaves = Vec::with_capacity(inputs.len());
        for &id in inputs {
            if self.m.globals[id].io.built_in.is_none() {
                locations::flatten(self.m, id, &mut leaves)?;
            }
        }
        if self.stage() == Stage::Compute && !leaves.is_empty() {
            return Err(self
                .m
                .refuse(UNSUPPORTED_INTERFACE, "a compute shader has no inputs at locations")
                .help("read the data from a buffer"));
        }
        let mut slots = locations::pack(self.m, &leaves, self.stage() == Stage::Fragment)?;
        self.widen_as_declared(&mut slots, inputs);
        let params: Values = few(slots.iter().map(|slot| self.add_parameter(slot)));
        self.cx.signatures[self.index].inputs = slots;
        let slots = &self.cx.signatures[self.index].inputs;
        let leaf_value = |leaf: &Varying| {
            let param = params[slots.iter().position(|slot| locations::share_slot(slot, leaf)).unwrap_or(0)];
            if self.m.ty(param) == leaf.ty && leaf.io.component == 0 {
                return param;
            }
            let components = self.m.slice(param, leaf.io.component.into(), leaf.ty.components());
            self.m.bitcast(components, leaf.ty)
        };
        let mut leaves = few::<[Value; 8]>(leaves.iter().map(leaf_value)).into_iter();
        let value = |&id: &GlobalId| {
            let Global { place, io, .. } = self.m.globals[id];
            let Inst { name, ty, .. } = self.m[place];
            self.m.origin = usage.globals[id].first_use.unwrap_or_default();
            let Some(built_in) = io.built_in else { return Ok(locations::assemble(self.m, ty, &mut leaves)) };
            if !built_ins::fits(self.m, built_in, self.stage(), Space::Input, ty) {
                return Err(built_ins::refuse(self.m, built_in));
            }
            let mut value = self.built_in(built_in, name)?;
            if built_in == BuiltIn::SampleMask && self.is_per_sample {
                let index = self.built_in(BuiltIn::SampleId, Name::NONE)?;
                value = sample_rate::own_coverage(self.m, value, index);
            }
            Ok(if let Type::Array(_) = ty { first_word(self.m, value, ty) } else { self.m.convert(value, ty) })
        };
        let mut values = Values::new();
        for value in inputs.iter().map(value) {
            values.push(value?);
        }
        Ok(values)
    }

    /// A vertex shader gives a location every component that it declares, so the slot must also have those of the
    /// variables that are not `used`.
    fn widen_as_declared(&mut self, slots: &mut [Varying], used: &[GlobalId]) {
        let mut leaves = Vec::new();
        for id in self.m.entry_points[self.index].inputs.clone() {
            if used.binary_search(&id).is_err() && self.m.globals[id].io.built_in.is_none() {
                // What is never read is no reason to refuse a shader.
                _ = locations::flatten(self.m, id, &mut leaves);
            }
        }
        for leaf in leaves.iter().filter(|leaf| leaf.io.built_in.is_none()) {
            if let Some(slot) = slots.iter_mut().find(|slot| locations::share_slot(slot, leaf)) {
                slot.ty = locations::with_room_for(slot.ty, leaf).unwrap_or(slot.ty);
            }
        }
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
        if let Some(member) = DRAW_PARAMETERS.iter().position(|it| it.0 == built_in) {
            let (buffer, member) = (draw_parameters(self.m, self.cx), self.m.u32(member as u32));
            let place = self.m.access(buffer, &[member]);
            return Ok(self.m.load(place));
        }
        match built_in {
            // WebGPU has one device.
            DeviceIndex => return Ok(self.m.u32(0)),
            WorkgroupSize if self.stage() == Stage::Compute => {
                let size = self.m.entry_points[self.index].workgroup_size;
                return Ok(self.m.construct(Scalar::U32.times(3), &size));
            }
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                return self.subgroup_mask(built_in);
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
                self.add_parameter(&varying)
            }
        })
    }

    fn subgroup_mask(&mut self, mask: BuiltIn) -> Result<Value> {
        use BuiltIn::*;
        const LANES: Helper = Helper {
            name: "lanes_between",
            text: "(first: u32, end: u32) -> vec4u {
    let starts = vec4u(0u, 32u, 64u, 96u);
    let low = clamp(vec4u(first), starts, starts + 32u) - starts;
    let high = clamp(vec4u(end), starts, starts + 32u) - starts;
    let below_low = select((vec4u(1u) << low) - 1u, vec4u(0xffffffffu), low == vec4u(32u));
    let below_high = select((vec4u(1u) << high) - 1u, vec4u(0xffffffffu), high == vec4u(32u));
    return below_high & ~below_low;
}",
        };
        let lane = self.built_in(SubgroupLocalInvocationId, Name::NONE)?;
        let (zero, next) = (self.m.u32(0), self.m.binary_with(Binary::Add, lane, 1));
        let range = match mask {
            SubgroupEqMask => [lane, next],
            SubgroupLtMask => [zero, lane],
            SubgroupLeMask => [zero, next],
            _ => [if mask == SubgroupGeMask { lane } else { next }, self.built_in(SubgroupSize, Name::NONE)?],
        };
        Ok(LANES.call(self.m, Scalar::U32.times(4), &range))
    }
}

/// The array of words that a mask of at most 32 samples is in SPIR-V.
fn first_word(m: &mut Module, word: Value, ty: Type) -> Value {
    let (word, zeros, first) = (m.convert(word, m.types.part(ty, 0)), m.zero(ty), m.u32(0));
    m.insert(zeros, &[first], word)
}

fn draw_parameters(m: &mut Module, cx: &mut Context<'_>) -> Value {
    let known = cx.resources.iter().find(|it| it.source == Source::DrawParameters).map(|it| it.global);
    let global = known.unwrap_or_else(|| {
        let member = |(index, (_, name)): (u32, _)| Member {
            layout: Some(Layout { offset: 4 * index, ..Layout::default() }),
            ..Member::new(m.add_name(name), Type::I32)
        };
        let members = (0u32..).zip(DRAW_PARAMETERS).map(member).collect();
        let (type_name, name) = (m.add_name("DrawParameters"), m.add_name("draw"));
        let ty = m.types.add_struct(type_name, members);
        let global = m.add_global(name, ty, Space::Uniform);
        cx.resources.push(Resource::new(global, Source::DrawParameters));
        global
    });
    m.globals[global].place
}
