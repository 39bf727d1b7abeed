//! What stands at program scope.

use smallvec::SmallVec;
use spirea_back::descriptor::Source;
use spirea_back::print::names::Namespace;
use spirea_ir::analysis::Usage;
use spirea_ir::{FunctionId, GlobalId, Module, Op, Result, Space, Table, Value, too_complex};

use super::types::attribute;
use super::{Writer, entry_points, resources};

/// Vectors of overrides have no names, so they are written out at each use, and that can multiply.
const MAX_OVERRIDE_WEIGHT: u16 = 256;
/// Of all the parameters and arguments that stand for globals.
const MAX_HANDED_DOWN: usize = 1 << 22;

/// Metal has no variables at program scope, so each function takes those that it needs.
pub(super) fn handed_down(m: &Module, usage: &Usage) -> Result<Table<FunctionId, SmallVec<[GlobalId; 8]>>> {
    let mut all: Table<_, SmallVec<_>> = m.functions.small_table();
    for (global, used) in usage.globals.iter() {
        used.functions.iter().for_each(|&function| all[function].push(global));
    }
    let mut total = 0;
    for &function in m.call_order.iter().filter(|&&it| !usage.callees[it].is_empty()) {
        let mut own = std::mem::take(&mut all[function]);
        for &callee in &usage.callees[function] {
            own.extend_from_slice(&all[callee]);
            total += all[callee].len();
            if total > MAX_HANDED_DOWN {
                let error = too_complex(m, format_args!("calls would pass more than {MAX_HANDED_DOWN} globals in all"));
                return Err(error.help("gather the variables in a struct"));
            }
        }
        own.sort_unstable();
        own.dedup();
        all[function] = own;
    }
    Ok(all)
}

pub(super) fn module(w: &mut Writer<'_, '_>) {
    let m = w.m;
    for entry in m.entry_points.iter().filter(|entry| m.bytes(entry.name) == b"main") {
        let name = w.identifiers.names.add(Namespace::Module, b"main0", "");
        w.name_function_as(entry.function, name);
    }
    w.name_functions();
    name_globals(w);
    w.paragraph(overrides);
    if w.has_failed() {
        return;
    }
    resources::declare_argument_buffers(w);
    for &function in &m.call_order {
        w.in_function(function, |w| match m.functions[function].entry_point {
            Some(index) => entry_points::entry_point(w, index),
            None => ordinary_function(w, function),
        });
    }
}

/// Each has one name in all functions.
fn name_globals(w: &mut Writer<'_, '_>) {
    let (m, usage) = (w.m, w.language.cx.final_usage());
    for (id, global) in m.globals.iter().filter(|it| usage.is_used(it.0)) {
        match w.language.bindings[id].map(|binding| binding.resource.source) {
            Some(Source::PushConstants) => w.name_resource(Namespace::Module, global.place, "push_constants"),
            Some(_) => w.name_resource(Namespace::Module, global.place, "bound"),
            None => w.name(Namespace::Module, global.place, "variable"),
        };
    }
}

fn overrides(w: &mut Writer<'_, '_>) {
    let m = w.m;
    for &value in &m.blocks[m.overrides] {
        if w.schedule.weight(value) > MAX_OVERRIDE_WEIGHT {
            let limit = format_args!(
                "an expression of specialization constants has more than {MAX_OVERRIDE_WEIGHT} operations"
            );
            return w.exceed(value, limit, "work the value out in a function");
        } else if let Op::Override(id) = m.op(value) {
            w.traced(m[value].origin, |w| function_constant(w, value, id));
        } else if !w.schedule.is_inline(value) {
            w.constant(value);
        }
    }
}

/// A function constant has no default, so a second constant has its value or that.
fn function_constant(w: &mut Writer<'_, '_>, value: Value, index: u32) {
    let ty = w.m.ty(value);
    let name = w.name(Namespace::Module, value, "setting");
    let wanted = [w.identifiers.names.bytes(name), b"_given"].concat();
    let given = w.identifiers.names.add(Namespace::Module, &wanted, "");
    let declare = |w: &mut Writer<'_, '_>, name| {
        w.put("constant ");
        w.ty(ty);
        w.put(" ");
        w.identifier(name);
    };
    declare(w, given);
    attribute(w, "function_constant", index);
    w.end_line(";");
    declare(w, name);
    w.put(" = is_function_constant_defined(");
    w.identifier(given);
    w.put(") ? ");
    w.identifier(given);
    w.put(" : ");
    w.expression(w.m.arg(value, 0));
    w.end_line(";");
}

fn ordinary_function(w: &mut Writer<'_, '_>, id: FunctionId) {
    let function = &w.m.functions[id];
    w.put("static ");
    w.ty(function.result);
    w.put(" ");
    w.function_name(id);
    w.put("(");
    w.separated(&function.params, |w, &param| w.declare_local(param, "argument"));
    for (index, global) in w.language.handed_down[id].clone().into_iter().enumerate() {
        w.put_short(if index + function.params.len() > 0 { ", " } else { "" });
        global_parameter(w, global);
    }
    w.put(") ");
    w.braced(&w.m.blocks[function.body]);
}

fn global_parameter(w: &mut Writer<'_, '_>, id: GlobalId) {
    let global = &w.m.globals[id];
    if let Some(binding) = w.language.bindings[id] {
        return resources::reference(w, binding);
    }
    w.put(if global.space == Space::Workgroup { "threadgroup " } else { "thread " });
    w.ty(w.m.ty(global.place));
    w.put("& ");
    w.value_name(global.place);
}

pub(super) fn call(w: &mut Writer<'_, '_>, callee: FunctionId, value: Value) {
    let m = w.m;
    w.function_name(callee);
    let globals = w.language.handed_down[callee].clone().into_iter().map(|id| m.globals[id].place);
    w.put("(");
    w.separated(m.args(value).chain(globals), |w, argument| match m.op(argument) {
        Op::Global(_) => w.value_name(argument),
        _ => w.argument(argument),
    });
    w.put(")");
}
