//! Cooperative matrices and vectors, and the tensor layouts and views that address them.

pub(super) mod arrays;
pub(super) mod matrix;
pub(super) mod memory;
pub(super) mod tensor;
pub(super) mod vector;

pub(super) use matrix::check_conversion;

use spirea_diagnostic::codes;
use spirea_spirv::Id;
use spirea_spirv::analysis::Type;
use spirea_spirv::grammar::Op;

use crate::rules::prelude::*;

codes! {
    /// A function that a cooperative matrix instruction calls for each element has the wrong signature.
    ///
    /// Such a function combines two components, maps one with its row and column, or decodes one from a block.
    COOPERATIVE_CALLBACK = "cooperative-callback";
}

fn khr_matrix(subject: Subject<'_>) -> Result<Subject<'_>> {
    subject.declared_by(&[Op::TypeCooperativeMatrixKHR])
}

/// The value of a 32-bit integer constant, unless it is specialized.
fn constant_word(operand: Subject<'_>) -> Result<Option<u32>> {
    Ok(operand.inst.cx.constant_u32(operand.is(I32)?.constant()?.value()))
}

/// A function that is the operand of an instruction.
#[derive(Clone, Copy)]
struct Callback<'v> {
    operand: Subject<'v>,
    signature: Type<'v>,
}

impl<'v> Callback<'v> {
    fn new(operand: Subject<'v>, parameters: usize) -> Result<Self> {
        let function = operand.result_of(&[Op::Function])?.source();
        let signature = operand.inst.cx.ty(function.map_or(Id::NONE, |function| function.id(1)));
        let callback = Self { operand, signature };
        callback.must(signature.members().len() == parameters, format_args!("take {parameters} parameters"))
    }

    fn must(self, holds: bool, wanted: impl std::fmt::Display) -> Result<Self> {
        let Self { operand, signature } = self;
        if holds {
            return Ok(self);
        }
        let message = format_args!("{operand} must {wanted}, but {} has the type {signature}", operand.value());
        Err(declared_here(error(operand, COOPERATIVE_CALLBACK, message), signature))
    }

    fn returns(self, ty: Type<'v>) -> Result<Self> {
        self.must(self.signature.element() == ty, format_args!("return {ty}"))
    }

    fn takes(self, index: u32, ty: Type<'v>) -> Result<Self> {
        self.must(self.signature.member(index) == ty, format_args!("take {ty} as parameter {}", index + 1))
    }

    fn takes_any(self, index: u32, pattern: Pattern) -> Result<Self> {
        self.must(
            pattern.matches(self.signature.member(index)),
            format_args!("take {pattern} as parameter {}", index + 1),
        )
    }
}
