//! Removes the outputs that the next stage never reads. One that this stage reads back becomes a private variable.

use std::ops::Range;

use spirea_spirv::Id;
use spirea_spirv::grammar::{Decoration, ExecutionModel, Op, StorageClass};

use crate::edit::{global_uses, move_variables, remove_variables};
use crate::form::{Marks, Module, Section};

/// The locations that a stage's variables take.
#[derive(Debug, Default)]
pub(crate) struct Locations(Vec<Range<u64>>);

impl Locations {
    /// Those of every input that the module declares.
    pub(crate) fn of_inputs(module: &Module) -> Self {
        let inputs = module[Section::Globals].iter().filter(|&&id| is_varying(module, id, StorageClass::Input));
        Self(inputs.flat_map(|&id| locations(module, id, StorageClass::Input)).collect())
    }

    fn overlap(&self, range: &Range<u64>) -> bool {
        self.0.iter().any(|other| other.start < range.end && range.start < other.end)
    }
}

pub(crate) fn run(module: &mut Module, read: &Locations) {
    use ExecutionModel::{MeshEXT, MeshNV, TessellationControl};
    let uses = global_uses(module, StorageClass::Output);
    // There an invocation can read what another wrote.
    let is_shared = stages(module).any(|stage| matches!(stage, TessellationControl | MeshEXT | MeshNV));
    let is_unread = |&id: &Id| {
        let Some(uses) = uses.get(&id).filter(|_| is_varying(module, id, StorageClass::Output)) else { return false };
        // A private variable cannot have the type of a block.
        let can_be_private =
            !is_shared && !module[id].marks.contains(Marks::BLOCK) && module.is_data(module.pointee(id));
        let is_needed_here = uses.escapes || (uses.is_read && !can_be_private) || is_captured(module, id);
        !is_needed_here && !locations(module, id, StorageClass::Output).iter().any(|it| read.overlap(it))
    };
    let unread = module[Section::Globals].iter().copied().filter(is_unread);
    let (read_back, unused): (Vec<Id>, Vec<Id>) = unread.partition(|id| uses[id].is_read);
    move_variables(module, &read_back, StorageClass::Private);
    remove_variables(module, &unused);
}

pub(crate) fn stages(module: &Module) -> impl Iterator<Item = ExecutionModel> {
    module.section(Section::EntryPoints).filter_map(|(_, inst)| inst.get(0))
}

fn is_varying(module: &Module, id: Id, class: StorageClass) -> bool {
    module[id].op == Op::Variable && module[id].get(0) == Some(class) && !module[id].marks.contains(Marks::BUILT_IN)
}

/// Whether transform feedback writes it to a buffer.
fn is_captured(module: &Module, variable: Id) -> bool {
    let mut ty = module.pointee(variable);
    while module[ty].op == Op::TypeArray {
        ty = module[ty].id(0);
    }
    let mut notes = module.notes(variable).chain(module.notes(ty));
    notes.any(|note| matches!(module[note].decoration(), Some((Decoration::Offset, _))))
}

/// What cannot be worked out is taken to be every location from its first.
fn locations(module: &Module, variable: Id, class: StorageClass) -> Vec<Range<u64>> {
    let mut ty = module.pointee(variable);
    if is_per_vertex(module, variable, class) && module[ty].op == Op::TypeArray {
        ty = module[ty].id(0);
    }
    let range = |start: u64, ty: Id| start..size(module, ty, 0).map_or(u64::MAX, |size| start.saturating_add(size));
    let start = module.decoration(variable, Decoration::Location).map(|note| u64::from(note.word(2)));
    if module[ty].op != Op::TypeStruct {
        return vec![start.map_or(0..u64::MAX, |start| range(start, ty))];
    }
    let mut next = start.unwrap_or(0);
    let place = |(member, index): (Id, u32)| {
        let taken = range(module.member_decoration(ty, index, Decoration::Location).map_or(next, u64::from), member);
        next = taken.end;
        // After a member of unknown size, the next may start anywhere.
        if taken.start == u64::MAX { 0..u64::MAX } else { taken }
    };
    module[ty].ids().zip(0..).map(place).collect()
}

/// Whether the outermost array has an element for each vertex or primitive, all at the same locations.
fn is_per_vertex(module: &Module, variable: Id, class: StorageClass) -> bool {
    use ExecutionModel::{Geometry, MeshEXT, MeshNV, TessellationControl, TessellationEvaluation};
    let has = |decoration| module.decoration(variable, decoration).is_some();
    let element = module[module.pointee(variable)].id(0);
    let is_patch = has(Decoration::Patch) || module.member_decoration(element, 0, Decoration::Patch).is_some();
    let is_arrayed = |stage| match class {
        StorageClass::Input => matches!(stage, Geometry | TessellationControl | TessellationEvaluation),
        _ => matches!(stage, TessellationControl | MeshEXT | MeshNV),
    };
    has(Decoration::PerVertexKHR) || (!is_patch && stages(module).all(is_arrayed))
}

fn size(module: &Module, ty: Id, depth: usize) -> Option<u64> {
    const DEEPEST: usize = 8;
    let inst = (depth < DEEPEST).then(|| &module[ty])?;
    match inst.op {
        Op::TypeVector if module[inst.id(0)].word(0) == 64 && inst.word(1) > 2 => Some(2),
        Op::TypeArray | Op::TypeMatrix => {
            size(module, inst.id(0), depth + 1)?.checked_mul(module.part_count(ty)?.into())
        }
        Op::TypeStruct => inst.ids().try_fold(0u64, |sum, member| sum.checked_add(size(module, member, depth + 1)?)),
        _ => Some(1),
    }
}
