//! Types, and the declarations of structs.

use spirea_back::resource::{Access, Resource};
use spirea_back::signature::Varying;
use spirea_ir::{Array, Dim, Length, Scalar, StructId, Texture, Type, Value};

use super::attributes::{attribute, varying_attributes};
use super::{MAX_ITEMS, Writer, check_count};

/// The name of a scalar, a vector or a matrix.
fn numeric_type(ty: Type) -> &'static str {
    macro_rules! names {
        ($scalar:literal, $suffix:literal: $($shape:literal)+) => {
            &[$scalar, concat!("atomic<", $scalar, ">"), $(concat!($shape, $suffix)),+]
        };
        ($scalar:literal, $suffix:literal) => {
            names!($scalar, $suffix: "vec2" "vec3" "vec4"
                "mat2x2" "mat2x3" "mat2x4" "mat3x2" "mat3x3" "mat3x4" "mat4x2" "mat4x3" "mat4x4")
        };
    }
    let names: &[&str; 14] = match ty.scalar() {
        Some(Scalar::F32) => names!("f32", "f"),
        Some(Scalar::F16) => names!("f16", "h"),
        Some(Scalar::I32) => names!("i32", "i"),
        Some(Scalar::U32) => names!("u32", "u"),
        _ => names!("bool", "<bool>"),
    };
    names[usize::from(match ty {
        Type::Atomic(_) => 1,
        Type::Vector(_, count) => count,
        Type::Matrix { columns, rows, .. } => 5 + 3 * (columns - 2) + (rows - 2),
        _ => 0,
    })]
}

pub(super) fn type_name(w: &mut Writer<'_, '_>, ty: Type) {
    match ty {
        Type::Array(id) => {
            let Array { element, length } = w.m.types.arrays[id];
            w.put("array<");
            type_name(w, element);
            if length != Length::Runtime {
                w.put(", ");
            }
            match length {
                Length::Fixed(count) | Length::Specialized { room: count, .. } => w.number(count),
                Length::Override(length) => w.primary(w.m.resolve(length)),
                Length::Runtime => {}
            }
            w.put(">");
        }
        Type::Struct(id) => {
            declare_struct(w, id, &[]);
            w.struct_name(id);
        }
        Type::Sampler { compares } => w.put(if compares { "sampler_comparison" } else { "sampler" }),
        _ => {
            w.language.uses_f16 |= ty.scalar() == Some(Scalar::F16);
            w.put(numeric_type(ty));
        }
    }
}

pub(super) fn texture_type(w: &mut Writer<'_, '_>, texture: Texture, resource: &Resource) {
    let when = |holds: bool, text| if holds { text } else { "" };
    let dim = match texture.dim {
        Dim::Dim1D => "1d",
        Dim::Dim3D => "3d",
        Dim::Cube => "cube",
        _ => "2d",
    };
    w.out.extend([
        "texture_",
        when(texture.storage.is_some(), "storage_"),
        when(texture.is_depth, "depth_"),
        when(texture.is_multisampled, "multisampled_"),
        dim,
        when(texture.is_arrayed, "_array"),
    ]);
    if let Some(format) = w.language.cx.format_of(resource) {
        let access = match resource.access {
            Access::Read => "read",
            Access::Write => "write",
            Access::ReadWrite => "read_write",
        };
        w.out.extend(["<", format.name(), ", ", access, ">"]);
    } else if !texture.is_depth {
        w.put("<");
        type_name(w, Type::Scalar(texture.texel));
        w.put(">");
    }
}

pub(super) fn typed(w: &mut Writer<'_, '_>, ty: Type) {
    w.put(": ");
    type_name(w, ty);
}

/// Declares a struct once. `varyings` has one for each member if the struct is what an entry point returns.
#[inline]
pub(super) fn declare_struct(w: &mut Writer<'_, '_>, id: StructId, varyings: &[Varying]) {
    if w.name_struct(id) {
        new_struct(w, id, varyings);
    }
}

fn new_struct(w: &mut Writer<'_, '_>, id: StructId, varyings: &[Varying]) {
    let declared = &w.m.types.structs[id];
    check_count(w, Value::NONE, declared.members.len(), MAX_ITEMS, "members of a struct");
    w.name_members(id, []);
    if declared.is_predeclared {
        return;
    }
    w.in_prelude(|w| {
        w.put("struct ");
        w.struct_name(id);
        w.end_line(" {");
        if declared.members.is_empty() {
            w.end_line("    empty: u32,");
        }
        for (index, member) in declared.members.iter().enumerate() {
            w.put("    ");
            varyings.get(index).into_iter().for_each(|varying| varying_attributes(w, varying));
            member.padded_size.into_iter().for_each(|size| attribute(w, "size", size));
            w.member_name(id, index as u32);
            w.put(": ");
            type_name(w, member.ty);
            w.end_line(",");
        }
        w.end_line("}");
        w.out.end_line();
    });
}
