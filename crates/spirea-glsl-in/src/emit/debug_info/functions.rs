//! Functions, their scopes and their variables, and the marks that their code is to get.

use smallvec::smallvec;
use spirea_spirv::Id;
use spirea_spirv::grammar::ShaderDebugOp::{
    self, DebugDeclare, DebugEntryPoint, DebugExpression, DebugFunction, DebugFunctionDefinition, DebugLexicalBlock,
    DebugLocalVariable, DebugTypeFunction, DebugValue,
};

use super::code::{Location, Mark};
use super::trail::{Definition, Event, Trail};
use super::types::Types;
use super::unit::Unit;
use super::writer::flags;
use crate::emit::Binding;
use crate::source::Span;
use crate::tree::Function;
use crate::types::Type;

/// A variable, a parameter or a constant that the module has.
struct Local<'a> {
    name: &'a str,
    ty: Type,
    span: Span,
    /// Which parameter it is, from 1.
    number: Option<u32>,
    /// The instruction that ties it to its memory or its value, and the id of that.
    binding: (ShaderDebugOp, Id),
}

pub(super) fn describe(unit: &mut Unit, types: &mut Types, trail: &Trail) -> Vec<Mark> {
    let mut marks = Vec::new();
    for definition in &trail.functions {
        if !unit.writer.emitter.is_full() {
            describe_one(unit, types, definition, &mut marks);
        }
    }
    marks
}

fn describe_one(unit: &mut Unit, types: &mut Types, definition: &Definition, marks: &mut Vec<Mark>) {
    let shader = unit.writer.emitter.shader;
    let function = &shader[definition.function];
    let own = heading(unit, types, function);
    if shader.entry_point == Some(definition.function) {
        let [compiler, arguments] = ["spirea", ""].map(|it| unit.writer.string(it));
        unit.writer.distinct(DebugEntryPoint, &[own, unit.id, compiler, arguments]);
    }
    let mut scopes = Vec::new();
    for &(start, outer) in &definition.scopes {
        let [source, line, column] = unit.place(start);
        let outer = outer.map_or(own, |outer| scopes[outer]);
        scopes.push(unit.writer.distinct(DebugLexicalBlock, &[source, line, column, outer]));
    }

    // The first event is the start of the function.
    let [(at, _), ref events @ ..] = definition.events[..] else { return };
    let mut location = Location { scope: own, line: unit.line(function.bounds[0]) };
    marks.push(Mark { at, location, instruction: Some((DebugFunctionDefinition, smallvec![own, definition.id])) });
    for &(at, event) in events {
        let mut instruction = None;
        match event {
            Event::Line(span) => location.line = unit.line(span),
            Event::Scope(scope) => location = Location { scope: scope.map_or(own, |it| scopes[it]), line: None },
            Event::Variable(_) | Event::Constant(_) => {
                let Some(local) = local(unit, definition, event) else { continue };
                let variable = local_variable(unit, types, &local, location.scope);
                let (op, id) = local.binding;
                location.line = unit.line(local.span);
                instruction = Some((op, smallvec![variable, id, unit.writer.shared(DebugExpression, &[])]));
            }
        }
        marks.push(Mark { at, location, instruction });
    }
}

fn heading(unit: &mut Unit, types: &mut Types, function: &Function) -> Id {
    let shader = unit.writer.emitter.shader;
    let mut signature = vec![unit.writer.number(flags::PUBLIC), types.of(unit, function.result)];
    signature.extend(shader.parameter_types(function).map(|ty| types.of(unit, ty)));
    let ty = unit.writer.shared(DebugTypeFunction, &signature);
    let name = unit.writer.string(function.name);
    let [source, line, column] = unit.place(function.bounds[0]);
    let flags = unit.writer.number(flags::PUBLIC | flags::DEFINITION);
    unit.writer.distinct(DebugFunction, &[name, ty, source, line, column, unit.id, name, flags, line])
}

/// What an event declares. A variable that the code never names is not in the module.
fn local<'a>(unit: &mut Unit<'_, 'a>, definition: &Definition, event: Event) -> Option<Local<'a>> {
    let shader = unit.writer.emitter.shader;
    match event {
        Event::Variable(id) => {
            let variable = Some(&shader[id]).filter(|it| !it.name.is_empty())?;
            let binding = match definition.bindings[&id] {
                Binding::Memory(memory) => (DebugDeclare, memory.pointer),
                Binding::Value(value) => (DebugValue, value),
                Binding::Pending => return None,
            };
            let number = (1..).zip(&shader[definition.function].parameters).find(|it| *it.1 == id).map(|it| it.0);
            Some(Local { name: variable.name, ty: variable.ty, span: variable.span, number, binding })
        }
        Event::Constant(index) => {
            let constant = shader.constants[index as usize];
            let binding = (DebugValue, unit.writer.constant(constant.value)?);
            Some(Local {
                name: constant.name,
                ty: shader[constant.value].ty,
                span: constant.span,
                number: None,
                binding,
            })
        }
        Event::Line(_) | Event::Scope(_) => None,
    }
}

fn local_variable(unit: &mut Unit, types: &mut Types, local: &Local, scope: Id) -> Id {
    let name = unit.writer.string(local.name);
    let ty = types.of(unit, local.ty);
    let [source, line, column] = unit.place(local.span);
    let mut operands = vec![name, ty, source, line, column, scope, unit.writer.number(flags::LOCAL)];
    operands.extend(local.number.map(|number| unit.writer.number(number)));
    unit.writer.distinct(DebugLocalVariable, &operands)
}
