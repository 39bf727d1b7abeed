//! The types that the tables name most.

use crate::types::{Scalar, Type};

pub(crate) const VOID: Type = Type::Void;
pub(crate) const BOOL: Type = Type::BOOL;
pub(crate) const INT: Type = Type::INT;
pub(crate) const UINT: Type = Type::UINT;
pub(crate) const FLOAT: Type = Type::FLOAT;
pub(crate) const UINT64: Type = Type::Scalar(Scalar::U64);
pub(crate) const VEC2: Type = Type::vector(Scalar::F32, 2);
pub(crate) const VEC3: Type = Type::vector(Scalar::F32, 3);
pub(crate) const VEC4: Type = Type::vector(Scalar::F32, 4);
pub(crate) const IVEC2: Type = Type::vector(Scalar::I32, 2);
pub(crate) const IVEC3: Type = Type::vector(Scalar::I32, 3);
pub(crate) const UVEC2: Type = Type::vector(Scalar::U32, 2);
pub(crate) const UVEC3: Type = Type::vector(Scalar::U32, 3);
pub(crate) const UVEC4: Type = Type::vector(Scalar::U32, 4);
pub(crate) const MAT4X3: Type = Type::Matrix { scalar: Scalar::F32, columns: 4, rows: 3 };

// Each list has a type before those that it converts to, so that an exact match is offered first.
pub(crate) const FLOATS: &[Scalar] = &[Scalar::F16, Scalar::F32, Scalar::F64];
pub(crate) const FLOATS_TO_32: &[Scalar] = &[Scalar::F16, Scalar::F32];
pub(crate) const INTEGERS: &[Scalar] = run(Scalar::I8, Scalar::U64);
pub(crate) const NUMBERS: &[Scalar] = run(Scalar::I8, Scalar::F64);
pub(crate) const BOOL_AND_INTEGERS: &[Scalar] = run(Scalar::Bool, Scalar::U64);
pub(crate) const BOOL_AND_NUMBERS: &[Scalar] = run(Scalar::Bool, Scalar::F64);

const fn run(first: Scalar, last: Scalar) -> &'static [Scalar] {
    Scalar::ALL.split_at(last as usize + 1).0.split_at(first as usize).1
}
