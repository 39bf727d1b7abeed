//! The tensors of `SPV_ARM_tensors`.

use spirea_diagnostic::codes;
use spirea_spirv::Id;
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{Op, TensorOperands};

use crate::rules::prelude::*;

codes! {
    /// A tensor's rank, its shape, or a use of it does not agree on its dimensions.
    ///
    /// A tensor has at least one dimension, and no dimension is empty. Its shape, and the coordinates of an element,
    /// are arrays of one integer for each dimension. Only a tensor whose type gives the rank can be read, written or
    /// queried.
    TENSOR_RANK = "tensor-rank";
    /// A tensor operand is on the wrong instruction, or lacks another that it depends on.
    ///
    /// `OutOfBoundsValueARM` and `MakeElementVisibleARM` are for reads, and `MakeElementAvailableARM` is for writes.
    /// The last two need `NonPrivateElementARM`.
    TENSOR_OPERAND = "tensor-operand";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        TypeTensorARM => tensor_type,
        TensorReadARM => |inst| access(inst.result_type(), 2, TensorOperands::MakeElementAvailableARM),
        TensorWriteARM => |inst| {
            access(inst.operand(2), 3, TensorOperands::OutOfBoundsValueARM | TensorOperands::MakeElementVisibleARM)
        },
        TensorQuerySizeARM => query_size,
        _ => return None,
    })
}

fn tensor_type<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    inst.type_operand(0)?.is(ANY_SCALAR)?;
    if !inst.has(1) {
        return Ok(());
    }
    let operand = inst.operand(1).constant()?.is(INT)?;
    let rank = cx.constant_u64(operand.value());
    ensure!(rank != Some(0), operand, TENSOR_RANK, "{operand} must be at least 1, but it is 0");
    if inst.has(2) {
        let shape = one_for_each_dimension(inst.operand(2).constant()?, rank)?;
        let mut sizes = shape.source().into_iter().flat_map(|source| source.id_operands());
        if let Some((dimension, _)) = sizes.find(|&(_, size)| cx.constant_u64(size) == Some(0)) {
            return Err(error(shape, TENSOR_RANK, format_args!("{shape} gives dimension {dimension} a size of 0")));
        }
    }
    Ok(())
}

/// Reads or writes `elements`, with tensor operands at `position`.
fn access(elements: Subject<'_>, position: usize, forbidden: TensorOperands) -> Result {
    let inst = elements.inst;
    let (tensor, rank) = ranked_tensor(inst)?;
    let element = if elements.form() == Form::Array { elements.element() } else { elements };
    element.same_type_as(tensor.element())?;
    one_for_each_dimension(inst.operand(1), rank)?;

    let operands = inst.get::<TensorOperands>(position).unwrap_or_default();
    let place = inst.place_of(position);
    ensure!(
        !operands.intersects(forbidden),
        place,
        TENSOR_OPERAND,
        "`{}` does not take {}",
        inst.name(),
        one_of(operands & forbidden)
    );
    let ordered = operands & (TensorOperands::MakeElementAvailableARM | TensorOperands::MakeElementVisibleARM);
    ensure!(
        ordered.is_empty() || operands.contains(TensorOperands::NonPrivateElementARM),
        place,
        TENSOR_OPERAND,
        "`{}` has {}, so it also needs NonPrivateElementARM",
        inst.name(),
        names(ordered)
    );
    if operands.contains(TensorOperands::OutOfBoundsValueARM) {
        inst.operand(position + 1).same_type_as(tensor.element())?;
    }
    Ok(())
}

fn query_size<'v>(inst: &'v Inst<'v>) -> Result {
    inst.result_type().is(INT)?;
    let (_, rank) = ranked_tensor(inst)?;
    let operand = inst.operand(1).constant()?.is(INT)?;
    if let Some((dimension, rank)) = inst.cx.constant_u64(operand.value()).zip(rank) {
        ensure!(
            dimension < rank,
            operand,
            TENSOR_RANK,
            "{operand} must be less than the tensor's rank, {rank}, but it is {dimension}"
        );
    }
    Ok(())
}

/// The first operand, and its rank unless a specialization constant sets that.
fn ranked_tensor<'v>(inst: &'v Inst<'v>) -> Result<(Subject<'v>, Option<u64>)> {
    let tensor = inst.operand(0).declared_by(&[Op::TypeTensorARM])?;
    let rank = tensor.def().map_or(Id::NONE, |def| def.id(1));
    tensor.must(rank != Id::NONE, "have a type that gives its rank").code(TENSOR_RANK)?;
    Ok((tensor, inst.cx.constant_u64(rank)))
}

fn one_for_each_dimension(array: Subject<'_>, rank: Option<u64>) -> Result<Subject<'_>> {
    if let Some((length, rank)) = array.is(INT.array())?.length().zip(rank) {
        ensure!(
            length == rank,
            array,
            TENSOR_RANK,
            "{array} must have an element for each of the tensor's {rank} dimensions, but it has {length}"
        );
    }
    Ok(array)
}
