//! Whether one struct or one array is laid out as a set of rules demands.

use std::fmt;

use smallvec::SmallVec;
use spirea_diagnostic::{Code, Diagnostic, codes};
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::Op;

use super::measure::{Alignment, Bytes, Measures, Phases, Placement};
use crate::rules::prelude::*;

codes! {
    /// A type in a buffer lacks a decoration that says where its parts are.
    ///
    /// In memory that the host can see, each struct member has an `Offset` and each array an `ArrayStride`. A member
    /// that is a matrix, or an array of them, also has a `MatrixStride`, and is `RowMajor` or `ColMajor`.
    MISSING_LAYOUT = "missing-layout";
    /// A struct member's offset is not a multiple of its alignment.
    ///
    /// By default a vector of two components is aligned to twice its scalar's size, and a longer one to four times that
    /// size. An array or a struct is aligned as its most demanding part is, and in a uniform buffer to at least 16
    /// bytes. Relaxed block layout, standard uniform buffer layout and scalar block layout each ask for less.
    MEMBER_ALIGNMENT = "member-alignment";
    /// A struct member starts inside another, or in the padding after it.
    ///
    /// Except under scalar block layout, an array or a struct is padded to a multiple of its alignment. A runtime array
    /// has no end, so nothing can come after it.
    MEMBER_OVERLAP = "member-overlap";
    /// A vector crosses a 16-byte boundary.
    ///
    /// Relaxed block layout lets a vector start at any multiple of its scalar's size, as long as it stays within one
    /// 16-byte block. A vector longer than that starts at a multiple of 16. This holds in every element of an array.
    VECTOR_STRADDLE = "vector-straddle";
    /// The stride of an array or a matrix is too small for its elements, or is not a multiple of their alignment.
    ///
    /// In a uniform buffer every stride is a multiple of 16, unless standard uniform buffer layout or scalar block
    /// layout is on.
    LAYOUT_STRIDE = "layout-stride";
}

/// A struct member whose offset is known.
#[derive(Clone, Copy)]
struct Member<'v> {
    index: u32,
    offset: u32,
    ty: Type<'v>,
    placement: Placement,
}

impl<'v> Measures<'v> {
    /// Checks the members of a struct that starts at `phases`, but not the structs inside it.
    pub(super) fn check_struct(&self, ty: Type<'v>, phases: Phases) -> Result {
        let mut members = SmallVec::<[Member<'v>; 16]>::new();
        let mut strides = Ok(());
        for (index, (member_type, placement)) in (0..).zip(self.members(ty)) {
            let member = match placement.offset {
                Bytes::Missing => return Err(self.fault(ty, index, MISSING_LAYOUT, format_args!("has no `Offset`"))),
                Bytes::Open => continue,
                Bytes::Known(offset) => Member { index, offset, ty: member_type, placement },
            };
            self.check_matrix(ty, index, self.innermost(member_type), placement)?;
            self.check_offset(ty, member, phases)?;
            members.push(member);
            strides = strides.and_then(|()| {
                self.check_arrays(member_type, placement).refine(|error| {
                    error.related(self.cx.place_of(ty.id(), Some(index)), self.cx.member_label(ty.id(), index))
                })
            });
        }
        members.sort_by_key(|member| member.offset);
        for &[before, after] in members.array_windows() {
            // A wrong stride makes the array's size wrong, but a runtime array has no size.
            if strides.is_ok() || before.ty.form() == Form::RuntimeArray {
                self.check_gap(ty, before, after)?;
            }
        }
        strides
    }

    #[cold]
    fn fault(&self, ty: Type<'_>, index: u32, code: &'static Code, problem: fmt::Arguments<'_>) -> Diagnostic {
        let place = self.cx.place_of(ty.id(), Some(index));
        let label = self.cx.member_label(ty.id(), index);
        error(place, code, format_args!("{label} of {ty} {problem}"))
    }

    #[inline]
    fn check_matrix(&self, ty: Type<'_>, index: u32, matrix: Type<'v>, placement: Placement) -> Result {
        if matrix.form() != Form::Matrix {
            return Ok(());
        }
        let fail = |code, problem: fmt::Arguments<'_>| Err(self.fault(ty, index, code, problem));
        let stride = placement.matrix_stride;
        let alignment = self.alignment(matrix, placement);
        let size = u64::from(placement.vectors(matrix).1) * u64::from(matrix.bits() / 8);
        match placement.is_row_major {
            None => fail(MISSING_LAYOUT, format_args!("holds a matrix, but is neither `RowMajor` nor `ColMajor`")),
            _ if stride == 0 => {
                fail(MISSING_LAYOUT, format_args!("holds a matrix, but its `MatrixStride` is missing or 0"))
            }
            _ if !stride.is_multiple_of(alignment) => fail(
                LAYOUT_STRIDE,
                format_args!("has a `MatrixStride` of {stride}, which is not a multiple of {alignment}"),
            ),
            Some(is_row_major) if u64::from(stride) < size => {
                let vector = if is_row_major { "row" } else { "column" };
                fail(
                    LAYOUT_STRIDE,
                    format_args!("has a `MatrixStride` of {stride}, but each {vector} takes {size} bytes"),
                )
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn check_offset(&self, ty: Type<'_>, member: Member<'v>, phases: Phases) -> Result {
        let Member { index, offset, placement, .. } = member;
        let alignment = self.member_alignment(member.ty, placement);
        if !offset.is_multiple_of(alignment) {
            let problem = format_args!("is at offset {offset}, which is not a multiple of its alignment, {alignment}");
            let error = self.fault(ty, index, MEMBER_ALIGNMENT, problem);
            return Err(match descriptor_alignment_vuid(member.ty.op()) {
                Some(vuid) => error.vuid(vuid),
                None => error,
            });
        }
        if self.is_loose(member.ty) {
            let size = self.size(member.ty, placement);
            if let Some(start) = phases.shifted(offset).iter().find(|&start| start != 0 && u64::from(start) + size > 16)
            {
                let problem =
                    format_args!("is a vector of {size} bytes at offset {offset}, and crosses a 16-byte boundary");
                let error = self.fault(ty, index, VECTOR_STRADDLE, problem);
                let shift = (start + 16 - offset % 16) % 16;
                let note = format_args!("this happens where {ty} itself starts {shift} bytes after such a boundary");
                return Err(if shift == 0 { error } else { error.note(note) });
            }
        }
        Ok(())
    }

    #[inline]
    fn check_gap(&self, ty: Type<'_>, before: Member<'v>, after: Member<'v>) -> Result {
        let overlap = |place: fmt::Arguments<'_>| {
            let error =
                self.fault(ty, after.index, MEMBER_OVERLAP, format_args!("is at offset {}, {place}", after.offset));
            Err(error
                .related(self.cx.place_of(ty.id(), Some(before.index)), format_args!("at offset {}", before.offset)))
        };
        let label = self.cx.member_label(ty.id(), before.index);
        let offset = u64::from(after.offset);
        if before.ty.form() == Form::RuntimeArray {
            return overlap(format_args!("after {label}, a runtime array that has no end"))
                .vuid("StandaloneSpirv-OpTypeRuntimeArray-04680");
        }
        let end = self.size(before.ty, before.placement).saturating_add(before.offset.into());
        if offset < end {
            return overlap(format_args!("inside {label}, which runs to byte {}", end - 1));
        }
        if self.rules.alignment != Alignment::Scalar && matches!(before.ty.form(), Form::Array | Form::Struct) {
            let end = end.next_multiple_of(self.alignment(before.ty, before.placement).into());
            if offset < end {
                return overlap(format_args!("inside the padding of {label}, which runs to byte {}", end - 1));
            }
        }
        Ok(())
    }

    /// Checks the strides of all the arrays around a type's innermost element.
    #[inline]
    pub(super) fn check_arrays(&self, ty: Type<'v>, placement: Placement) -> Result {
        if !ty.is_array() {
            return Ok(());
        }
        let measure = self.of(ty);
        let alignment = self.alignment(ty, placement);
        let size = self.size(self.innermost(ty), placement);
        if measure.room >= Some(size) && measure.stride_divisor.is_multiple_of(alignment) {
            return Ok(());
        }
        let mut arrays = std::iter::successors(Some(ty), |array| Some(array.element()).filter(|it| it.is_array()));
        arrays.try_for_each(|array| self.check_stride(array, placement, alignment))
    }

    #[cold]
    fn check_stride(&self, array: Type<'v>, placement: Placement, alignment: u32) -> Result {
        let place = self.cx.place_of(array.id(), None);
        let stride = self.stride(array);
        ensure!(stride != Bytes::Missing, place, MISSING_LAYOUT, "the array {array} has no `ArrayStride`");
        let Bytes::Known(stride) = stride else { return Ok(()) };
        let size = self.size(array.element(), placement);
        ensure!(stride != 0, place, LAYOUT_STRIDE, "the array {array} has a stride of 0");
        ensure!(
            stride.is_multiple_of(alignment),
            place,
            LAYOUT_STRIDE,
            "the array {array} has a stride of {stride}, which is not a multiple of its alignment, {alignment}"
        );
        ensure!(
            u64::from(stride) >= size,
            place,
            LAYOUT_STRIDE,
            "the array {array} has a stride of {stride}, but each element takes {size} bytes"
        );
        Ok(())
    }
}

fn descriptor_alignment_vuid(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::TypeSampler => "RuntimeSpirv-samplerDescriptorAlignment-11476",
        Op::TypeImage => "RuntimeSpirv-imageDescriptorAlignment-11477",
        Op::TypeBufferEXT => "RuntimeSpirv-bufferDescriptorAlignment-11478",
        Op::TypeAccelerationStructureKHR => "RuntimeSpirv-bufferDescriptorAlignment-11479",
        Op::TypeTensorARM => "RuntimeSpirv-tensorDescriptorAlignment-11480",
        _ => return None,
    })
}
