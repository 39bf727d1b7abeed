//! Removes what does not change a module's meaning.

use spirea_spirv::Id;
use spirea_spirv::grammar::{Decoration, ExtSet, Extension, Op};

use crate::form::{Inst, Module, Place, Section};

/// Names, sources, lines, and the sets of debug information. Strings go once nothing uses them.
pub(crate) fn debug(module: &mut Module) {
    module.places_mut().fill(Place::default());
    for id in (1..module.id_count() as u32).map(Id) {
        module.retain_notes(id, |note| !note.is_name());
        if matches!(module[id].op, Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed) {
            module.remove(id);
        }
    }
    remove_sets(module, ExtSet::is_debug_info);
}

/// Every non-semantic instruction, debug printf among them, and the decorations that only reflection reads.
pub(crate) fn non_semantic(module: &mut Module) {
    use Decoration::{CounterBuffer, UserSemantic, UserTypeGOOGLE};
    if !module.has_older_debug_info() {
        module.places_mut().iter_mut().for_each(|place| *place = Place { line: place.line, ..Place::default() });
    }
    for id in (1..module.id_count() as u32).map(Id) {
        module.retain_notes(id, |note| {
            !matches!(note.decoration(), Some((CounterBuffer | UserSemantic | UserTypeGOOGLE, _)))
        });
    }
    module.remove_extension(Extension::SPV_GOOGLE_user_type);
    // These also let other decorations take strings and ids.
    let takes_more =
        |note: Id| matches!(module[note].op, Op::DecorateString | Op::MemberDecorateString | Op::DecorateId);
    if !(1..module.id_count() as u32).any(|id| module.notes(Id(id)).any(takes_more)) {
        module.remove_extension(Extension::SPV_GOOGLE_hlsl_functionality1);
        module.remove_extension(Extension::SPV_GOOGLE_decorate_string);
    }
    remove_sets(module, ExtSet::is_non_semantic);
}

fn remove_sets(module: &mut Module, is_removed: fn(ExtSet) -> bool) {
    let imports = module[Section::Imports].clone();
    if imports.iter().any(|&import| module.set(import).is_some_and(is_removed)) {
        // A non-semantic instruction may use the result of another.
        let depends = |module: &Module, inst: &Inst| inst.ids_from(1).any(|id| module[id].is_removed());
        for id in (1..module.id_count() as u32).map(Id) {
            let set = module.extended(&module[id]).map(|(set, _)| set).or(module.set(id));
            if set.is_some_and(|set| is_removed(set) || (set.is_non_semantic() && depends(module, &module[id]))) {
                module.remove(id);
            }
        }
        for index in 0..module.functions.len() {
            module.edit(index, |module, function| {
                module.tidy(&mut function.leading);
                module.tidy(&mut function.prologue);
                function.tidy(module);
            });
        }
    }
    let is_non_semantic =
        |&import: &Id| !module[import].is_removed() && module.set(import).is_some_and(ExtSet::is_non_semantic);
    if !imports.iter().any(is_non_semantic) {
        module.remove_extension(Extension::SPV_KHR_non_semantic_info);
        module.remove_extension(Extension::SPV_KHR_relaxed_extended_instruction);
    }
    module.drop_removed_globals();
}
