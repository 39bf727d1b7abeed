//! What comes before the types: capabilities, extensions, imports, the memory model, entry points and sources.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::{AddressingModel, BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use spirea_spirv::{Id, Version};

use super::{Origins, workgroups};
use crate::Finding;
use crate::codes::LINK_MODULES;
use crate::form::{Inst, Module, Operand, Operands, Section};

pub(super) fn merge(module: &mut Module, origins: &Origins) -> Result<(), Vec<Finding>> {
    merge_memory_models(module, origins)?;
    check_entry_points(module, origins)?;
    workgroups::separate(module, origins)?;
    use Section::{Capabilities, Extensions, Imports, Models, Processes, Sources};
    for section in [Capabilities, Extensions, Imports, Models, Sources, Processes] {
        let mut firsts: FxHashMap<(Op, Operands), Id> = FxHashMap::default();
        for id in module[section].clone() {
            module.resolve_operands(id);
            // A source's text may go on in the instructions after it.
            let has_text =
                module[id].op == Op::SourceContinued || (module[id].op == Op::Source && module[id].operands.len() > 3);
            let first = *firsts.entry((module[id].op, module[id].operands.clone())).or_insert(id);
            if first != id && !has_text {
                module.replace(id, first);
            }
        }
    }
    module.tidy_all();
    Ok(())
}

fn merge_memory_models(module: &mut Module, origins: &Origins) -> Result<(), Vec<Finding>> {
    let models: Vec<Id> =
        module[Section::Models].iter().copied().filter(|&id| module[id].op == Op::MemoryModel).collect();
    // A module that uses no device addresses means the same in one that allows them.
    let addressing = |id: Id| match module[id].get(0) {
        Some(AddressingModel::PhysicalStorageBuffer64) => Some(AddressingModel::Logical),
        model => model,
    };
    let first = models[0];
    if let Some(&other) =
        models.iter().find(|&&id| addressing(id) != addressing(first) || module[id].word(1) != module[first].word(1))
    {
        let error = Diagnostic::invalid(LINK_MODULES, "the modules have different addressing or memory models");
        return Err(origins.conflict(error, [first, other]));
    }
    let widest = models.iter().map(|&id| module[id].word(0)).max().unwrap_or_default();
    models.into_iter().for_each(|id| module[id].operands[0] = widest.into());
    Ok(())
}

fn check_entry_points(module: &Module, origins: &Origins) -> Result<(), Vec<Finding>> {
    let mut firsts = FxHashMap::default();
    for (id, inst) in module.section(Section::EntryPoints).filter(|(_, inst)| inst.op == Op::EntryPoint) {
        let name = inst.string(2);
        if let Some(first) = firsts.insert((inst.word(0), name.clone()), id) {
            let error = Diagnostic::invalid(LINK_MODULES, format!("two entry points of one stage are named {name:?}"));
            return Err(origins.conflict(error, [first, id]));
        }
    }
    Ok(())
}

/// An entry point must list the variables that the functions of other modules use for it.
pub(super) fn complete_interfaces(module: &mut Module) {
    let is_listed = |id: Id| {
        let class = module[id].get(0).filter(|&class| module[id].op.is_variable() && class != StorageClass::Function);
        class.is_some_and(|it| {
            module.header.version >= Version::V1_4 || matches!(it, StorageClass::Input | StorageClass::Output)
        })
    };
    let mut named: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for function in &module.functions {
        let operands = function.insts().flat_map(|id| module[id].ids());
        let mut ids: Vec<Id> = operands.filter(|&id| module[id].op == Op::Function || is_listed(id)).collect();
        ids.sort_unstable();
        ids.dedup();
        named.insert(function.id, ids);
    }
    for entry_point in module[Section::EntryPoints].clone() {
        // Two variables that it lists may have become one.
        let mut seen = FxHashSet::default();
        module[entry_point].operands.retain(|operand| !matches!(*operand, Operand::Id(id) if !seen.insert(id)));
        let mut pending: Vec<Id> = module[entry_point].ids().filter(|id| named.contains_key(id)).collect();
        while let Some(function) = pending.pop() {
            for &id in named[&function].iter().filter(|&&id| seen.insert(id)) {
                if named.contains_key(&id) { pending.push(id) } else { module[entry_point].operands.push(id.into()) }
            }
        }
    }
}

/// A compiler declares that a shader writes its depth or its stencil value only if it sees the store.
pub(super) fn complete_modes(module: &mut Module) {
    const MODES: [(BuiltIn, ExecutionMode); 2] = [
        (BuiltIn::FragDepth, ExecutionMode::DepthReplacing),
        (BuiltIn::FragStencilRefEXT, ExecutionMode::StencilRefReplacingEXT),
    ];
    let stores = module.functions.iter().flat_map(|function| function.code()).filter(|&id| module[id].op == Op::Store);
    let written: FxHashSet<Id> = stores.map(|id| module[id].id(0)).collect();
    let mut declared: FxHashSet<(Id, u32)> =
        module.section(Section::Modes).map(|(_, it)| (it.id(0), it.word(1))).collect();
    let mut missing = Vec::new();
    for (_, entry_point) in
        module.section(Section::EntryPoints).filter(|it| it.1.get(0) == Some(ExecutionModel::Fragment))
    {
        let outputs = entry_point.ids().filter(|id| written.contains(id));
        let built_ins = outputs.filter_map(|id| module.decoration(id, Decoration::BuiltIn)?.get::<BuiltIn>(2));
        let modes = built_ins.filter_map(|built_in| MODES.iter().find(|row| row.0 == built_in));
        missing.extend(modes.map(|row| (entry_point.id(1), row.1.word())).filter(|&mode| declared.insert(mode)));
    }
    for (function, mode) in missing {
        let id = module.add(Inst::new(Op::ExecutionMode, Id::NONE, [Operand::Id(function), mode.into()]));
        module[Section::Modes].push(id);
    }
}
