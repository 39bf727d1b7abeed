//! Textures and their member functions.

use spirea_back::resource::Access;
use spirea_ir::{Dim, Image, Op, Texture, Type, Value};

use super::types::scalar_name;
use super::{Writer, places};
use crate::passes::images::Operands;

pub(super) fn texture_type(w: &mut Writer<'_, '_>, texture: Texture, access: Access) {
    let Texture { dim, is_arrayed, is_multisampled, is_depth, texel, storage } = texture;
    let shape = match dim {
        Dim::Dim3D => "3d",
        Dim::Cube => "cube",
        Dim::Buffer => "_buffer",
        _ if is_multisampled => "2d_ms",
        _ => "2d",
    };
    let access = match access {
        Access::Read if storage.is_none() => ">",
        Access::Read => ", access::read>",
        Access::Write => ", access::write>",
        Access::ReadWrite => ", access::read_write>",
    };
    let family = if is_depth { "depth" } else { "texture" };
    w.out.extend([family, shape, if is_arrayed { "_array<" } else { "<" }, scalar_name(texel), access]);
}

/// Writes each of `operands` that there is, after a comma.
fn more(w: &mut Writer<'_, '_>, operands: &[Value]) {
    for &operand in operands.iter().filter(|&&it| it != Value::NONE) {
        w.put(", ");
        w.expression(operand);
    }
}

/// Writes an option of a sample, if it has that.
fn option(w: &mut Writer<'_, '_>, name: &str, operands: &[Value]) {
    if operands[0] != Value::NONE {
        w.out.extend([", ", name]);
        w.arguments(operands.iter().copied());
    }
}

pub(super) fn call(w: &mut Writer<'_, '_>, op: Image, value: Value) {
    let m = w.m;
    let Operands { args, face, layer } = Operands::of(m, value);
    let (texture, sampler) = m.texture_and_sampler(args.image);
    let name = match op {
        Image::Load => "read",
        Image::Store => "write",
        Image::Gather => "gather",
        _ => "sample",
    };
    places::place(w, texture);
    let sparse = if matches!(m.ty(value), Type::Struct(_)) { ".sparse_" } else { "." };
    w.out.extend([sparse, name, if args.reference == Value::NONE { "(" } else { "_compare(" }]);
    if let Some(first) = sampler.get().or(args.texel.get()) {
        w.argument(first);
        w.put(", ");
    }
    w.expression(args.coordinate);
    more(w, &[face, layer, args.reference, args.sample]);
    if sampler == Value::NONE {
        more(w, &[args.level]);
        return w.put(")");
    }
    let dim = if let Type::Texture(texture) = m.ty(texture) { texture.dim } else { Dim::Dim2D };
    let gradient = match dim {
        Dim::Dim3D => "gradient3d",
        Dim::Cube => "gradientcube",
        _ => "gradient2d",
    };
    option(w, "bias", &[args.bias]);
    option(w, "level", &[args.level]);
    option(w, gradient, &[args.gradient_x, args.gradient_y]);
    option(w, "min_lod_clamp", &[args.min_level]);
    more(w, &[args.offset]);
    if let Op::Constant(component) = m.op(args.component) {
        w.put(if args.offset == Value::NONE && dim != Dim::Cube { ", int2(0), component::" } else { ", component::" });
        w.component(component as usize);
    }
    w.put(")");
}

/// The function is not `const`, so an element of an array is copied first.
pub(super) fn fence(w: &mut Writer<'_, '_>, texture: Value) {
    if let (Op::Access, Type::Texture(ty)) = (w.m.op(texture), w.m.ty(texture)) {
        texture_type(w, ty, Access::ReadWrite);
        w.arguments([texture]);
    } else {
        places::place(w, texture);
    }
    w.put(".fence()");
}

/// A texture's atomics take and give whole texels.
pub(super) fn atomic(w: &mut Writer<'_, '_>, name: &str, value: Value) {
    let m = w.m;
    let [texel, operand, expected] = m.first_args(value);
    let [texture, coordinate, layer] = m.first_args(texel);
    places::place(w, texture);
    w.out.extend([".", name, "("]);
    let whole_operand = |w: &mut Writer<'_, '_>| {
        w.ty(m.ty(texel).scalar().map_or(Type::Void, |it| it.times(4)));
        w.arguments([operand]);
    };
    let is_store = m.ty(value) == Type::Void;
    if is_store {
        whole_operand(w);
        w.put(", ");
    }
    w.expression(coordinate);
    more(w, &[layer]);
    if expected != Value::NONE {
        w.put(", &");
        w.value_name(expected);
    }
    if operand != Value::NONE && !is_store {
        w.put(", ");
        whole_operand(w);
    }
    w.put(if w.schedule.is_used(value) && expected == Value::NONE { ").x" } else { ")" });
}
