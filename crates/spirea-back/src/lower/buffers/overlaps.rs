//! Blocks of workgroup memory that start at the same address.

use spirea_ir::analysis::Usage;
use spirea_ir::{GlobalId, Has, Marks, Module, Result, Space, Type};

use super::words::{Alignment, Words, extent};
use crate::lower::widths::TypeRules;

/// If several such blocks are used, makes the largest an array of words. Returns each with its type and those.
pub(super) fn overlay_blocks(m: &mut Module, usage: &Usage, types: TypeRules) -> Result<Vec<(GlobalId, Type, Words)>> {
    if !m.has(Has::RARE) {
        return Ok(Vec::new());
    }
    let blocks = m.globals.iter().filter(|&(id, it)| m[it.place].marks.contains(Marks::OVERLAPS) && usage.is_used(id));
    let blocks: Vec<_> = blocks.map(|(id, block)| (id, m.ty(block.place))).collect();
    let mut extents = m.types.structs.small_table();
    let largest = blocks.iter().max_by_key(|&&(_, ty)| extent(m, ty, &[], &mut extents));
    let Some(&(largest, _)) = largest.filter(|_| blocks.len() > 1) else { return Ok(Vec::new()) };
    let mut alignment = Alignment::new();
    for &(block, ty) in &blocks {
        alignment.check(m, ty, usage.globals[block].first_use)?;
    }
    let variable = m.globals[largest].place;
    let (words, _) = Words::declare(m, variable, Space::Workgroup);
    m[variable].name = m.add_name("shared_words");
    if !types.has_type(m, m.ty(variable)) {
        m.origin = m[variable].origin;
        return Err(types.refuse(m, m.ty(variable)));
    }
    Ok(blocks.into_iter().map(|(block, ty)| (block, ty, words.clone())).collect())
}
