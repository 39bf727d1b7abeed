//! Access chains of every kind.

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{Capability, Decoration, Op, RawAccessChainOperands, StorageClass};

use super::{data_type, is_block_array, logical, require_variable_pointers};
use crate::rules::composite::{has_parts, no_parts, out_of_range};
use crate::rules::limits::check_limit;
use crate::rules::prelude::*;

codes! {
    /// An index of an access chain selects nothing.
    ///
    /// Each index goes one level into a composite, so none may be left over once a scalar is reached. An index into a
    /// struct must be an `OpConstant` below the number of members. Under logical addressing no constant index may be
    /// negative.
    ACCESS_CHAIN_INDEX = "access-chain-index";
    /// The result of an access chain does not point to what its indices reach, in the storage class of its base.
    ACCESS_CHAIN_RESULT = "access-chain-result";
    /// An access chain treats separate blocks as if they lay beside one another.
    ///
    /// Each element of an array of blocks is a buffer of its own. `Element` cannot step from one to the next, and an
    /// untyped chain must view such an array as the very type that its variable has.
    ACCESS_CHAIN_BLOCK = "access-chain-block";
    /// A pointer steps through explicitly laid out memory, but its type has no `ArrayStride` to step by.
    POINTER_STRIDE = "pointer-stride";
    /// A raw access chain asks for bounds checks that cannot be made.
    ///
    /// It may check each component or each element, not both. Checking elements needs a stride other than 0, and
    /// `PhysicalStorageBuffer` has no bounds to check.
    RAW_CHAIN_ROBUSTNESS = "raw-chain-robustness";
}

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        AccessChain | InBoundsAccessChain => |inst| typed(inst, 1),
        UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR => |inst| untyped(inst, 2),
        PtrAccessChain | InBoundsPtrAccessChain => |inst| {
            typed(inst, 2)?;
            step(inst.operand(0), inst.operand(0).pointee().ty, inst.operand(1))
        },
        UntypedPtrAccessChainKHR | UntypedInBoundsPtrAccessChainKHR => |inst| {
            untyped(inst, 3)?;
            step(inst.operand(1), inst.cx.ty(inst.id(0)), inst.operand(2))
        },
        RawAccessChainNV => raw,
        _ => return None,
    })
}

#[inline]
fn typed<'v>(inst: &'v Inst<'v>, first_index: usize) -> Result {
    let result = inst.result_type();
    let base = inst.operand(0);
    result.must(result.op() == Op::TypePointer, "be a typed pointer")?;
    base.must(base.op() == Op::TypePointer, "be a typed pointer")?;
    same_class(result, base)?;
    let reached = walk(base, base.pointee().ty, first_index)?;
    let pointee = result.pointee().ty;
    ensure!(
        reached == pointee,
        result,
        ACCESS_CHAIN_RESULT,
        "the indices reach {reached}, but the result type {} points to {pointee}",
        result.ty
    );
    Ok(())
}

fn untyped<'v>(inst: &'v Inst<'v>, first_index: usize) -> Result {
    let result = inst.result_type().declared_by(&[Op::TypeUntypedPointerKHR])?;
    let cx = inst.cx;
    let view = inst.type_operand(0)?;
    view.must(view.form() != Form::Pointer, "not be a pointer")?;
    let base = inst.operand(1).pointer()?;
    same_class(result, base)?;
    let origin = cx.origin(base.value());
    let held =
        if base.is_untyped_pointer() && !origin.is_chained { data_type(cx, origin.root) } else { base.pointee().ty };
    if held.exists() && (is_block_array(cx, held) || is_block_array(cx, view.ty)) {
        ensure!(
            held == view.ty,
            view,
            ACCESS_CHAIN_BLOCK,
            "`{}` views {held} as {}, but an array of blocks can be viewed only as itself",
            inst.name(),
            view.ty
        );
    }
    walk(base, view.ty, first_index).done()
}

#[inline]
fn same_class<'v>(result: Subject<'v>, base: Subject<'v>) -> Result {
    let holds = result.storage_class() == base.storage_class();
    result.like(base, holds, "the same storage class as").code(ACCESS_CHAIN_RESULT).done()
}

/// Follows the indices from `first_index` on into `ty`.
#[inline]
fn walk<'v>(base: Subject<'v>, mut ty: Type<'v>, first_index: usize) -> Result<Type<'v>> {
    let inst = base.inst;
    let cx = base.inst.cx;
    let count = inst.words_from(first_index).len();
    let limit = cx.options.limits.access_chain_indexes;
    check_limit(|| inst, count, limit, "indices in one access chain", "access-chain-indexes")?;
    for position in first_index..inst.args().len() {
        let index = inst.operand(position).is(INT)?;
        ty = if ty.form() == Form::Struct {
            match cx.constant_u64(index.value()) {
                Some(member) if member < ty.count().into() => ty.member(member as u32),
                _ => return Err(no_member(index, position, ty)),
            }
        } else if has_parts(ty) {
            if index.is_signed() {
                not_negative(index, base)?;
            }
            ty.element()
        } else {
            return Err(no_parts(ty, ACCESS_CHAIN_INDEX).at(index).label("one index too many"));
        };
    }
    Ok(ty)
}

#[cold]
fn no_member(index: Subject<'_>, position: usize, ty: Type<'_>) -> Diagnostic {
    let cx = index.inst.cx;
    let id = index.value();
    let value =
        if index.is_signed() { cx.constant_i64(id).map(i128::from) } else { cx.constant_u64(id).map(i128::from) };
    match value {
        Some(value) => out_of_range(index.inst, position, ACCESS_CHAIN_INDEX, ty, ty.count().into(), value),
        None => {
            let message = format_args!("an index into the struct {ty} must be an `OpConstant`, but {id} is not");
            declared_here(error(index, ACCESS_CHAIN_INDEX, message), ty)
        }
    }
}

#[inline]
fn not_negative<'v>(index: Subject<'v>, base: Subject<'v>) -> Result {
    let cx = index.inst.cx;
    if let Some(value @ ..0) = cx.constant_i64(index.value()) {
        ensure!(
            !logical::is_logical(cx, base.ty) || cx.relaxes_pointers(),
            index,
            ACCESS_CHAIN_INDEX,
            "an index cannot be negative under logical addressing, but {} is {value}",
            index.value()
        );
    }
    Ok(())
}

/// `element` moves `base` along an array of `pointee`.
fn step<'v>(base: Subject<'v>, pointee: Type<'v>, element: Subject<'v>) -> Result {
    use StorageClass::*;
    let inst = base.inst;
    let cx = base.inst.cx;
    element.is(INT)?;
    if inst.op() == Op::InBoundsPtrAccessChain {
        return Ok(());
    }
    let moves = cx.constant_u64(element.value()).is_some_and(|count| count != 0);
    ensure!(
        !moves || !cx.is_block(pointee),
        element,
        ACCESS_CHAIN_BLOCK,
        "{element} must be 0, because {pointee} is a block and has no neighbours"
    );
    // As in spirv-val, this form needs a stride but no capability or storage class of its own.
    let needs_features = inst.op() != Op::UntypedInBoundsPtrAccessChainKHR;
    if needs_features && cx.is_vulkan() {
        base.pointer_in(&[Workgroup, StorageBuffer, PhysicalStorageBuffer]).vuid("StandaloneSpirv-Base-07650")?;
    }
    let (is_laid_out, needs) = match base.storage_class() {
        Some(Workgroup) => (
            cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR),
            Some((Capability::VariablePointers, "StandaloneSpirv-Base-07651")),
        ),
        Some(StorageBuffer) => (true, Some((Capability::VariablePointersStorageBuffer, "StandaloneSpirv-Base-07652"))),
        class => (matches!(class, Some(Uniform | PhysicalStorageBuffer | PushConstant)), None),
    };
    if let Some((capability, vuid)) = needs.filter(|_| needs_features && cx.is_vulkan()) {
        logical::require(inst, capability).vuid(vuid)?;
    }
    if needs_features {
        require_variable_pointers(inst)?;
    }
    let has_stride =
        [Decoration::ArrayStride, Decoration::ArrayStrideIdEXT].iter().any(|&it| cx.decorations.has(base.id(), it));
    ensure!(has_stride || !is_laid_out || !cx.has(Capability::Shader), base, POINTER_STRIDE,
        "`{}` steps {} along an array, but its type {} has no stride", inst.name(), base.value(), base.ty;
        .help("decorate the pointer type with ArrayStride"));
    Ok(())
}

fn raw<'v>(inst: &'v Inst<'v>) -> Result {
    use StorageClass::*;
    const PER_COMPONENT: RawAccessChainOperands = RawAccessChainOperands::RobustnessPerComponentNV;
    const PER_ELEMENT: RawAccessChainOperands = RawAccessChainOperands::RobustnessPerElementNV;
    let result = inst.result_type().declared_by(&[Op::TypePointer])?;
    let pointee = result.pointer_in(&[StorageBuffer, PhysicalStorageBuffer, Uniform])?.pointee();
    let is_aggregate = matches!(pointee.form(), Form::Array | Form::Matrix | Form::Struct);
    pointee.must(!is_aggregate, "not be an array, a matrix or a struct")?;
    let stride = inst.operand(1).is(INT)?.result_of(&[Op::Constant])?;
    inst.operand(2).is(I32)?;
    inst.operand(3).is(I32)?;

    let checks: RawAccessChainOperands = inst.get(4).unwrap_or_default();
    ensure!(
        !checks.contains(PER_COMPONENT | PER_ELEMENT),
        inst.place_of(4),
        RAW_CHAIN_ROBUSTNESS,
        "bounds can be checked for each component or for each element, but not for both"
    );
    ensure!(
        !checks.contains(PER_ELEMENT) || inst.cx.constant_u64(stride.value()) != Some(0),
        stride,
        RAW_CHAIN_ROBUSTNESS,
        "bounds cannot be checked for each element when the stride is 0"
    );
    ensure!(
        checks.is_empty() || result.storage_class() != Some(PhysicalStorageBuffer),
        inst.place_of(4),
        RAW_CHAIN_ROBUSTNESS,
        "PhysicalStorageBuffer has no bounds to check"
    );
    Ok(())
}
