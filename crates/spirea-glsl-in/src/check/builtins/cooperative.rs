//! The signatures and rules of the functions of cooperative matrices.

use spirea_spirv::grammar::{
    CooperativeMatrixLayout as Layout, CooperativeMatrixOperands as Operands, CooperativeMatrixUse as Use, Op, Scope,
};

use super::call::Call;
use super::signature::{in_place, input, offset, output};
use crate::builtins::lowering::Lowering::{self, Around};
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{BOOL, INT, UINT, VOID};
use crate::check::Checker;
use crate::check::overload::Signature;
use crate::qualifiers::{Flags, Storage};
use crate::tree::Constness;
use crate::types::{CooperativeMatrix, Scalar, Size, Type};

pub(super) fn shape(cx: &Checker, ty: Type) -> Option<CooperativeMatrix> {
    match ty {
        Type::CooperativeMatrix(_, shape) => Some(cx.shader.types.cooperative[shape]),
        _ => None,
    }
}

/// Whether a function is one of `GL_NV_cooperative_matrix`, whose matrices have no use.
fn is_for_nv(overload: &Overload) -> bool {
    matches!(
        overload.lowering,
        Around(Op::CooperativeMatrixLoadNV | Op::CooperativeMatrixStoreNV | Op::CooperativeMatrixMulAddNV, _)
    )
}

fn takes(cx: &Checker, overload: &Overload, matrix: Type) -> bool {
    shape(cx, matrix).is_some_and(|shape| shape.usage.is_none() == is_for_nv(overload))
}

fn is_load(lowering: Lowering) -> bool {
    matches!(lowering, Around(Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV, _))
}

/// Whether a type is an array of numbers or of their vectors.
pub(super) fn is_buffer(cx: &Checker, ty: Type) -> bool {
    let element = cx.shader.types.array(ty).map(|array| array.element);
    matches!(element, Some(Type::Scalar(it) | Type::Vector(it, _)) if it != Scalar::Bool)
}

pub(super) fn transfer_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[matrix, buffer, first, ..] = arguments else { return None };
    (takes(cx, overload, matrix) && is_buffer(cx, buffer)).then_some(())?;
    let matrix = if is_load(overload.lowering) { output(matrix) } else { input(matrix) };
    let layout = if is_for_nv(overload) { BOOL } else { INT };
    Some(overload.signature(VOID, [matrix, in_place(buffer), offset(first), input(UINT), input(layout)]))
}

pub(super) fn check_transfer(cx: &mut Checker, call: &Call) {
    check_buffer(cx, call, is_load(call.lowering));
    call.require_known(cx, 4, Constness::Specialized, "layout");
    match cx.shader.constant_int(call.arguments[4]).and_then(|it| Layout::from_word(it as u32)) {
        Some(Layout::RowBlockedInterleavedARM) => check_interleaved(cx, call, true),
        Some(Layout::ColumnBlockedInterleavedARM) => check_interleaved(cx, call, false),
        _ => {}
    }
}

/// In Arm's layouts a block is 4 rows of 16 bytes, and the stride says how many blocks are interleaved.
fn check_interleaved(cx: &mut Checker, call: &Call, is_along_rows: bool) {
    call.require_known(cx, 3, Constness::Specialized, "stride");
    let (Some(shape), Some(stride)) = (shape(cx, call.ty(cx, 0)), cx.shader.constant_int(call.arguments[3])) else {
        return;
    };
    if !matches!(stride, 1 | 2 | 4) {
        return call.reject_argument(cx, 3, "needs a stride of 1, 2 or 4 for an interleaved layout");
    }
    let (stride, width) = (stride as u32, 128 / cx.shader.scalar_of(call.arguments[0]).bits());
    let (rows, columns) = if is_along_rows { (4, width * stride) } else { (4 * stride, width) };
    let divides = |unit: u32, size: Size| size.fixed().is_none_or(|size| size % unit == 0);
    if !divides(rows, shape.rows) || !divides(columns, shape.columns) {
        call.reject_argument(
            cx,
            0,
            format_args!("needs a multiple of {rows} rows and of {columns} columns in this layout"),
        );
    }
}

/// Checks the array that a matrix is loaded from or stored to.
pub(super) fn check_buffer(cx: &mut Checker, call: &Call, is_load: bool) {
    call.require_access(cx, 1, if is_load { Flags::WRITE_ONLY } else { Flags::READ_ONLY });
    if !matches!(cx.shader.storage(call.arguments[1]), Some(Storage::Buffer | Storage::Physical | Storage::Shared)) {
        call.reject_argument(cx, 1, "needs an array that is in a buffer or is shared");
    }
}

pub(super) fn product_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let (matrices, rest) = arguments.split_first_chunk::<3>()?;
    let flags = rest.first().filter(|_| !is_for_nv(overload)).map(|_| INT);
    let is_alike = |ty: Type| ty.scalar().map(Scalar::family) == matrices[0].scalar().map(Scalar::family);
    let is_taken = |&ty: &Type| takes(cx, overload, ty) && (is_alike(ty) || !is_for_nv(overload));
    matrices
        .iter()
        .all(is_taken)
        .then(|| overload.signature(matrices[2], matrices.iter().copied().chain(flags).map(input)))
}

pub(super) fn check_product(cx: &mut Checker, call: &Call) {
    let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|index| shape(cx, call.ty(cx, index))) else { return };
    let uses = [(a, Use::MatrixAKHR, "A"), (b, Use::MatrixBKHR, "B"), (c, Use::MatrixAccumulatorKHR, "Accumulator")];
    for (index, (matrix, wanted, name)) in uses.into_iter().enumerate() {
        if matrix.usage.and_then(Size::fixed).is_some_and(|usage| usage != wanted.word()) {
            call.reject_argument(cx, index, format_args!("needs a matrix of `gl_MatrixUse{name}` here"));
        }
    }
    if a.columns != b.rows || a.rows != c.rows || b.columns != c.columns {
        call.reject(cx, "needs matrices of M by K, K by N and M by N components");
    } else if a.scope != b.scope || a.scope != c.scope {
        call.reject(cx, "needs matrices of one scope");
    }
    if call.arguments.len() > 3
        && let Some(flags) = call.constant(cx, 3, "last argument")
        && Operands::from_bits(flags as u32).is_none()
    {
        call.reject_argument(cx, 3, "takes 0 or `gl_MatrixOperandsSaturatingAccumulation` here");
    }
}

/// A function of `GL_QCOM_cooperative_matrix_conversion`, which writes its last argument.
pub(super) fn conversion_signature(overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    use Type::{Array, CooperativeMatrix as Matrix};
    let (source, start, target) = match (overload.lowering, arguments) {
        (Around(Op::ExtractSubArrayQCOM, _), &[source @ Array(_), start, target @ Array(_)]) => {
            (source, Some(if start == UINT { UINT } else { INT }), target)
        }
        (Around(Op::BitCastArrayQCOM, _), &[source @ Array(_), target @ Array(_)])
        | (Around(Op::CompositeConstructCoopMatQCOM, _), &[source @ Array(_), target @ Matrix(..)])
        | (Around(Op::CompositeExtractCoopMatQCOM, _), &[source @ Matrix(..), target @ Array(_)]) => {
            (source, None, target)
        }
        _ => return None,
    };
    Some(overload.signature(VOID, [source].into_iter().chain(start).map(input).chain([output(target)])))
}

pub(super) fn check_conversion(cx: &mut Checker, call: &Call) {
    let ends = [0, call.arguments.len() - 1].map(|index| call.ty(cx, index));
    let types = &cx.shader.types;
    let fault = match (ends, ends.map(|ty| types.part(ty, 0))) {
        _ if ends.iter().any(|&ty| !cx.is_copyable(ty)) => Some("needs arrays that have a size"),
        ([Type::Array(_), Type::Array(_)], [Type::Scalar(from), Type::Scalar(to)]) => {
            array_fault(call, [from, to], ends.map(|ty| types.length(ty).and_then(Size::fixed)))
        }
        ([Type::CooperativeMatrix(scalar, shape), array], [_, Type::Scalar(element)])
        | ([array, Type::CooperativeMatrix(scalar, shape)], [Type::Scalar(element), _]) => {
            line_fault(scalar, types.cooperative[shape], element, types.length(array).and_then(Size::fixed))
        }
        _ => Some("needs arrays of scalars"),
    };
    if let Some(fault) = fault {
        call.reject(cx, fault);
    }
}

/// What is wrong with making one array from another.
fn array_fault(call: &Call, elements: [Scalar; 2], lengths: [Option<u32>; 2]) -> Option<&'static str> {
    use Scalar::{F16, F32, I32, U32};
    let is_part = matches!(call.lowering, Around(Op::ExtractSubArrayQCOM, _));
    let bits = |index: usize| lengths[index].map(|length| u64::from(length) * u64::from(elements[index].bits()));
    match bits(0).zip(bits(1)) {
        _ if !elements.iter().all(|it| matches!(it, I32 | U32 | F32 | F16)) => {
            Some("needs arrays of `int`, `uint`, `float` or `float16_t`")
        }
        _ if is_part && elements[0] != elements[1] => Some("needs arrays of one element type"),
        Some((from, to)) if is_part && to > from => Some("needs a result that is no longer than the source"),
        Some((from, to)) if !is_part && from != to => Some("needs arrays of the same size in bytes"),
        _ => None,
    }
}

/// What is wrong with an array as one row or column of a matrix.
fn line_fault(scalar: Scalar, shape: CooperativeMatrix, element: Scalar, length: Option<u32>) -> Option<&'static str> {
    use Scalar::{F16, F32, I8, I32, U8, U32};
    /// The bits in a row of a matrix A, or in a column of a matrix B.
    const FACTOR_BITS: u64 = 256;
    let Some(usage) = shape.usage else { return Some("needs a `coopmat`") };
    let usage = Use::from_word(usage.fixed()?)?;
    let is_factor = usage != Use::MatrixAccumulatorKHR;
    let line = if usage == Use::MatrixBKHR { shape.rows } else { shape.columns };
    let line_bits = line.fixed().map(|count| u64::from(count) * u64::from(scalar.bits()));
    let array_bits = length.map(|count| u64::from(count) * u64::from(element.bits()));
    Some(match () {
        () if shape.scope.fixed().is_some_and(|scope| scope != Scope::Subgroup.word()) => {
            "needs a matrix of `gl_ScopeSubgroup`"
        }
        () if is_factor && !matches!(scalar, F32 | F16 | I8 | U8) => {
            "needs a factor of `float`, `float16_t` or 8-bit integers"
        }
        () if !is_factor && !matches!(scalar, F32 | F16 | I32 | U32) => {
            "needs an accumulator of `float`, `float16_t`, `int` or `uint`"
        }
        () if element != scalar && element != U32 => "needs an array of the matrix's components, or of `uint`",
        () if is_factor && line_bits.is_some_and(|bits| bits != FACTOR_BITS) => {
            "needs 32 bytes in each row of a matrix A, or column of a matrix B"
        }
        () if line_bits.zip(array_bits).is_some_and(|(line, array)| line != array) => {
            "needs an array of the size of a row, or for a matrix B of a column"
        }
        () => return None,
    })
}
