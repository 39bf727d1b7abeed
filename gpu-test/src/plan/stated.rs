//! The job of a shader that states its results: one workgroup or one triangle, on buffers that start as zeros.

use anyhow::{Context, Result};

use super::Planner;
use super::draws::SAMPLES;
use crate::format::{Format, Number};
use crate::host::Host;
use crate::job::DescriptorKind::{StorageBuffer, UniformBuffer};
use crate::job::{Color, Constant, Descriptor, Draw, Element, Helper, Job};
use crate::memory::Memory;
use crate::reflection::Reflection;
use crate::stated::statement::Statement;
use crate::tools::Tools;

/// The least size of a buffer.
const BUFFER_BYTES: usize = 4096;
const PUSH_CONSTANT_BYTES: usize = 128;
/// The width and height of the target.
const COLUMN: [u32; 2] = [1, 4];

/// Plans the first entry point. A fragment shader has a `partner`.
pub fn stated(
    tools: &Tools,
    reflection: &Reflection,
    host: &Host,
    statement: &Statement,
    partner: Option<Helper>,
) -> Result<(Job, Memory)> {
    let mut planner = Planner::new(tools, reflection, host, 0);
    for aliases in reflection.descriptors.chunk_by(|a, b| (a.set, a.binding) == (b.set, b.binding)) {
        let (set, binding, kind) = (aliases[0].set, aliases[0].binding, aliases[0].descriptor_type);
        if !matches!(kind, UniformBuffer | StorageBuffer) {
            planner.add_descriptor(&aliases.iter().collect::<Vec<_>>())?;
            continue;
        }
        let size = aliases.iter().filter_map(|it| it.size).fold(BUFFER_BYTES, usize::max);
        let count = aliases[0].count.and_then(|it| it.value).unwrap_or(1);
        let element = |_| Element { buffer: Some(planner.memory.allocate(size)), ..Element::default() };
        let elements = (0..count).map(element).collect();
        planner.job.descriptors.push(Descriptor { set, binding, kind, input_attachment_index: None, elements });
    }
    if !reflection.push_constants.is_empty() {
        planner.job.push_constants = Some(planner.memory.allocate(PUSH_CONSTANT_BYTES));
    }
    for &(id, value) in &statement.constants {
        let constant = reflection.specialization_constants.iter().find(|it| it.id == id);
        let constant = constant.with_context(|| format!("the shader has no constant {id}"))?;
        planner.job.constants.push(Constant { id, number: reflection.types[constant.type_index].number()?, value });
    }
    match partner {
        Some(partner) => planner.triangle(statement, partner),
        None => planner.job.dispatch = Some([1; 3]),
    }
    Ok(planner.finish())
}

impl Planner<'_> {
    fn triangle(&mut self, statement: &Statement, partner: Helper) {
        // WebGPU cannot resolve 32-bit floats.
        let number = if statement.is_multisampled { Number::F16 } else { Number::F32 };
        let format = statement.target.unwrap_or(Format::of(number, 4));
        let result = self.add_target(format, COLUMN, 1);
        let resolve = statement.is_multisampled.then_some(result);
        let texture = if statement.is_multisampled { self.add_target(format, COLUMN, SAMPLES) } else { result };
        self.job.draws.push(Draw {
            vertex_helper: Some(partner),
            vertex_count: 3,
            bands: 1,
            is_y_up: !self.host.flips_y,
            colors: vec![Color { location: 0, texture, resolve, mask: 0b1111 }],
            ..Draw::default()
        });
    }
}
