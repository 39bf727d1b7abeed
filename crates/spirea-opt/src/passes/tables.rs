//! A variable that only ever holds one value needs no stores: it starts with that constant, or is the read-only memory
//! that the value was loaded from. Compilers make such variables to index an array that is a value.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use crate::analysis::{Locals, Stored};
use crate::form::{Function, Module};

pub(crate) fn run(module: &mut Module, function: &mut Function, locals: &Locals) -> bool {
    let variables = &locals.all[..function.variables.len()];
    let constant_of = |module: &Module, index: usize| {
        let local = variables.get(index).filter(|it| it.is_indexed_within && !it.escapes && !it.is_written_in_part)?;
        match local.stored {
            Stored::Always(value) if module[value].op.is_constant() => Some(value),
            _ => None,
        }
    };
    if (0..variables.len()).all(|index| constant_of(module, index).is_none()) {
        return false;
    }
    let mut is_changed = false;
    let mut first_with = rustc_hash::FxHashMap::<Id, Id>::default();
    for id in function.code() {
        if module[id].op == Op::Store
            && locals.owner(module, module[id].id(0)).and_then(|it| constant_of(module, it)).is_some()
        {
            module.remove(id);
            is_changed = true;
        }
    }
    for (index, local) in variables.iter().enumerate() {
        let Some(value) = constant_of(module, index) else { continue };
        let first = *first_with.entry(value).or_insert(local.id);
        if first != local.id && module[first].ty == module[local.id].ty && module[first].marks == module[local.id].marks
        {
            module.replace(local.id, first);
            is_changed = true;
        } else {
            module[local.id].operands.truncate(1);
            module[local.id].operands.push(value.into());
        }
    }
    if is_changed {
        function.tidy(module);
    }
    is_changed
}
