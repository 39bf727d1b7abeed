//! Gives each resource its register.
//!
//! A descriptor has its binding as its number and its set as its space. What would overlap another there, as an array
//! or a second view of a descriptor can, moves to a space that follows from those numbers alone. Model 5.0 has one
//! space and few registers, so there it takes the first that is free.

use std::collections::BTreeMap;

use spirea_back::descriptor::{Descriptor, Part, Slot, Source};
use spirea_back::link::Fault;
use spirea_back::refusal::UNSUPPORTED_RESOURCE;
use spirea_back::resource::{Access, Resource};
use spirea_back::runner::Lowered;
use spirea_diagnostic::Diagnostic;
use spirea_ir::analysis::Usage;
use spirea_ir::{Module, Space, Stage, Type};

use crate::context::Context;
use crate::model::ShaderModel;
use crate::options::{Options, Register};
use crate::reflection::RangeType;
use crate::semantics::semantic;

/// Has push constants at `b0` and draw parameters at `b1`.
const ADDED_SPACE: u32 = 100;
/// What moves goes to this many times one more than its set, plus its binding.
const SPACES_PER_SET: u32 = 1000;
/// Direct3D keeps the spaces from here on.
const RESERVED_SPACES: u32 = 0xffff_fff0;

pub(crate) fn range_type(m: &Module, resource: &Resource) -> RangeType {
    let global = &m.globals[resource.global];
    match global.space {
        Space::Uniform | Space::PushConstant => RangeType::Cbv,
        _ if matches!(m.types.without_arrays(m.ty(global.place)), Type::Sampler { .. }) => RangeType::Sampler,
        _ if resource.access == Access::Read => RangeType::Srv,
        _ => RangeType::Uav,
    }
}

/// How many registers it takes, unless it is unbounded.
pub(crate) fn count(m: &Module, resource: &Resource) -> Option<u32> {
    let ty = m.ty(m.globals[resource.global].place);
    if let Type::Array(_) = ty { m.types.part_count(ty) } else { Some(1) }
}

/// The variables of several modules have one register if they have the same key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    source: Source,
    class: RangeType,
    /// How many variables of its module come before it with this source and class.
    alias: u32,
}

struct Claim {
    key: Key,
    module: usize,
    resource: usize,
    count: Option<u32>,
}

pub(crate) fn assign(modules: &mut [Lowered<Context>]) -> Result<(), Fault> {
    if modules.iter().all(|it| it.cx.resources.is_empty()) {
        return Ok(());
    }
    if modules[0].cx.options.drop_unused {
        for Lowered { m, cx } in &mut *modules {
            let usage = Usage::of(m);
            cx.resources.retain(|it| usage.is_used(it.global));
        }
    }
    let claims = claims(modules);
    let mut groups: Vec<_> = claims.chunk_by(|a, b| a.key == b.key).collect();
    let options = &modules[0].cx.options;
    groups.sort_by_key(|group| precedence(group, options));
    let model = options.shader_model;
    let targets = if model < ShaderModel::SPACES { render_targets(modules) } else { 0 };
    let mut file = RegisterFile { model, taken: BTreeMap::new(), targets };
    for group in groups {
        let (Claim { key, module, .. }, options) = (&group[0], &modules[0].cx.options);
        let count = group.iter().try_fold(1, |most, claim| Some(claim.count?.max(most)));
        let register = match chosen(*key, options) {
            Some(register) => {
                file.take(key.class, register, count).ok_or("the register that `--slot` names is not free")
            }
            None => file.place(*key, count).ok_or("no register is left"),
        };
        match register {
            Ok(Register { space, number }) => {
                let slot = Some(Slot { group: space, binding: number });
                group.iter().for_each(|claim| modules[claim.module].cx.resources[claim.resource].slot = slot);
            }
            Err(lack) => return Err((*module, refusal(&modules[*module], &group[0], lack))),
        }
    }
    Ok(())
}

/// In the order of their keys.
fn claims(modules: &[Lowered<Context>]) -> Vec<Claim> {
    let mut claims = Vec::with_capacity(modules[0].cx.resources.len());
    for (module, Lowered { m, cx }) in modules.iter().enumerate() {
        claims.extend(cx.resources.iter().enumerate().map(|(resource, it)| {
            let key = Key { source: it.source, class: range_type(m, it), alias: 0 };
            Claim { key, module, resource, count: count(m, it) }
        }));
    }
    claims.sort_by_key(|claim| claim.key);
    for same in claims.chunk_by_mut(|a, b| a.key == b.key && a.module == b.module) {
        (0..).zip(same).for_each(|(alias, claim)| claim.key.alias = alias);
    }
    if modules.len() > 1 {
        claims.sort_by_key(|claim| claim.key);
    }
    claims
}

fn chosen(key: Key, options: &Options) -> Option<Register> {
    options.slots.get(&key.source).copied().filter(|_| key.alias == 0)
}

/// Those that have the best right to a register come first.
fn precedence(group: &[Claim], options: &Options) -> impl Ord + use<> {
    let key = group[0].key;
    let (is_added, is_elsewhere, is_derived) = match key.source {
        Source::Descriptor { descriptor, element, part } => {
            (false, descriptor.set > 0, key.alias > 0 || element > 0 || part == Part::ComparisonSampler)
        }
        _ => (true, true, true),
    };
    let is_array = group.iter().any(|claim| claim.count != Some(1));
    (chosen(key, options).is_none(), is_added, is_elsewhere, is_derived, is_array)
}

/// In model 5.0 the render targets take the first `u` registers.
fn render_targets(modules: &[Lowered<Context>]) -> u32 {
    let entries = modules.iter().flat_map(|it| it.m.entry_points.iter().zip(&it.cx.declared));
    let outputs = entries.filter(|it| it.0.stage == Stage::Fragment).flat_map(|it| &it.1.outputs);
    outputs.filter_map(|output| semantic(output, Stage::Fragment, Space::Output).1).max().map_or(0, |last| last + 1)
}

#[cold]
fn refusal(Lowered { m, cx }: &Lowered<Context>, claim: &Claim, lack: &str) -> Diagnostic {
    let place = m.globals[cx.resources[claim.resource].global].place;
    let message = format_args!("{lack} for {} in shader model {}", claim.key.source, cx.model());
    let help = "choose others with `--slot`, or free some with `--drop-unused`; model 5.0 has only space 0";
    Diagnostic::unsupported(UNSUPPORTED_RESOURCE, message).at(m[place].origin).help(help)
}

struct RegisterFile {
    model: ShaderModel,
    /// The last number of each range, by its first register.
    taken: BTreeMap<(RangeType, Register), u32>,
    targets: u32,
}

impl RegisterFile {
    fn has_spaces(&self) -> bool {
        self.model >= ShaderModel::SPACES
    }

    /// Those of model 5.0.
    fn numbers(&self, class: RangeType) -> std::ops::Range<u32> {
        match class {
            RangeType::Cbv => 0..14,
            RangeType::Srv => 0..128,
            RangeType::Uav => self.targets..64,
            RangeType::Sampler => 0..16,
        }
    }

    /// Takes the registers from `first` on, if they are free.
    fn take(&mut self, class: RangeType, first: Register, count: Option<u32>) -> Option<Register> {
        let last = count.map_or(Some(u32::MAX), |count| first.number.checked_add(count).map(|end| end - 1))?;
        let exists = match self.has_spaces() {
            true => first.space < RESERVED_SPACES,
            false => first.space == 0 && self.numbers(class).contains(&first.number),
        };
        let [start, end] = [0, last].map(|number| (class, Register { number, ..first }));
        let is_free = self.taken.range(start..=end).next_back().is_none_or(|(_, &taken)| taken < first.number);
        (exists && is_free).then(|| {
            self.taken.insert((class, first), last);
            first
        })
    }

    fn place(&mut self, key: Key, count: Option<u32>) -> Option<Register> {
        let (mut numbers, has_spaces) = (self.numbers(key.class), self.has_spaces());
        let mut take = |space, number| self.take(key.class, Register { space, number }, count);
        let Source::Descriptor { descriptor: Descriptor { set, binding }, element, .. } = key.source else {
            let number = u32::from(key.source != Source::PushConstants);
            return match has_spaces {
                true => (ADDED_SPACE..RESERVED_SPACES).find_map(|space| take(space, number)),
                false => numbers.rev().skip(number as usize).find_map(|number| take(0, number)),
            };
        };
        take(set, binding.saturating_add(element)).or_else(|| {
            let own = set.saturating_add(1).saturating_mul(SPACES_PER_SET).saturating_add(binding);
            match has_spaces {
                true => (own.saturating_add(key.alias)..RESERVED_SPACES).find_map(|space| take(space, 0)),
                false => numbers.find_map(|number| take(0, number)),
            }
        })
    }
}
