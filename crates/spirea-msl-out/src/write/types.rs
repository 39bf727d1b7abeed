//! Types, and what is declared with them.

use spirea_back::print::literals::is_table;
use spirea_back::print::names::Identifier;
use spirea_ir::{Kind, Length, Marks, Member, Op, Scalar, StructId, Type, Value};

use super::Writer;

pub(super) fn scalar_name(Scalar { kind, bits }: Scalar) -> &'static str {
    match (kind, bits) {
        (Kind::Bool, _) => "bool",
        (Kind::Float, 16) => "half",
        (Kind::Float, _) => "float",
        (Kind::Signed, 8) => "char",
        (Kind::Signed, 16) => "short",
        (Kind::Signed, 32) => "int",
        (Kind::Signed, _) => "long",
        (Kind::Unsigned, 8) => "uchar",
        (Kind::Unsigned, 16) => "ushort",
        (Kind::Unsigned, 32) => "uint",
        (Kind::Unsigned, _) => "ulong",
    }
}

/// The name of a scalar or a vector.
pub(crate) fn number_type(ty: Type) -> String {
    let size = ["", "2", "3", "4"][ty.components() as usize - 1];
    [ty.scalar().map_or("", scalar_name), size].concat()
}

pub(super) fn ty(w: &mut Writer<'_, '_>, ty: Type) {
    match ty {
        Type::Void => w.put("void"),
        Type::Scalar(scalar) => w.put(scalar_name(scalar)),
        Type::Vector(scalar, count) => {
            w.put(scalar_name(scalar));
            w.number(count);
        }
        Type::Packed(..) => {
            w.put("packed_");
            w.ty(ty.held());
        }
        Type::Matrix { scalar, columns, rows } => {
            w.ty(scalar.times(columns.into()));
            w.put("x");
            w.number(rows);
        }
        Type::Array(_) => {
            w.put("array<");
            w.ty(w.m.types.part(ty, 0));
            w.put(", ");
            w.number(w.m.types.part_count(ty).unwrap_or(1));
            w.put(">");
        }
        Type::Address => w.put("ulong"),
        Type::Sampler { .. } => w.put("sampler"),
        Type::AccelerationStructure => w.put("raytracing::instance_acceleration_structure"),
        Type::RayQuery => w.put("raytracing::intersection_query<raytracing::instancing, raytracing::triangle_data>"),
        Type::Struct(_) | Type::Atomic(_) | Type::Texture(_) | Type::Combined(_) => {
            unreachable!("{ty:?} is lowered, or written with its resource")
        }
    }
}

/// Writes ` [[name(number)]]`.
pub(super) fn attribute(w: &mut Writer<'_, '_>, name: &str, number: u32) {
    w.out.extend([" [[", name, "("]);
    w.number(number);
    w.put(")]]");
}

pub(super) fn declarator(w: &mut Writer<'_, '_>, value: Value, name: Identifier) {
    let m = w.m;
    match (m.op(value), m.ty(value)) {
        (Op::Reference, ty) => {
            w.put("thread ");
            w.ty(ty);
            w.put("&");
        }
        // Another name for a table needs no copy of it.
        (Op::Let, ty) if m.op(m.arg(value, 0)).is_literal() && is_table(m, ty) => {
            w.put("constant ");
            w.ty(ty);
            w.put("&");
        }
        (Op::Image(_), ty @ Type::Struct(_)) => {
            w.put("sparse_color<");
            w.ty(m.types.part(ty, 0));
            w.put(">");
        }
        (Op::Local, Type::BOOL) if m[value].marks.contains(Marks::VOLATILE) => w.put("volatile bool"),
        (_, ty) => w.ty(ty),
    }
    w.put(" ");
    w.identifier(name);
}

/// In SPIR-V a variable that is read too early has some value. In C++ the whole program is then undefined.
pub(super) fn first_value(w: &mut Writer<'_, '_>, variable: Value) {
    if w.m.types.without_arrays(w.m.ty(variable)) != Type::RayQuery {
        w.put(" = {}");
    }
}

/// The bytes that must be declared after `member`.
pub(super) fn padding(w: &mut Writer<'_, '_>, member: &Member) -> u32 {
    member.padded_size.map_or(0, |padded| padded - w.language.sizes.of(w.m, member.ty).size as u32)
}

pub(super) fn members(w: &mut Writer<'_, '_>, id: StructId) {
    let m = w.m;
    for (index, member) in (0..).zip(&m.types.structs[id].members) {
        let endless = m.types.as_array(member.ty).filter(|array| array.length == Length::Runtime);
        w.put("    ");
        w.ty(endless.map_or(member.ty, |array| array.element));
        w.put(" ");
        w.member_name(id, index);
        w.end_line(if endless.is_some() { "[1];" } else { ";" });
        let bytes = padding(w, member);
        if bytes > 0 {
            // No name from the source starts in this way.
            w.put("    char _pad");
            w.number(index);
            w.put("[");
            w.number(bytes);
            w.end_line("];");
        }
    }
}
