//! A private variable that only an entry point's function uses becomes a variable of that function. One that nothing
//! reads is removed.

use spirea_spirv::Id;
use spirea_spirv::grammar::StorageClass;

use crate::analysis::Calls;
use crate::edit::{global_uses, move_variables, remove_variables};
use crate::form::{Marks, Module, Section};

/// Returns the indices of the functions that changed.
pub(crate) fn run(module: &mut Module, calls: &Calls) -> Vec<usize> {
    let uses = global_uses(module, StorageClass::Private);
    let (mut moved, mut owners, mut unread): (Vec<Id>, Vec<usize>, Vec<Id>) = Default::default();
    for (id, variable) in module.section(Section::Globals).filter(|(_, inst)| inst.op.is_variable()) {
        let is_seen_elsewhere = variable.marks.intersects(Marks::LINKED | Marks::SPECIAL);
        let Some(uses) = uses.get(&id).filter(|uses| !uses.escapes && !is_seen_elsewhere) else { continue };
        if let Some(owner) =
            uses.function.filter(|&function| !uses.is_in_several_functions && calls.runs_once[function])
        {
            moved.push(id);
            owners.push(owner);
        } else if uses.is_written && !uses.is_read {
            unread.push(id);
        }
    }
    move_variables(module, &moved, StorageClass::Function);
    moved.iter().zip(&owners).for_each(|(&id, &owner)| module.functions[owner].variables.push(id));
    owners.extend(remove_variables(module, &unread));
    owners
}
