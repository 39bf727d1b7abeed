//! Cooperative matrix types, and computing with them.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::{EntryPoint, Form, Scalar};
use spirea_spirv::grammar::{
    Capability, CooperativeMatrixReduce, CooperativeMatrixUse, Decoration, ExecutionMode, FPEncoding, Op, Scope,
};

use super::{Callback, khr_matrix};
use crate::rules::prelude::*;

use CooperativeMatrixUse::MatrixAKHR;
use CooperativeMatrixUse::MatrixAccumulatorKHR;
use CooperativeMatrixUse::MatrixBKHR;
use MatrixTrait::Columns;
use MatrixTrait::Rows;
use MatrixTrait::Use;

codes! {
    /// A cooperative matrix type has a scope that the module cannot use.
    ///
    /// The scope is `Subgroup` or `Workgroup`, and the second needs the workgroup's size to be declared first.
    COOPERATIVE_MATRIX_TYPE = "cooperative-matrix-type";
    /// A cooperative matrix has the wrong use for its place in an instruction.
    ///
    /// A product takes an A, a B and an accumulator. A conversion goes between an accumulator and one of the other two,
    /// and only with `CooperativeMatrixConversionsEXT` toward the accumulator.
    COOPERATIVE_MATRIX_USE = "cooperative-matrix-use";
    /// A reduction of a cooperative matrix is not over rows, columns, both, or squares of 2 by 2.
    COOPERATIVE_MATRIX_REDUCE = "cooperative-matrix-reduce";
}

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV => matrix_type,
        CooperativeMatrixLengthKHR => |inst| length(inst, TypeCooperativeMatrixKHR),
        CooperativeMatrixLengthNV => |inst| length(inst, TypeCooperativeMatrixNV),
        CooperativeMatrixMulAddKHR => |inst| multiply_add(inst, TypeCooperativeMatrixKHR),
        CooperativeMatrixMulAddNV => |inst| multiply_add(inst, TypeCooperativeMatrixNV),
        CooperativeMatrixGetCoordinateEXT => |inst| {
            inst.result_type().is(I32.vector(2))?;
            khr_matrix(inst.operand(0))?;
            inst.operand(1).is(I32).done()
        },
        CooperativeMatrixConvertUseEXT => |inst| {
            let (result, matrix) = same_components(inst)?;
            let to = result.matrix_use();
            let from = matrix.matrix_use();
            let differs = result.matrix_trait_id(Use) != matrix.matrix_trait_id(Use) && (to != from || to.is_none());
            matrix.like(result, differs, "a different use from").code(COOPERATIVE_MATRIX_USE)?;
            check_conversion(result, matrix)
        },
        CooperativeMatrixTransposeNV => |inst| {
            let (result, matrix) = same_components(inst)?;
            transposed(used_as(result, &[MatrixBKHR])?, matrix)
        },
        CooperativeMatrixReduceEXT => reduce,
        CooperativeMatrixPerElementOpEXT => per_element,
        _ => return None,
    })
}

fn matrix_type<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let component = inst.type_operand(0)?.is(NUMBER)?;
    inst.operands_from(1).try_for_each(|operand| operand.is(INT)?.constant().done())?;
    let needed = match component.encoding() {
        Some(FPEncoding::BFloat16KHR) => Some(Capability::BFloat16CooperativeMatrixKHR),
        Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT) => Some(Capability::Float8CooperativeMatrixEXT),
        _ => None,
    };
    if let Some(needed) = needed {
        needs(cx, component, format_args!("a cooperative matrix of {}", component.ty), &[needed])?;
    }
    let Some(scope) = cx.constant_u32(inst.id(1)) else { return Ok(()) };
    let is_workgroup = scope == Scope::Workgroup.word();
    ensure!(is_workgroup || scope == Scope::Subgroup.word(), inst.place_of(1), COOPERATIVE_MATRIX_TYPE,
        "a cooperative matrix is spread over a Subgroup or a Workgroup, but the scope {} is neither", inst.id(1);
        .vuid("StandaloneSpirv-Scope-12243"));
    if is_workgroup { cx.entry_points.iter().try_for_each(|entry| sized_before(inst, entry)) } else { Ok(()) }
}

fn sized_before(inst: &Inst<'_>, entry: &EntryPoint) -> Result {
    let cx = inst.cx;
    let is_known = match entry.mode(cx.module(), ExecutionMode::LocalSizeId) {
        Some(mode) => mode.ids_from(2).all(|size| cx.def_index(size) < Some(inst.index())),
        None => entry.has_mode(ExecutionMode::LocalSize),
    };
    ensure!(is_known, inst.place_of(1), COOPERATIVE_MATRIX_TYPE,
        "a cooperative matrix with the Workgroup scope must come after the size of the workgroup";
        .related(cx.inst(entry.instruction), "the entry point"));
    Ok(())
}

fn length<'v>(inst: &'v Inst<'v>, kind: Op) -> Result {
    inst.result_type().is(U32)?;
    inst.type_operand(0)?.declared_by(&[kind]).done()
}

fn used_as<'v>(matrix: Subject<'v>, uses: &[CooperativeMatrixUse]) -> Result<Subject<'v>> {
    let holds = matrix.matrix_trait(Use).is_none_or(|word| uses.iter().any(|it| it.word() == word));
    matrix.must(holds, format_args!("have the use {}", any_of(uses))).code(COOPERATIVE_MATRIX_USE)
}

fn multiply_add<'v>(inst: &'v Inst<'v>, kind: Op) -> Result {
    let matrix = |position, role| used_as(inst.operand(position).declared_by(&[kind])?, &[role]);
    let a = matrix(0, MatrixAKHR)?;
    let b = matrix(1, MatrixBKHR)?;
    let c = matrix(2, MatrixAccumulatorKHR)?;
    let result = inst.result_type().declared_by(&[kind])?;
    b.same_trait_as(a, MatrixTrait::Scope)?.trait_matches(Rows, a, Columns)?;
    for sum in [c, result] {
        sum.same_trait_as(a, MatrixTrait::Scope)?.same_trait_as(b, MatrixTrait::Scope)?;
        sum.same_trait_as(a, Rows)?.same_trait_as(b, Columns)?;
    }
    c.same_matrix_size_as(result).done()
}

/// The result type and the first operand, whose components differ at most in signedness.
fn same_components<'v>(inst: &'v Inst<'v>) -> Result<(Subject<'v>, Subject<'v>)> {
    let (result, matrix) = (khr_matrix(inst.result_type())?, khr_matrix(inst.operand(0))?);
    let are_integers = result.scalar() == Scalar::Int && matrix.scalar() == Scalar::Int;
    Ok((result, if are_integers { matrix.same_width_as(result) } else { matrix.same_scalar_as(result) }?))
}

/// The shape and the use that any conversion to the cooperative matrix `result` must start from.
pub(in crate::rules) fn check_conversion<'v>(result: Subject<'v>, matrix: Subject<'v>) -> Result {
    let inst = result.inst;
    let cx = result.inst.cx;
    if cx.decorations.has(inst.result(), Decoration::CooperativeMatrixTransposeEXT) {
        return transposed(used_as(result, &[MatrixAKHR, MatrixBKHR])?, khr_matrix(matrix)?);
    }
    matrix.same_matrix_size_as(result)?;
    let goes_both_ways = cx.has(Capability::CooperativeMatrixConversionsEXT);
    let has_no_use = |it: Subject<'_>| it.matrix_trait(Use).is_some() && it.matrix_use().is_none();
    let may_change = match (matrix.matrix_use(), result.matrix_use()) {
        _ if has_no_use(matrix) || has_no_use(result) => false,
        (Some(MatrixAccumulatorKHR), _) => goes_both_ways || cx.has(Capability::CooperativeMatrixConversionsNV),
        (_, Some(MatrixAccumulatorKHR)) => goes_both_ways,
        _ => false,
    };
    if may_change { Ok(()) } else { matrix.same_trait_as(result, Use).code(COOPERATIVE_MATRIX_USE).done() }
}

fn transposed<'v>(result: Subject<'v>, matrix: Subject<'v>) -> Result {
    used_as(matrix, &[MatrixAccumulatorKHR])?.same_trait_as(result, MatrixTrait::Scope)?;
    matrix.trait_matches(Rows, result, Columns)?.trait_matches(Columns, result, Rows).done()
}

fn reduce<'v>(inst: &'v Inst<'v>) -> Result {
    use CooperativeMatrixReduce as Over;
    let result = used_as(khr_matrix(inst.result_type())?, &[MatrixAccumulatorKHR])?;
    let matrix = used_as(khr_matrix(inst.operand(0))?, &[MatrixAccumulatorKHR])?;
    matrix.same_scalar_as(result)?.same_trait_as(result, MatrixTrait::Scope)?;
    match inst.get(1).unwrap_or_default() {
        Over::Row => result.same_trait_as(matrix, Rows).done()?,
        Over::Column => result.same_trait_as(matrix, Columns).done()?,
        Over::CooperativeMatrixReduce2x2 => {
            let is_halved = |side| {
                result
                    .matrix_trait(side)
                    .zip(matrix.matrix_trait(side))
                    .is_none_or(|(a, b)| u64::from(a) * 2 == b.into())
            };
            result.like(matrix, is_halved(Rows) && is_halved(Columns), "half the rows and columns of")?;
        }
        other => ensure!(
            other == Over::Row | Over::Column,
            inst.place_of(1),
            COOPERATIVE_MATRIX_REDUCE,
            "a reduction must be over Row, Column, both of those, or 2x2 alone"
        ),
    }
    let component = matrix.element().ty;
    Callback::new(inst.operand(2), 2)?.returns(component)?.takes(0, component)?.takes(1, component).done()
}

fn per_element<'v>(inst: &'v Inst<'v>) -> Result {
    let matrix = khr_matrix(inst.operand(0))?.same_type_as(inst.result_type())?;
    let component = matrix.element().ty;
    let extras = inst.operands_from(2);
    let function = Callback::new(inst.operand(1), 3 + extras.len())?;
    function.returns(component)?.takes_any(0, I32)?.takes_any(1, I32)?.takes(2, component)?;
    for (extra, index) in extras.zip(3..) {
        let is_matrix = extra.form() == Form::CooperativeMatrix;
        function.takes(index, if is_matrix { extra.same_type_as(matrix)?.element().ty } else { extra.ty })?;
    }
    Ok(())
}
