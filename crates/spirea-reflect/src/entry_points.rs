//! Entry points, with their workgroup sizes, inputs and outputs.

use spirea_spirv::analysis::{self, Stages};
use spirea_spirv::grammar::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass};
use spirea_spirv::{Id, Inst, Program};

use crate::constants::Defaults;
use crate::data::{Count, EntryPoint, Stage, Variable};
use crate::names::name_of;
use crate::slot::slot;
use crate::types::TypeTable;

pub(crate) fn describe(program: &Program, defaults: &Defaults, types: &mut TypeTable) -> Vec<EntryPoint> {
    let is_size = |id| program.decorations.built_in(id) == Some(BuiltIn::WorkgroupSize);
    let size_constant = program.globals().find(|inst| inst.op().is_constant() && is_size(inst.result()));
    let describe_one = |entry: &analysis::EntryPoint| EntryPoint {
        name: entry.name(program).into_owned(),
        stage: stage(entry.model),
        workgroup_size: workgroup_size(program, defaults, entry, size_constant.map(Inst::result)),
        inputs: variables(program, types, entry, StorageClass::Input),
        outputs: variables(program, types, entry, StorageClass::Output),
    };
    program.entry_points.iter().map(describe_one).collect()
}

fn stage(model: ExecutionModel) -> Stage {
    match model {
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessellationControl,
        ExecutionModel::TessellationEvaluation => Stage::TessellationEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::GLCompute => Stage::Compute,
        ExecutionModel::TaskNV | ExecutionModel::TaskEXT => Stage::Task,
        ExecutionModel::MeshNV | ExecutionModel::MeshEXT => Stage::Mesh,
        ExecutionModel::RayGenerationKHR => Stage::RayGeneration,
        ExecutionModel::IntersectionKHR => Stage::Intersection,
        ExecutionModel::AnyHitKHR => Stage::AnyHit,
        ExecutionModel::ClosestHitKHR => Stage::ClosestHit,
        ExecutionModel::MissKHR => Stage::Miss,
        ExecutionModel::CallableKHR => Stage::Callable,
        ExecutionModel::Kernel => Stage::Kernel,
    }
}

/// A constant decorated `WorkgroupSize` overrides the execution modes of every entry point.
fn workgroup_size(
    program: &Program,
    defaults: &Defaults,
    entry: &analysis::EntryPoint,
    size_constant: Option<Id>,
) -> Option<[Count; 3]> {
    if !Stages::WORKGROUP.or(Stages::KERNEL).contains(entry.model) {
        return None;
    }
    if let Some(constant) = size_constant {
        return Some([0, 1, 2].map(|axis| match defaults.part(constant, axis) {
            Id::NONE => Count { value: None, ..defaults.count(constant) },
            part => defaults.count(part),
        }));
    }
    if let Some(mode) = entry.mode(program, ExecutionMode::LocalSizeId) {
        return Some([2, 3, 4].map(|position| defaults.count(mode.id(position))));
    }
    let mode = entry.mode(program, ExecutionMode::LocalSize)?;
    Some([2, 3, 4].map(|position| Count::fixed(mode.word(position))))
}

fn variables(
    program: &Program,
    types: &mut TypeTable,
    entry: &analysis::EntryPoint,
    class: StorageClass,
) -> Vec<Variable> {
    let mut ids: Vec<_> =
        entry.interface(program).filter(|&id| program.type_of(id).storage_class() == Some(class)).collect();
    // Before SPIR-V 1.4 an interface may list a variable twice.
    ids.sort_unstable_by_key(|&id| {
        let value = |kind| program.decorations.value(id, kind);
        (value(Decoration::Location).unwrap_or(u32::MAX), value(Decoration::Component), value(Decoration::Index), id)
    });
    ids.dedup();
    let describe_one = |variable: analysis::Variable| Variable {
        name: name_of(program, variable.id),
        type_index: types.index(variable.ty.id()),
        slot: slot(program.decorations.of(variable.id)),
    };
    ids.into_iter().filter_map(|id| program.variable(id)).map(describe_one).collect()
}
