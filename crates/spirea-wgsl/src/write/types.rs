//! Types, and the declarations of structs.

use super::*;
use crate::context::{Access, Resource, Varying};

/// Writes a scalar, a vector or a matrix.
pub(crate) fn numeric_type(out: &mut String, ty: Type) {
    let (name, suffix) = match ty.scalar() {
        Some(Scalar::F32) => ("f32", "f"),
        Some(Scalar::F16) => ("f16", "h"),
        Some(Scalar::I32) => ("i32", "i"),
        Some(Scalar::U32) => ("u32", "u"),
        _ => ("bool", "<bool>"),
    };
    let size = |count: u8| &"01234"[usize::from(count)..][..1];
    match ty {
        Type::Vector(_, count) => out.extend(["vec", size(count), suffix]),
        Type::Matrix { columns, rows, .. } => out.extend(["mat", size(columns), "x", size(rows), suffix]),
        Type::Atomic(_) => out.extend(["atomic<", name, ">"]),
        _ => out.push_str(name),
    }
}

impl Access {
    pub(super) fn name(self) -> &'static str {
        ["read", "write", "read_write"][self as usize]
    }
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
                    Length::Fixed(count) => self.number(count),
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
                numeric_type(&mut self.out, ty);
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
        if let Some(format) = resource.format {
            self.out.extend(["<", format.name(), ", ", resource.access.name(), ">"]);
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
        let (name, first) = (self.names.add(Namespace::Module, m.text(declared.name), "Data"), self.members.len());
        self.structs[id] = (name, first);
        self.names.clear(Namespace::Struct);
        self.members
            .extend(declared.members.iter().map(|it| self.names.add(Namespace::Struct, m.text(it.name), "member")));
        if declared.is_predeclared {
            return;
        }
        self.in_prelude(|w| {
            w.put("struct ");
            w.identifier(name);
            w.put(if declared.members.is_empty() { " {\n    empty: u32,\n" } else { " {\n" });
            for (index, member) in declared.members.iter().enumerate() {
                w.put("    ");
                varyings.get(index).into_iter().for_each(|varying| w.varying_attributes(varying));
                member.padded_size.into_iter().for_each(|size| w.attribute("size", size));
                w.identifier(w.members[first + index]);
                w.put(": ");
                w.ty(member.ty);
                w.put(",\n");
            }
            w.put("}\n\n");
        });
    }
}
