//! Moving between cooperative matrices and the arrays that each invocation holds.

use spirea_spirv::grammar::{CooperativeMatrixUse, Op, Scope};

use super::khr_matrix;
use crate::rules::prelude::*;

/// The scalars of plain arrays, and of accumulators.
const WORDS_AND_HALVES: &[Pattern] = &[I32, F32.bits(16)];
/// The size of a row of an A matrix, and of a column of a B matrix.
const LINE_BITS: u64 = 256;

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        BitCastArrayQCOM => |inst| {
            let (result, source) = (array(inst.result_type())?, array(inst.operand(0))?);
            let bits =
                |array: Subject<'_>| array.length().map(|it| u128::from(it) * u128::from(array.element().bits()));
            source.like(result, agree(bits(source), bits(result)), "as many bits as").done()
        },
        ExtractSubArrayQCOM => |inst| {
            array(inst.operand(0))?.element().same_type_as(array(inst.result_type())?.element())?;
            inst.operand(1).is(I32).done()
        },
        CompositeConstructCoopMatQCOM => |inst| line_of(inst.operand(0), inst.result_type()),
        CompositeExtractCoopMatQCOM => |inst| line_of(inst.result_type(), inst.operand(0)),
        _ => return None,
    })
}

fn array(subject: Subject<'_>) -> Result<Subject<'_>> {
    subject.declared_by(&[Op::TypeArray])?.element().is_any(WORDS_AND_HALVES)?;
    Ok(subject)
}

/// What is specialized agrees with anything.
fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

/// `line` is one row or column of `matrix`, as its components or packed into words.
fn line_of<'v>(line: Subject<'v>, matrix: Subject<'v>) -> Result {
    let element = line.declared_by(&[Op::TypeArray])?.element();
    let component = khr_matrix(matrix)?.element();
    matrix.must(
        agree(matrix.matrix_trait(MatrixTrait::Scope), Some(Scope::Subgroup.word())),
        "have the Subgroup scope",
    )?;
    let holds = element.ty == component.ty || U32.matches(element.ty);
    element.must(holds, format_args!("be {} or a 32-bit unsigned integer", component.ty))?;
    let Some(role) = matrix.matrix_use() else { return Ok(()) };
    let is_b = role == CooperativeMatrixUse::MatrixBKHR;
    let (side, name) = if is_b { (MatrixTrait::Rows, "column") } else { (MatrixTrait::Columns, "row") };
    let bits = matrix.matrix_trait(side).map(|count| u64::from(count) * u64::from(component.bits()));
    if role == CooperativeMatrixUse::MatrixAccumulatorKHR {
        component.is_any(WORDS_AND_HALVES)?;
    } else {
        component.is_any(&[INT.bits(8), F32.bits(16)])?;
        matrix.must(agree(bits, Some(LINE_BITS)), format_args!("have {LINE_BITS} bits in each {name}"))?;
    }
    let length = bits.map(|bits| bits / u64::from(element.bits().max(1)));
    line.must(agree(line.length(), length), format_args!("be exactly as large as one {name} of {}", matrix.ty)).done()
}
