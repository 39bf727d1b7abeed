//! Numbers that a shader may store but not compute with.

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::Id;
use spirea_spirv::analysis::{Contains, Type};
use spirea_spirv::grammar::{Capability, Class, FPEncoding, Op};

use super::memory::narrow::NARROW;
use crate::rules::prelude::*;

codes! {
    /// A shader computes with an 8-bit or 16-bit type that it may only store.
    ///
    /// A storage capability, such as `StorageBuffer16BitAccess`, allows loading, storing, copying and converting to
    /// another width. Anything else, constants included, needs `Int8`, `Int16` or `Float16`.
    STORAGE_ONLY_TYPE = "storage-only-type";
    /// An instruction computes with a float that has an encoding, such as `BFloat16KHR` or `Float8E4M3EXT`.
    ///
    /// These types are for storage, for conversion and for products of cooperative matrices. They have no other
    /// arithmetic, no comparisons, and no atomic or subgroup operations.
    ENCODED_FLOAT = "encoded-float";
}

pub(super) const SMALL_TYPES: [(Contains, Capability); 3] = [
    (Contains::INT8, Capability::Int8),
    (Contains::INT16, Capability::Int16),
    (Contains::FLOAT16, Capability::Float16),
];

const ENCODED: Contains = Contains::BFLOAT16.union(Contains::SMALL_FLOAT);

/// The small types that the module declares but cannot compute with.
pub(super) fn storage_only(cx: &Context<'_>) -> Contains {
    let limited = limited(cx) | ENCODED;
    let is_declared = |kinds: &Contains| cx.types().any(|ty| ty.contains(*kinds));
    if is_declared(&limited) { limited.iter().filter(is_declared).collect() } else { Contains::empty() }
}

pub(super) fn limited(cx: &Context<'_>) -> Contains {
    let is_limited = |capability| cx.has(Capability::Shader) && !cx.has(capability);
    SMALL_TYPES.iter().filter(|it| is_limited(it.1)).map(|it| it.0).collect()
}

/// `ty` is the type of the operand.
#[inline]
pub(super) fn check_use(user: &Inst<'_>, position: usize, ty: Id, storage_only: Contains) -> Result {
    let ty = user.cx.ty(ty);
    let may_be_refused = ty.contains(storage_only) || storage_only.intersects(ENCODED);
    if may_be_refused { check_narrow_use(user, position, ty, storage_only) } else { Ok(()) }
}

#[cold]
fn check_narrow_use(user: &Inst<'_>, position: usize, ty: Type<'_>, storage_only: Contains) -> Result {
    use Op::*;
    if ty.contains(storage_only - ENCODED) && !matches!(user.op(), Store | CopyObject | FConvert | UConvert | SConvert)
    {
        let message = format_args!("`{}` cannot use a value of {ty}, which this module may only store", user.name());
        return Err(with_remedy(error(user.place_of(position), STORAGE_ONLY_TYPE, message), ty, storage_only));
    }
    let result = user.cx.ty(user.type_id());
    let Some((ty, encoding)) = [ty, result].iter().find_map(|&ty| Some((ty, ty.encoding()?))) else { return Ok(()) };
    ensure!(!lacks_encoding(user, encoding), user, ENCODED_FLOAT,
        "`{}` cannot work on {ty}, a `{encoding}` type", user.name();
        .help("convert to a 16-bit or 32-bit float with `OpFConvert` first"));
    Ok(())
}

pub(super) fn is_microscaling(encoding: FPEncoding) -> bool {
    !matches!(encoding, FPEncoding::BFloat16KHR | FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT)
}

fn lacks_encoding(inst: &Inst<'_>, encoding: FPEncoding) -> bool {
    match inst.op() {
        Op::Select | Op::CooperativeMatrixMulAddKHR => false,
        Op::Dot => encoding != FPEncoding::BFloat16KHR,
        Op::AtomicStore => is_microscaling(encoding),
        Op::ExtInst => !is_microscaling(encoding) && inst.cx.ty(inst.type_id()).encoding().is_some(),
        Op::GroupNonUniformRotateKHR => true,
        op => matches!(
            op.info().class(),
            Class::Arithmetic | Class::RelationalAndLogical | Class::Atomic | Class::NonUniform
        ),
    }
}

/// For an instruction that makes a value out of nothing.
#[inline]
pub(super) fn check_creation(inst: &Inst<'_>) -> Result {
    let ty = inst.cx.ty(inst.type_id());
    if ty.contains(NARROW) { check_narrow_creation(inst, ty) } else { Ok(()) }
}

#[cold]
fn check_narrow_creation(inst: &Inst<'_>, ty: Type<'_>) -> Result {
    if ty.contains(limited(inst.cx)) {
        let message = format_args!("`{}` cannot make a value of {ty}, which this module may only store", inst.name());
        return Err(with_remedy(error(inst.place_of_type(), STORAGE_ONLY_TYPE, message), ty, limited(inst.cx)));
    }
    Ok(())
}

/// For what is moved in memory in one piece.
pub(super) fn check_copy(data: Subject<'_>) -> Result {
    let ty = data.ty;
    let limited = limited(data.inst.cx);
    if ty.contains(limited) {
        let message = format_args!("`{}` cannot move a whole {ty}, which has 8-bit or 16-bit parts", data.inst.name());
        return Err(with_remedy(error(data, STORAGE_ONLY_TYPE, message), ty, limited));
    }
    Ok(())
}

#[cold]
fn with_remedy(error: Diagnostic, ty: Type<'_>, limited: Contains) -> Diagnostic {
    let needed = SMALL_TYPES.iter().filter(|it| ty.contains(it.0 & limited)).map(|it| format!("`{}`", it.1));
    error.help(format_args!("declare {}, or work in 32 bits", needed.collect::<Vec<_>>().join(" and ")))
}
