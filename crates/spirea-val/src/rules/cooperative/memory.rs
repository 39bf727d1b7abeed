//! Loads and stores of cooperative matrices.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{CooperativeMatrixLayout, Op, StorageClass, TensorAddressingOperands};

use super::tensor::dimensions;
use super::{Callback, khr_matrix};
use crate::rules::memory::logical::accessible;
use crate::rules::memory::operands::{Access, MEMORY_OPERANDS, end_of_operands};
use crate::rules::prelude::*;

codes! {
    /// A cooperative matrix is loaded or stored with a stride or a size that its memory layout does not take.
    ///
    /// Row-major and column-major layouts need a stride. The blocked layouts need a constant stride of 1, 2 or 4, and a
    /// matrix made of whole groups of that many blocks.
    COOPERATIVE_MATRIX_LAYOUT = "cooperative-matrix-layout";
}

const SHARED: &[StorageClass] =
    &[StorageClass::Workgroup, StorageClass::StorageBuffer, StorageClass::PhysicalStorageBuffer];

/// Checks the operands from a position on, which say where in memory each element of the matrix is.
type Addressing = for<'v> fn(matrix: Subject<'v>, access: Access<'v>, position: usize) -> Result;

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        CooperativeMatrixLoadKHR => |inst| load(inst, strided, 1),
        CooperativeMatrixStoreKHR => |inst| store(inst, strided),
        CooperativeMatrixLoadNV => |inst| load(inst, strided_nv, 1),
        CooperativeMatrixStoreNV => |inst| store(inst, strided_nv),
        CooperativeMatrixLoadTensorNV => |inst| {
            inst.operand(1).same_type_as(inst.result_type())?;
            load(inst, through_tensor, 2)
        },
        CooperativeMatrixStoreTensorNV => |inst| store(inst, through_tensor),
        _ => return None,
    })
}

fn load<'v>(inst: &'v Inst<'v>, addressing: Addressing, position: usize) -> Result {
    addressing(inst.result_type(), Access::read(accessible(inst.operand(0))?), position)
}

fn store<'v>(inst: &'v Inst<'v>, addressing: Addressing) -> Result {
    addressing(inst.operand(1), Access::write(accessible(inst.operand(0))?), 2)
}

/// A typed pointer must be to the first number of the matrix.
fn points_to_numbers(pointer: Subject<'_>) -> Result {
    if pointer.is_untyped_pointer() { Ok(()) } else { pointer.pointee().is(NUMBER.or_vector()).done() }
}

fn strided<'v>(matrix: Subject<'v>, access: Access<'v>, position: usize) -> Result {
    use CooperativeMatrixLayout::*;
    let inst = khr_matrix(matrix)?.inst;
    if inst.cx.is_vulkan() {
        inst.operand(0).pointer_in(SHARED).vuid("StandaloneSpirv-Pointer-08973")?;
    }
    points_to_numbers(inst.operand(0))?;
    let layout = inst
        .cx
        .constant_u32(inst.operand(position).is(INT)?.constant()?.value())
        .and_then(CooperativeMatrixLayout::from_word);
    let stride = inst.has(position + 1).then(|| inst.operand(position + 1).is(INT)).transpose()?;
    match (layout, stride) {
        (Some(layout), None) => {
            return Err(error(inst, COOPERATIVE_MATRIX_LAYOUT, format_args!("the {layout} layout needs a `Stride`")));
        }
        (Some(layout @ (RowBlockedInterleavedARM | ColumnBlockedInterleavedARM)), Some(stride)) => {
            blocked(matrix, layout, stride)?;
        }
        _ => {}
    }
    access.check_if_present(inst, position + 2)
}

/// A block is 4 rows of 16 bytes, and `stride` blocks are interleaved.
fn blocked<'v>(matrix: Subject<'v>, layout: CooperativeMatrixLayout, stride: Subject<'v>) -> Result {
    let Some(blocks) = stride.inst.cx.constant_u64(stride.constant()?.value()) else { return Ok(()) };
    ensure!(
        matches!(blocks, 1 | 2 | 4),
        stride,
        COOPERATIVE_MATRIX_LAYOUT,
        "the {layout} layout needs a stride of 1, 2 or 4, not {blocks}"
    );
    let mut rows = 4;
    let mut columns = 128 / matrix.bits().clamp(1, 128);
    *if layout == CooperativeMatrixLayout::RowBlockedInterleavedARM { &mut columns } else { &mut rows } *=
        blocks as u32;
    let divides = |side, unit| matrix.matrix_trait(side).is_none_or(|size| size % unit == 0);
    let holds = divides(MatrixTrait::Rows, rows) && divides(MatrixTrait::Columns, columns);
    (matrix.must(holds, format_args!("have a multiple of {rows} rows and of {columns} columns in this layout")))
        .code(COOPERATIVE_MATRIX_LAYOUT)
        .done()
}

fn strided_nv<'v>(matrix: Subject<'v>, access: Access<'v>, position: usize) -> Result {
    let inst = matrix.declared_by(&[Op::TypeCooperativeMatrixNV])?.inst;
    points_to_numbers(inst.operand(0).pointer_in(SHARED)?)?;
    inst.operand(position).is(INT)?;
    inst.operand(position + 1).is(BOOL)?.constant()?;
    access.check_if_present(inst, position + 2)
}

fn through_tensor<'v>(matrix: Subject<'v>, access: Access<'v>, position: usize) -> Result {
    use TensorAddressingOperands as With;
    let inst = khr_matrix(matrix)?.inst;
    inst.operand(0).pointer_in(SHARED).vuid("StandaloneSpirv-Pointer-08973")?;
    let layout = inst.operand(position).declared_by(&[Op::TypeTensorLayoutNV])?;
    access.check(inst, position + 1)?;

    let position = end_of_operands(inst, position + 1);
    let mask: With = inst.get(position).unwrap_or_default();
    let mut parameters = inst.operands_from(position + 1);
    let mut parameter = |flag| mask.contains(flag).then(|| parameters.next()).flatten();
    if let Some(view) = parameter(With::TensorView) {
        view.declared_by(&[Op::TypeTensorViewNV])?;
    }
    let component = matrix.element().ty;
    if let Some(function) = parameter(With::DecodeFunc) {
        ensure!(
            inst.op() == Op::CooperativeMatrixLoadTensorNV,
            function,
            MEMORY_OPERANDS,
            "DecodeFunc is only for a load"
        );
        decoder(function, layout)?.returns(component)?;
    }
    if let Some(function) = parameter(With::DecodeVectorFunc) {
        ensure!(
            mask.contains(With::DecodeFunc),
            function,
            MEMORY_OPERANDS,
            "DecodeVectorFunc needs DecodeFunc beside it"
        );
        let function = decoder(function, layout)?;
        let returned = function.signature.element();
        // A count of 0 is one that is specialized.
        let holds = returned.form() == Form::Vector
            && returned.element() == component
            && matches!(returned.count(), 0 | 2 | 4 | 8);
        function.must(holds, format_args!("return a vector of 2, 4 or 8 of {component}"))?;
    }
    Ok(())
}

/// It takes a pointer to a block, the block's coordinates, and the coordinates within it.
fn decoder<'v>(function: Subject<'v>, layout: Subject<'v>) -> Result<Callback<'v>> {
    let function = Callback::new(function, 3)?;
    let is_physical = function.signature.member(0).storage_class() == Some(StorageClass::PhysicalStorageBuffer);
    let coordinates = I32.array_of(dimensions(layout).unwrap_or(0) as u8);
    function
        .must(is_physical, "take a pointer into PhysicalStorageBuffer first")?
        .takes_any(1, coordinates)?
        .takes_any(2, coordinates)
}
