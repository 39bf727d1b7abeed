//! The types that the tables name most.

use crate::types::{Scalar, Type};

pub(super) const VOID: Type = Type::Void;
pub(super) const BOOL: Type = Type::BOOL;
pub(super) const INT: Type = Type::INT;
pub(super) const UINT: Type = Type::UINT;
pub(super) const FLOAT: Type = Type::FLOAT;
pub(super) const UINT64: Type = Type::Scalar(Scalar::U64);
pub(super) const VEC2: Type = Type::vector(Scalar::F32, 2);
pub(super) const VEC3: Type = Type::vector(Scalar::F32, 3);
pub(super) const VEC4: Type = Type::vector(Scalar::F32, 4);
pub(super) const IVEC2: Type = Type::vector(Scalar::I32, 2);
pub(super) const IVEC3: Type = Type::vector(Scalar::I32, 3);
pub(super) const UVEC2: Type = Type::vector(Scalar::U32, 2);
pub(super) const UVEC3: Type = Type::vector(Scalar::U32, 3);
pub(super) const UVEC4: Type = Type::vector(Scalar::U32, 4);
pub(super) const MAT4X3: Type = Type::Matrix { scalar: Scalar::F32, columns: 4, rows: 3 };

// Each list has a type before those that it converts to, so that an exact match is offered first.
pub(super) const FLOATS: &[Scalar] = &[Scalar::F16, Scalar::F32, Scalar::F64];
pub(super) const FLOATS_TO_32: &[Scalar] = &[Scalar::F16, Scalar::F32];
pub(super) const INTEGERS: &[Scalar] = run(Scalar::I8, Scalar::U64);
pub(super) const NUMBERS: &[Scalar] = run(Scalar::I8, Scalar::F64);
pub(super) const BOOL_AND_INTEGERS: &[Scalar] = run(Scalar::Bool, Scalar::U64);
pub(super) const BOOL_AND_NUMBERS: &[Scalar] = run(Scalar::Bool, Scalar::F64);

const fn run(first: Scalar, last: Scalar) -> &'static [Scalar] {
    Scalar::ALL.split_at(last as usize + 1).0.split_at(first as usize).1
}
