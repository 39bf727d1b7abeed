//! WGSL's rules for the layout and the use of memory.

use spirea_back::lower::buffers::{LayoutRules, lower_buffers};
use spirea_back::refusal::UNSUPPORTED_RESOURCE;
use spirea_ir::analysis::Usage;
use spirea_ir::{GlobalId, Module, Result, Scalar, Space, Stage, Type};

use super::atomics::lower_atomics;
use super::numbers::number_rules;
use super::support::TYPES;
use crate::context::Context;
use crate::write::MAX_ITEMS;

const LAYOUT: LayoutRules = LayoutRules {
    types: TYPES,
    vector: |scalar, count| {
        let bytes = scalar.bytes().max(1);
        (bytes * count, bytes * count.next_power_of_two())
    },
    uniform_alignment: 16,
    stores_whole_vectors: true,
    packs_vectors: false,
    declares_atomics: true,
    keeps_push_constants: |_, _| false,
    max_bytes: i32::MAX as u32,
    max_members: MAX_ITEMS,
};

pub(super) fn lower_memory(m: &mut Module, cx: &mut Context) -> Result {
    let mut usage = cx.resource_usage.take().unwrap_or_else(|| Usage::of(m));
    usage.cover(m);
    let mut rules = LAYOUT;
    rules.types.has_scalar = number_rules(cx).has_scalar;
    if cx.options.immediates {
        rules.keeps_push_constants = can_be_immediate;
    }
    lower_buffers(m, &mut cx.resources, &usage, rules)?;
    check_vertex_writes(m, &usage)?;
    lower_atomics(m, cx)
}

fn can_be_immediate(m: &Module, ty: Type) -> bool {
    m.types.find(ty, |part| matches!(part, Type::Array(_)) || part.scalar() == Some(Scalar::F16)).is_none()
}

fn check_vertex_writes(m: &mut Module, usage: &Usage) -> Result {
    let is_written_resource =
        |&id: &GlobalId| matches!(m.globals[id].space, Space::Storage | Space::Handle) && usage.is_written(id);
    if !m.globals.handles().any(|id| is_written_resource(&id)) {
        return Ok(());
    }
    let vertex_shaders = m.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex);
    let Some(id) = vertex_shaders.flat_map(|entry| usage.globals_of(m, entry.function)).find(is_written_resource)
    else {
        return Ok(());
    };
    m.origin = usage.globals[id].first_write.unwrap_or_default();
    let error =
        m.refuse(UNSUPPORTED_RESOURCE, "WebGPU's vertex shaders cannot use a buffer or texture that is written");
    Err(error.help("do the writing in a compute shader of another module"))
}
