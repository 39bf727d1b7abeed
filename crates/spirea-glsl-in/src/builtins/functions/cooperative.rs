//! Loading, storing and multiplying cooperative matrices.

use spirea_spirv::grammar::Op;

use crate::availability::{Availability, with};
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Form, Overload, Row, Rule, custom};
use crate::extensions::Extension::KHR_cooperative_matrix;

const MATRICES: Availability = with(&[KHR_cooperative_matrix]);

pub(super) const FUNCTIONS: &[Row] = &[
    ("coopMatLoad", &[transferring(Op::CooperativeMatrixLoadKHR)]),
    ("coopMatStore", &[transferring(Op::CooperativeMatrixStoreKHR)]),
    (
        "coopMatMulAdd",
        &[custom(Form::MatrixProduct, Around(Op::CooperativeMatrixMulAddKHR, Recipe::MultiplyAdd))
            .available(MATRICES)
            .checked(Rule::MatrixProduct)],
    ),
];

const fn transferring(op: Op) -> Overload {
    custom(Form::MatrixTransfer, Around(op, Recipe::MatrixTransfer)).available(MATRICES).checked(Rule::MatrixTransfer)
}
