//! Works out, from a module's reflection, a job that exercises one entry point.

mod buffers;
mod descriptors;
mod draws;
mod helpers;
mod interface;
mod stated;

use anyhow::{Result, bail};
use serde_json::Value;

use self::buffers::Integers;
use self::interface::Interface;
pub use self::stated::stated;
use crate::format::Number;
use crate::host::Host;
use crate::job::{Constant, Helper, Job, whole_glsl};
use crate::memory::{Fill, Memory, Run};
use crate::reflection::Reflection;
use crate::tools::Tools;

/// How many elements an array of descriptors gets when the module does not say.
pub const UNSIZED_ARRAY_LENGTH: usize = 4;
/// Few enough for a stated shader to fill.
const PRINT_BYTES: usize = 64;
const WORKGROUPS: [u32; 3] = [2, 1, 1];

pub struct Planner<'a> {
    tools: &'a Tools,
    reflection: &'a Reflection,
    host: &'a Host,
    job: Job,
    memory: Memory,
}

/// An error says why the entry point cannot be tested.
///
/// `also_bind` has the sets and bindings to fill even if the entry point does not use them.
pub fn plan(
    tools: &Tools,
    reflection: &Reflection,
    host: &Host,
    index: usize,
    also_bind: &[(u32, u32)],
) -> Result<(Job, Memory)> {
    let entry = &reflection.entry_points[index];
    let mut planner = Planner::new(tools, reflection, host, index);
    for aliases in reflection.descriptors.chunk_by(|a, b| (a.set, a.binding) == (b.set, b.binding)) {
        let named: Vec<_> = aliases.iter().filter(|it| it.entry_points.contains(&index)).collect();
        if !named.is_empty() {
            planner.add_descriptor(&named)?;
        } else if also_bind.contains(&(aliases[0].set, aliases[0].binding)) {
            planner.add_descriptor(&aliases.iter().collect::<Vec<_>>())?;
        }
    }
    let blocks = &reflection.push_constants;
    if let Some(block) = blocks.iter().find(|it| it.entry_points.contains(&index)).or(blocks.first()) {
        planner.add_push_constants(block.type_index)?;
    }
    let interface = |variables| Interface::of(&reflection.types, variables).map(|it| it.for_host(host));
    match entry.stage.as_str() {
        "vertex" => planner.vertex(&interface(&entry.inputs)?, &interface(&entry.outputs)?)?,
        "fragment" => planner.fragment(&interface(&entry.inputs)?, &interface(&entry.outputs)?)?,
        "compute" => planner.job.dispatch = Some(host.launch.as_ref().map_or(WORKGROUPS, |it| it.workgroups)),
        _ => bail!("the test has no such stage"),
    }
    Ok(planner.finish())
}

impl<'a> Planner<'a> {
    fn new(tools: &'a Tools, reflection: &'a Reflection, host: &'a Host, entry_point_index: usize) -> Self {
        let entry_point = reflection.entry_points[entry_point_index].name.clone();
        let job = Job { entry_point, entry_point_index, ..Job::default() };
        let mut memory = Memory::default();
        // A block is never empty, so that it can be bound and counted.
        memory.allocate(1);
        let job = Job { prints: host.prints().then(|| memory.allocate(PRINT_BYTES)), ..job };
        Self { tools, reflection, host, job, memory }
    }

    fn add_push_constants(&mut self, type_index: usize) -> Result<()> {
        let (span, _) = buffers::add(&mut self.memory, &self.reflection.types, type_index, Integers::Small)?;
        if let Some(launch) = &self.host.launch {
            let words = launch.push_constants.iter().copied().chain(std::iter::repeat(0));
            for (offset, word) in Run::over(span, Number::U32).offsets().zip(words) {
                self.memory.fill(Run { offset, count: 1, number: Number::U32 }, Fill::Exactly(word.into()));
            }
        }
        self.job.push_constants = Some(span);
        Ok(())
    }

    fn finish(self) -> (Job, Memory) {
        (Job { memory_size: self.memory.size, ..self.job }, self.memory)
    }

    fn helper(&self, source: helpers::Source) -> Result<Helper> {
        let spirv = self.tools.compile_helper(&whole_glsl(&source.glsl), source.stage)?;
        Ok(Helper { spirv, glsl: source.glsl, wgsl: source.wgsl })
    }
}

/// The values for the specialization constants in each run: those that the host gives, then, if any can be
/// overridden, others that are not the defaults.
pub fn specializations(reflection: &Reflection, host: &Host) -> Vec<Vec<Constant>> {
    let (mut given, mut changed) = (Vec::new(), Vec::new());
    for constant in &reflection.specialization_constants {
        let (id, Ok(number)) = (constant.id, reflection.types[constant.type_index].number()) else { continue };
        if let Some(&value) = host.constants.get(&id) {
            given.push(Constant { id, number, value });
        } else {
            let value = match &constant.default {
                Some(Value::Bool(default)) => Some(f64::from(!default)),
                Some(Value::Number(default)) => default.as_f64().map(|it| another(number, it)),
                _ => None,
            };
            let value = value.filter(|&value| host.launch.is_none() && host.can_override(id, value));
            changed.extend(value.map(|value| Constant { id, number, value }));
        }
    }
    let defaults = (!changed.is_empty() && !host.requires_overrides()).then(|| given.clone());
    defaults.into_iter().chain([[given, changed].concat()]).collect()
}

/// An integer may bound a loop over an array or be a divisor, so it goes down, but not to 0.
fn another(number: Number, default: f64) -> f64 {
    match number.is_integer() {
        true if default > 1.0 => default - 1.0,
        true => default + 1.0,
        false => default * 0.75 + 0.125,
    }
}
