//! Blocks and uniforms.

use spirea_back::descriptor::Source;
use spirea_back::print::names::Namespace;
use spirea_ir::{Dim, Global, Length, Marks, Space, Stage, StructId, Type, Value};

use super::W;
use crate::bindings::{Binding, Block, Form, Reference};
use crate::features::Feature;
use crate::layout::Field;
use crate::type_names::{format_name, texture_name};

pub(super) fn declare(w: &mut W<'_, '_>) {
    let (m, cx) = (w.m, w.language.cx);
    cx.references.iter().for_each(|it| reference(w, it));
    for binding in &cx.bindings {
        if let Form::Block(block) = &binding.form {
            w.traced(m[m.globals[binding.global].place].origin, |w| buffer(w, binding, block));
            w.out.end_line();
            w.out.end_line();
        }
    }
    w.paragraph(|w| {
        for binding in cx.bindings.iter().filter(|it| !matches!(it.form, Form::Block(_))) {
            w.traced(m[m.globals[binding.global].place].origin, |w| uniform(w, binding));
            w.out.end_line();
        }
        for &(_, global) in &cx.draw_parameters {
            w.put("uniform int ");
            w.value_name(m.globals[global].place);
            w.end_line(";");
        }
    });
}

/// Names something that OpenGL would match with the other stage's by its name.
fn name_uniform(w: &mut W<'_, '_>, value: Value, fallback: &str) {
    let (m, cx) = (w.m, w.language.cx);
    if m.entry_points[0].stage == Stage::Vertex && cx.options.suffix_vertex_uniforms && !cx.is_vulkan() {
        let own = m.bytes(m[value].name);
        let wanted = [if own.is_empty() { fallback.as_bytes() } else { own }, b"_vs"].concat();
        w.name_as(Namespace::Module, value, &wanted, fallback);
    } else {
        w.name(Namespace::Module, value, fallback);
    }
}

/// Writes `layout(...) `, unless there is nothing to say. `first` is a packing or a format.
fn layout(w: &mut W<'_, '_>, binding: &Binding, first: Option<&str>) {
    let cx = w.language.cx;
    let Global { place, attachment, .. } = w.m.globals[binding.global];
    let is_subpass = matches!(w.m.types.without_arrays(w.m.ty(place)), Type::Texture(it) if it.dim == Dim::SubpassData);
    let attachment = (is_subpass && cx.is_vulkan()).then_some(attachment.unwrap_or(0));
    let number = cx.features.has(Feature::Bindings).then_some(binding.number);
    let (word, set, number) = match binding.source {
        _ if !cx.is_vulkan() => (None, None, number),
        Some(Source::Descriptor { descriptor, .. }) => (None, Some(descriptor.set), number),
        Some(_) => (Some("push_constant"), None, None),
        None => (Some("descriptor_heap"), None, None),
    };
    let words = [word, first].into_iter().flatten().map(|word| (word, None));
    let numbers = [("input_attachment_index = ", attachment), ("set = ", set), ("binding = ", number)];
    let mut qualifiers = words.chain(numbers.into_iter().filter(|it| it.1.is_some())).peekable();
    if qualifiers.peek().is_some() {
        w.put("layout(");
        w.separated(qualifiers, |w, (text, number)| {
            w.put(text);
            number.into_iter().for_each(|number| w.number(number));
        });
        w.put(") ");
    }
}

fn memory_qualifiers(w: &mut W<'_, '_>, marks: Marks) {
    if marks.intersects(Marks::COHERENT | Marks::WORKGROUP_COHERENT) {
        w.put("coherent ");
    }
    if marks.contains(Marks::VOLATILE) {
        w.put("volatile ");
    }
}

fn uniform(w: &mut W<'_, '_>, binding: &Binding) {
    let m = w.m;
    let place = m.globals[binding.global].place;
    let format = if let Form::Image(texture) = binding.form { texture.storage.and_then(format_name) } else { None };
    layout(w, binding, format.as_deref());
    w.put("uniform ");
    if let Form::Image(_) = binding.form {
        memory_qualifiers(w, m[place].marks);
        w.put(match (binding.is_read, binding.is_written) {
            (true, false) => "readonly ",
            (false, _) => "writeonly ",
            (true, true) => "",
        });
    }
    if w.language.cx.version().is_es() {
        w.put(if m[place].marks.contains(Marks::RELAXED) { "mediump " } else { "highp " });
    }
    match binding.form {
        Form::Sampler { texture, .. } => w.out.extend(texture_name(texture, "sampler")),
        Form::Image(texture) => w.out.extend(texture_name(texture, "image")),
        _ => w.ty(m.types.without_arrays(m.ty(place))),
    }
    w.put(" ");
    name_uniform(w, place, "resource");
    w.value_name(place);
    w.lengths(m.ty(place));
    w.put(";");
}

fn buffer(w: &mut W<'_, '_>, binding: &Binding, block: &Block) {
    let m = w.m;
    let Global { place, space, .. } = m.globals[binding.global];
    layout(w, binding, Some(block.layout.packing.name()));
    if space == Space::Storage {
        memory_qualifiers(w, m[place].marks);
        w.put(if binding.is_written { "buffer " } else { "readonly buffer " });
    } else {
        w.put("uniform ");
    }
    name_uniform(w, block.label, "Block");
    w.value_name(block.label);
    w.end_line(" {");
    if let Type::Struct(id) = m.types.without_arrays(m.ty(place)) {
        members(w, id, block);
        w.put("} ");
        let name = w.name_resource(Namespace::Module, place, "block");
        w.identifier(name);
        w.lengths(m.ty(place));
    } else {
        name_uniform(w, place, "words");
        w.put("    ");
        w.declarator(m.ty(place), |w| w.value_name(place));
        w.end_line(";");
        w.put("}");
    }
    w.put(";");
}

fn reference(w: &mut W<'_, '_>, Reference { pointee, block, alignment, marks }: &Reference) {
    w.out.extend(["layout(buffer_reference, ", block.layout.packing.name(), ", buffer_reference_align = "]);
    w.number(*alignment);
    w.put(") ");
    memory_qualifiers(w, *marks);
    w.put("buffer ");
    w.declare(Namespace::Module, block.label, "Reference");
    w.end_line(" {");
    members(w, *pointee, block);
    w.end_line("};");
    w.out.end_line();
}

fn members(w: &mut W<'_, '_>, id: StructId, block: &Block) {
    w.name_c_members(id);
    let (types, cx) = (&w.m.types, w.language.cx);
    for &Field { index, offset, gap_from, is_row_major } in &block.layout.fields {
        let ty = types.structs[id].members[index as usize].ty;
        // Mesa takes no offset on an array of unknown length.
        let is_endless = types.as_array(ty).is_some_and(|array| array.length == Length::Runtime);
        let has_offsets = cx.features.has(Feature::Offsets) && (cx.is_vulkan() || !is_endless);
        if let Some(start) = gap_from.filter(|_| !has_offsets) {
            padding(w, start, offset);
        }
        w.put("    ");
        if gap_from.is_some() && has_offsets {
            w.put(if is_row_major { "layout(row_major, offset = " } else { "layout(offset = " });
            w.number(offset);
            w.put(") ");
        } else if is_row_major {
            w.put("layout(row_major) ");
        }
        w.declarator(ty, |w| w.member_name(id, index));
        w.end_line(";");
    }
}

/// No name from the source starts with an underscore and a letter.
fn padding(w: &mut W<'_, '_>, mut start: u32, end: u32) {
    while start < end {
        let rows = if start.is_multiple_of(16) { (end - start) / 16 } else { 0 };
        w.put(if rows > 0 { "    uvec4 _padding" } else { "    uint _padding" });
        w.number(start);
        if rows > 1 {
            w.put("[");
            w.number(rows);
            w.put("]");
        }
        w.end_line(";");
        start += if rows > 0 { 16 * rows } else { 4 };
    }
}
