//! Writes a lowered module.

mod expressions;
mod interface;
mod reserved;
mod resources;
mod types;

use spirea_back::print::SIGNATURE;
use spirea_back::print::c_family::Dialect;
use spirea_back::print::names::{Identifier, NameRules, Namespace};
use spirea_back::print::operators::Looseness;
use spirea_back::print::writer::{Writer, Written};
use spirea_ir::{Global, Marks, Module, Op, Result, Scalar, Space, Type, Value};

use crate::context::Context;
use crate::features::webgl_extension;
use crate::version::Version;

pub(crate) struct Glsl<'a> {
    cx: &'a Context,
}

type W<'a, 'b> = Writer<'a, Glsl<'b>>;

impl Dialect for Glsl<'_> {
    const NAMES: NameRules = NameRules { is_reserved: reserved::is_reserved, allows_double_underscore: false };
    const CONSTANT: &'static str = "const ";

    fn ty(w: &mut Writer<'_, Self>, ty: Type) {
        types::ty(w, ty);
    }

    fn scalar(w: &mut Writer<'_, Self>, scalar: Scalar, bits: u64) {
        types::scalar(w, scalar, bits);
    }

    fn operation(w: &mut Writer<'_, Self>, value: Value) {
        expressions::operation(w, value);
    }

    fn looseness(w: &Writer<'_, Self>, value: Value) -> Looseness {
        if expressions::is_call(w, value) { Looseness::Primary } else { w.c_looseness(value) }
    }

    fn declarator(w: &mut Writer<'_, Self>, value: Value, name: Identifier) {
        match w.m.op(value) {
            Op::Let if w.m[value].marks.contains(Marks::PRECISE) && w.language.cx.keeps_precise => w.put("precise "),
            Op::Reference if w.m.types.without_arrays(w.m.ty(value)) != Type::RayQuery => w.put("inout "),
            _ => {}
        }
        types::precision(w, value);
        w.declarator(w.m.ty(value), |w| w.identifier(name));
    }

    fn place(w: &mut Writer<'_, Self>, place: Value) {
        expressions::place(w, place);
    }

    fn hints(w: &mut Writer<'_, Self>, construct: Value) {
        let marks = w.m[construct].marks;
        if w.language.cx.is_vulkan() && marks.intersects(Marks::FLATTEN | Marks::DONT_FLATTEN) {
            w.put(if marks.contains(Marks::FLATTEN) { "[[" } else { "[[dont_" });
            w.put(if matches!(w.m.op(construct), Op::Loop(..)) { "unroll]] " } else { "flatten]] " });
        }
    }
}

pub(crate) fn write(m: &Module, cx: &Context) -> Result<Written> {
    let mut writer = Writer::new(m, &cx.resources, Glsl { cx }, cx.options.source_map);
    let w = &mut writer;
    let main = w.identifiers.names.add(Namespace::Module, b"main", "");
    w.name_function_as(m.entry_points[0].function, main);
    interface::name_variables(w);
    // The length of an array in a struct may be one of these.
    w.in_prelude(|w| w.paragraph(constants));
    w.paragraph(interface::modes);
    resources::declare(w);
    w.paragraph(interface::declare_variables);
    w.paragraph(variables);
    w.name_functions();
    m.call_order.iter().for_each(|&function| w.c_function(function));
    writer.finish(&head(cx))
}

fn head(cx: &Context) -> String {
    let mut head = String::with_capacity(128);
    head.extend(["#version ", cx.version().directive(), "\n", SIGNATURE]);
    for &name in &cx.features.extensions {
        match webgl_extension(name).directive.filter(|_| cx.version() == Version::Es300) {
            Some(other) => {
                head.extend(["#ifdef ", other, "\n#extension ", other, " : require\n"]);
                head.extend(["#else\n#extension ", name, " : require\n#endif\n"]);
            }
            None => head.extend(["#extension ", name, " : require\n"]),
        }
    }
    if cx.version().is_es() {
        head += "\nprecision highp float;\nprecision highp int;\n";
    }
    head + "\n"
}

fn constants(w: &mut W<'_, '_>) {
    let m = w.m;
    for &value in &m.blocks[m.overrides] {
        if w.schedule.is_inline(value) {
            continue;
        }
        if let Op::Override(id) = m.op(value)
            && w.language.cx.is_vulkan()
        {
            w.put("layout(constant_id = ");
            w.number(id);
            w.put(") ");
        }
        w.constant(value);
    }
}

fn variables(w: &mut W<'_, '_>) {
    for &id in &w.language.cx.variables {
        let Global { place, space, initializer, .. } = w.m.globals[id];
        w.traced(w.m[place].origin, |w| {
            if space == Space::Workgroup {
                w.put("shared ");
            }
            w.declare_global(place, "global");
            if let Some(initializer) = initializer.get() {
                w.put(" = ");
                w.expression(w.m.resolve(initializer));
            }
            w.put(";");
        });
        w.out.end_line();
    }
}
