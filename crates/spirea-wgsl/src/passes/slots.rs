//! Gives each resource its group and binding.
//!
//! A descriptor keeps its numbers. The slot of a new binding follows from its descriptor alone, so that the stages of a
//! pipeline agree without seeing each other.

use rustc_hash::FxHashMap;
use spirea_diagnostic::Diagnostic;

use super::prelude::*;
use crate::{Descriptor, Options, Slot};

/// Far more than any device has. A layout lists every group below its last.
const MAX_GROUPS: u32 = 1024;
/// WebGPU's default `maxBindingsPerBindGroup`.
const BINDINGS: u32 = 1000;
/// The sampler of the combined image sampler at binding `b` is at `SAMPLERS + b`.
const SAMPLERS: u32 = 100;
/// From here each descriptor has a run of slots: two for each element, of which the first element needs only one.
const RUNS: u32 = 200;
const RUN_LENGTH: u32 = 32;
const DRAW_PARAMETERS: u32 = BINDINGS - 2;
const PUSH_CONSTANTS: u32 = BINDINGS - 1;

/// The group of `source`, and its binding if the rule has one.
fn by_rule(source: Source, options: &Options) -> (u32, Option<u32>) {
    let Source::Descriptor { descriptor: Descriptor { set, binding }, element, part } = source else {
        return (0, Some(if source == Source::PushConstants { PUSH_CONSTANTS } else { DRAW_PARAMETERS }));
    };
    let in_run = |index| {
        (index < RUN_LENGTH && binding < (DRAW_PARAMETERS - RUNS) / RUN_LENGTH)
            .then(|| RUNS + RUN_LENGTH * binding + index)
    };
    let binding = match (element, part) {
        (0, Part::Main) => Some(binding),
        (0, Part::Sampler) => (binding < RUNS - SAMPLERS).then(|| SAMPLERS + binding),
        (0, Part::ComparisonSampler) => in_run(0),
        (_, Part::ComparisonSampler) => None,
        _ => in_run(2 * element + u32::from(part == Part::Sampler)),
    };
    (options.groups.get(&set).copied().unwrap_or(set), binding)
}

pub(super) fn assign_slots(m: &mut Module, cx: &mut Context<'_>) -> Result {
    separate_samplers(m, cx);
    // Slots that were asked for come first, then those that descriptors have, then the new ones.
    let options = cx.options;
    let is_new = |source| !matches!(source, Source::Descriptor { element: 0, part: Part::Main, .. });
    cx.resources.sort_by_key(|it| (!options.slots.contains_key(&it.source), is_new(it.source), it.source));
    let mut taken = Taken::default();
    let mut displaced = Vec::new();
    for (index, resource) in cx.resources.iter_mut().enumerate() {
        if m.globals[resource.global].space == Space::PushConstant {
            continue;
        }
        let (group, binding) = by_rule(resource.source, options);
        let asked = options.slots.get(&resource.source).copied();
        resource.slot = asked.or(binding.map(|binding| Slot { group, binding }));
        if resource.slot.is_none_or(|slot| *taken.entry(slot).or_insert(resource.source) != resource.source) {
            m.origin = m[m.globals[resource.global].place].origin;
            if let Some(Slot { group, binding }) = resource.slot.filter(|_| asked.is_some() || !is_new(resource.source))
            {
                let message = format_args!("the options put two resources at group {group}, binding {binding}");
                return Err(m.refuse(UNSUPPORTED_RESOURCE, message).help("give one of them another slot"));
            }
            displaced.push((index, group));
        }
    }
    for (index, group) in displaced {
        cx.resources[index].slot = Some(free_slot(m, &mut cx.warnings, &mut taken, &cx.resources[index], group)?);
    }
    cx.resources.sort_by_key(|it| (it.slot, it.global));
    if let Some(&Resource { global, slot: Some(Slot { group: group @ MAX_GROUPS.., .. }), .. }) = cx.resources.last() {
        m.origin = m[m.globals[global].place].origin;
        let error = m.refuse(UNSUPPORTED_RESOURCE, format_args!("no device has a group {group}"));
        return Err(error.help("`--group SET=GROUP` puts a set in another group"));
    }
    resolve_aliases(m, cx, &mut taken)
}

type Taken = FxHashMap<Slot, Source>;

/// Takes the highest free slot of `group`.
fn free_slot(
    m: &mut Module,
    warnings: &mut Vec<Diagnostic>,
    taken: &mut Taken,
    resource: &Resource,
    group: u32,
) -> Result<Slot> {
    m.origin = m[m.globals[resource.global].place].origin;
    let slot = (0..DRAW_PARAMETERS).rev().map(|binding| Slot { group, binding }).find(|slot| !taken.contains_key(slot));
    let slot = slot.ok_or_else(|| m.refuse(UNSUPPORTED_RESOURCE, format_args!("group {group} has no binding left")))?;
    taken.insert(slot, resource.source);
    if !warnings.iter().any(|warning| warning.code == IRREGULAR_SLOT) {
        let message = format_args!("a new binding takes the free slot {} of group {group}", slot.binding);
        warnings
            .push(Diagnostic::warning(IRREGULAR_SLOT, message).at(m.here()).help("`--link` makes the stages agree"));
    }
    Ok(slot)
}

/// HLSL spells a combined image sampler as a texture and a sampler with one binding.
fn separate_samplers(m: &Module, cx: &mut Context<'_>) {
    let ty = |it: &Resource| m.ty(m.globals[it.global].place);
    let textures: Vec<_> =
        cx.resources.iter().filter(|it| matches!(ty(it), Type::Texture(_))).map(|it| it.source).collect();
    for resource in &mut cx.resources {
        if matches!(ty(resource), Type::Sampler { .. })
            && textures.contains(&resource.source)
            && let Source::Descriptor { part, .. } = &mut resource.source
        {
            *part = Part::Sampler;
        }
    }
}

/// Variables may share a descriptor, but one entry point of WGSL may use only one of them. Those of one type are
/// merged, and the others bind the descriptor again.
fn resolve_aliases(m: &mut Module, cx: &mut Context<'_>, taken: &mut Taken) -> Result {
    if !cx.resources.windows(2).any(|pair| pair[0].slot == pair[1].slot) {
        return Ok(());
    }
    let usage = Usage::of(m);
    let used_by_entries: Vec<_> = m.entry_points.iter().map(|entry| usage.globals_of(m, entry.function)).collect();
    let mut kept = Vec::new();
    for aliases in cx.resources.chunk_by(|a, b| a.slot == b.slot) {
        let mut used: Vec<_> = aliases.iter().filter(|it| usage.is_used(it.global)).copied().collect();
        let place = |m: &Module, it: &Resource| m.globals[it.global].place;
        let kind = |it: &Resource| (m.ty(place(m, it)), m.globals[it.global].space, it.access, it.format);
        if used.windows(2).all(|pair| kind(&pair[0]) == kind(&pair[1])) {
            used.iter().for_each(|alias| m.replace(place(m, alias), place(m, &used[0])));
            used = vec![*used.first().unwrap_or(&aliases[0])];
        }
        let clash = |globals: &[GlobalId]| used.iter().filter(|it| globals.contains(&it.global)).count() > 1;
        if used_by_entries.iter().any(|globals| clash(globals)) {
            if let Some(written) = used.iter().find(|it| it.access != Access::Read) {
                m.origin = usage.globals[written.global].first_write.unwrap_or_default();
                let error = m.refuse(UNSUPPORTED_RESOURCE, "a descriptor that is written has variables of two types");
                return Err(error.help("give each variable a binding of its own"));
            }
            for view in &mut used[1..] {
                view.slot = Some(free_slot(m, &mut cx.warnings, taken, view, view.slot.map_or(0, |slot| slot.group))?);
            }
        }
        kept.extend(used);
    }
    kept.sort_by_key(|it| (it.slot, it.global));
    cx.resources = kept;
    Ok(())
}
