//! Gives each buffer a WGSL type whose bytes are where the host put them, and converts on each access.
//!
//! Most buffers keep their own type, with some padding. Where WGSL cannot state the layout even with other types in
//! place of some members, the buffer is an array of words. What is used atomically becomes atomic, and a vector
//! whose components are written apart becomes an array, in workgroup variables too.

mod atomics;
mod cursor;
mod plan;
mod words;

use cursor::Cursor;
use plan::{FineParts, Planner};
use rustc_hash::FxHashMap;

use super::prelude::*;

pub(super) fn lower_memory(m: &mut Module, cx: &mut Context<'_>) -> Result {
    let is_shared = |global: &Global| matches!(global.space, Space::Storage | Space::Workgroup);
    let has_shared_memory = m.has(Has::ATOMIC) || m.globals.values().iter().any(is_shared);
    if !has_shared_memory && cx.resources.is_empty() {
        return Ok(());
    }
    let mut usage = cx.resource_usage.take().unwrap_or_else(|| Usage::of(m));
    usage.cover(m);
    let mut fine_parts = if has_shared_memory { find_fine_parts(m) } else { FxHashMap::default() };
    let mut planner = Planner::default();
    // Where the accesses start, for each variable whose type has changed.
    let mut changed = FxHashMap::default();
    remove_oversized_buffers(m, cx, &usage)?;
    // The size of each variable that stands for its aliases.
    let mut sizes = FxHashMap::default();
    for aliases in written_aliases(m, cx, &usage) {
        // Each keeps its own view of the one array of words.
        let types: Vec<_> = aliases.iter().map(|&alias| m.ty(m.globals[alias].place)).collect();
        for (&alias, &ty) in aliases.iter().zip(&types) {
            words::check_alignment(m, ty, usage.globals[alias].first_use)?;
        }
        let fine: Vec<_> = aliases.iter().filter_map(|alias| fine_parts.remove(alias)).collect();
        let is_atomic = fine.iter().any(|parts| !parts.atomic.is_empty());
        let (words, size) = Cursor::words(m, m.globals[aliases[0]].place, Space::Storage, is_atomic);
        changed.extend(aliases.iter().zip(types).map(|(&alias, ty)| (alias, words.seen_as(ty))));
        sizes.insert(aliases[0], size);
    }
    if !changed.is_empty() {
        cx.resources.retain(|it| sizes.contains_key(&it.global) || !changed.contains_key(&it.global));
    }
    for resource in &mut cx.resources {
        let Global { place, space, .. } = m.globals[resource.global];
        if space == Space::Handle {
            continue;
        } else if let Some(&size) = sizes.get(&resource.global) {
            (resource.access, resource.min_size) = (Access::ReadWrite, size);
            continue;
        }
        m.check_growth()?;
        let (ty, fine) = (m.ty(place), fine_parts.remove(&resource.global).unwrap_or_default());
        if let Some(origin) = usage.globals[resource.global].first_write.filter(|_| space != Space::Storage) {
            m.origin = origin;
            let error = m.refuse(UNSUPPORTED_RESOURCE, "WGSL cannot write a uniform buffer, or use one atomically");
            return Err(error.help("use a storage buffer"));
        }
        let is_immediate = space == Space::PushConstant && cx.options.immediates;
        let immediate = is_immediate.then(|| planner.plan(m, ty, Space::PushConstant, &fine)).flatten();
        let space = if space == Space::PushConstant && immediate.is_none() { Space::Uniform } else { space };
        let (cursor, size) = match immediate.or_else(|| planner.plan(m, ty, space, &fine)) {
            Some(plan) => (Cursor::typed(m, place, plan, &planner), planner[plan].size),
            None => {
                words::check_alignment(m, ty, usage.globals[resource.global].first_use)?;
                Cursor::words(m, place, space, !fine.atomic.is_empty())
            }
        };
        m.globals[resource.global].space = space;
        resource.min_size = size;
        if usage.is_written(resource.global) {
            resource.access = Access::ReadWrite;
        }
        if m.ty(place) != ty {
            changed.insert(resource.global, cursor);
        }
    }
    let mut fine_parts: Vec<_> = fine_parts.into_iter().collect();
    fine_parts.sort_by_key(|it| it.0);
    for (global, parts) in fine_parts {
        m.check_growth()?;
        let Global { place, space, .. } = m.globals[global];
        let plan = planner.plan(m, m.ty(place), space, &parts).filter(|_| space == Space::Workgroup);
        changed.extend(plan.map(|plan| (global, Cursor::typed(m, place, plan, &planner))));
    }
    check_vertex_writes(m, &usage)?;
    if changed.is_empty() && !m.has(Has::ATOMIC | Has::ARRAY_LENGTH) {
        return Ok(());
    }
    m.try_rewrite_all(|m, value| {
        let op @ (Op::Load | Op::Store | Op::Atomic(..) | Op::ArrayLength) = m.op(value) else { return Ok(Edit::Keep) };
        let [place, operand] = m.first_args(value);
        let Some(root) = m.global_of(place).and_then(|global| changed.get(&global)) else {
            return match op {
                Op::ArrayLength => Ok(Edit::Replace(cursor::array_length(m, place))),
                Op::Atomic(..) if m.op(m.root(place)) != Op::Deref => {
                    let error =
                        m.refuse(UNSUPPORTED_OPERATION, "WGSL has atomics only of 32 bits, in buffers and workgroups");
                    Err(error.help("use a 32-bit scalar in a storage buffer or a workgroup variable"))
                }
                _ => Ok(Edit::Keep),
            };
        };
        let path: Values = few(m.path(place));
        let cursor = path.iter().fold(root.clone(), |cursor, &index| cursor.step(m, &planner, index));
        Ok(Edit::Replace(match op {
            Op::Load => cursor.load(m, &planner),
            Op::Store => cursor.store(m, &planner, operand).map(|()| Value::NONE)?,
            Op::ArrayLength => cursor.array_length(m),
            _ => {
                let place = cursor.scalar_place(m);
                atomics::lower(m, cx, value, place)?
            }
        }))
    })
}

/// Refuses each buffer that is too large for WGSL to declare, unless it is not used.
fn remove_oversized_buffers(m: &mut Module, cx: &mut Context<'_>, usage: &Usage) -> Result {
    // A uniform buffer may have to be an array of 16-byte rows.
    const MAX_UNIFORM_BYTES: u32 = 16 * super::support::MAX_ELEMENTS;
    let mut extents = m.types.structs.small_table();
    let mut is_oversized = |resource: &Resource| {
        let Global { place, space, .. } = m.globals[resource.global];
        let bytes = words::extent(m, m.ty(place), &[], &mut extents);
        let is_endless = |ty| m.types.as_array(ty).is_some_and(|array| array.length == Length::Runtime);
        match space {
            Space::Storage => bytes > plan::MAX_BYTES,
            _ => bytes > MAX_UNIFORM_BYTES || m.types.find(m.ty(place), is_endless).is_some(),
        }
    };
    let oversized: Vec<_> = cx.resources.extract_if(.., |resource| is_oversized(resource)).collect();
    let Some(origin) = oversized.iter().find_map(|it| usage.globals.get(it.global)?.first_use) else { return Ok(()) };
    m.origin = origin;
    let limits = format_args!("{MAX_UNIFORM_BYTES} bytes if it is uniform, and otherwise {}", plan::MAX_BYTES);
    let error = m.refuse(UNSUPPORTED_RESOURCE, format_args!("the buffer's type is larger than WGSL allows: {limits}"));
    Err(error.help("use a storage buffer that ends in an array with no length"))
}

/// The sets of variables that are one storage buffer, where that is written. WebGPU cannot bind such a buffer twice.
fn written_aliases(m: &Module, cx: &Context<'_>, usage: &Usage) -> Vec<Vec<GlobalId>> {
    let buffers =
        cx.resources.iter().filter(|it| m.globals[it.global].space == Space::Storage && usage.is_used(it.global));
    if buffers.clone().nth(1).is_none() {
        return Vec::new();
    }
    let mut buffers: Vec<_> = buffers.map(|it| (it.source, it.global)).collect();
    buffers.sort_unstable();
    let shared =
        buffers.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() > 1 && all.iter().any(|it| usage.is_written(it.1)));
    shared.map(|all| all.iter().map(|it| it.1).collect()).collect()
}

fn find_fine_parts(m: &Module) -> FxHashMap<GlobalId, FineParts> {
    let mut found = FxHashMap::<_, FineParts>::default();
    m.visit_all(|_, value| {
        let (op @ (Op::Atomic(..) | Op::Store), place) = (m.op(value), m.arg(value, 0)) else { return };
        let Some(global) = m.global_of(place) else { return };
        let space = m.globals[global].space;
        if op == Op::Store && !matches!(space, Space::Storage | Space::Workgroup) {
            return;
        }
        let (mut member, mut is_row_major, mut is_in_vector) = (None, false, false);
        for (ty, index) in m.steps(place) {
            match (ty, m.constant_index(index)) {
                (Type::Struct(id), Some(index)) => {
                    let layout = &m.types.structs[id].members[index as usize].layout;
                    member = Some((id, index));
                    is_row_major = space == Space::Storage && layout.as_ref().is_some_and(|it| it.is_row_major);
                }
                // A column has one component of each row.
                (Type::Matrix { .. }, _) => is_in_vector = is_row_major,
                (Type::Vector(..), _) => is_in_vector = true,
                _ => {}
            }
        }
        if op != Op::Store {
            found.entry(global).or_default().atomic.insert(member);
        } else if is_in_vector {
            found.entry(global).or_default().by_component.insert(member);
        }
    });
    found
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
