//! Instructions that build composites and take them apart.

use rustc_hash::FxHashSet;
use spirea_diagnostic::{Code, Diagnostic, codes};
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{Capability, Op};

use super::arithmetic::one_for_each_column;
use crate::rules::prelude::*;

codes! {
    /// A composite is built from more or fewer constituents than its type has.
    ///
    /// A struct takes one for each member, an array for each element and a matrix for each column.
    /// `OpCompositeConstruct` builds a vector from two or more scalars or vectors, whose components add up to its own.
    CONSTITUENT_COUNT = "constituent-count";
    /// A literal index selects nothing in a composite.
    ///
    /// `OpCompositeExtract` and `OpCompositeInsert` take from 1 to 255 indices, each within the composite that the
    /// ones before it reach. `OpVectorShuffle` counts through both its vectors.
    COMPOSITE_INDEX = "composite-index";
    /// `OpCopyLogical` copies between types that are the same, or that differ in more than their decorations.
    LOGICAL_COPY = "logical-copy";
}

const MAX_INDICES: usize = 255;
/// In a shuffle, leaves the component undefined.
const NO_COMPONENT: u32 = u32::MAX;

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        CompositeConstruct => construct,
        CompositeConstructReplicateEXT => replicate,
        CompositeExtract => |inst| {
            let part = indexed(inst, 0)?;
            inst.result_type()
                .must(inst.result_type().ty == part, format_args!("be {part}, which the indices reach"))
                .done()
        },
        CompositeInsert => |inst| {
            inst.operand(1).same_type_as(inst.result_type())?;
            let part = indexed(inst, 1)?;
            inst.operand(0).must(inst.operand(0).ty == part, format_args!("be {part}, which the indices reach")).done()
        },
        VectorShuffle => shuffle,
        VectorExtractDynamic => |inst| {
            let result = inst.result_type().is(ANY_SCALAR)?;
            vector(inst.operand(0))?.element().same_type_as(result)?;
            inst.operand(1).is(INT).done()
        },
        VectorInsertDynamic => |inst| {
            let result = vector(inst.result_type())?;
            inst.operand(0).same_type_as(result)?;
            inst.operand(1).same_type_as(result.element())?;
            inst.operand(2).is(INT).done()
        },
        Transpose => |inst| {
            let result = inst.result_type().is(FLOAT.only(Form::Matrix))?;
            let matrix = inst.operand(0).is(FLOAT.only(Form::Matrix))?.same_scalar_as(result)?;
            one_for_each_column(matrix.element(), result)?;
            one_for_each_column(result.element(), matrix)
        },
        CopyObject => |inst| {
            let result = inst.result_type();
            inst.operand(0).same_type_as(result.must(result.form() != Form::Void, "be the type of an object")?).done()
        },
        CopyLogical => copy_logical,
        _ => return None,
    })
}

#[inline]
fn vector(subject: Subject<'_>) -> Result<Subject<'_>> {
    subject.must(subject.form() == Form::Vector, "be a vector")
}

/// How many parts a composite has, where its type says so.
#[inline]
pub(super) fn size(ty: Type<'_>) -> Option<u64> {
    match ty.form() {
        Form::Struct | Form::Matrix => Some(ty.count().into()),
        Form::Vector if ty.count() != 0 => Some(ty.count().into()),
        Form::Array => ty.length(),
        _ => None,
    }
}

fn construct<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type();
    let mut constituents = inst.operands_from(0);
    let given = constituents.len() as u64;
    match result.form() {
        Form::Vector => construct_vector(result),
        Form::Matrix | Form::Array => {
            fills(result, size(result.ty), given)?;
            constituents.try_for_each(|constituent| constituent.same_type_as(result.element()).done())
        }
        Form::Struct => {
            fills(result, size(result.ty), given)?;
            constituents.zip(0..).try_for_each(|(it, index)| it.same_type_as(result.member(index)).done())
        }
        Form::CooperativeMatrix => {
            ensure!(
                given == 1,
                inst,
                CONSTITUENT_COUNT,
                "a cooperative matrix is filled from 1 constituent, but `{}` gives {given}",
                inst.name()
            );
            inst.operand(0).same_type_as(result.element()).done()
        }
        _ => result.must(false, "be a composite").done(),
    }
}

#[inline]
fn construct_vector(result: Subject<'_>) -> Result {
    let inst = result.inst;
    let component = result.element();
    let takes_one = || result.op() == Op::TypeVectorIdEXT || inst.cx.has(Capability::LongVectorEXT);
    ensure!(
        inst.has(1) || takes_one(),
        inst,
        CONSTITUENT_COUNT,
        "a vector is built from at least 2 constituents, but `{}` gives {}",
        inst.name(),
        inst.args().len()
    );
    let mut given = Some(0);
    for constituent in inst.operands_from(0) {
        let count = if constituent.ty == component.ty {
            Some(1)
        } else {
            let holds = constituent.op() == Op::TypeVector && constituent.element().ty == component.ty;
            size(constituent.must(holds, format_args!("be {} or a vector of it", component.ty))?.ty)
        };
        given = given.zip(count).map(|(sum, count)| sum + count);
    }
    given.map_or(Ok(()), |given| fills(result, size(result.ty), given))
}

#[inline]
pub(super) fn fills(result: Subject<'_>, size: Option<u64>, given: u64) -> Result {
    match size {
        Some(size) if size != given => {
            let ty = result.ty;
            let name = result.inst.name();
            let message = format_args!("{ty} has {}, but `{name}` gives it {given}", counted(size, part_name(ty)));
            Err(declared_here(error(result.inst, CONSTITUENT_COUNT, message), ty))
        }
        _ => Ok(()),
    }
}

fn replicate<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type();
    let value = inst.operand(0);
    match result.form() {
        Form::Vector | Form::Matrix | Form::Array | Form::CooperativeMatrix => {
            value.same_type_as(result.element()).done()
        }
        Form::Struct => (0..result.count()).try_for_each(|index| value.same_type_as(result.member(index)).done()),
        Form::Tensor => value.same_scalar_as(result).done(),
        _ => result.must(false, "be a composite").done(),
    }
}

/// The type that the literal indices after `position` reach in the composite at `position`.
#[inline]
fn indexed<'v>(inst: &'v Inst<'v>, position: usize) -> Result<Type<'v>> {
    let indices = inst.words_from(position + 1);
    ensure!(
        (1..=MAX_INDICES).contains(&indices.len()),
        inst,
        COMPOSITE_INDEX,
        "`{}` takes from 1 to {MAX_INDICES} indices, but has {}",
        inst.name(),
        indices.len()
    );
    let mut ty = inst.operand(position).ty;
    for (&index, position) in indices.iter().zip(position + 1..) {
        if !has_parts(ty) {
            return Err(no_parts(ty, COMPOSITE_INDEX).at(inst.place_of(position)).label("one index too many"));
        }
        if let Some(size) = size(ty).filter(|&size| u64::from(index) >= size) {
            return Err(out_of_range(inst, position, COMPOSITE_INDEX, ty, size, index.into()));
        }
        ty = if ty.form() == Form::Struct { ty.member(index) } else { ty.element() };
    }
    Ok(ty)
}

/// Whether an index can select a part of it.
#[inline]
pub(super) fn has_parts(ty: Type<'_>) -> bool {
    use Form::*;
    matches!(ty.form(), Struct | Vector | Matrix | Array | RuntimeArray | CooperativeMatrix)
        || ty.op() == Op::TypeNodePayloadArrayAMDX
}

/// The literal at `position` is the number of a member of `ty`.
#[inline]
pub(super) fn has_member(inst: &Inst<'_>, position: usize, code: &'static Code, ty: Type<'_>) -> Result {
    let member = inst.word(position);
    let count = ty.count();
    if member < count { Ok(()) } else { Err(out_of_range(inst, position, code, ty, count.into(), member.into())) }
}

#[cold]
pub(super) fn no_parts(ty: Type<'_>, code: &'static Code) -> Diagnostic {
    declared_here(Diagnostic::invalid(code, format_args!("{ty} is not a composite, so it cannot be indexed")), ty)
}

#[cold]
pub(super) fn out_of_range(
    inst: &Inst<'_>,
    position: usize,
    code: &'static Code,
    ty: Type<'_>,
    size: u64,
    index: i128,
) -> Diagnostic {
    let part = part_name(ty);
    let message = format_args!("{ty} has {}, so there is no {part} {index}", counted(size, part));
    let error = declared_here(error(inst.place_of(position), code, message), ty);
    match size.checked_sub(1) {
        Some(last) => error.label(format_args!("the last {part} is {last}")),
        None => error,
    }
}

fn part_name(ty: Type<'_>) -> &'static str {
    match ty.form() {
        Form::Struct => "member",
        Form::Vector => "component",
        Form::Matrix => "column",
        _ => "element",
    }
}

fn shuffle<'v>(inst: &'v Inst<'v>) -> Result {
    let result = vector(inst.result_type())?;
    let components = inst.words_from(2);
    fills(result, size(result.ty), components.len() as u64)?;
    let mut available = 0;
    for source in inst.operands_from(0).take(2) {
        vector(source)?.element().same_type_as(result.element())?;
        available += size(source.ty).unwrap_or(NO_COMPONENT.into());
    }
    for (&component, position) in components.iter().zip(2..) {
        ensure!(u64::from(component) < available || component == NO_COMPONENT, inst.place_of(position), COMPOSITE_INDEX,
            "the two vectors have {available} components in all, so there is no component {component}";
            .label(format_args!("the last component is {}", available - 1)));
    }
    Ok(())
}

fn copy_logical<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type();
    let value = inst.operand(0);
    (value.like(result, value.ty != result.ty, "a different type from"))
        .code(LOGICAL_COPY)
        .help("`OpCopyObject` copies within one type")?;
    let holds = match_logically(value.ty, result.ty, |_, _| true);
    value.like(result, holds, "the same members and lengths, at every depth, as").code(LOGICAL_COPY).done()
}

/// Whether two types differ only in decorations, with `structs_agree` true of each pair of different structs.
pub(super) fn match_logically<'v>(
    a: Type<'v>,
    b: Type<'v>,
    structs_agree: impl Fn(Type<'v>, Type<'v>) -> bool,
) -> bool {
    let mut pending = smallvec::SmallVec::<[_; 16]>::from_elem((a, b), 1);
    // Nested structs can share their members, and would be compared exponentially often.
    let mut seen = FxHashSet::default();
    while let Some((a, b)) = pending.pop() {
        match (a.form(), b.form()) {
            _ if a == b => {}
            (Form::Array, Form::Array) if a.length_id() == b.length_id() => pending.push((a.element(), b.element())),
            (Form::Struct, Form::Struct) if a.struct_depth() > 1 && !seen.insert((a.id(), b.id())) => {}
            (Form::Struct, Form::Struct) if a.count() == b.count() && structs_agree(a, b) => {
                pending.extend(a.members().zip(b.members()).filter(|(a, b)| a != b));
            }
            _ => return false,
        }
    }
    true
}
