//! Gives each resource its group and binding.
//!
//! A descriptor keeps its numbers. The slot of a new binding follows from its descriptor alone, so that the stages of a
//! pipeline agree without seeing each other. Only where that slot is taken, or out of range, does it depend on the rest.

use smallvec::SmallVec;
use spirea_back::descriptor::{Descriptor, Part, Slot, Source};
use spirea_back::link::Fault;
use spirea_back::refusal::UNSUPPORTED_RESOURCE;
use spirea_back::resource::{Access, Resource, SamplerRole};
use spirea_back::runner::Lowered;
use spirea_diagnostic::Diagnostic;
use spirea_ir::analysis::Usage;
use spirea_ir::{GlobalId, Module, Result, SmallMap, Space, Type};

use crate::context::Context;
use crate::options::Options;
use crate::refusal::IRREGULAR_SLOT;

/// Far more than any device has. A layout lists every group below its last.
pub(crate) const MAX_GROUPS: u32 = 1024;
/// WebGPU's default `maxBindingsPerBindGroup`.
const BINDINGS: u32 = 1000;
/// The sampler of the combined image sampler at binding `b` is at `SAMPLERS + b`.
const SAMPLERS: u32 = 100;
/// From here each descriptor has a run of slots: two for each element, but those of the first are for twins.
const RUNS: u32 = 200;
const RUN_LENGTH: u32 = 32;
const DEBUG_PRINTF: u32 = BINDINGS - 3;
const DRAW_PARAMETERS: u32 = BINDINGS - 2;
const PUSH_CONSTANTS: u32 = BINDINGS - 1;

/// The group of `source`, and its binding if the rule has one.
fn by_rule(source: Source, options: &Options) -> (u32, Option<u32>) {
    let (Descriptor { set, binding }, element, part) = match source {
        Source::Descriptor { descriptor, element, part } => (descriptor, element, part),
        Source::PushConstants => return (0, Some(PUSH_CONSTANTS)),
        Source::DebugPrintf => return (0, Some(DEBUG_PRINTF)),
        _ => return (0, Some(DRAW_PARAMETERS)),
    };
    let in_run = |index| {
        (index < RUN_LENGTH && binding < (DRAW_PARAMETERS - RUNS) / RUN_LENGTH)
            .then(|| RUNS + RUN_LENGTH * binding + index)
    };
    let binding = match (element, part) {
        (0, Part::Main) => Some(binding),
        (0, Part::Sampler) => (binding < RUNS - SAMPLERS).then(|| SAMPLERS + binding),
        (0, Part::ComparisonSampler) => in_run(0),
        (0, Part::NonFilteringSampler) => in_run(1),
        (_, Part::ComparisonSampler | Part::NonFilteringSampler | Part::SamplerState) => None,
        _ => in_run(2 * element + u32::from(part == Part::Sampler)),
    };
    (options.groups.get(&set).copied().unwrap_or(set), binding)
}

/// Places the resources of all the modules, so that a slot means the same in each.
pub(super) fn assign_slots(
    modules: &mut [Lowered<Context>],
    options: &Options,
    is_linked: bool,
) -> std::result::Result<(), Fault> {
    if modules.iter().all(|it| it.cx.resources.is_empty()) {
        return Ok(());
    }
    let is_sampler = |m: &Module, it: &Resource| {
        it.role.is_some() || matches!(m.ty(m.globals[it.global].place), Type::Sampler { .. })
    };
    if modules.iter().any(|Lowered { m, cx }| cx.resources.iter().any(|it| is_sampler(m, it))) {
        name_samplers(modules);
        name_twins(modules);
    }
    // Which part of its descriptor a resource is must not depend on this.
    if options.drop_unused {
        for Lowered { m, cx } in &mut *modules {
            let usage = Usage::of(m);
            cx.resources.retain(|it| usage.is_used(it.global));
        }
    }
    // Slots that were asked for come first, then those that descriptors have, then the new ones.
    let is_new = |source| !matches!(source, Source::Descriptor { element: 0, part: Part::Main, .. });
    let mut order = SmallVec::<[_; 8]>::new();
    for (module, Lowered { m, cx }) in modules.iter().enumerate() {
        let bound = cx.resources.iter().enumerate().filter(|(_, it)| m.globals[it.global].space != Space::PushConstant);
        order.extend(bound.map(|(index, it)| (it.source, module, index)));
    }
    order.sort_by_key(|&(source, ..)| (!options.slots.contains_key(&source), is_new(source), source));

    let mut slots = Slots { taken: SmallMap::default(), is_linked };
    let mut displaced = Vec::new();
    let place = |modules: &mut [Lowered<Context>], sharers: &[(Source, usize, usize)], slot| {
        sharers.iter().for_each(|&(_, module, index)| modules[module].cx.resources[index].slot = Some(slot));
    };
    for sharers in order.chunk_by(|a, b| a.0 == b.0) {
        let (source, module, index) = sharers[0];
        let (group, binding) = by_rule(source, options);
        let asked = options.slots.get(&source).copied();
        let refuse = |message: String, help| {
            let Lowered { m, cx } = &modules[module];
            let error = Diagnostic::unsupported(UNSUPPORTED_RESOURCE, message).help(help);
            Err((module, error.at(declaration(m, &cx.resources[index]))))
        };
        match asked.or(binding.map(|binding| Slot { group, binding })) {
            _ if asked.map_or(group, |slot| slot.group) >= MAX_GROUPS => {
                let message = format!("no device has more than {MAX_GROUPS} groups");
                return refuse(message, "`--group SET=GROUP` puts a set in another group");
            }
            Some(slot) if slots.take(slot) => place(modules, sharers, slot),
            Some(Slot { group, binding }) if asked.is_some() || !is_new(source) => {
                let message = format!("the options put two resources at group {group}, binding {binding}");
                return refuse(message, "give one of them another slot");
            }
            _ => displaced.push((sharers, group)),
        }
    }
    for (sharers, group) in displaced {
        let (_, module, index) = sharers[0];
        let Lowered { m, cx } = &mut modules[module];
        let slot =
            slots.take_free(m, &mut cx.report.warnings, &cx.resources[index], group).map_err(|it| (module, it))?;
        place(modules, sharers, slot);
    }
    for (module, Lowered { m, cx }) in modules.iter_mut().enumerate() {
        cx.resources.sort_by_key(|it| (it.slot, it.global));
        resolve_aliases(m, cx, &mut slots).map_err(|error| (module, error))?;
    }
    Ok(())
}

fn declaration(m: &Module, resource: &Resource) -> u32 {
    m[m.globals[resource.global].place].origin
}

struct Slots {
    taken: SmallMap<Slot, ()>,
    /// Whether every stage of the pipeline is here, so that none can disagree.
    is_linked: bool,
}

impl Slots {
    /// Takes `slot`, and tells whether it was free.
    fn take(&mut self, slot: Slot) -> bool {
        self.taken.insert(slot, ()).is_none()
    }

    /// Takes the highest free slot of `group`.
    fn take_free(
        &mut self,
        m: &Module,
        warnings: &mut Vec<Diagnostic>,
        resource: &Resource,
        group: u32,
    ) -> Result<Slot> {
        let mut slots = (0..DRAW_PARAMETERS).rev().map(|binding| Slot { group, binding });
        let Some(slot) = slots.find(|&slot| self.take(slot)) else {
            let message = format_args!("group {group} has no binding left of WebGPU's {BINDINGS}");
            let error = Diagnostic::unsupported(UNSUPPORTED_RESOURCE, message);
            return Err(error.at(declaration(m, resource)).help("move some descriptors to another set"));
        };
        if !self.is_linked && !warnings.iter().any(|warning| warning.code == IRREGULAR_SLOT) {
            let message = format_args!("a new binding takes the free slot {} of group {group}", slot.binding);
            let warning = Diagnostic::warning(IRREGULAR_SLOT, message).at(declaration(m, resource));
            warnings.push(warning.help("`--link` makes the stages agree"));
        }
        Ok(slot)
    }
}

/// HLSL spells a combined image sampler as a texture and a sampler with one binding.
fn name_samplers(modules: &mut [Lowered<Context>]) {
    let ty = |m: &Module, it: &Resource| m.ty(m.globals[it.global].place);
    let mut textures = SmallVec::<[Source; 16]>::new();
    for Lowered { m, cx } in &*modules {
        textures.extend(cx.resources.iter().filter(|it| matches!(ty(m, it), Type::Texture(_))).map(|it| it.source));
    }
    textures.sort_unstable();
    for Lowered { m, cx } in modules {
        for sampler in
            cx.resources.iter_mut().filter(|it| it.role.is_some() || matches!(ty(m, it), Type::Sampler { .. }))
        {
            if textures.binary_search(&sampler.source).is_ok() {
                rename(sampler, Part::Sampler);
            }
        }
    }
}

/// Where a sampler has several roles in the pipeline, all but the least are twins.
fn name_twins(modules: &mut [Lowered<Context>]) {
    let resources = modules.iter().flat_map(|it| &it.cx.resources);
    let mut roles: SmallVec<[_; 16]> = resources.filter_map(|it| Some((it.source, it.role?))).collect();
    roles.sort_unstable();
    roles.dedup_by_key(|it| it.0);
    for sampler in modules.iter_mut().flat_map(|it| &mut it.cx.resources) {
        match sampler.role.filter(|&role| roles.binary_search(&(sampler.source, role)).is_err()) {
            Some(SamplerRole::Comparison) => rename(sampler, Part::ComparisonSampler),
            Some(SamplerRole::State) => rename(sampler, Part::SamplerState),
            Some(_) => rename(sampler, Part::NonFilteringSampler),
            None => {}
        }
    }
}

fn rename(resource: &mut Resource, new: Part) {
    if let Source::Descriptor { part, .. } = &mut resource.source {
        *part = new;
    }
}

/// Variables may share a descriptor, but one entry point of WGSL may use only one of them. Those of one type are
/// merged, and the others bind the descriptor again.
fn resolve_aliases(m: &mut Module, cx: &mut Context, slots: &mut Slots) -> Result {
    if !cx.resources.windows(2).any(|pair| pair[0].slot == pair[1].slot) {
        return Ok(());
    }
    let usage = Usage::of(m);
    let used_by_entries: Vec<_> = m.entry_points.iter().map(|entry| usage.globals_of(m, entry.function)).collect();
    let mut kept = Vec::new();
    for aliases in cx.resources.chunk_by(|a, b| a.slot == b.slot) {
        let mut used: Vec<_> = aliases.iter().filter(|it| usage.is_used(it.global)).copied().collect();
        let place = |m: &Module, it: &Resource| m.globals[it.global].place;
        let kind = |it: &Resource| (m.ty(place(m, it)), m.globals[it.global].space, it.access, cx.format_of(it));
        if used.windows(2).all(|pair| kind(&pair[0]) == kind(&pair[1])) {
            used.iter().for_each(|alias| m.replace(place(m, alias), place(m, &used[0])));
            let is_filtered = used.iter().any(|it| it.is_filtered);
            used = vec![Resource { is_filtered, ..*used.first().unwrap_or(&aliases[0]) }];
        }
        let clash =
            |globals: &[GlobalId]| used.iter().filter(|it| globals.binary_search(&it.global).is_ok()).count() > 1;
        if used.len() > 1 && used_by_entries.iter().any(|globals| clash(globals)) {
            if let Some(written) = used.iter().find(|it| it.access != Access::Read) {
                m.origin = usage.globals[written.global].first_write.unwrap_or_default();
                let error = m.refuse(UNSUPPORTED_RESOURCE, "a descriptor that is written has variables of two types");
                return Err(error.help("give each variable a binding of its own"));
            }
            for view in &mut used[1..] {
                view.slot =
                    Some(slots.take_free(m, &mut cx.report.warnings, view, view.slot.map_or(0, |slot| slot.group))?);
            }
        }
        kept.extend(used);
    }
    kept.sort_by_key(|it| (it.slot, it.global));
    cx.resources = kept;
    Ok(())
}
