//! The forms that a buffer of raw bytes can have in the IR.
//!
//! One that is addressed by the byte is a struct with a *view* for each width of access: an array whose index is an
//! offset in bytes. So its accesses stay loads, stores and atomics, and a target's writer spells them as calls.

use spirea_ir::{Kind, Length, Member, Module, Name, Scalar, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// An array of words, or of rows of four, that is accessed a word at a time.
    Words,
    /// An array of rows, where one load gives a vector that lies in one row.
    Rows,
    /// A struct of views, of which that of 16 bits is used only if the target `has_shorts`.
    Bytes { has_shorts: bool },
}

const VIEWS: [Type; 6] = [
    Type::U32,
    Scalar::U32.times(2),
    Scalar::U32.times(3),
    Scalar::U32.times(4),
    Type::Scalar(Scalar { kind: Kind::Unsigned, bits: 16 }),
    Type::Scalar(Scalar { kind: Kind::Unsigned, bits: 64 }),
];

pub(super) fn bytes_type(m: &mut Module) -> Type {
    let views = VIEWS.map(|view| Member::new(Name::NONE, m.types.array(view, Length::Runtime)));
    m.types.add_struct(Name::NONE, views.into())
}

pub(super) fn place(m: &mut Module, buffer: Value, ty: Type, offset: Value) -> Value {
    let view = m.u32(VIEWS.iter().position(|&it| it == ty).unwrap_or(0) as u32);
    m.access(buffer, &[view, offset])
}

/// A place in a buffer of bytes.
#[derive(Clone, Copy)]
pub struct Address {
    pub variable: Value,
    /// Which of an array of buffers, or [`Value::NONE`].
    pub element: Value,
    pub offset: Value,
}

impl Address {
    pub fn of(m: &Module, place: Value) -> Self {
        let mut backwards = m.path(place).rev().step_by(2);
        let offset = backwards.next().unwrap_or_default();
        Self { variable: m.root(place), element: backwards.next().unwrap_or_default(), offset }
    }
}
