//! The signatures and rules of the functions of `GL_NV_cooperative_matrix2`.

use spirea_spirv::grammar::Op::*;
use spirea_spirv::grammar::{CooperativeMatrixReduce as Reduce, CooperativeMatrixUse as Use};

use super::call::Call;
use super::cooperative::{check_buffer, shape};
use super::signature::{in_place, input, offset, output};
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::overload::Overload;
use crate::builtins::shorthand::{INT, UINT, VOID};
use crate::check::Checker;
use crate::check::overload::{Parameter, Signature};
use crate::extensions::Extension::NV_cooperative_matrix_decode_vector;
use crate::qualifiers::{Direction, Flags, Storage};
use crate::types::{CooperativeMatrix, Size, Tensor, Type};

/// The number of dimensions of a type, if it is that of a `tensor`.
fn dimensions(cx: &Checker, ty: Type, tensor: Tensor) -> Option<u32> {
    cx.shader.types.tensor(ty).filter(|&(kind, _)| kind == tensor).map(|(_, dimensions)| dimensions)
}

pub(super) fn setter_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let (Core(op), &ty) = (overload.lowering, arguments.first()?) else { return None };
    let is_view = matches!(op, TensorViewSetDimensionNV | TensorViewSetStrideNV | TensorViewSetClipNV);
    let dimensions = dimensions(cx, ty, if is_view { Tensor::View } else { Tensor::Layout })?;
    let count = match op {
        TensorLayoutSetClampValueNV => 1,
        TensorViewSetClipNV => 4,
        TensorLayoutSliceNV => 2 * dimensions,
        _ => dimensions,
    };
    Some(overload.signature(ty, [ty].into_iter().chain((0..count).map(|_| UINT)).map(input)))
}

pub(super) fn transfer_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[matrix @ Type::CooperativeMatrix(..), buffer @ Type::Array(_), first, layout, ref rest @ ..] = arguments
    else {
        return None;
    };
    dimensions(cx, layout, Tensor::Layout)?;
    shape(cx, matrix)?.usage?;
    let is_load = matches!(overload.lowering, Around(CooperativeMatrixLoadTensorNV, _));
    let has_view = rest.first().is_some_and(|&view| dimensions(cx, view, Tensor::View).is_some());
    let decoders = &rest[usize::from(has_view)..];
    if decoders.len() > 2 || !decoders.iter().all(|it| is_load && matches!(it, Type::Function(_))) {
        return None;
    }
    // A load keeps the elements that the view clips.
    let matrix = Parameter { ty: matrix, direction: if is_load { Direction::InOut } else { Direction::In } };

    let others = arguments[3..].iter().copied().map(input);
    Some(overload.signature(VOID, [matrix, in_place(buffer), offset(first)].into_iter().chain(others)))
}

pub(super) fn check_transfer(cx: &mut Checker, call: &Call) {
    check_buffer(cx, call, matches!(call.lowering, Around(CooperativeMatrixLoadTensorNV, _)));
    let Some(count) = dimensions(cx, call.ty(cx, 3), Tensor::Layout) else { return };
    let decoders = (4..call.arguments.len()).filter(|&index| matches!(call.ty(cx, index), Type::Function(_)));
    for (index, is_vector) in decoders.zip([false, true]).collect::<Vec<_>>() {
        check_decoder(cx, call, index, count, is_vector);
    }
}

/// A decoder gives one component, or several at once, from a block and the coordinates of it and in it.
fn check_decoder(cx: &mut Checker, call: &Call, index: usize, dimensions: u32, is_vector: bool) {
    let Type::Function(id) = call.ty(cx, index) else { return };
    if cx.shader.storage(call.arguments[1]) == Some(Storage::Shared) {
        return call.reject_argument(cx, index, "decodes only what is in a buffer");
    }
    let component = component(cx, call, 0);
    let mut result = component;
    if is_vector {
        call.require_extension(cx, &[NV_cooperative_matrix_decode_vector], "with a second decoder");
        let count = cx.shader[id].result.components().filter(|count| [2, 4, 8].contains(count)).unwrap_or(2);
        result = component.scalar().map_or(component, |scalar| Type::vector(scalar, count));
    }
    let Some(block @ Type::Reference(_)) = cx.shader.parameter_types(&cx.shader[id]).next() else {
        return call.reject_argument(cx, index, "needs a function whose first parameter is a buffer reference");
    };
    let coordinates = cx.shader.types.array_of(UINT, Size::new(dimensions));
    check_callback(cx, call, index, result, &[block, coordinates, coordinates]);
}

/// The component type of the matrix that an argument is.
fn component(cx: &Checker, call: &Call, index: usize) -> Type {
    cx.shader.types.part(call.ty(cx, index), 0)
}

/// Checks that the function which an argument names has these types, and only `const in` parameters.
fn check_callback(cx: &mut Checker, call: &Call, index: usize, result: Type, parameters: &[Type]) {
    let Type::Function(id) = call.ty(cx, index) else { return };
    let shader = &cx.shader;
    let function = &cx.shader[id];
    let is_fit = function.result == result
        && function.instruction.is_none()
        && shader.parameter_types(function).eq(parameters.iter().copied())
        && function.parameters.iter().all(|&it| shader[it].qualifiers.flags.contains(Flags::CONST));
    if !is_fit {
        let parameters: Vec<_> = parameters.iter().map(|&ty| format!("const in {}", shader.types.show(ty))).collect();
        let wanted = format!("{} {}({})", shader.types.show(result), function.name, parameters.join(", "));
        call.reject_argument(cx, index, format_args!("needs a function like `{wanted}`"));
    }
}

pub(super) fn map_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let &[result @ Type::CooperativeMatrix(scalar, _), matrix @ Type::CooperativeMatrix(..), ref rest @ ..] = arguments
    else {
        return None;
    };
    let others = match (overload.lowering, rest) {
        _ if matrix.scalar() != Some(scalar) || shape(cx, matrix)?.usage.is_none() => return None,
        (Around(CooperativeMatrixTransposeNV, _), []) => Vec::new(),
        (Around(CooperativeMatrixReduceEXT, _), &[_, function @ Type::Function(_)]) => vec![INT, function],
        (Around(CooperativeMatrixPerElementOpEXT, _), &[function @ Type::Function(id), ref extra @ ..]) => {
            // The function takes a row, a column and a component first. Of another matrix it takes a component too.
            let mut declared = cx.shader.parameter_types(&cx.shader[id]).skip(3);
            let parameter = |&given: &Type| match (declared.next(), given) {
                (_, Type::CooperativeMatrix(..)) => matrix,
                (declared, _) => declared.unwrap_or(given),
            };
            [function].into_iter().chain(extra.iter().map(parameter)).collect()
        }
        _ => return None,
    };
    Some(overload.signature(VOID, [output(result), input(matrix)].into_iter().chain(others.into_iter().map(input))))
}

/// The shapes of the result and of the matrix, if they have these uses and one scope.
fn shapes_for(cx: &mut Checker, call: &Call, uses: [Use; 2], names: &str) -> Option<[CooperativeMatrix; 2]> {
    let shapes = [shape(cx, call.ty(cx, 0))?, shape(cx, call.ty(cx, 1))?];
    let has_uses = shapes.iter().zip(uses).all(|(shape, usage)| shape.usage == Some(Size::new(usage.word())));
    if !has_uses || shapes[0].scope != shapes[1].scope {
        call.reject(cx, format_args!("needs matrices of one scope, for the uses {names}"));
        return None;
    }
    Some(shapes)
}

pub(super) fn check_transposition(cx: &mut Checker, call: &Call) {
    if let Some([result, matrix]) =
        shapes_for(cx, call, [Use::MatrixBKHR, Use::MatrixAccumulatorKHR], "B and Accumulator")
        && (result.rows, result.columns) != (matrix.columns, matrix.rows)
    {
        call.reject(cx, "needs matrices of N by M and M by N components");
    }
}

pub(super) fn check_reduction(cx: &mut Checker, call: &Call) {
    let component = component(cx, call, 1);
    check_callback(cx, call, 3, component, &[component; 2]);
    let shapes = shapes_for(cx, call, [Use::MatrixAccumulatorKHR; 2], "Accumulator and Accumulator");
    let (Some([result, matrix]), Some(mask)) = (shapes, call.constant(cx, 2, "kind of reduction")) else { return };
    let is_half =
        |half: Size, whole: Size| half.fixed().zip(whole.fixed()).is_none_or(|(half, whole)| 2 * half == whole);
    let fault = match Reduce::from_bits_retain(mask as u32) {
        Reduce::Row if result.rows != matrix.rows => "needs as many rows in the result as in the matrix",
        Reduce::Column if result.columns != matrix.columns => "needs as many columns in the result as in the matrix",
        Reduce::CooperativeMatrixReduce2x2 => {
            if is_half(result.rows, matrix.rows) && is_half(result.columns, matrix.columns) {
                return;
            }
            "needs a result with half the rows and columns of the matrix"
        }
        mask if !mask.is_empty() && (Reduce::Row | Reduce::Column).contains(mask) => return,
        _ => "takes one `gl_CooperativeMatrixReduce*NV` value",
    };
    call.reject(cx, fault);
}

pub(super) fn check_per_element(cx: &mut Checker, call: &Call) {
    if call.ty(cx, 0) != call.ty(cx, 1) {
        return call.reject(cx, "needs a result of the matrix's type");
    }
    let matrix = call.ty(cx, 1);
    let component = component(cx, call, 1);
    let extra = (3..call.arguments.len()).map(|index| call.ty(cx, index));
    let extra = extra.map(|ty| if ty == matrix { component } else { ty });
    let parameters: Vec<_> = [UINT, UINT, component].into_iter().chain(extra).collect();
    if parameters.iter().all(|&ty| cx.is_copyable(ty)) {
        check_callback(cx, call, 2, component, &parameters);
    } else {
        call.reject(cx, "passes only values on to its function");
    }
}
