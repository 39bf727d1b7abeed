//! A private variable that only an entry point's function uses becomes a variable of that function. A private or
//! workgroup variable that nothing reads is removed.

use spirea_spirv::Id;
use spirea_spirv::grammar::StorageClass;

use crate::analysis::Calls;
use crate::edit::{global_uses, move_variables, remove_variables};
use crate::form::{Marks, Module, Section};

/// Returns the indices of the functions that changed.
pub(crate) fn run(module: &mut Module, calls: &Calls) -> Vec<usize> {
    let uses = global_uses(module, &[StorageClass::Private, StorageClass::Workgroup]);
    let mut changed = Vec::new();
    let mut moved = Vec::new();
    let mut unread = Vec::new();
    for (id, variable) in module.section(Section::Globals) {
        let is_private = variable.get(0) == Some(StorageClass::Private);
        // Workgroup blocks are views of the same memory.
        let is_view = !is_private && variable.marks.intersects(Marks::BLOCK | Marks::ALIASED);
        let is_seen_elsewhere = is_view || variable.marks.intersects(Marks::LINKED | Marks::SPECIAL);
        let Some(uses) = uses.get(&id).filter(|uses| !uses.escapes && !is_seen_elsewhere) else { continue };
        let owner = uses.function.filter(|&function| !uses.is_in_several_functions && calls.runs_once[function]);
        match owner {
            Some(owner) if is_private => moved.push((id, owner)),
            _ if uses.is_written && !uses.is_read => unread.push(id),
            _ => {}
        }
    }
    if !moved.is_empty() {
        let variables: Vec<Id> = moved.iter().map(|&(id, _)| id).collect();
        move_variables(module, &variables, StorageClass::Function);
        moved.iter().for_each(|&(id, owner)| module.functions[owner].variables.push(id));
        changed.extend(moved.iter().map(|&(_, owner)| owner));
    }
    changed.extend(remove_variables(module, &unread));
    changed
}
