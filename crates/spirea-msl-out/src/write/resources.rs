//! How resources come into an entry point, and go from there to other functions.
//!
//! Within functions a resource has one name and one type however it was bound. Where the entry point's parameter is
//! something else, the entry point starts by declaring that name.

use spirea_back::print::names::{Identifier, Namespace};
use spirea_back::resource::Access;
use spirea_ir::{Length, Space, Type, Value};

use super::Writer;
use super::textures::texture_type;
use super::types::attribute;
use crate::context::{Binding, Home, descriptors_of};

/// The struct of one descriptor set.
#[derive(Clone, Copy)]
pub(super) struct ArgumentBuffer {
    set: u32,
    index: u32,
    type_name: Identifier,
    name: Identifier,
}

fn variable(w: &Writer<'_, '_>, binding: &Binding) -> Value {
    w.m.globals[binding.resource.global].place
}

/// The number of descriptors in an array that is not an argument buffer of its own.
fn count(w: &Writer<'_, '_>, binding: &Binding) -> Option<u32> {
    match descriptors_of(w.m, binding.resource.global).1 {
        Some(Length::Fixed(count)) if !binding.is_table => Some(count),
        _ => None,
    }
}

fn is_buffer(w: &Writer<'_, '_>, binding: &Binding) -> bool {
    w.m.globals[binding.resource.global].space != Space::Handle
}

/// Whether its name is a reference to the one buffer that it is. That of an array of words is a pointer.
fn is_reference(w: &Writer<'_, '_>, binding: &Binding) -> bool {
    let (ty, length) = descriptors_of(w.m, binding.resource.global);
    is_buffer(w, binding) && length.is_none() && w.m.types.as_array(ty).is_none_or(|it| it.length != Length::Runtime)
}

/// Writes the type of one descriptor. That of a buffer ends in `pointer`.
fn descriptor_type(w: &mut Writer<'_, '_>, binding: &Binding, pointer: &str) {
    let Binding { resource, .. } = binding;
    let (ty, _) = descriptors_of(w.m, resource.global);
    w.put(match (w.m.globals[resource.global].space, resource.access, ty) {
        (Space::Handle, access, Type::Texture(texture)) => return texture_type(w, texture, access),
        (Space::Handle, ..) => return w.ty(ty),
        (Space::Storage, Access::Read, _) => "device const ",
        (Space::Storage, ..) => "device ",
        _ => "constant ",
    });
    let words = w.m.types.as_array(ty).filter(|array| array.length == Length::Runtime);
    w.ty(words.map_or(ty, |array| array.element));
    w.put(pointer);
}

/// Writes the type of all its descriptors, as an argument buffer would hold them.
fn held_type(w: &mut Writer<'_, '_>, binding: &Binding) {
    let Some(count) = count(w, binding) else { return descriptor_type(w, binding, "*") };
    w.put("array<");
    descriptor_type(w, binding, "*");
    w.put(", ");
    w.number(count);
    w.put(">");
}

/// Declares the name that the resource has in functions.
pub(super) fn reference(w: &mut Writer<'_, '_>, binding: &Binding) {
    if binding.is_table {
        w.put("device const ");
        let wrapper = wrapper(w);
        w.identifier(wrapper);
        w.put("<");
        descriptor_type(w, binding, "*");
        w.put(">*");
    } else if count(w, binding).is_some() {
        w.put(if let Home::Set(_) = binding.home { "constant " } else { "thread " });
        held_type(w, binding);
        w.put("&");
    } else {
        descriptor_type(w, binding, if is_reference(w, binding) { "&" } else { "*" });
    }
    w.put(" ");
    w.value_name(variable(w, binding));
}

/// A pointer to descriptors must be one to structs that hold them.
fn wrapper(w: &mut Writer<'_, '_>) -> Identifier {
    if let Some(name) = w.language.wrapper {
        return name;
    }
    let name = w.identifiers.names.add(Namespace::Module, b"Descriptor", "");
    w.in_prelude(|w| {
        w.end_line("template <typename Resource>");
        w.put("struct ");
        w.identifier(name);
        w.end_line(" {");
        w.end_line("    Resource value;");
        w.end_line("};");
        w.out.end_line();
    });
    *w.language.wrapper.insert(name)
}

/// What the module uses of a set, in the order of ids. Of those that share one, the first stands for all.
fn members_of<'c>(w: &Writer<'_, 'c>, set: u32) -> Vec<&'c Binding> {
    let mut members: Vec<_> =
        w.language.cx.bindings.iter().filter(|it| it.home == Home::Set(set) && it.is_used).collect();
    members.dedup_by_key(|it| it.index);
    members
}

/// Gaps are filled, so that each descriptor lies at eight times its id in every stage.
pub(super) fn declare_argument_buffers(w: &mut Writer<'_, '_>) {
    for &(set, index) in &w.language.cx.argument_buffers {
        let [type_name, name] =
            ["Set", "set"].map(|it| w.identifiers.names.add(Namespace::Module, format!("{it}{set}").as_bytes(), ""));
        w.language.argument_buffers.push(ArgumentBuffer { set, index, type_name, name });
        w.put("struct ");
        w.identifier(type_name);
        w.end_line(" {");
        let mut next = 0;
        for member in members_of(w, set) {
            if member.index > next {
                w.put("    array<uint2, ");
                w.number(member.index - next);
                w.put("> _pad");
                w.number(next);
                attribute(w, "id", next);
                w.end_line(";");
            }
            w.put("    ");
            held_type(w, member);
            w.put(" ");
            w.value_name(variable(w, member));
            attribute(w, "id", member.index);
            w.put(";");
            w.out.end_unbroken_line();
            next = member.index + count(w, member).unwrap_or(1);
        }
        w.end_line("};");
        w.out.end_line();
    }
}

/// What an entry point takes for its resources.
pub(super) enum Parameter<'c> {
    Resource(&'c Binding),
    /// One of an array of buffers, with its index and its name.
    Element(&'c Binding, u32, Identifier),
    Set(ArgumentBuffer),
}

/// What an entry point declares first, and from what.
pub(super) enum Alias<'c> {
    /// A buffer with the index of this other one.
    Cast(&'c Binding),
    Elements(Vec<Identifier>),
    Member(ArgumentBuffer),
}

/// Sorts out `used`, which is in the order of indices.
pub(super) fn intake<'c>(
    w: &mut Writer<'_, 'c>,
    used: &[&'c Binding],
) -> (Vec<Parameter<'c>>, Vec<(&'c Binding, Alias<'c>)>) {
    let (mut parameters, mut aliases) = (Vec::with_capacity(used.len()), Vec::new());
    for bindings in used.chunk_by(|a, b| a.home == b.home && (a.index == b.index || matches!(a.home, Home::Set(_)))) {
        let first = bindings[0];
        if let Some(&buffer) = w.language.argument_buffers.iter().find(|it| Home::Set(it.set) == first.home) {
            parameters.push(Parameter::Set(buffer));
            aliases.extend(bindings.iter().map(|&it| (it, Alias::Member(buffer))));
        } else if let Some(count) = count(w, first).filter(|_| is_buffer(w, first)) {
            let name = w.identifiers.value(variable(w, first)).to_owned();
            let names = &mut w.identifiers.names;
            let names: Vec<_> =
                (0..count).map(|it| names.add(Namespace::Function, format!("{name}_{it}").as_bytes(), "")).collect();
            parameters.extend((first.index..).zip(&names).map(|(index, &name)| Parameter::Element(first, index, name)));
            aliases.push((first, Alias::Elements(names)));
        } else {
            parameters.push(Parameter::Resource(first));
            aliases.extend(bindings[1..].iter().map(|&it| (it, Alias::Cast(first))));
        }
    }
    (parameters, aliases)
}

pub(super) fn parameter(w: &mut Writer<'_, '_>, parameter: &Parameter<'_>) {
    match *parameter {
        Parameter::Resource(binding) => w.traced(w.m[variable(w, binding)].origin, |w| {
            if count(w, binding).is_some() {
                held_type(w, binding);
                w.put(" ");
                w.value_name(variable(w, binding));
            } else {
                reference(w, binding);
            }
            let name = match binding.home {
                Home::Textures => "texture",
                Home::Samplers => "sampler",
                Home::Colors => "color",
                Home::Buffers | Home::Set(_) => "buffer",
            };
            attribute(w, name, binding.index);
        }),
        Parameter::Element(binding, index, name) => {
            descriptor_type(w, binding, "* ");
            w.identifier(name);
            attribute(w, "buffer", index);
        }
        Parameter::Set(ArgumentBuffer { index, type_name, name, .. }) => {
            w.put("constant ");
            w.identifier(type_name);
            w.put("& ");
            w.identifier(name);
            attribute(w, "buffer", index);
        }
    }
}

pub(super) fn alias(w: &mut Writer<'_, '_>, binding: &Binding, alias: &Alias<'_>) {
    w.put("    ");
    match alias {
        Alias::Elements(names) => {
            held_type(w, binding);
            w.put(" ");
            w.value_name(variable(w, binding));
            w.put(" = {");
            w.separated(names, |w, &name| w.identifier(name));
            w.put("}");
        }
        Alias::Cast(other) => {
            start_alias(w, binding, true);
            w.put_short(if is_reference(w, other) { "&" } else { "" });
            w.value_name(variable(w, other));
        }
        Alias::Member(buffer) => {
            let all = &w.language.cx.bindings;
            let first = all.partition_point(|it| (it.home, it.index) < (binding.home, binding.index));
            let member = all[first..].iter().find(|it| it.is_used).unwrap_or(binding);
            start_alias(w, binding, member.resource.global != binding.resource.global);
            w.identifier(buffer.name);
            w.put(".");
            w.value_name(variable(w, member));
        }
    }
    w.end_line(";");
}

/// Writes all of its declaration but for the descriptor, or the pointer, that it starts as.
fn start_alias(w: &mut Writer<'_, '_>, binding: &Binding, needs_cast: bool) {
    reference(w, binding);
    w.put(if is_reference(w, binding) { " = *" } else { " = " });
    if needs_cast {
        w.put("(");
        descriptor_type(w, binding, "*)");
    }
}
