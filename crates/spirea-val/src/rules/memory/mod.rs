//! Pointers, variables and the instructions that reach memory through them.

pub(super) mod access;
pub(super) mod chain;
pub(super) mod logical;
pub(super) mod narrow;
pub(super) mod operands;
pub(super) mod pointer;
pub(super) mod stages;
pub(super) mod variable;
pub(super) mod variable_pointer;

pub(super) use logical::require_variable_pointers;

use spirea_spirv::Id;
use spirea_spirv::analysis::Type;

use crate::rules::prelude::*;

/// What `pointer` points to, as far as its type or the variable that it is says.
fn data_type<'v>(cx: &'v Context<'v>, pointer: Id) -> Type<'v> {
    cx.variable(pointer).map_or(cx.type_of(pointer).pointee(), |variable| variable.ty)
}

/// Whether it is an array of descriptors, whose elements do not lie beside one another.
fn is_block_array(cx: &Context<'_>, ty: Type<'_>) -> bool {
    ty.is_array() && cx.is_block(ty.without_arrays())
}
