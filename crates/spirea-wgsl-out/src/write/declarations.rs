//! What stands at module scope.

use spirea_back::descriptor::Source;
use spirea_back::print::names::Namespace;
use spirea_back::resource::{Access, Resource};
use spirea_back::signature::Varying;
use spirea_ir::{FunctionId, Global, Op, Space, Type, Value};

use super::attributes::{attribute, stage_attributes, varying_attributes};
use super::types::{declare_struct, texture_type, type_name, typed};
use super::{MAX_OVERRIDE_ID, Writer, check_count};

/// Vectors of overrides cannot be named, so they are written out at each use, and that can multiply.
const MAX_OVERRIDE_WEIGHT: u16 = 256;
/// Dawn reads expressions that are 128 deep.
const MAX_OVERRIDE_DEPTH: u8 = 100;
const MAX_PARAMETERS: usize = 255;

pub(super) fn module(w: &mut Writer<'_, '_>) {
    let (m, cx) = (w.m, w.language.cx);
    for intrinsic in m.intrinsics.values() {
        w.identifiers.names.add(Namespace::Module, intrinsic.name.as_bytes(), "");
    }
    w.name_functions();
    w.paragraph(overrides);
    if w.has_failed() {
        return;
    }
    let origin = |global: &Global| m[global.place].origin;
    w.paragraph(|w| {
        cx.resources.iter().for_each(|it| w.traced(origin(&m.globals[it.global]), |w| declare_resource(w, it)));
    });
    w.paragraph(|w| {
        for global in m.globals.values().iter().filter(|it| matches!(it.space, Space::Private | Space::Workgroup)) {
            w.traced(origin(global), |w| declare_variable(w, global));
        }
    });
    for &function in &m.call_order {
        w.in_function(function, |w| declare_function(w, function));
    }
}

fn overrides(w: &mut Writer<'_, '_>) {
    let m = w.m;
    for &value in &m.blocks[m.overrides] {
        if w.schedule.weight(value) > MAX_OVERRIDE_WEIGHT || w.schedule.depth(value) > MAX_OVERRIDE_DEPTH {
            let limit = format_args!("{MAX_OVERRIDE_WEIGHT} operations, or {MAX_OVERRIDE_DEPTH} within each other");
            let message = format_args!("an expression of specialization constants has more than {limit}");
            return w.exceed(value, message, "work the value out in a function");
        }
        if w.schedule.is_inline(value) {
            continue;
        }
        w.traced(m[value].origin, |w| declare_override(w, value));
    }
}

/// One that the host sets shows its type.
fn declare_override(w: &mut Writer<'_, '_>, value: Value) {
    let id = if let Op::Override(id) = w.m.op(value) { Some(id) } else { None };
    id.into_iter().filter(|&id| id <= MAX_OVERRIDE_ID).for_each(|id| attribute(w, "id", id));
    w.put("override ");
    w.declare(Namespace::Module, value, if id.is_some() { "setting" } else { "derived" });
    if id.is_some() {
        typed(w, w.m.ty(value));
    }
    w.put(" = ");
    w.definition(value);
    w.end_line(";");
}

fn declare_resource(w: &mut Writer<'_, '_>, resource: &Resource) {
    let m = w.m;
    let Global { place, space, .. } = m.globals[resource.global];
    if let Some(slot) = resource.slot {
        attribute(w, "group", slot.group);
        attribute(w, "binding", slot.binding);
    }
    w.put(match (space, resource.access) {
        (Space::Uniform, _) => "var<uniform> ",
        (Space::Storage, Access::Read) => "var<storage, read> ",
        (Space::Storage, _) => "var<storage, read_write> ",
        (Space::PushConstant, _) => "var<immediate> ",
        _ => "var ",
    });
    let fallback = if resource.source == Source::PushConstants { "push_constants" } else { "bound" };
    let name = w.name_resource(Namespace::Module, place, fallback);
    w.identifier(name);
    w.put(": ");
    match m.ty(place) {
        Type::Texture(texture) => texture_type(w, texture, resource),
        ty => type_name(w, ty),
    }
    w.end_line(";");
}

fn declare_variable(w: &mut Writer<'_, '_>, global: &Global) {
    let Global { place, space, initializer, .. } = *global;
    if !w.schedule.is_used(place) || !matches!(w.m.op(place), Op::Global(_)) {
        return;
    }
    w.put(if space == Space::Private { "var<private> " } else { "var<workgroup> " });
    w.declare(Namespace::Module, place, "global");
    typed(w, w.m.ty(place));
    // WGSL zeroes workgroup memory, which is the only initializer that it can have.
    if initializer != Value::NONE && space == Space::Private {
        w.put(" = ");
        w.expression(initializer);
    }
    w.end_line(";");
}

fn declare_function(w: &mut Writer<'_, '_>, id: FunctionId) {
    let function = &w.m.functions[id];
    let entry = function.entry_point.map(|index| (&w.m.entry_points[index], &w.language.cx.signatures[index]));
    let (inputs, outputs) = entry.map_or((&[][..], &[][..]), |(_, signature)| (&signature.inputs, &signature.outputs));
    let last_param = function.params.last().copied().unwrap_or_default();
    check_count(w, last_param, function.params.len(), MAX_PARAMETERS, "parameters of a function");
    entry.into_iter().for_each(|(entry, _)| stage_attributes(w, entry));
    w.put("fn ");
    w.function_name(id);
    w.put("(");
    if inputs.len() > 1 {
        w.out.end_line();
        for (&param, varying) in function.params.iter().zip(inputs) {
            w.put("    ");
            parameter(w, param, Some(varying));
            w.end_line(",");
        }
    } else {
        w.separated(&function.params, |w, &param| parameter(w, param, inputs.first()));
    }
    w.put(")");
    if function.result != Type::Void {
        w.put(" -> ");
        match (outputs, function.result) {
            ([only], _) => varying_attributes(w, only),
            ([_, ..], Type::Struct(result)) => declare_struct(w, result, outputs),
            _ => {}
        }
        type_name(w, function.result);
    }
    w.put(" ");
    w.braced(&w.m.blocks[function.body]);
}

fn parameter(w: &mut Writer<'_, '_>, param: Value, varying: Option<&Varying>) {
    varying.into_iter().for_each(|varying| varying_attributes(w, varying));
    w.declare(Namespace::Function, param, "input");
    let is_pointer = w.m.op(param) == Op::Reference;
    w.put(": ");
    w.put_short(if is_pointer { "ptr<function, " } else { "" });
    type_name(w, w.m.ty(param));
    w.put_short(if is_pointer { ">" } else { "" });
}
