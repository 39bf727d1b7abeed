//! Carries the types of loose uniforms from one stage's table of types to another's.

use crate::loose::{Field, Shape};
use crate::qualifiers::Qualifiers;
use crate::source::Span;
use crate::types::{Layout, Member, Scalar, Size, Struct, StructId, Type, Types};

pub(super) fn fields(types: &Types, id: StructId, layout: Layout) -> Vec<Field> {
    let field = |(member, &(offset, _)): (&Member, _)| Field {
        name: member.name.to_owned(),
        offset,
        shape: shape(types, member.ty, layout.of_member(member)),
    };
    types[id].members.iter().zip(types.place_members(id, layout)).map(field).collect()
}

fn shape(types: &Types, ty: Type, layout: Layout) -> Shape {
    let numbers = |scalar: Scalar, columns, rows| Shape::Numbers { scalar: scalar.name(), columns, rows };
    match ty {
        Type::Scalar(scalar) => numbers(scalar, 1, 1),
        Type::Vector(scalar, size) => numbers(scalar, 1, types.default_size(size)),
        Type::Matrix { scalar, columns, rows } => numbers(scalar, columns, rows.into()),
        Type::Array(id) => {
            // A specialized length may be 0 at its default, and still has room for one element.
            Shape::Array(Box::new(shape(types, types[id].element, layout)), types.default_size(types[id].size).max(1))
        }
        Type::Struct(id) => Shape::Struct(types[id].name.to_owned(), fields(types, id, layout)),
        // A stage that does not declare a reference only leaves room for it.
        _ => numbers(Scalar::U32, 1, 2),
    }
}

pub(super) fn members<'a>(types: &mut Types<'a>, fields: &'a [Field], span: Span) -> Vec<Member<'a>> {
    let member = |field: &'a Field| Member {
        name: &field.name,
        ty: type_of(types, &field.shape, span),
        qualifiers: Qualifiers::NONE,
        span,
    };
    fields.iter().map(member).collect()
}

fn type_of<'a>(types: &mut Types<'a>, shape: &'a Shape, span: Span) -> Type {
    match *shape {
        Shape::Numbers { scalar, columns, rows } => match Scalar::ALL.iter().find(|it| it.name() == scalar) {
            Some(&scalar) if columns == 1 => Type::vector(scalar, rows),
            Some(&scalar) => Type::Matrix { scalar, columns, rows: rows as u8 },
            None => Type::Error,
        },
        Shape::Array(ref element, length) => {
            let element = type_of(types, element, span);
            types.array_of(element, Size::new(length))
        }
        Shape::Struct(ref name, ref fields) => {
            let members = members(types, fields, span);
            Type::Struct(types.add_struct(Struct { name, members, block: None }))
        }
    }
}
