//! The memory operands of loads, stores and copies.

use spirea_diagnostic::codes;
use spirea_spirv::Version;
use spirea_spirv::analysis::{Contains, Type};
use spirea_spirv::grammar::{MemoryAccess, StorageClass};

use crate::rules::prelude::*;

codes! {
    /// An access has no alignment where it needs one, or one that cannot be right.
    ///
    /// The value of `Aligned` is a power of two. An access to `PhysicalStorageBuffer` must give one, and no less than
    /// the size of the largest scalar that it reads or writes.
    ACCESS_ALIGNMENT = "access-alignment";
    /// The memory operands of an access do not go together, or with what it does.
    ///
    /// `MakePointerAvailable` is for writes and `MakePointerVisible` for reads. Both need `NonPrivatePointer`, which
    /// needs memory that invocations share. A copy may have separate operands for its source from SPIR-V 1.4 on.
    MEMORY_OPERANDS = "memory-operands";
}

/// What one set of memory operands describes.
#[derive(Clone, Copy)]
pub(in crate::rules) struct Access<'v> {
    pointer: Subject<'v>,
    /// The source of a copy. Each set of a copy's operands must suit both its pointers.
    source: Option<Subject<'v>>,
    reads: bool,
    writes: bool,
    data: Type<'v>,
}

impl<'v> Access<'v> {
    pub(in crate::rules) fn read(pointer: Subject<'v>) -> Self {
        Self { pointer, source: None, reads: true, writes: false, data: pointer.pointee().ty }
    }

    pub(in crate::rules) fn write(pointer: Subject<'v>) -> Self {
        Self { reads: false, writes: true, ..Self::read(pointer) }
    }

    /// Says what is moved, which an untyped pointer does not.
    pub(super) fn of(self, data: Type<'v>) -> Self {
        Self { data, ..self }
    }

    /// Checks a copy. One set of operands describes its write and its read. Of two sets, the first is for the write.
    pub(super) fn check_copy_from(self, source: Subject<'v>, first: usize) -> Result {
        let inst = source.inst;
        let write = Self { source: Some(source), ..self };
        let second = end_of_operands(inst, first);
        if !inst.has(second) {
            return Self { reads: true, ..write }.check(inst, first);
        }
        ensure!(
            inst.cx.version() >= Version::V1_4,
            inst.place_of(second),
            MEMORY_OPERANDS,
            "a second set of memory operands needs SPIR-V 1.4, but the module is {}",
            inst.cx.version()
        );
        write.check(inst, first)?;
        Self { reads: true, writes: false, ..write }.check(inst, second)
    }

    /// Checks the operands at `position`, which may be absent.
    pub(in crate::rules) fn check(self, inst: &'v Inst<'v>, position: usize) -> Result {
        let mask: MemoryAccess = inst.get(position).unwrap_or_default();
        let alignment = mask.contains(MemoryAccess::Aligned).then(|| inst.word(position + 1));
        self.alignment(inst, position, alignment)?;

        let mut scope = position + 1 + usize::from(alignment.is_some());
        for (flag, name, applies, purpose) in [
            (MemoryAccess::MakePointerAvailable, "MakePointerAvailable", self.writes, "write"),
            (MemoryAccess::MakePointerVisible, "MakePointerVisible", self.reads, "read"),
        ] {
            if mask.contains(flag) {
                ensure!(
                    applies,
                    inst.place_of(position),
                    MEMORY_OPERANDS,
                    "{name} is for a {purpose}, which these operands of `{}` do not describe",
                    inst.name()
                );
                ensure!(
                    mask.contains(MemoryAccess::NonPrivatePointer),
                    inst.place_of(position),
                    MEMORY_OPERANDS,
                    "{name} needs NonPrivatePointer beside it"
                );
                inst.operand(scope).memory_scope()?;
                scope += 1;
            }
        }
        if mask.contains(MemoryAccess::NonPrivatePointer) {
            use StorageClass::*;
            const SHARED: &[StorageClass] =
                &[Uniform, StorageBuffer, PhysicalStorageBuffer, Workgroup, CrossWorkgroup, Generic, Image];
            (self.pointers().try_for_each(|pointer| pointer.pointer_in(SHARED).done()))
                .code(MEMORY_OPERANDS)
                .help("NonPrivatePointer is only for memory that invocations share")?;
        }
        Ok(())
    }

    /// For the cooperative instructions, which need no alignment until they have memory operands at all.
    pub(in crate::rules) fn check_if_present(self, inst: &'v Inst<'v>, position: usize) -> Result {
        if inst.has(position) { self.check(inst, position) } else { Ok(()) }
    }

    fn pointers(self) -> impl Iterator<Item = Subject<'v>> {
        std::iter::once(self.pointer).chain(self.source)
    }

    fn alignment(self, inst: &Inst<'_>, position: usize, alignment: Option<u32>) -> Result {
        let is_physical = self.pointers().any(|pointer| pointer.contains(Contains::PHYSICAL_POINTER));
        let Some(alignment) = alignment else {
            ensure!(!is_physical, inst, ACCESS_ALIGNMENT,
                "`{}` accesses PhysicalStorageBuffer, so it needs the Aligned memory operand", inst.name();
                .vuid("StandaloneSpirv-PhysicalStorageBuffer64-04708"));
            return Ok(());
        };
        let place = inst.place_of(position + 1);
        ensure!(
            alignment.is_power_of_two(),
            place,
            ACCESS_ALIGNMENT,
            "an alignment must be a power of two, not {alignment}"
        );
        let data = self.data;
        let needed = largest_scalar(self.data);
        ensure!(!is_physical || alignment >= needed, place, ACCESS_ALIGNMENT,
            "{data} needs an alignment of at least {needed} bytes, but the access gives {alignment}";
            .vuid("StandaloneSpirv-PhysicalStorageBuffer64-06314"));
        Ok(())
    }
}

/// For an access that may not happen at all.
pub(super) fn not_volatile(inst: &Inst<'_>, position: usize) -> Result {
    ensure!(
        inst.word(position) & MemoryAccess::Volatile.bits() == 0,
        inst.place_of(position),
        MEMORY_OPERANDS,
        "`{}` may be skipped, so it cannot be Volatile",
        inst.name()
    );
    Ok(())
}

/// The position after the memory operands at `position`.
pub(in crate::rules) fn end_of_operands(inst: &Inst<'_>, position: usize) -> usize {
    let without_parameter = MemoryAccess::Volatile | MemoryAccess::Nontemporal | MemoryAccess::NonPrivatePointer;
    position + 1 + (inst.word(position) & !without_parameter.bits()).count_ones() as usize
}

/// In bytes.
fn largest_scalar(ty: Type<'_>) -> u32 {
    let sizes = [
        (8, Contains::INT64 | Contains::FLOAT64 | Contains::PHYSICAL_POINTER),
        (4, Contains::INT32 | Contains::FLOAT32),
        (2, Contains::INT16 | Contains::FLOAT16 | Contains::BFLOAT16),
    ];
    sizes.into_iter().find(|&(_, scalars)| ty.contains(scalars)).map_or(1, |(size, _)| size)
}
