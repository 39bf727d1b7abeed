//! The vocabulary that every file of rules imports. Names from other crates are imported where they are used.

pub(super) use crate::context::Context;
pub(super) use crate::errors::Errors;
pub(super) use crate::vocabulary::decorated::without_outer_array;
pub(super) use crate::vocabulary::pattern::{ANY_SCALAR, BOOL, F32, FLOAT, I32, INT, NUMBER, Pattern, U32, UINT};
pub(super) use crate::vocabulary::shape::MatrixTrait;
pub(super) use crate::vocabulary::subject::{OPERAND_KIND, RESULT_TYPE, Subject, WRONG_STAGE};
pub(super) use crate::vocabulary::undeclared::needs;
pub(super) use crate::vocabulary::{
    Done, Inst, Refine, Result, Rule, UseRule, any_of, counted, declared_here, ensure, error, has_id_parameters, names,
    one_of,
};
