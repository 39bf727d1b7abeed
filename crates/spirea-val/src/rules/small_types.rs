//! Numbers that a shader may store but not compute with.

use crate::vocabulary::prelude::*;

codes! {
    /// A shader computes with an 8-bit or 16-bit type that it may only store.
    ///
    /// A storage capability, such as `StorageBuffer16BitAccess`, allows loading, storing, copying and converting to
    /// another width. Anything else, constants included, needs `Int8`, `Int16` or `Float16`.
    STORAGE_ONLY_TYPE = "storage-only-type";
}

const SMALL_TYPES: [(Contains, Capability); 3] = [
    (Contains::INT8, Capability::Int8),
    (Contains::INT16, Capability::Int16),
    (Contains::FLOAT16, Capability::Float16),
];

/// The small types that the module declares without the capability to compute with them.
pub(super) fn storage_only(cx: &Context<'_>) -> Contains {
    let limited = limited(cx);
    if cx.types().any(|ty| ty.contains(limited)) { limited } else { Contains::empty() }
}

fn limited(cx: &Context<'_>) -> Contains {
    let is_limited = |capability| cx.has(Capability::Shader) && !cx.has(capability);
    SMALL_TYPES.iter().filter(|it| is_limited(it.1)).map(|it| it.0).collect()
}

pub(super) fn check_use(user: &Inst<'_>, position: usize, storage_only: Contains) -> Result {
    use Op::*;
    let ty = user.cx.type_of(user.id(position));
    if ty.contains(storage_only) && !matches!(user.op(), Store | CopyObject | FConvert | UConvert | SConvert) {
        let message = format_args!("`{}` cannot use a value of {ty}, which this module may only store", user.name());
        return Err(with_remedy(error(user.place_of(position), STORAGE_ONLY_TYPE, message), ty, storage_only));
    }
    Ok(())
}

/// For an instruction that makes a value out of nothing.
#[inline]
pub(super) fn check_creation(inst: &Inst<'_>) -> Result {
    let ty = inst.cx.ty(inst.type_id());
    if ty.contains(Contains::INT8 | Contains::INT16 | Contains::FLOAT16) && ty.contains(limited(inst.cx)) {
        let message = format_args!("`{}` cannot make a value of {ty}, which this module may only store", inst.name());
        return Err(with_remedy(error(inst.place_of_type(), STORAGE_ONLY_TYPE, message), ty, limited(inst.cx)));
    }
    Ok(())
}

#[cold]
fn with_remedy(error: Diagnostic, ty: Type<'_>, limited: Contains) -> Diagnostic {
    let needed = SMALL_TYPES.iter().filter(|it| ty.contains(it.0 & limited)).map(|it| format!("`{}`", it.1));
    error.help(format_args!("declare {}, or work in 32 bits", needed.collect::<Vec<_>>().join(" and ")))
}
