//! Comparing the shapes of numeric types, of which cooperative matrices and long vectors take theirs from ids.

use spirea_spirv::Id;
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{CooperativeMatrixUse, Op};

use super::Result;
use super::subject::Subject;

/// An operand of a cooperative matrix type, in the order that the type lists them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MatrixTrait {
    Scope = 1,
    Rows,
    Columns,
    Use,
}

impl MatrixTrait {
    fn name(self) -> &'static str {
        ["scope", "number of rows", "number of columns", "use"][self as usize - 1]
    }
}

impl Subject<'_> {
    /// It has the form and the size of `other`, whatever its scalars.
    #[inline]
    pub(crate) fn same_shape_as(self, other: Self) -> Result<Self> {
        if self.form() == Form::CooperativeMatrix || other.form() == Form::CooperativeMatrix {
            return self.same_matrix_size_as(other)?.same_trait_as(other, MatrixTrait::Use);
        }
        let is_same_kind = other.op() != Op::TypeVectorIdEXT || self.op() == other.op();
        self.like(other, is_same_kind, "the same kind of type as")?.same_count_as(other)
    }

    /// Both are cooperative matrices of one kind, scope and size.
    pub(crate) fn same_matrix_size_as(self, other: Self) -> Result<Self> {
        use MatrixTrait::*;
        self.like(other, self.op() == other.op(), "the same kind of type as")?;
        [Scope, Rows, Columns].into_iter().try_fold(self, |it, which| it.same_trait_as(other, which))
    }

    pub(crate) fn same_trait_as(self, other: Self, which: MatrixTrait) -> Result<Self> {
        self.trait_matches(which, other, which)
    }

    /// What a specialization constant sets matches anything.
    pub(crate) fn trait_matches(self, own: MatrixTrait, other: Self, theirs: MatrixTrait) -> Result<Self> {
        if self.matrix_trait(own).zip(other.matrix_trait(theirs)).is_none_or(|(a, b)| a == b) {
            return Ok(self);
        }
        let relation = match own == theirs {
            true => format!("the same {} as", own.name()),
            false => format!("a {} equal to the {} of", own.name(), theirs.name()),
        };
        self.like(other, false, &relation)
    }

    pub(crate) fn matrix_trait_id(self, which: MatrixTrait) -> Id {
        self.def().map_or(Id::NONE, |def| def.id(which as usize))
    }

    pub(crate) fn matrix_trait(self, which: MatrixTrait) -> Option<u32> {
        self.inst.cx.constant_u32(self.matrix_trait_id(which))
    }

    pub(crate) fn matrix_use(self) -> Option<CooperativeMatrixUse> {
        self.matrix_trait(MatrixTrait::Use).and_then(CooperativeMatrixUse::from_word)
    }
}
