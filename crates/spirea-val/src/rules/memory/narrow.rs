//! Scalars of fewer than 32 bits in memory.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::{Contains, Form, Type};
use spirea_spirv::grammar::{Capability, Decoration, StorageClass};

use crate::rules::prelude::*;
use crate::rules::small_types::{self, SMALL_TYPES};

codes! {
    /// A variable holds scalars of fewer than 32 bits in a storage class that lacks them.
    ///
    /// `Int8`, `Int16` and `Float16` allow their types anywhere. Without them a shader needs the capability for 8-bit
    /// or 16-bit access to that one storage class. 4-bit and 6-bit floats are only for `Function` and `Private`.
    NARROW_STORAGE = "narrow-storage";
}

pub(in crate::rules) const NARROW: Contains = Contains::INT8.union(Contains::INT16).union(Contains::FLOAT16);

/// The capability for access of this width to a storage class.
fn access_capability(class: StorageClass, bits: u32) -> Option<Capability> {
    use Capability::*;
    use StorageClass::*;
    let (for_8, for_16) = match class {
        StorageBuffer | PhysicalStorageBuffer => (Some(StorageBuffer8BitAccess), StorageBuffer16BitAccess),
        Uniform => (Some(UniformAndStorageBuffer8BitAccess), UniformAndStorageBuffer16BitAccess),
        PushConstant => (Some(StoragePushConstant8), StoragePushConstant16),
        Input | Output => (None, StorageInputOutput16),
        Workgroup => (Some(WorkgroupMemoryExplicitLayout8BitAccessKHR), WorkgroupMemoryExplicitLayout16BitAccessKHR),
        _ => return None,
    };
    if bits == 8 { for_8 } else { Some(for_16) }
}

/// Checks what a load or a store moves.
pub(super) fn check_moved(data: Subject<'_>) -> Result {
    if matches!(data.form(), Form::Scalar | Form::Vector | Form::Matrix) {
        Ok(())
    } else {
        small_types::check_copy(data)
    }
}

pub(super) fn check_variable(variable: &Inst<'_>, class: StorageClass, data: Type<'_>) -> Result {
    let cx = variable.cx;
    let id = variable.result();
    let is_buffer_block = cx.decorations.has(data.without_arrays().id(), Decoration::BufferBlock);
    let effective = if class == StorageClass::Uniform && is_buffer_block { StorageClass::StorageBuffer } else { class };
    let limited = small_types::limited(cx);
    for (scalar, full) in SMALL_TYPES.into_iter().filter(|it| data.contains(it.0 & limited)) {
        let bits = if scalar == Contains::INT8 { 8 } else { 16 };
        let needed = access_capability(effective, bits).unwrap_or(full);
        ensure!(cx.has(needed), variable, NARROW_STORAGE,
            "{id} holds {bits}-bit scalars in {class}, which needs the capability {needed}";
            .help(format_args!("add `OpCapability {needed}`")));
    }
    ensure!(
        !data.contains(Contains::SUB_BYTE_FLOAT) || matches!(class, StorageClass::Function | StorageClass::Private),
        variable,
        NARROW_STORAGE,
        "{id} holds 4 or 6-bit floats, which are for Function and Private, not {class}"
    );
    Ok(())
}

/// The fewest bytes that a shader can move through `pointer`.
pub(super) fn smallest_access(pointer: Subject<'_>) -> i64 {
    let cx = pointer.inst.cx;
    let has_access =
        |bits| pointer.storage_class().and_then(|it| access_capability(it, bits)).is_some_and(|it| cx.has(it));
    let widths = [(1, 8, Capability::Int8), (2, 16, Capability::Int16)];
    widths.into_iter().find(|&(_, bits, full)| cx.has(full) || has_access(bits)).map_or(4, |(bytes, ..)| bytes)
}
