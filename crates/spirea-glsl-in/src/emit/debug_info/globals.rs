//! The global variables and constants.

use rustc_hash::FxHashSet;
use spirea_spirv::Id;
use spirea_spirv::grammar::ShaderDebugOp::DebugGlobalVariable;

use super::trail::Trail;
use super::types::Types;
use super::unit::Unit;
use super::writer::flags;
use crate::emit::{Binding, Memory};
use crate::ids::VariableId;
use crate::qualifiers::Storage;
use crate::source::Span;
use crate::types::Type;

pub(super) fn describe(unit: &mut Unit, types: &mut Types, trail: &Trail) {
    let shader = unit.writer.emitter.shader;
    // A specialization constant is global in SPIR-V wherever it is declared.
    let locals: FxHashSet<_> = trail.functions.iter().flat_map(|it| it.bindings.keys()).collect();
    for (index, variable) in shader.variables.iter().enumerate() {
        if !matches!(variable.storage, Storage::Local | Storage::Parameter(_))
            && !locals.contains(&VariableId::new(index))
            && let Binding::Value(id) | Binding::Memory(Memory { pointer: id, .. }) =
                unit.writer.emitter.bindings[index]
        {
            global(unit, types, variable.name, variable.ty, variable.span, id);
        }
    }
    for constant in shader.constants.iter().filter(|it| it.is_global) {
        if let Some(id) = unit.writer.constant(constant.value) {
            global(unit, types, constant.name, shader[constant.value].ty, constant.span, id);
        }
    }
}

fn global(unit: &mut Unit, types: &mut Types, name: &str, ty: Type, span: Span, id: Id) {
    let name = unit.writer.string(name);
    let ty = types.of(unit, ty);
    let [source, line, column] = unit.place(span);
    let flags = unit.writer.number(flags::DEFINITION);
    unit.writer.distinct(DebugGlobalVariable, &[name, ty, source, line, column, unit.id, name, id, flags]);
}
