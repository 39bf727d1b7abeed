//! Types and numbers.
//!
//! A column of a SPIR-V matrix is a row of the HLSL one, so that an index picks the same vector in both.

use std::fmt::Write;

use spirea_back::print::literals::float;
use spirea_back::print::names::Namespace;
use spirea_ir::{Kind, Module, Scalar, Space, StructId, Table, Texture, Type, Types};

use super::Writer;
use super::declarations::varying;
use crate::context::Context;
use crate::formats::{element, is_writable, normalization, shape};
use crate::packing::Padding;

pub(crate) fn scalar_name(scalar: Scalar) -> &'static str {
    let names = match scalar.kind {
        Kind::Bool => return "bool",
        Kind::Signed => ["int16_t", "int", "int64_t"],
        Kind::Unsigned => ["uint16_t", "uint", "uint64_t"],
        Kind::Float => ["float16_t", "float", "double"],
    };
    names[usize::from(scalar.bits / 32)]
}

#[inline]
fn put_scalar(w: &mut Writer<'_, '_>, scalar: Scalar) {
    // The usual name is copied without a call.
    if scalar == Scalar::F32 { w.put("float") } else { w.put(scalar_name(scalar)) }
}

pub(super) fn type_name(w: &mut Writer<'_, '_>, ty: Type) {
    match ty {
        Type::Scalar(scalar) => put_scalar(w, scalar),
        Type::Vector(scalar, count) => {
            put_scalar(w, scalar);
            w.out.push_ascii(b'0' + count);
        }
        Type::Matrix { scalar, columns, rows } => {
            put_scalar(w, scalar);
            [b'0' + columns, b'x', b'0' + rows].into_iter().for_each(|it| w.out.push_ascii(it));
        }
        Type::Array(_) => array_name(w, ty),
        Type::Texture(texture) | Type::Combined(texture) => texture_name(w, texture),
        Type::Sampler { compares } => w.put(if compares { "SamplerComparisonState" } else { "SamplerState" }),
        Type::AccelerationStructure => w.put("RaytracingAccelerationStructure"),
        Type::RayQuery => w.put("RayQuery<RAY_FLAG_NONE>"),
        Type::Void => w.put("void"),
        _ => unreachable!("the passes leave no {ty:?}"),
    }
}

fn texture_name(w: &mut Writer<'_, '_>, texture: Texture) {
    let access = if is_writable(texture) { "RW" } else { "" };
    w.out.extend([access, shape(texture).map_or("", |it| it.0), "<", normalization(texture)]);
    type_name(w, element(texture));
    w.put(">");
}

/// Only a name for an array's type can stand in a cast or before a function.
fn array_name(w: &mut Writer<'_, '_>, ty: Type) {
    let name = w.language.array_names.get(&ty).copied().unwrap_or_else(|| {
        let name = w.identifiers.names.add(Namespace::Module, b"Array", "");
        w.in_prelude(|w| {
            w.put("typedef ");
            w.declarator(ty, |w| w.identifier(name));
            w.end_line(";");
            w.out.end_line();
        });
        *w.language.array_names.entry(ty).or_insert(name)
    });
    w.identifier(name);
}

/// What a struct is declared for.
#[derive(Clone, Copy, Default)]
pub(super) enum Role {
    #[default]
    Plain,
    InConstantBuffer,
    /// Of the entry point with this index.
    Result(usize),
}

pub(super) fn roles(m: &Module, cx: &Context) -> Table<StructId, Role> {
    fn pack(types: &Types, ty: Type, roles: &mut Table<StructId, Role>) {
        if let Type::Struct(id) = types.without_arrays(ty)
            && let Role::Plain = std::mem::replace(&mut roles[id], Role::InConstantBuffer)
        {
            types.structs[id].members.iter().for_each(|member| pack(types, member.ty, roles));
        }
    }
    let mut roles = m.types.structs.small_table();
    for global in cx.resources.iter().map(|it| &m.globals[it.global]) {
        if matches!(global.space, Space::Uniform | Space::PushConstant) {
            pack(&m.types, m.ty(global.place), &mut roles);
        }
    }
    for (index, entry) in m.entry_points.iter().enumerate() {
        if let Type::Struct(id) = m.functions[entry.function].result {
            roles[id] = Role::Result(index);
        }
    }
    roles
}

pub(super) fn members(w: &mut Writer<'_, '_>, id: StructId) {
    match w.language.roles[id] {
        Role::Plain => w.c_members(id),
        Role::InConstantBuffer => packed_members(w, id),
        Role::Result(entry) => outputs(w, id, entry),
    }
}

fn outputs(w: &mut Writer<'_, '_>, id: StructId, entry: usize) {
    for (index, output) in (0..).zip(&w.language.cx.declared[entry].outputs) {
        w.put("    ");
        varying(w, output, (w.m.entry_points[entry].stage, Space::Output), |w| w.member_name(id, index));
        w.end_line(";");
    }
}

/// What goes before each member of a struct, with that member's index.
pub(super) fn padding(w: &mut Writer<'_, '_>, id: StructId) -> Vec<(u32, Padding)> {
    let may_have_some = w.language.cx.has_padding && matches!(w.language.roles[id], Role::InConstantBuffer);
    if may_have_some { w.language.packer.padding(&w.m.types, id) } else { Vec::new() }
}

fn packed_members(w: &mut Writer<'_, '_>, id: StructId) {
    let m = w.m;
    let mut padding = padding(w, id).into_iter().enumerate().peekable();
    for (index, member) in (0..).zip(&m.types.structs[id].members) {
        while let Some((number, (_, padding))) = padding.next_if(|it| it.1.0 == index) {
            // No other name starts with an underscore and a letter.
            _ = match padding {
                Padding::Short => write!(w.out, "    uint16_t _padding{number}"),
                Padding::Words(1) => write!(w.out, "    uint _padding{number}"),
                Padding::Words(count) => write!(w.out, "    uint{count} _padding{number}"),
                Padding::Rows(count) => write!(w.out, "    uint4 _padding{number}[{count}]"),
            };
            w.end_line(";");
        }
        w.put("    ");
        if let (Type::Matrix { .. }, Some(layout)) = (m.types.without_arrays(member.ty), &member.layout) {
            w.put(if layout.is_row_major { "column_major " } else { "row_major " });
        }
        w.declarator(member.ty, |w| w.member_name(id, index));
        w.end_line(";");
    }
}

/// A float has its suffix, since DXC computes with those that have none in 64 bits.
pub(super) fn scalar(w: &mut Writer<'_, '_>, scalar: Scalar, bits: u64) {
    let number = scalar.decode(bits);
    match (scalar.kind, scalar.bits) {
        (Kind::Bool, _) => w.put(if bits == 0 { "false" } else { "true" }),
        (Kind::Float, 32) if number == 0.0 || (number as f32).is_normal() => {
            float(&mut w.out, number as f32);
            w.put("f");
        }
        (Kind::Signed, 32) if bits != 1 << 31 => w.number(bits as i32),
        (Kind::Unsigned, 32)
            if bits < 0xff || bits.count_ones() > 2 && !(bits + 1).is_power_of_two() && bits < 1 << 24 =>
        {
            w.number(bits as u32);
            w.put("u");
        }
        (Kind::Unsigned, 32) if bits <= 0xffff && bits.is_power_of_two() => _ = write!(w.out, "{bits}u"),
        _ => rare_scalar(w, scalar, bits),
    }
}

#[cold]
fn rare_scalar(w: &mut Writer<'_, '_>, scalar: Scalar, bits: u64) {
    let (number, name) = (scalar.decode(bits), scalar_name(scalar));
    _ = match (scalar.kind, scalar.bits) {
        (Kind::Float, 16) if number.is_finite() => write!(w.out, "{name}({:?}f)", number as f32),
        (Kind::Float, 16) => write!(w.out, "asfloat16(uint16_t({bits:#x}))"),
        (Kind::Float, 32) => write!(w.out, "asfloat({bits:#x}u)"),
        (Kind::Float, _) if number.is_normal() || bits == 0 => write!(w.out, "{number:?}L"),
        (Kind::Float, _) => write!(w.out, "asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32),
        (_, 16) => write!(w.out, "{name}({number})"),
        (Kind::Unsigned, 32) => write!(w.out, "{bits:#x}u"),
        (_, 32) => write!(w.out, "int({bits:#x}u)"),
        (Kind::Unsigned, _) => write!(w.out, "{bits}ull"),
        _ if bits == 1 << 63 => write!(w.out, "{name}({bits:#x}ull)"),
        _ => write!(w.out, "{}ll", bits as i64),
    };
}
