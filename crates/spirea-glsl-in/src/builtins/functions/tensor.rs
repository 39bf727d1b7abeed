//! `GL_NV_cooperative_matrix2`: tensor layouts and views, and the operations on matrices that call a function.

use spirea_spirv::grammar::Op::{self, *};

use crate::availability::{Availability, with};
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Form, Overload, Row, Rule, custom};
use crate::extensions::Extension::NV_cooperative_matrix2;
use crate::types::Tensor;

const MATRICES_2: Availability = with(&[NV_cooperative_matrix2]);

pub(super) const FUNCTIONS: &[Row] = &[
    ("createTensorLayoutNV", &[creating(CreateTensorLayoutNV)]),
    ("createTensorViewNV", &[creating(CreateTensorViewNV)]),
    ("setTensorLayoutBlockSizeNV", &[setting(TensorLayoutSetBlockSizeNV)]),
    ("setTensorLayoutDimensionNV", &[setting(TensorLayoutSetDimensionNV)]),
    ("setTensorLayoutStrideNV", &[setting(TensorLayoutSetStrideNV)]),
    ("setTensorLayoutClampValueNV", &[setting(TensorLayoutSetClampValueNV)]),
    ("sliceTensorLayoutNV", &[setting(TensorLayoutSliceNV)]),
    ("setTensorViewDimensionsNV", &[setting(TensorViewSetDimensionNV)]),
    ("setTensorViewStrideNV", &[setting(TensorViewSetStrideNV)]),
    ("setTensorViewClipNV", &[setting(TensorViewSetClipNV)]),
    ("coopMatLoadTensorNV", &[transferring(CooperativeMatrixLoadTensorNV)]),
    ("coopMatStoreTensorNV", &[transferring(CooperativeMatrixStoreTensorNV)]),
    ("coopMatReduceNV", &[mapping(CooperativeMatrixReduceEXT).checked(Rule::Reduction)]),
    ("coopMatPerElementNV", &[mapping(CooperativeMatrixPerElementOpEXT).checked(Rule::PerElement)]),
    ("coopMatTransposeNV", &[mapping(CooperativeMatrixTransposeNV).checked(Rule::Transposition)]),
];

/// The arguments are the parameters of the result's type, which the checker works out.
const fn creating(op: Op) -> Overload {
    custom(Form::AsGiven, Around(op, Recipe::NoOperands)).available(MATRICES_2)
}

const fn setting(op: Op) -> Overload {
    custom(Form::TensorSetter, Core(op)).available(MATRICES_2)
}

const fn transferring(op: Op) -> Overload {
    custom(Form::TensorTransfer, Around(op, Recipe::TensorTransfer)).available(MATRICES_2).checked(Rule::TensorTransfer)
}

/// A function that writes to its first argument what it makes of the matrix in its second.
const fn mapping(op: Op) -> Overload {
    custom(Form::MatrixMap, Around(op, Recipe::MatrixMap)).available(MATRICES_2)
}

impl Overload {
    /// What the function creates, if its arguments are the parameters of a tensor's type.
    pub(crate) fn created_tensor(&self) -> Option<Tensor> {
        match self.lowering {
            Around(CreateTensorLayoutNV, _) => Some(Tensor::Layout),
            Around(CreateTensorViewNV, _) => Some(Tensor::View),
            _ => None,
        }
    }

    /// Whether some of its arguments may be the names of functions.
    pub(crate) fn takes_functions(&self) -> bool {
        matches!(
            self.lowering,
            Around(CooperativeMatrixLoadTensorNV | CooperativeMatrixReduceEXT | CooperativeMatrixPerElementOpEXT, _)
        )
    }
}
