//! A private variable that only an entry point's function uses becomes a variable of that function. A private or
//! workgroup variable that nothing reads loses its stores.

use rustc_hash::FxHashSet;
use spirea_spirv::Id;
use spirea_spirv::grammar::{Op, StorageClass};

use crate::analysis::Calls;
use crate::edit::{global_uses, move_variables};
use crate::form::{Marks, Module, Section};

/// Returns the indices of the functions that changed.
pub(crate) fn run(module: &mut Module, calls: &Calls) -> Vec<usize> {
    let uses = global_uses(module, &[StorageClass::Private, StorageClass::Workgroup]);
    let mut changed = Vec::new();
    let mut moved = Vec::new();
    let mut unread = FxHashSet::default();
    for (id, variable) in module.section(Section::Globals) {
        let is_private = variable.get(0) == Some(StorageClass::Private);
        // Workgroup blocks are views of the same memory.
        let is_view = !is_private && variable.marks.intersects(Marks::BLOCK | Marks::ALIASED);
        let is_seen_elsewhere = is_view || variable.marks.intersects(Marks::LINKED | Marks::SPECIAL);
        let Some(uses) = uses.get(&id).filter(|uses| !uses.escapes && !is_seen_elsewhere) else { continue };
        let owner = uses.function.filter(|&function| !uses.is_in_several_functions && calls.runs_once[function]);
        match owner {
            Some(owner) if is_private => moved.push((id, owner)),
            _ if uses.is_written && !uses.is_read => drop(unread.insert(id)),
            _ => {}
        }
    }
    if !moved.is_empty() {
        let variables: Vec<Id> = moved.iter().map(|&(id, _)| id).collect();
        move_variables(module, &variables, StorageClass::Function);
        moved.iter().for_each(|&(id, owner)| module.functions[owner].variables.push(id));
        changed.extend(moved.iter().map(|&(_, owner)| owner));
    }
    for index in (0..module.functions.len()).filter(|_| !unread.is_empty()) {
        module.edit(index, |module, function| {
            let is_unread = |&id: &Id| module[id].op == Op::Store && unread.contains(&module.root(module[id].id(0)));
            let stores: Vec<Id> = function.code().filter(is_unread).collect();
            stores.iter().for_each(|&store| module.remove(store));
            changed.extend(stores.first().map(|_| index));
            function.tidy(module);
        });
    }
    changed
}
