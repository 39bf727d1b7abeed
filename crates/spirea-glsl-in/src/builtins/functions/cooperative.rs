//! Loading, storing and multiplying cooperative matrices and vectors.

use spirea_spirv::grammar::Op;

use crate::availability::{Availability, with};
use crate::builtins::lowering::Lowering::Around;
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Form, Overload, Row, Rule, custom};
use crate::extensions::Extension::*;

const MATRICES: Availability = with(&[KHR_cooperative_matrix]);

const NV_MATRICES: Availability = with(&[NV_cooperative_matrix]);
const VECTORS: Availability = with(&[NV_cooperative_vector]);

pub(super) const FUNCTIONS: &[Row] = &[
    ("coopMatLoad", &[transferring(Op::CooperativeMatrixLoadKHR).available(MATRICES)]),
    ("coopMatStore", &[transferring(Op::CooperativeMatrixStoreKHR).available(MATRICES)]),
    ("coopMatMulAdd", &[multiplying(Op::CooperativeMatrixMulAddKHR).available(MATRICES)]),
    ("coopMatLoadNV", &[transferring(Op::CooperativeMatrixLoadNV).available(NV_MATRICES)]),
    ("coopMatStoreNV", &[transferring(Op::CooperativeMatrixStoreNV).available(NV_MATRICES)]),
    ("coopMatMulAddNV", &[multiplying(Op::CooperativeMatrixMulAddNV).available(NV_MATRICES)]),
    ("bitcastQCOM", &[converting(Op::BitCastArrayQCOM)]),
    ("extractSubArrayQCOM", &[converting(Op::ExtractSubArrayQCOM)]),
    ("vectorToCoopmatQCOM", &[converting(Op::CompositeConstructCoopMatQCOM)]),
    ("coopmatToVectorQCOM", &[converting(Op::CompositeExtractCoopMatQCOM)]),
    ("coopVecLoadNV", &[on_vectors(Op::CooperativeVectorLoadNV)]),
    ("coopVecStoreNV", &[on_vectors(Op::CooperativeVectorStoreNV)]),
    ("coopVecMatMulNV", &[on_vectors(Op::CooperativeVectorMatrixMulNV)]),
    ("coopVecMatMulAddNV", &[on_vectors(Op::CooperativeVectorMatrixMulAddNV)]),
    ("coopVecOuterProductAccumulateNV", &[on_vectors(Op::CooperativeVectorOuterProductAccumulateNV)]),
    ("coopVecReduceSumAccumulateNV", &[on_vectors(Op::CooperativeVectorReduceSumAccumulateNV)]),
];

const fn transferring(op: Op) -> Overload {
    custom(Form::MatrixTransfer, Around(op, Recipe::MatrixTransfer)).checked(Rule::MatrixTransfer)
}

const fn multiplying(op: Op) -> Overload {
    custom(Form::MatrixProduct, Around(op, Recipe::MultiplyAdd)).checked(Rule::MatrixProduct)
}

const fn converting(op: Op) -> Overload {
    custom(Form::ArrayConversion, Around(op, Recipe::IntoLast))
        .available(with(&[QCOM_cooperative_matrix_conversion]))
        .checked(Rule::ArrayConversion)
}

const fn on_vectors(op: Op) -> Overload {
    custom(Form::OnVectors, Around(op, Recipe::OnVectors)).available(VECTORS).checked(Rule::OnVectors)
}

/// What a parameter of a function on cooperative vectors is for. Where the function multiplies no matrix, SPIR-V has
/// the operands in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Result,
    Memory,
    Offset,
    Input,
    Layout,
    Interpretation,
    Rows,
    Columns,
    Transpose,
    Stride,
}

pub(crate) fn roles(op: Op) -> &'static [Role] {
    use Role::*;
    match op {
        Op::CooperativeVectorLoadNV => &[Result, Memory, Offset],
        Op::CooperativeVectorMatrixMulNV => {
            &[Result, Input, Interpretation, Memory, Offset, Interpretation, Rows, Columns, Layout, Transpose, Stride]
        }
        Op::CooperativeVectorMatrixMulAddNV => &[
            Result,
            Input,
            Interpretation,
            Memory,
            Offset,
            Interpretation,
            Memory,
            Offset,
            Interpretation,
            Rows,
            Columns,
            Layout,
            Transpose,
            Stride,
        ],
        Op::CooperativeVectorOuterProductAccumulateNV => {
            &[Input, Input, Memory, Offset, Stride, Layout, Interpretation]
        }
        _ => &[Input, Memory, Offset],
    }
}
