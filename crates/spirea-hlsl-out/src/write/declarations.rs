//! What stands outside functions, and the heads of entry points.

use spirea_back::descriptor::{Slot, Source};
use spirea_back::print::names::Namespace;
use spirea_back::resource::Resource;
use spirea_back::signature::Varying;
use spirea_ir::{ExecutionMode, Global, Interpolation, Marks, Op, Sampling, Space, Stage, Type, Value};

use super::Writer;
use super::composites::{is_list, list};
use crate::model::ShaderModel;
use crate::reflection::RangeType;
use crate::registers::range_type;
use crate::semantics::semantic;

pub(super) fn module(w: &mut Writer<'_, '_>) {
    let (m, cx) = (w.m, w.language.cx);
    w.name_functions();
    w.paragraph(|w| {
        for &value in &m.blocks[m.overrides] {
            if !w.schedule.is_inline(value) {
                w.constant(value);
            }
        }
    });
    w.paragraph(|w| cx.resources.iter().for_each(|it| resource(w, it)));
    w.paragraph(|w| m.globals.values().iter().for_each(|it| variable(w, it)));
    for &function in &m.call_order {
        match m.functions[function].entry_point {
            Some(index) => entry_point(w, index),
            None => w.c_function(function),
        }
    }
}

fn resource(w: &mut Writer<'_, '_>, resource: &Resource) {
    let (m, cx) = (w.m, w.language.cx);
    let Global { place, space, .. } = m.globals[resource.global];
    let (class, inner) = (range_type(m, resource), m.types.without_arrays(m.ty(place)));
    if let (RangeType::Cbv, Type::Struct(id)) = (class, inner) {
        w.declare_struct(id);
    }
    let fallback = match resource.source {
        Source::PushConstants => "constants",
        _ if space == Space::Handle => "resource",
        _ => "buffer",
    };
    let name = w.name_resource(Namespace::Module, place, fallback);
    let has_spaces = cx.model() >= ShaderModel::SPACES;
    if class == RangeType::Uav && m[place].marks.contains(Marks::COHERENT) {
        w.put("globallycoherent ");
    }
    match class {
        RangeType::Cbv if !has_spaces => {
            w.put("cbuffer _b");
            w.number(resource.slot.unwrap_or_default().binding);
            register(w, class, resource.slot);
            w.put(" { ");
            w.declarator(inner, |w| w.identifier(name));
            return w.end_line("; }");
        }
        RangeType::Cbv => {
            w.put("ConstantBuffer<");
            w.ty(inner);
            w.put(">");
        }
        RangeType::Srv if space == Space::Storage => w.put("ByteAddressBuffer"),
        RangeType::Uav if space == Space::Storage => w.put("RWByteAddressBuffer"),
        _ => w.ty(inner),
    }
    w.put(" ");
    w.identifier(name);
    w.lengths(m.ty(place));
    register(w, class, resource.slot);
    w.end_line(";");
}

fn register(w: &mut Writer<'_, '_>, class: RangeType, slot: Option<Slot>) {
    let Slot { group: space, binding: number } = slot.unwrap_or_default();
    w.put(" : register(");
    w.put_short(class.letter());
    w.number(number);
    if w.language.cx.model() >= ShaderModel::SPACES {
        w.put(", space");
        w.number(space);
    }
    w.put(")");
}

fn variable(w: &mut Writer<'_, '_>, &Global { place, space, initializer, .. }: &Global) {
    let is_declared = matches!(space, Space::Private | Space::Workgroup) && matches!(w.m.op(place), Op::Global(_));
    if !is_declared || !w.schedule.is_used(place) {
        return;
    }
    w.put(if space == Space::Private { "static " } else { "groupshared " });
    w.declare_global(place, "variable");
    if space == Space::Private && initializer != Value::NONE {
        let initializer = w.m.resolve(initializer);
        w.put(" = ");
        if is_list(w, initializer) { list(w, initializer) } else { w.expression(initializer) }
    }
    w.end_line(";");
}

/// Declares an input or an output of a stage.
pub(super) fn varying(
    w: &mut Writer<'_, '_>,
    varying: &Varying,
    (stage, space): (Stage, Space),
    name: impl FnOnce(&mut Writer<'_, '_>),
) {
    qualifiers(w, varying);
    w.ty(varying.ty);
    w.put(" ");
    name(w);
    bind(w, varying, (stage, space));
}

fn qualifiers(w: &mut Writer<'_, '_>, Varying { io, .. }: &Varying) {
    w.put_short(if io.is_invariant { "precise " } else { "" });
    w.put_short(match io.interpolation {
        Interpolation::Perspective => "",
        Interpolation::Linear => "noperspective ",
        Interpolation::Flat => "nointerpolation ",
    });
    w.put_short(match io.sampling {
        Sampling::Center => "",
        Sampling::Centroid => "centroid ",
        Sampling::Sample => "sample ",
    });
}

fn bind(w: &mut Writer<'_, '_>, varying: &Varying, (stage, space): (Stage, Space)) {
    let (name, index) = semantic(varying, stage, space);
    w.put(" : ");
    w.put(name);
    index.into_iter().for_each(|index| w.number(index));
}

fn entry_point(w: &mut Writer<'_, '_>, index: usize) {
    let (m, signature) = (w.m, &w.language.cx.declared[index]);
    let entry = &m.entry_points[index];
    let function = &m.functions[entry.function];
    let only_output = if let [only] = &signature.outputs[..] { Some(only) } else { None };
    w.in_function(entry.function, |w| {
        if entry.stage == Stage::Compute {
            w.put("[numthreads(");
            w.separated(entry.workgroup_size, |w, size| w.index(size));
            w.end_line(")]");
        } else if entry.mode(ExecutionMode::EarlyFragmentTests).is_some() {
            w.end_line("[earlydepthstencil]");
        }
        w.put(if only_output.is_some_and(|it| it.io.is_invariant) { "precise " } else { "" });
        w.ty(function.result);
        w.put(" ");
        w.function_name(entry.function);
        w.input_list(function.params.iter().zip(&signature.inputs), |w, (&param, input)| {
            varying(w, input, (entry.stage, Space::Input), |w| w.declare(Namespace::Function, param, "input"));
        });
        only_output.into_iter().for_each(|output| bind(w, output, (entry.stage, Space::Output)));
        w.put(" ");
        w.braced(&m.blocks[function.body]);
    });
}
