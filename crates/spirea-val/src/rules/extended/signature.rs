//! The types that an extended instruction takes and gives, as data.

use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{AddressingModel, Op, StorageClass};

use crate::rules::environment::ADDRESSING_MODEL;
use crate::rules::prelude::*;

/// The position of an extended instruction's first own operand, after the set and the opcode.
pub(super) const FIRST: usize = 2;

pub(super) struct Signature {
    pub result: Param,
    /// The last stands for all that follow.
    pub params: &'static [Param],
}

/// What the result type or an operand must be.
#[derive(Clone, Copy)]
pub(super) enum Param {
    Any,
    /// Not an id.
    Literal,
    Void,
    Is(Pattern),
    /// The result's type.
    Same,
    /// The first operand's type.
    LikeFirst,
    /// With as many components as the result.
    PerComponent(Pattern),
    /// With as many components as the result, each as wide.
    Shaped(Pattern),
    /// With the result's type of scalar.
    SameScalar(Pattern),
    /// A scalar, or a vector of one of these lengths.
    Lengths(&'static [u32], &'static Param),
    /// An integer as wide as a pointer.
    Size,
    /// A typed pointer into any storage class.
    TypedPointer(&'static Param),
    /// A pointer, perhaps untyped, into one of these storage classes.
    Pointer(&'static [StorageClass], &'static Param),
    /// A rule of its own, which is given the subject and the result type.
    Custom(for<'v> fn(Subject<'v>, Subject<'v>) -> Result),
}

/// `signature!(A, B => R)` takes `A` and `B`, and gives `R`.
macro_rules! signature {
    ($($param:expr),+ => $result:expr) => {
        const { &Signature { params: &[$($param),+], result: $result } }
    };
}
pub(super) use signature;

impl Signature {
    pub(super) fn check<'v>(&self, inst: &'v Inst<'v>) -> Result {
        let result = has_plain_floats(inst.result_type())?;
        self.result.check(result, result)?;
        for (number, operand) in inst.operands_from(FIRST).enumerate() {
            match self.params[number.min(self.params.len() - 1)] {
                Param::Same => operand.same_type_as(result).done()?,
                Param::Literal => {}
                param => param.check(operand, result).and_then(|()| has_plain_floats(operand).done())?,
            }
        }
        Ok(())
    }
}

/// Floats of other encodings are only for storing and converting.
fn has_plain_floats(subject: Subject<'_>) -> Result<Subject<'_>> {
    subject.must(subject.encoding().is_none(), "use only the floats of IEEE 754")
}

impl Param {
    fn check<'v>(self, subject: Subject<'v>, result: Subject<'v>) -> Result {
        match self {
            Self::Any | Self::Literal => Ok(()),
            Self::Void => subject.must(subject.form() == Form::Void, "be void").done(),
            Self::Is(pattern) => subject.is(pattern).done(),
            Self::Same => subject.same_type_as(result).done(),
            Self::LikeFirst => subject.same_type_as(subject.inst.operand(FIRST)).done(),
            Self::PerComponent(pattern) => subject.is(pattern)?.same_count_as(result).done(),
            Self::Shaped(pattern) => subject.is(pattern)?.same_count_as(result)?.same_width_as(result).done(),
            Self::SameScalar(pattern) => subject.is(pattern)?.same_scalar_as(result).done(),
            Self::Lengths(lengths, param) => {
                param.check(subject, result)?;
                let holds = subject.form() == Form::Scalar || lengths.contains(&subject.count());
                subject.must(holds, format_args!("have {} components", any_of(lengths))).done()
            }
            Self::Size => subject.is(INT.bits(pointer_width(subject.inst)?)).done(),
            Self::TypedPointer(pointee) => pointee.check(subject.pointer()?.pointee(), result),
            Self::Pointer(classes, pointee) => {
                let is_untyped = subject.pointer()?.pointer_in(classes)?.op() == Op::TypeUntypedPointerKHR;
                if is_untyped { Ok(()) } else { pointee.check(subject.pointee(), result) }
            }
            Self::Custom(rule) => rule(subject, result),
        }
    }
}

fn pointer_width(inst: &Inst<'_>) -> Result<u8> {
    match inst.cx.features.addressing_model {
        Some(AddressingModel::Physical32) => Ok(32),
        Some(AddressingModel::Physical64 | AddressingModel::PhysicalStorageBuffer64) => Ok(64),
        _ => Err(error(inst, ADDRESSING_MODEL, format_args!("`{}` needs a physical addressing model", inst.name()))),
    }
}

pub(super) const FLOATS: Pattern = FLOAT.or_vector();
pub(super) const INTS: Pattern = INT.or_vector();
pub(super) const I32S: Pattern = I32.or_vector();
