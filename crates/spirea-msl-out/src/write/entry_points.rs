//! Entry points, and the structs that they take and give.

use smallvec::SmallVec;
use spirea_back::print::names::Namespace;
use spirea_back::signature::Varying;
use spirea_ir::{
    EntryPoint, ExecutionMode, Global, Interpolation, Module, Sampling, Space, Stage, StructId, Table, Type, Value,
};

use super::Writer;
use super::resources::{self, Parameter};
use super::types::{attribute, first_value};
use crate::context::Context;
use crate::options::Version;
use crate::passes::constants::threadgroup_size;
use crate::passes::interface::CLIP_DISTANCE;
use crate::sizes::Extent;

/// Of a threadgroup, on any device.
const MAX_THREADS: u32 = 1024;

enum Input<'a, 'c> {
    StageIn(Value),
    BuiltIn(Value, &'a Varying),
    Resource(&'a Parameter<'c>),
}

pub(super) fn entry_point(w: &mut Writer<'_, '_>, index: usize) {
    let (m, cx) = (w.m, w.language.cx);
    let entry = &m.entry_points[index];
    let function = &m.functions[entry.function];
    let globals = w.language.handed_down[entry.function].clone();
    let mut bindings: SmallVec<[_; 8]> = globals.iter().filter_map(|&id| w.language.bindings[id]).collect();
    bindings.sort_by_key(|it| (it.home, it.index));
    let (parameters, aliases) = resources::intake(w, &bindings);

    if entry.mode(ExecutionMode::EarlyFragmentTests).is_some() {
        w.end_line("[[early_fragment_tests]]");
    } else if entry.stage == Stage::Compute {
        thread_count(w, entry);
    }
    w.put(match entry.stage {
        Stage::Vertex => "vertex ",
        Stage::Fragment => "fragment ",
        _ => "kernel ",
    });
    w.ty(function.result);
    w.put(" ");
    w.function_name(entry.function);
    let stage_in = cx.stage_ins[index].global.map(|id| Input::StageIn(m.globals[id].place));
    let built_ins =
        function.params.iter().zip(&cx.signatures[index].inputs).map(|(&param, it)| Input::BuiltIn(param, it));
    let inputs: SmallVec<[_; 8]> =
        stage_in.into_iter().chain(built_ins).chain(parameters.iter().map(Input::Resource)).collect();
    w.input_list(inputs.iter(), parameter);
    w.put(" {");
    w.out.end_unbroken_line();
    aliases.iter().for_each(|(binding, alias)| resources::alias(w, binding, alias));
    for global in
        globals.iter().map(|&id| &m.globals[id]).filter(|it| matches!(it.space, Space::Private | Space::Workgroup))
    {
        w.put("    ");
        w.traced(m[global.place].origin, |w| variable(w, global));
        w.end_line(";");
    }
    w.statements(&m.blocks[function.body]);
    w.put("}");
}

/// Without it, the compiler may give each thread so many registers that a whole threadgroup no longer fits.
fn thread_count(w: &mut Writer<'_, '_>, entry: &EntryPoint) {
    let (size, function_constants) = threadgroup_size(w.m, entry);
    let count = size.into_iter().fold(1, u32::saturating_mul);
    if function_constants == [None; 3] && (1..=MAX_THREADS).contains(&count) {
        w.put("[[max_total_threads_per_threadgroup(");
        w.number(count);
        w.end_line(")]]");
    }
}

fn parameter(w: &mut Writer<'_, '_>, input: &Input<'_, '_>) {
    match *input {
        Input::StageIn(variable) => {
            w.ty(w.m.ty(variable));
            w.put(" ");
            if !w.is_named(variable) {
                w.name(Namespace::Function, variable, "");
            }
            w.value_name(variable);
            w.put(" [[stage_in]]");
        }
        Input::BuiltIn(param, varying) => {
            w.declare_local(param, "");
            w.out.extend([" [[", varying.built_in.unwrap_or_default(), "]]"]);
        }
        Input::Resource(parameter) => resources::parameter(w, parameter),
    }
}

fn variable(w: &mut Writer<'_, '_>, global: &Global) {
    let has_matrix = || w.m.types.find(w.m.ty(global.place), |it| matches!(it, Type::Matrix { .. })).is_some();
    if global.space == Space::Workgroup && w.language.cx.options.version < Version::V3_0 && has_matrix() {
        return variable_in_words(w, global.place);
    }
    w.put_short(if global.space == Space::Workgroup { "threadgroup " } else { "" });
    w.ty(w.m.ty(global.place));
    w.put(" ");
    w.value_name(global.place);
    match (global.space, global.initializer.get()) {
        (Space::Workgroup, _) => {}
        (_, None) => first_value(w, global.place),
        (_, Some(initializer)) => {
            w.put(" = ");
            w.expression(initializer);
        }
    }
}

/// The systems from before Metal 3 cannot construct a matrix in threadgroup memory, but can refer to one there.
fn variable_in_words(w: &mut Writer<'_, '_>, variable: Value) {
    let ty = w.m.ty(variable);
    let Extent { size, alignment, .. } = w.language.sizes.of(w.m, ty);
    let element = match alignment {
        32 => "ulong4",
        16 => "uint4",
        8 => "uint2",
        _ => "uint",
    };
    let name = format!("{}_words", w.identifiers.value(variable));
    let words = w.identifiers.names.add(Namespace::Function, name.as_bytes(), "");
    w.out.extend(["threadgroup ", element, " "]);
    w.identifier(words);
    w.put("[");
    w.number(i64::try_from(size / alignment).unwrap_or(i64::MAX));
    w.end_line("];");
    w.put("    threadgroup ");
    w.ty(ty);
    w.put("& ");
    w.value_name(variable);
    w.put(" = *(threadgroup ");
    w.ty(ty);
    w.put("*)");
    w.identifier(words);
}

/// For each struct that an entry point takes or gives, the index of that.
pub(super) fn interface_owners(m: &Module, cx: &Context) -> Table<StructId, Option<usize>> {
    let mut owners = m.types.structs.small_table();
    for (index, entry) in m.entry_points.iter().enumerate() {
        let taken = cx.stage_ins[index].global.map_or(Type::Void, |global| m.ty(m.globals[global].place));
        for ty in [taken, m.functions[entry.function].result] {
            if let Type::Struct(id) = ty {
                owners[id] = Some(index);
            }
        }
    }
    owners
}

/// Writes the members of a struct that an entry point takes or gives, and tells whether it is one.
pub(super) fn interface_members(w: &mut Writer<'_, '_>, id: StructId) -> bool {
    let (m, cx) = (w.m, w.language.cx);
    let Some(index) = w.language.interface_owners[id] else { return false };
    let (entry, stage_in) = (&m.entry_points[index], &cx.stage_ins[index]);
    if m.functions[entry.function].result == Type::Struct(id) {
        outputs(w, id, entry.stage, &cx.signatures[index].outputs);
    } else {
        for (position, member) in stage_in.members.iter().enumerate() {
            input(w, (id, position as u32), entry.stage, member, stage_in.interpolants.contains(&position));
        }
    }
    true
}

/// Stages match their varyings by these names. The attribute is left open.
fn user_attribute(w: &mut Writer<'_, '_>, varying: &Varying) {
    w.put(" [[user(locn");
    w.number(varying.io.location.unwrap_or(0));
    w.put(")");
}

fn input(w: &mut Writer<'_, '_>, (id, index): (StructId, u32), stage: Stage, varying: &Varying, is_interpolant: bool) {
    use {Interpolation::*, Sampling::*};
    let io = varying.io;
    w.put(if is_interpolant { "    interpolant<" } else { "    " });
    w.ty(varying.ty);
    w.put(match (is_interpolant, io.interpolation) {
        (false, _) => " ",
        (true, Linear) => ", interpolation::no_perspective> ",
        (true, _) => ", interpolation::perspective> ",
    });
    w.member_name(id, index);
    if stage == Stage::Vertex {
        attribute(w, "attribute", io.location.unwrap_or(0));
        return w.end_line(";");
    }
    user_attribute(w, varying);
    w.put(match (io.interpolation, io.sampling) {
        _ if is_interpolant => "",
        (Flat, _) => ", flat",
        (Perspective, Center) => "",
        (Perspective, Centroid) => ", centroid_perspective",
        (Perspective, Sample) => ", sample_perspective",
        (Linear, Center) => ", center_no_perspective",
        (Linear, Centroid) => ", centroid_no_perspective",
        (Linear, Sample) => ", sample_no_perspective",
    });
    w.put("]];");
    w.out.end_unbroken_line();
}

/// The clip distances are one array, which a flat list of values initializes.
fn outputs(w: &mut Writer<'_, '_>, id: StructId, stage: Stage, varyings: &[Varying]) {
    let is_clip_distance = |it: &Varying| it.built_in == Some(CLIP_DISTANCE);
    let mut index = 0;
    for run in varyings.chunk_by(|a, b| is_clip_distance(a) && is_clip_distance(b)) {
        let varying = &run[0];
        w.put("    ");
        w.ty(varying.ty);
        w.put(" ");
        w.member_name(id, index);
        match varying.built_in {
            Some(name) => w.out.extend([" [[", name, if varying.io.is_invariant { ", invariant" } else { "" }]),
            None if stage == Stage::Vertex => user_attribute(w, varying),
            None => {
                w.put(" [[color(");
                w.number(varying.io.location.unwrap_or(0));
                w.put(if varying.is_blend_source {
                    ["), index(0)", "), index(1)"][usize::from(varying.io.blend_source > 0)]
                } else {
                    ")"
                });
            }
        }
        w.put("]]");
        if is_clip_distance(varying) {
            w.put(" [");
            w.number(run.len() as u32);
            w.put("]");
        }
        w.end_line(";");
        index += run.len() as u32;
    }
}
