//! Matches imports with exports.

use rustc_hash::FxHashMap;
use spirea_diagnostic::Diagnostic;
use spirea_spirv::Id;
use spirea_spirv::grammar::{Capability, Decoration, Extension, LinkageType, Op};

use super::globals::Pairs;
use super::{LinkOptions, Origins};
use crate::Finding;
use crate::codes::{LINK_SYMBOL, LINK_TYPE};
use crate::form::{Inst, Marks, Module, Section};

struct Symbol {
    id: Id,
    name: String,
    linkage: LinkageType,
}

fn symbols(module: &Module) -> Vec<Symbol> {
    let ids = module[Section::Globals].iter().copied().chain(module.functions.iter().map(|function| function.id));
    let symbol = |id: Id| {
        let note = module.decoration(id, Decoration::LinkageAttributes)?;
        Some(Symbol { id, name: note.string(2), linkage: note.get(note.operands.len() - 1)? })
    };
    // A kernel imports its built-ins from the device.
    let is_built_in = |it: &Symbol| it.linkage == LinkageType::Import && module[it.id].marks.contains(Marks::BUILT_IN);
    ids.filter_map(symbol).filter(|it| !is_built_in(it)).collect()
}

pub(super) fn resolve(module: &mut Module, origins: &Origins, options: &LinkOptions) -> Result<(), Vec<Finding>> {
    let mut symbols = symbols(module);
    // A symbol is defined by the first of these that has its name.
    let rank = |it: &Symbol| {
        (it.linkage == LinkageType::Import, it.linkage != LinkageType::Export, initializer(module, it.id).is_none())
    };
    symbols.sort_by_key(rank);
    let mut definitions: FxHashMap<&str, &Symbol> = FxHashMap::default();
    let mut errors = Vec::new();
    for symbol in &symbols {
        let definition = *definitions.entry(&symbol.name).or_insert(symbol);
        let name = &symbol.name;
        if definition.linkage == LinkageType::Import && !options.allow_partial_linkage {
            errors.push(origins.at(symbol.id, Diagnostic::invalid(LINK_SYMBOL, format!("no module exports {name:?}"))));
        } else if definition.id == symbol.id {
            if symbol.linkage != LinkageType::Import && !options.create_library {
                module.retain_notes(symbol.id, |note| {
                    !matches!(note.decoration(), Some((Decoration::LinkageAttributes, _)))
                });
            }
        } else if symbol.linkage == LinkageType::Export {
            let error = Diagnostic::invalid(LINK_SYMBOL, format!("{name:?} is exported twice"));
            errors.extend(origins.conflict(error, [symbol.id, definition.id]));
        } else {
            let mut pairs = Pairs::default();
            if let Some(difference) = difference(module, &mut pairs, symbol, definition.id, options) {
                let error =
                    Diagnostic::invalid(LINK_TYPE, format!("the declarations of {name:?} differ in {difference}"));
                errors.extend(origins.conflict(error, [symbol.id, definition.id]));
            } else {
                pairs.merge(module);
                module.replace(symbol.id, definition.id);
            }
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    module.tidy_all();
    put_in_order(module);
    drop_unused_linkage(module);
    Ok(())
}

fn initializer(module: &Module, id: Id) -> Option<Id> {
    module[id].ids().next().filter(|_| module[id].op == Op::Variable)
}

/// How a symbol differs from its definition. What must become one for the definition to stand in is added to `pairs`.
fn difference(
    module: &Module,
    pairs: &mut Pairs,
    symbol: &Symbol,
    definition: Id,
    options: &LinkOptions,
) -> Option<String> {
    let (ours, theirs) = (&module[symbol.id], &module[definition]);
    if ours.op != theirs.op {
        return Some("kind: one is a function, and one a variable".to_owned());
    }
    if ours.op != Op::Function {
        let is_copy = symbol.linkage == LinkageType::LinkOnceODR;
        let mut values = initializer(module, symbol.id).into_iter().zip(initializer(module, definition));
        return if !pairs.add(module, ours.ty, theirs.ty) {
            Some("type".to_owned())
        } else if is_copy && !pairs.add_decorations(module, symbol.id, definition) {
            Some("their decorations, which are qualifiers in GLSL".to_owned())
        } else {
            values.any(|(a, b)| !pairs.add(module, a, b)).then(|| "their initializers".to_owned())
        };
    }
    let [ours, theirs] = [ours, theirs].map(|function| &module[module.resolve(function.id(1))]);
    if ours.operands.len() != theirs.operands.len() {
        return Some("the number of parameters".to_owned());
    }
    let class = |ty: Id| Some(&module[module.resolve(ty)]).filter(|it| it.op == Op::TypePointer).map(|it| it.word(0));
    let needs_cast = |a: Id, b: Id| {
        options.allow_pointer_mismatch
            && class(a).is_some()
            && class(a) == class(b)
            && !Pairs::default().add(module, a, b)
    };
    let differs = |&(index, (a, b)): &(usize, (Id, Id))| (index == 0 || !needs_cast(a, b)) && !pairs.add(module, a, b);
    match ours.ids().zip(theirs.ids()).enumerate().find(differs)? {
        (0, _) => Some("the type of the result".to_owned()),
        (index, _) => Some(format!("the type of parameter {index}")),
    }
}

/// Casts each argument that does not have the type of its parameter.
pub(super) fn cast_arguments(module: &mut Module) {
    for index in 0..module.functions.len() {
        module.edit(index, |module, function| {
            for block in &mut function.blocks {
                for id in std::mem::take(&mut block.body) {
                    if module[id].op == Op::FunctionCall {
                        block.body.extend(casts(module, id));
                    }
                    block.body.push(id);
                }
            }
        });
    }
}

/// Makes a call take casts of the arguments that have the wrong type, and returns them.
fn casts(module: &mut Module, call: Id) -> Vec<Id> {
    let signature = module[module[call].id(0)].id(1);
    let mut casts = Vec::new();
    for operand in 1..module[call].operands.len() {
        let (argument, ty) = (module[call].id(operand), module[signature].id(operand));
        if module[argument].ty != ty {
            let cast = module.add(Inst::new(Op::Bitcast, ty, [argument]).beside(&module[call]));
            module[call].operands[operand] = cast.into();
            casts.push(cast);
        }
    }
    casts
}

/// Imports come before definitions, and a global after the exported variables that it names.
fn put_in_order(module: &mut Module) {
    module.functions.sort_by_key(|function| !function.blocks.is_empty());
    let globals = module.take_globals();
    let mut is_waiting = vec![false; module.id_count()];
    globals.iter().for_each(|id| is_waiting[id.0 as usize] = true);
    for first in globals {
        let mut path = vec![(first, false)];
        while let Some((id, is_ready)) = path.pop() {
            if is_ready {
                module[Section::Globals].push(id);
            } else if std::mem::take(&mut is_waiting[id.0 as usize]) {
                path.push((id, true));
                // A type may name a later one on purpose, and so may an instruction with forward references.
                let is_in_order = id == first
                    && (module[id].op.is_type() || !module[id].ids().any(|it| module[it].op == Op::Variable));
                if !is_in_order {
                    path.extend(module[id].ids().chain([module[id].ty]).map(|needed| (needed, false)));
                }
            }
        }
    }
}

/// A module without entry points needs the capability all the same.
fn drop_unused_linkage(module: &mut Module) {
    let ids = module[Section::Globals].iter().chain(module.functions.iter().map(|function| &function.id));
    let is_needed =
        module[Section::EntryPoints].is_empty() || ids.into_iter().any(|&id| module[id].marks.contains(Marks::LINKED));
    if !is_needed {
        module[Section::Capabilities] = (module[Section::Capabilities].iter().copied())
            .filter(|&id| module[id].op != Op::Capability || module[id].get(0) != Some(Capability::Linkage))
            .collect();
        module.remove_extension(Extension::SPV_KHR_linkonce_odr);
        module.drop_removed_globals();
    }
}
