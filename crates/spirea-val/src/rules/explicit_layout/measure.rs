//! The size and alignment of every type, worked out once from the innermost outwards.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{Capability, Decoration, Op, bits};

use crate::DescriptorLayout;
use crate::rules::prelude::*;

/// The three ways in which Vulkan aligns a type, from the loosest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Alignment {
    /// To its widest scalar.
    Scalar,
    /// As std430 does.
    Base,
    /// As std140 does: arrays, matrices and structs are aligned to at least 16 bytes.
    Extended,
}

/// One set of layout rules.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rules {
    pub alignment: Alignment,
    /// A vector that is a struct member need only be aligned to its scalars, and asks no more of its struct.
    pub is_relaxed: bool,
}

impl Alignment {
    pub(super) const ALL: [Self; 3] = [Self::Scalar, Self::Base, Self::Extended];

    /// The alignment of an array, a matrix or a struct whose parts have this one.
    fn of_aggregate(self, parts: u32) -> u32 {
        if self == Self::Extended { parts.checked_next_multiple_of(16).unwrap_or(parts) } else { parts }
    }
}

/// A set of offsets, modulo 16. That is all that decides whether a vector straddles a 16-byte boundary, so one pass
/// covers every element of an array, however long.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Phases(u16);

impl Phases {
    pub(super) const ZERO: Self = Self(1);

    pub(super) fn iter(self) -> impl Iterator<Item = u32> {
        bits(self.0.into()).map(u32::trailing_zeros)
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn shifted(self, offset: u32) -> Self {
        Self(self.0.rotate_left(offset % 16))
    }

    /// Every sum of one of these and one of `other`.
    pub(super) fn plus(self, other: Self) -> Self {
        other.iter().fold(Self(0), |all, offset| all.or(self.shifted(offset)))
    }
}

/// An offset or a stride.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Bytes {
    #[default]
    Missing,
    /// It is set when the pipeline is made.
    Open,
    Known(u32),
}

impl Bytes {
    pub(super) fn known(self) -> Option<u32> {
        if let Self::Known(bytes) = self { Some(bytes) } else { None }
    }
}

/// What the decorations of a struct member say about its layout.
#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    pub offset: Bytes,
    /// 0 where there is none.
    pub matrix_stride: u32,
    pub is_row_major: Option<bool>,
}

impl Placement {
    /// The vectors that `matrix` is stored as: how many, and the components of each.
    pub(super) fn vectors(self, matrix: Type<'_>) -> (u32, u32) {
        let columns = matrix.count();
        let rows = matrix.element().count();
        if self.is_row_major == Some(true) { (rows, columns) } else { (columns, rows) }
    }
}

/// A type is seen as any number of arrays around an innermost type. A matrix in there gets its layout from the struct
/// member that holds it, so the arrays are summed up in a way that does not depend on the innermost type.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub innermost: Id,
    /// The offset of the last innermost element. `None` where a length is not known.
    last_element: Option<u64>,
    /// The largest innermost element that the strides have room for. `None` where an array has no stride.
    pub room: Option<u64>,
    /// The greatest common divisor of the strides.
    pub stride_divisor: u32,
    /// Where the innermost elements start.
    pub phases: Phases,
    /// For a struct, its size and the largest alignment of a member.
    size: u64,
    alignment: u32,
}

/// Every type, measured under one set of rules.
pub(super) struct Measures<'v> {
    pub cx: &'v Context<'v>,
    pub rules: Rules,
    /// By ordinal. Only arrays and structs have one.
    slots: SmallVec<[u32; 64]>,
    all: SmallVec<[Measure; 8]>,
}

impl<'v> Measures<'v> {
    pub(super) fn new(cx: &'v Context<'v>, rules: Rules) -> Self {
        let slots = SmallVec::from_elem(u32::MAX, cx.types().len() + 1);
        let mut measures = Self { cx, rules, slots, all: SmallVec::new() };
        // A struct's own size and alignment matter only inside another type.
        let has_inner_structs = cx.types().any(|ty| ty.struct_depth() > u32::from(ty.form() == Form::Struct));
        for ty in cx.program.types() {
            let measure = match ty.form() {
                Form::Array | Form::RuntimeArray => measures.measure_array(ty),
                Form::Struct if has_inner_structs => measures.measure_struct(ty),
                _ => continue,
            };
            measures.slots[ty.ordinal()] = measures.all.len() as u32;
            measures.all.push(measure);
        }
        measures
    }

    #[inline]
    pub(super) fn of(&self, ty: Type<'_>) -> Measure {
        self.all.get(self.slots[ty.ordinal()] as usize).copied().unwrap_or(Measure {
            innermost: ty.id(),
            last_element: Some(0),
            room: Some(u64::MAX),
            stride_divisor: 0,
            phases: Phases::ZERO,
            size: 0,
            alignment: 1,
        })
    }

    #[inline]
    pub(super) fn innermost(&self, ty: Type<'v>) -> Type<'v> {
        if ty.is_array() { self.cx.program.ty(self.of(ty).innermost) } else { ty }
    }

    fn measure_array(&self, ty: Type<'v>) -> Measure {
        let inner = self.of(ty.element());
        let length = ty.length();
        let stride = match self.stride(ty) {
            Bytes::Known(stride @ 1..) => stride,
            Bytes::Open => return Measure { last_element: None, ..inner },
            _ => return Measure { last_element: None, room: None, ..inner },
        };
        let last_row = length.map(|length| length.saturating_sub(1).saturating_mul(stride.into()));
        let room = inner.last_element.map_or(Some(u64::MAX), |last| u64::from(stride).checked_sub(last));
        let rows = 0..length.unwrap_or(1).clamp(1, 16) as u32;
        Measure {
            last_element: last_row.zip(inner.last_element).map(|(row, last)| row.saturating_add(last)),
            room: inner.room.min(room),
            stride_divisor: greatest_common_divisor(stride, inner.stride_divisor),
            phases: rows.fold(Phases::default(), |all, row| all.or(inner.phases.shifted(row * (stride % 16)))),
            ..inner
        }
    }

    fn measure_struct(&self, ty: Type<'v>) -> Measure {
        let mut measure = self.of(ty);
        for (member, placement) in self.members(ty) {
            let Bytes::Known(offset) = placement.offset else { continue };
            measure.size = measure.size.max(self.size(member, placement).saturating_add(offset.into()));
            measure.alignment = measure.alignment.max(self.member_alignment(member, placement));
        }
        measure
    }

    /// The members of a struct, in the order of their declaration.
    #[inline]
    pub(super) fn members(&self, ty: Type<'v>) -> impl Iterator<Item = (Type<'v>, Placement)> {
        let mut decorations = self.cx.decorations.with_members(ty.id()).iter().peekable();
        (0..).zip(ty.members()).map(move |(index, member)| {
            let mut placement = Placement::default();
            while let Some(applied) = decorations.next_if(|it| it.member <= Some(index)) {
                match applied.kind {
                    _ if applied.member.is_none() => {}
                    Decoration::Offset => placement.offset = Bytes::Known(applied.value),
                    Decoration::OffsetIdEXT => placement.offset = self.evaluate(Id(applied.value)),
                    Decoration::MatrixStride => placement.matrix_stride = applied.value,
                    Decoration::RowMajor => placement.is_row_major = Some(true),
                    Decoration::ColMajor => placement.is_row_major = Some(false),
                    _ => {}
                }
            }
            (member, placement)
        })
    }

    pub(super) fn stride(&self, array: Type<'_>) -> Bytes {
        let value = |kind| self.cx.decorations.value(array.id(), kind);
        let by_id = || value(Decoration::ArrayStrideIdEXT).map_or(Bytes::Missing, |id| self.evaluate(Id(id)));
        value(Decoration::ArrayStride).map_or_else(by_id, Bytes::Known)
    }

    fn evaluate(&self, id: Id) -> Bytes {
        let size_of = self.cx.def(id).filter(|def| def.op() == Op::ConstantSizeOfEXT);
        let descriptor_size = || Some(self.descriptor(self.cx.ty(size_of?.id(0)))?.size);
        self.cx.constant_u32(id).or_else(descriptor_size).map_or(Bytes::Open, Bytes::Known)
    }

    /// The layout of a descriptor, where the module or the options give it.
    fn descriptor(&self, ty: Type<'_>) -> Option<DescriptorLayout> {
        let cx = self.cx;
        let options = self.cx.options;
        match ty.op() {
            Op::TypeImage | Op::TypeSampledImage | Op::TypeSampler if cx.has(Capability::BindlessTextureNV) => {
                let size = cx.globals().find(|inst| inst.op() == Op::SamplerImageAddressingModeNV)?.word(0) / 8;
                Some(DescriptorLayout { size, alignment: size })
            }
            Op::TypeImage | Op::TypeSampledImage => options.image_descriptor_layout,
            Op::TypeSampler => options.sampler_descriptor_layout,
            Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR => options.buffer_descriptor_layout,
            Op::TypeTensorARM => options.tensor_descriptor_layout,
            _ => None,
        }
    }

    /// The bytes from the start of a type to the end of its data, or 0 where that is not known.
    pub(super) fn size(&self, ty: Type<'v>, placement: Placement) -> u64 {
        let scalar = u64::from(ty.bits() / 8);
        match ty.form() {
            Form::Scalar | Form::Vector => scalar * u64::from(ty.count()),
            Form::Matrix => {
                let ((count, components), stride) = (placement.vectors(ty), u64::from(placement.matrix_stride));
                let last = if placement.is_row_major == Some(true) { scalar * u64::from(components) } else { stride };
                (u64::from(count.saturating_sub(1)) * stride).saturating_add(last)
            }
            Form::Array | Form::RuntimeArray => {
                self.of(ty).last_element.map_or(0, |last| last.saturating_add(self.size(self.innermost(ty), placement)))
            }
            Form::Struct => self.of(ty).size,
            Form::Pointer => POINTER_SIZE.into(),
            _ => self.descriptor(ty).map_or(0, |layout| layout.size.into()),
        }
    }

    /// Whether a struct member of this type is freed from its alignment, but must not straddle.
    #[inline]
    pub(super) fn is_loose(&self, ty: Type<'_>) -> bool {
        self.rules.is_relaxed && self.rules.alignment != Alignment::Scalar && ty.form() == Form::Vector
    }

    #[inline]
    pub(super) fn member_alignment(&self, ty: Type<'v>, placement: Placement) -> u32 {
        if self.is_loose(ty) { (ty.bits() / 8).max(1) } else { self.alignment(ty, placement) }
    }

    /// Never 0.
    pub(super) fn alignment(&self, ty: Type<'v>, placement: Placement) -> u32 {
        let scalar = (ty.bits() / 8).max(1);
        let rule = self.rules.alignment;
        let vector = |count: u32| {
            if rule == Alignment::Scalar { scalar } else { scalar * count.clamp(1, 4).next_power_of_two() }
        };
        match ty.form() {
            Form::Scalar | Form::Vector => vector(ty.count()),
            Form::Matrix => rule.of_aggregate(vector(placement.vectors(ty).1)),
            Form::Array | Form::RuntimeArray => rule.of_aggregate(self.alignment(self.innermost(ty), placement)),
            Form::Struct if ty.count() == 0 => 1,
            Form::Struct => rule.of_aggregate(self.of(ty).alignment),
            Form::Pointer => POINTER_SIZE,
            _ => self.descriptor(ty).map_or(1, |layout| layout.alignment.max(1)),
        }
    }
}

const POINTER_SIZE: u32 = 8;

fn greatest_common_divisor(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
