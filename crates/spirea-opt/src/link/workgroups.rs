//! A constant that is the built-in `WorkgroupSize` sets the size of every entry point in its module. So where another
//! module has an entry point with a workgroup, the size moves to the execution modes of its own.

use spirea_diagnostic::Diagnostic;
use spirea_spirv::Id;
use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{BuiltIn, Decoration, ExecutionMode, Op};

use super::Origins;
use crate::Finding;
use crate::codes::LINK_MODULES;
use crate::form::{Inst, Module, Operand, Section};

pub(super) fn separate(module: &mut Module, origins: &Origins) -> Result<(), Vec<Finding>> {
    let has_workgroup = |inst: &Inst| inst.get(0).is_some_and(|stage| Stages::WORKGROUP.contains(stage));
    let entry_points: Vec<Id> =
        module.section(Section::EntryPoints).filter(|it| has_workgroup(it.1)).map(|it| it.0).collect();
    let is_size = |&id: &Id| {
        let built_in = module.decoration(id, Decoration::BuiltIn).and_then(|note| note.get(2));
        module[id].op.is_constant() && built_in == Some(BuiltIn::WorkgroupSize)
    };
    let sizes: Vec<Id> = module[Section::Globals].iter().copied().filter(is_size).collect();
    for size in sizes {
        let (own, others): (Vec<Id>, Vec<Id>) =
            entry_points.iter().partition(|&&it| origins.module(it) == origins.module(size));
        let Some(&other) = others.first() else { continue };
        let Some(values) = module[size].ids().map(|axis| module.index(axis)).collect::<Option<Vec<u32>>>() else {
            let message = "a specialized `WorkgroupSize` would also apply to the entry point of another module";
            let help = "compile for SPIR-V 1.6, where each entry point has its own `LocalSizeId`";
            return Err(origins.conflict(Diagnostic::invalid(LINK_MODULES, message).help(help), [size, other]));
        };
        module.retain_notes(size, |note| !matches!(note.decoration(), Some((Decoration::BuiltIn, _))));
        for entry_point in own {
            set_local_size(module, module[entry_point].id(1), &values);
        }
    }
    Ok(())
}

fn set_local_size(module: &mut Module, function: Id, values: &[u32]) {
    let is_stale = |mode: &Inst| {
        mode.id(0) == function && matches!(mode.get(1), Some(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId))
    };
    module[Section::Modes] = module[Section::Modes].iter().copied().filter(|&id| !is_stale(&module[id])).collect();
    let words = [ExecutionMode::LocalSize.word()].into_iter().chain(values.iter().copied()).map(Operand::Word);
    let mode = module.add(Inst::new(Op::ExecutionMode, Id::NONE, [Operand::Id(function)].into_iter().chain(words)));
    module[Section::Modes].push(mode);
}
