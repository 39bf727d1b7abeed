//! Gives each buffer a type of the target whose bytes are where the host put them, and converts on each access.
//!
//! Most buffers keep their own type, with some padding. Where the target cannot state the layout even with other types in
//! place of some members, the buffer is an array of words. What is used atomically becomes atomic, and a vector whose
//! components must be written apart becomes an array, in workgroup variables too. A store to part of a word is atomic.

mod addresses;
mod cursor;
mod overlaps;
mod plan;
pub mod raw;
mod rules;
pub mod views;
mod words;

use rustc_hash::FxHashMap;
use spirea_ir::analysis::{TypeSearch, Usage};
use spirea_ir::{Edit, Global, GlobalId, Has, Length, Module, Op, Result, Space, Type, Types};

pub use self::addresses::lower_addressed_memory;
use self::cursor::Cursor;
use self::overlaps::overlay_blocks;
use self::plan::{FineParts, Planner};
pub use self::rules::LayoutRules;
use crate::lower::widths::TypeRules;
use crate::refusal::UNSUPPORTED_RESOURCE;
use crate::resource::{Access, Resource};

/// Sets the access and the size of each buffer among `resources`, too.
pub fn lower_buffers(m: &mut Module, resources: &mut Vec<Resource>, usage: &Usage, rules: LayoutRules) -> Result {
    let is_shared = |global: &Global| matches!(global.space, Space::Storage | Space::Workgroup);
    let has_shared_memory = m.has(Has::ATOMIC) || m.globals.values().iter().any(is_shared);
    let is_handle = |resource: &Resource| m.ty(m.globals[resource.global].place).is_handle();
    if !has_shared_memory && resources.iter().all(is_handle) {
        return Ok(());
    }
    let has_fine_parts = has_shared_memory && (rules.declares_atomics || rules.stores_whole_vectors);
    let mut fine_parts = if has_fine_parts { find_fine_parts(m, rules) } else { FxHashMap::default() };
    let mut planner = Planner::new(rules);
    let mut alignment = words::Alignment::new();
    let mut changed = FxHashMap::default();
    remove_oversized_buffers(m, resources, usage, rules.types, rules.max_bytes)?;
    // The size and the access of each variable that stands for its aliases.
    let mut merged = FxHashMap::default();
    for aliases in merged_aliases(m, resources, usage, rules) {
        // Each keeps its own view of the one array of words.
        let types: Vec<_> = aliases.iter().map(|&alias| m.ty(m.globals[alias].place)).collect();
        for (&alias, &ty) in aliases.iter().zip(&types) {
            alignment.check(m, ty, usage.globals[alias].first_use)?;
        }
        aliases.iter().for_each(|alias| _ = fine_parts.remove(alias));
        let (words, size) = Cursor::words(m, m.globals[aliases[0]].place, Space::Storage);
        changed.extend(aliases.iter().zip(types).map(|(&alias, ty)| (alias, words.seen_as(ty))));
        let is_written = aliases.iter().any(|&alias| usage.is_written(alias));
        merged.insert(aliases[0], (size, if is_written { Access::ReadWrite } else { Access::Read }));
    }
    if !changed.is_empty() {
        resources.retain(|it| merged.contains_key(&it.global) || !changed.contains_key(&it.global));
    }
    for resource in resources.iter_mut() {
        let Global { place, space, .. } = m.globals[resource.global];
        if space == Space::Handle {
            continue;
        } else if let Some(&(size, access)) = merged.get(&resource.global) {
            resource.access = access;
            resource.min_size = size;
            continue;
        }
        m.check_growth()?;
        let ty = m.ty(place);
        let fine = fine_parts.remove(&resource.global).unwrap_or_default();
        check_is_writable(m, usage, resource.global, rules.types)?;
        let may_stay = space == Space::PushConstant && (rules.keeps_push_constants)(m, ty);
        let immediate = may_stay.then(|| planner.plan(m, ty, space, &fine)).flatten();
        let space = if space == Space::PushConstant && immediate.is_none() { Space::Uniform } else { space };
        let (cursor, size) = match immediate.or_else(|| planner.plan(m, ty, space, &fine)) {
            Some(plan) => (Cursor::typed(m, place, plan, &planner), planner[plan].size),
            None if matches!(ty, Type::Array(_)) => {
                resource.min_size = 0;
                let Some(origin) = usage.globals[resource.global].first_use else { continue };
                m.origin = origin;
                return Err(addresses::refuse_layout(m, rules, "in an array of buffers"));
            }
            None => {
                alignment.check(m, ty, usage.globals[resource.global].first_use)?;
                Cursor::words(m, place, space)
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
    for (block, ty, words) in overlay_blocks(m, usage, rules.types)? {
        fine_parts.remove(&block);
        changed.insert(block, Cursor::in_words(ty, words));
    }
    let mut fine_parts: Vec<_> = fine_parts.into_iter().collect();
    fine_parts.sort_by_key(|it| it.0);
    for (global, parts) in fine_parts {
        m.check_growth()?;
        let Global { place, space, .. } = m.globals[global];
        let plan = planner.plan(m, m.ty(place), space, &parts).filter(|_| space == Space::Workgroup);
        changed.extend(plan.map(|plan| (global, Cursor::typed(m, place, plan, &planner))));
    }
    if changed.is_empty() {
        return Ok(());
    }
    convert_accesses(m, &planner, &changed)?;
    if m.has(Has::ATOMIC) && rules.declares_atomics && changed.values().any(Cursor::is_in_words) {
        words::make_atomic(m, |global| changed.get(&global).is_some_and(Cursor::is_in_words));
    }
    Ok(())
}

fn check_is_writable(m: &mut Module, usage: &Usage, buffer: GlobalId, types: TypeRules) -> Result {
    let Some(origin) = usage.globals[buffer].first_write.filter(|_| m.globals[buffer].space != Space::Storage) else {
        return Ok(());
    };
    m.origin = origin;
    let message = format_args!("{} cannot write a uniform buffer, or use one atomically", types.target.language);
    Err(m.refuse(UNSUPPORTED_RESOURCE, message).help("use a storage buffer"))
}

/// `changed` has where the accesses start, for each variable whose type has changed.
fn convert_accesses(m: &mut Module, planner: &Planner, changed: &FxHashMap<GlobalId, Cursor>) -> Result {
    m.try_rewrite_all(|m, value| {
        let (Op::Load | Op::Store | Op::Atomic(..) | Op::ArrayLength) = m.op(value) else { return Ok(Edit::Keep) };
        let place = m.arg(value, 0);
        let Some(root) = m.global_of(place).and_then(|global| changed.get(&global)) else { return Ok(Edit::Keep) };
        Ok(root.follow(m, planner, place).convert(m, planner, value))
    })
}

/// Refuses each buffer that is too large to declare, unless it is not used. The others get their extent as their size.
fn remove_oversized_buffers(
    m: &mut Module,
    resources: &mut Vec<Resource>,
    usage: &Usage,
    types: TypeRules,
    max_bytes: u32,
) -> Result {
    // A uniform buffer may have to be an array of 16-byte rows.
    let max_uniform_bytes = types.max_elements.saturating_mul(16);
    let mut extents = m.types.structs.small_table();
    let has_endless = m.types.arrays.values().iter().any(|array| array.length == Length::Runtime);
    let mut endless = TypeSearch::new(&|types, ty| types.as_array(ty).is_some_and(|it| it.length == Length::Runtime));
    let mut first_use = None;
    resources.retain_mut(|resource| {
        let Global { place, space, .. } = m.globals[resource.global];
        if space == Space::Handle {
            return true;
        }
        let block = m.types.without_arrays(m.ty(place));
        resource.min_size = words::extent(m, block, &[], &mut extents);
        let is_oversized = match space {
            Space::Storage => resource.min_size > max_bytes,
            _ => resource.min_size > max_uniform_bytes || has_endless && endless.finds(&m.types, block),
        };
        if is_oversized {
            first_use = first_use.or_else(|| usage.globals.get(resource.global)?.first_use);
        }
        !is_oversized
    });
    let Some(origin) = first_use else { return Ok(()) };
    m.origin = origin;
    let limits = format_args!("{max_uniform_bytes} bytes if it is uniform, and otherwise {max_bytes}");
    let error = m.refuse(
        UNSUPPORTED_RESOURCE,
        format_args!("the buffer's type is larger than {} allows: {limits}", types.target.language),
    );
    Err(error.help("use a storage buffer that ends in an array with no length"))
}

/// The sets of variables that are one storage buffer, and become one array of words.
///
/// A buffer that is written cannot be bound twice. One with numbers that the target lacks must be words anyway.
fn merged_aliases(m: &Module, resources: &[Resource], usage: &Usage, rules: LayoutRules) -> Vec<Vec<GlobalId>> {
    let is_one_buffer = |it: &Global| it.space == Space::Storage && !matches!(m.ty(it.place), Type::Array(_));
    let buffers = resources.iter().filter(|it| is_one_buffer(&m.globals[it.global]) && usage.is_used(it.global));
    if buffers.clone().nth(1).is_none() {
        return Vec::new();
    }
    let mut buffers: Vec<_> = buffers.map(|it| (it.source, it.global)).collect();
    buffers.sort_unstable();
    let is_lacking = |_: &Types, ty: Type| ty.scalar().is_some_and(|scalar| !(rules.types.has_scalar)(scalar));
    let mut lacking = TypeSearch::new(&is_lacking);
    let mut merges = |id| usage.is_written(id) || lacking.finds(&m.types, m.ty(m.globals[id].place));
    let shared = buffers.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() > 1 && all.iter().any(|it| merges(it.1)));
    shared.map(|all| all.iter().map(|it| it.1).collect()).collect()
}

fn find_fine_parts(m: &Module, rules: LayoutRules) -> FxHashMap<GlobalId, FineParts> {
    let mut found = FxHashMap::<_, FineParts>::default();
    m.visit_all(|_, value| {
        let (op @ (Op::Atomic(..) | Op::Store), place) = (m.op(value), m.arg(value, 0)) else { return };
        let Some(global) = m.global_of(place) else { return };
        let space = m.globals[global].space;
        if op == Op::Store && !(rules.stores_whole_vectors && matches!(space, Space::Storage | Space::Workgroup)) {
            return;
        }
        let mut member = None;
        let mut is_row_major = false;
        let mut is_in_vector = false;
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
