//! Types, and the declarations of structs.

use spirea_back::print::names::{Identifier, Namespace};
use spirea_back::resource::{Access, Resource};
use spirea_back::signature::Varying;
use spirea_ir::{Array, Dim, Length, Scalar, StructId, Texture, Type, Value};

use super::{MAX_ITEMS, Writer};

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

impl Writer<'_> {
    pub(super) fn ty(&mut self, ty: Type) {
        match ty {
            Type::Array(id) => {
                let Array { element, length } = self.m.types.arrays[id];
                self.put("array<");
                self.ty(element);
                if length != Length::Runtime {
                    self.put(", ");
                }
                match length {
                    Length::Fixed(count) | Length::Specialized { room: count, .. } => self.number(count),
                    Length::Override(length) => self.primary(self.m.resolve(length)),
                    Length::Runtime => {}
                }
                self.put(">");
            }
            Type::Struct(id) => {
                let name = self.declared_struct(id).0;
                self.identifier(name);
            }
            Type::Sampler { compares } => self.put(if compares { "sampler_comparison" } else { "sampler" }),
            _ => {
                self.uses_f16 |= ty.scalar() == Some(Scalar::F16);
                self.put(numeric_type(ty));
            }
        }
    }

    pub(super) fn texture_type(&mut self, texture: Texture, resource: &Resource) {
        let when = |holds: bool, text| if holds { text } else { "" };
        let dim = match texture.dim {
            Dim::Dim1D => "1d",
            Dim::Dim3D => "3d",
            Dim::Cube => "cube",
            _ => "2d",
        };
        self.out.extend([
            "texture_",
            when(texture.storage.is_some(), "storage_"),
            when(texture.is_depth, "depth_"),
            when(texture.is_multisampled, "multisampled_"),
            dim,
            when(texture.is_arrayed, "_array"),
        ]);
        if let Some(format) = self.cx.format_of(resource) {
            let access = match resource.access {
                Access::Read => "read",
                Access::Write => "write",
                Access::ReadWrite => "read_write",
            };
            self.out.extend(["<", format.name(), ", ", access, ">"]);
        } else if !texture.is_depth {
            self.put("<");
            self.ty(Type::Scalar(texture.texel));
            self.put(">");
        }
    }

    pub(super) fn member_name(&mut self, id: StructId, index: u32) {
        let first = self.declared_struct(id).1;
        self.identifier(self.members[first + index as usize]);
    }

    #[inline]
    fn declared_struct(&mut self, id: StructId) -> (Identifier, usize) {
        if self.structs[id].0.is_none() {
            self.declare_struct(id, &[]);
        }
        self.structs[id]
    }

    /// `varyings` has one for each member if the struct is what an entry point returns.
    pub(super) fn declare_struct(&mut self, id: StructId, varyings: &[Varying]) {
        let m = self.m;
        let declared = &m.types.structs[id];
        let name = self.names.add(Namespace::Module, m.bytes(declared.name), "Data");
        let first = self.members.len();
        self.structs[id] = (name, first);
        self.check_count(Value::NONE, declared.members.len(), MAX_ITEMS, "members of a struct");
        self.names.start_struct();
        self.members
            .extend(declared.members.iter().map(|it| self.names.add(Namespace::Struct, m.bytes(it.name), "member")));
        if declared.is_predeclared {
            return;
        }
        self.in_prelude(|w| {
            w.put("struct ");
            w.identifier(name);
            w.end_line(" {");
            if declared.members.is_empty() {
                w.end_line("    empty: u32,");
            }
            for (index, member) in declared.members.iter().enumerate() {
                w.put("    ");
                varyings.get(index).into_iter().for_each(|varying| w.varying_attributes(varying));
                member.padded_size.into_iter().for_each(|size| w.attribute("size", size));
                w.identifier(w.members[first + index]);
                w.put(": ");
                w.ty(member.ty);
                w.end_line(",");
            }
            w.end_line("}");
            w.out.end_line();
        });
    }
}
