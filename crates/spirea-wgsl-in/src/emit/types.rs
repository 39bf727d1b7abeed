//! Types and constants.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_number::Number;
use spirea_spirv::grammar::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use spirea_spirv::{Id, Version, words};

use super::code::Code;
use crate::constant::{Const, Value};
use crate::types::{ArrayId, Dimension, Length, LengthId, Numeric, Scalar, StructId, Texture, TextureKind, Type};

/// Vulkan wants offsets and strides on the types in buffers, and on no others. So an array or a struct may have
/// several types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Layout {
    Plain,
    Explicit,
    /// Of a struct that is all of a buffer.
    Block,
}

impl Layout {
    pub(super) fn of_parts(self) -> Self {
        if self == Self::Plain { self } else { Self::Explicit }
    }
}

/// An array that is past either of these is copied by a loop.
const LONGEST_UNROLLED: u32 = 8;
const MOST_BYTES_UNROLLED: u64 = 512;

/// What has been declared.
#[derive(Default)]
pub(super) struct Known {
    /// By scalar, columns and rows.
    numerics: [[[Id; 4]; 4]; Scalar::ALL.len()],
    aggregates: FxHashMap<(Type, Layout), Id>,
    constants: FxHashMap<(Const, Type), Id>,
    /// The specialization constants that give lengths.
    pub lengths: FxHashMap<LengthId, Id>,
}

impl Known {
    #[inline]
    fn numeric(&mut self, ty: Numeric) -> &mut Id {
        &mut self.numerics[ty.scalar as usize][usize::from(ty.columns % 4)][usize::from(ty.rows % 4)]
    }
}

impl Code<'_, '_> {
    #[inline]
    pub(super) fn numeric(&mut self, ty: Numeric) -> Id {
        match *self.known.numeric(ty) {
            Id::NONE => self.declare_numeric(ty),
            id => id,
        }
    }

    #[inline(never)]
    fn declare_numeric(&mut self, ty: Numeric) -> Id {
        let id = if ty.is_scalar() {
            if ty.scalar == Scalar::F16 {
                self.builder.capability(Capability::Float16);
            }
            match ty.scalar {
                Scalar::Bool => self.builder.global(Op::TypeBool, None, words![]),
                Scalar::I32 | Scalar::U32 => {
                    self.builder.global(Op::TypeInt, None, &[32, u32::from(ty.scalar == Scalar::I32)])
                }
                _ => self.builder.global(Op::TypeFloat, None, &[8 * ty.scalar.bytes()]),
            }
        } else {
            let (part, count) = ty.parts();
            let part = self.numeric(part);
            self.builder.global(if ty.is_matrix() { Op::TypeMatrix } else { Op::TypeVector }, None, words![part, count])
        };
        *self.known.numeric(ty) = id;
        id
    }

    /// The type of a value.
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        self.laid_out(ty, Layout::Plain)
    }

    #[inline]
    pub(super) fn laid_out(&mut self, ty: Type, layout: Layout) -> Id {
        if let Type::Numeric(ty) = ty { self.numeric(ty) } else { self.other_type(ty, layout) }
    }

    fn other_type(&mut self, ty: Type, layout: Layout) -> Id {
        if let Some(&id) = self.known.aggregates.get(&(ty, layout)) {
            return id;
        }
        let id = match ty {
            Type::Atomic(value) if value.is_vector() => {
                self.builder.capability(Capability::Int64);
                self.builder.ty(Op::TypeInt, &[64, 0])
            }
            Type::Numeric(value) | Type::Atomic(value) => self.numeric(value),
            Type::Array(id) => self.array(id, layout),
            Type::Struct(id) => self.structure(id, layout),
            Type::Buffer(length) => self.buffer(length, layout),
            Type::Texture(texture) => self.image(texture),
            Type::Sampler { .. } => self.builder.ty(Op::TypeSampler, &[]),
            Type::Void | Type::Error | Type::Pointer(_) => self.builder.ty(Op::TypeVoid, &[]),
        };
        self.known.aggregates.insert((ty, layout), id);
        id
    }

    /// The length of an array that has one.
    pub(super) fn length(&mut self, length: Length) -> Option<Id> {
        match length {
            Length::Fixed(count) => Some(self.u32(count)),
            Length::Override(id) => self.known.lengths.get(&id).copied(),
            Length::Runtime => None,
        }
    }

    fn array(&mut self, id: ArrayId, layout: Layout) -> Id {
        let (types, array) = (&self.module.types, self.module.types[id]);
        let (element, length) = (self.laid_out(array.element, layout.of_parts()), self.length(array.length));
        self.array_of(element, length, types.extent(array.element).stride() as u32, layout)
    }

    fn array_of(&mut self, element: Id, length: Option<Id>, stride: u32, layout: Layout) -> Id {
        let id = match length {
            Some(length) => self.builder.global(Op::TypeArray, None, &[element, length]),
            None => self.builder.global(Op::TypeRuntimeArray, None, &[element]),
        };
        if layout != Layout::Plain {
            self.builder.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        id
    }

    /// What a `buffer` is an array of.
    pub(super) fn buffer_unit(&self) -> Numeric {
        if self.module.has_half_words { Scalar::F16.times(1) } else { Numeric::U32 }
    }

    /// How many [units](Self::buffer_unit) a `buffer` of a known size has.
    pub(super) fn buffer_units(&mut self, size: Length) -> Option<Id> {
        let unit = self.buffer_unit().scalar.bytes();
        if let Length::Fixed(bytes) = size {
            return Some(self.u32(bytes / unit));
        }
        let (bytes, unit, ty) = (self.length(size)?, self.u32(unit), self.numeric(Numeric::U32));
        Some(self.builder.constant(Op::SpecConstantOp, ty, words![Op::UDiv, bytes, unit]))
    }

    fn buffer(&mut self, size: Length, layout: Layout) -> Id {
        let unit = self.buffer_unit();
        let (element, length) = (self.numeric(unit), self.buffer_units(size));
        self.array_of(element, length, unit.scalar.bytes(), layout)
    }

    fn structure(&mut self, id: StructId, layout: Layout) -> Id {
        let declared = &self.module.types[id];
        let members: SmallVec<[Id; 16]> =
            declared.members.iter().map(|it| self.laid_out(it.ty, layout.of_parts())).collect();
        let id = self.builder.global(Op::TypeStruct, None, &members);
        self.builder.name(id, declared.name);
        for (index, member) in (0..).zip(&declared.members) {
            self.builder.member_name(id, index, member.name);
            if layout != Layout::Plain {
                self.place_member(id, index, member.ty, member.offset);
            }
        }
        if layout == Layout::Block {
            self.builder.decorate(id, Decoration::Block, &[]);
        }
        id
    }

    /// The type of a buffer variable. What is not a struct is the one member of a struct.
    pub(super) fn block(&mut self, ty: Type, name: &str) -> Id {
        if let Type::Struct(_) = ty {
            return self.laid_out(ty, Layout::Block);
        }
        let member = self.laid_out(ty, Layout::Explicit);
        let id = self.builder.global(Op::TypeStruct, None, &[member]);
        self.builder.member_name(id, 0, name);
        self.place_member(id, 0, ty, 0);
        self.builder.decorate(id, Decoration::Block, &[]);
        id
    }

    fn place_member(&mut self, id: Id, index: u32, mut ty: Type, offset: u32) {
        self.builder.decorate_member(id, index, Decoration::Offset, &[offset]);
        while let Type::Array(array) = ty {
            ty = self.module.types[array].element;
        }
        if let Some(matrix) = ty.numeric().filter(|it| it.is_matrix()) {
            self.builder.decorate_member(id, index, Decoration::ColMajor, &[]);
            self.builder.decorate_member(
                id,
                index,
                Decoration::MatrixStride,
                &[matrix.column().extent().stride() as u32],
            );
        }
    }

    fn image(&mut self, texture: Texture) -> Id {
        let Texture { dimension, kind } = texture;
        let format = if let TextureKind::Storage(format, _) = kind {
            Some(format.spirv().unwrap_or(ImageFormat::Unknown))
        } else {
            None
        };
        let dim = match dimension {
            Dimension::D1 => Dim::Dim1D,
            Dimension::D3 => Dim::Dim3D,
            Dimension::Cube | Dimension::CubeArray => Dim::Cube,
            _ => Dim::Dim2D,
        };
        match (dimension, format) {
            (Dimension::D1, Some(_)) => self.builder.capability(Capability::Image1D),
            (Dimension::D1, None) => self.builder.capability(Capability::Sampled1D),
            (Dimension::CubeArray, _) => self.builder.capability(Capability::SampledCubeArray),
            _ => {}
        }
        let usage: u32 = if format.is_some() { 2 } else { 1 };
        let format = format.unwrap_or(ImageFormat::Unknown);
        self.builder.satisfy(format.info().requires());
        let texel = self.numeric(texture.texel().times(1));
        let [depth, arrayed, multisampled] =
            [kind == TextureKind::Depth, dimension.is_arrayed(), dimension == Dimension::Multisampled].map(u32::from);
        self.builder.ty(Op::TypeImage, words![texel, dim, depth, arrayed, multisampled, usage, format])
    }

    #[inline]
    pub(super) fn u32(&mut self, value: u32) -> Id {
        let ty = self.numeric(Numeric::U32);
        self.builder.number(ty, value)
    }

    #[inline]
    fn number(&mut self, scalar: Scalar, number: Number) -> Id {
        let ty = self.numeric(scalar.times(1));
        match scalar {
            Scalar::Bool => self.builder.constant(
                if number.bits() == 0 { Op::ConstantFalse } else { Op::ConstantTrue },
                ty,
                words![],
            ),
            _ => self.builder.number(ty, number.bits() as u32),
        }
    }

    /// A scalar or a vector with `value` in each component.
    pub(super) fn filled(&mut self, ty: Numeric, value: impl Into<f64>) -> Id {
        self.repeated(ty, Number::from_f64(ty.scalar.number_type(), value.into()))
    }

    pub(super) fn repeated(&mut self, ty: Numeric, number: Number) -> Id {
        self.numbers(Value { ty, numbers: &[number; 4][..ty.count()] })
    }

    /// A vector of `u32`.
    pub(super) fn u32s(&mut self, values: &[u32]) -> Id {
        let parts: SmallVec<[Id; 4]> = values.iter().map(|&it| self.u32(it)).collect();
        let ty = self.numeric(Scalar::U32.times(values.len() as u8));
        self.builder.constant(Op::ConstantComposite, ty, &parts)
    }

    #[inline]
    pub(super) fn numbers(&mut self, Value { ty, numbers }: Value) -> Id {
        if ty.is_scalar() { self.number(ty.scalar, numbers[0]) } else { self.composite_numbers(ty, numbers) }
    }

    fn composite_numbers(&mut self, ty: Numeric, numbers: &[Number]) -> Id {
        let (part, count) = ty.parts();
        let mut parts = [Id::NONE; 4];
        for (id, numbers) in parts.iter_mut().zip(numbers.chunks(part.count())) {
            *id = self.numbers(Value { ty: part, numbers });
        }
        let ty = self.numeric(ty);
        self.builder.constant(Op::ConstantComposite, ty, &parts[..count as usize])
    }

    pub(super) fn constant(&mut self, value: Const, ty: Type) -> Id {
        let module = self.module;
        if let Type::Numeric(ty) = ty {
            return self.numbers(module.constants.value(value, ty));
        } else if let Some(&id) = self.known.constants.get(&(value, ty)) {
            return id;
        }
        let type_id = self.ty(ty);
        let id = if value == Const::Zero {
            self.builder.constant(Op::ConstantNull, type_id, words![])
        } else {
            let part = |index| self.constant(module.constants.part(value, ty, index), module.types.part(ty, index));
            let parts: Vec<Id> = (0..module.types.count(ty)).map(part).collect();
            self.builder.constant(Op::ConstantComposite, type_id, &parts)
        };
        self.known.constants.insert((value, ty), id);
        id
    }

    /// The same value, as the type that has another layout.
    #[inline]
    pub(super) fn relaid(&mut self, value: Id, ty: Type, from: Layout, to: Layout) -> Id {
        if from == to || !matches!(ty, Type::Array(_) | Type::Struct(_)) {
            value
        } else {
            self.copied(value, ty, from, to)
        }
    }

    pub(super) fn is_long_array(&self, ty: Type) -> bool {
        let types = &self.module.types;
        matches!(ty, Type::Array(_))
            && (types.count(ty) > LONGEST_UNROLLED || types.extent(ty).size > MOST_BYTES_UNROLLED)
    }

    fn copied(&mut self, value: Id, ty: Type, from: Layout, to: Layout) -> Id {
        let (types, result) = (&self.module.types, self.laid_out(ty, to));
        if self.builder.version >= Version::V1_4 || self.is_full() {
            return self.op(Op::CopyLogical, result, &[value]);
        } else if self.is_long_array(ty) {
            return self.copied_in_loop(value, ty, from, to);
        }
        let mut parts = Vec::new();
        for index in 0..types.count(ty) {
            let part_type = self.laid_out(types.part(ty, index), from.of_parts());
            let part = self.op(Op::CompositeExtract, part_type, words![value, index]);
            parts.push(self.relaid(part, types.part(ty, index), from.of_parts(), to.of_parts()));
        }
        self.op(Op::CompositeConstruct, result, &parts)
    }

    /// Before SPIR-V 1.5, a function's variable may have a type with a layout.
    fn copied_in_loop(&mut self, value: Id, ty: Type, from: Layout, to: Layout) -> Id {
        let element = self.module.types.part(ty, 0);
        let [source, target] = [from, to].map(|layout| {
            let ty = self.laid_out(ty, layout);
            self.local(ty, None)
        });
        self.effect(Op::Store, &[source, value]);
        let count = self.begin_indices(self.module.types.count(ty));
        let [from_element, to_element] = [from, to].map(|layout| self.laid_out(element, layout.of_parts()));
        let [source_part, target_part] =
            [(source, from_element), (target, to_element)].map(|(array, ty)| self.element(array, ty, count.index));
        let part = self.op(Op::Load, from_element, &[source_part]);
        let part = self.relaid(part, element, from.of_parts(), to.of_parts());
        self.effect(Op::Store, &[target_part, part]);
        self.end_count(count);
        let result = self.laid_out(ty, to);
        self.op(Op::Load, result, &[target])
    }

    /// A pointer to an element, of type `ty`, of a function's variable.
    pub(super) fn element(&mut self, array: Id, ty: Id, index: Id) -> Id {
        let pointer = self.builder.pointer_type(StorageClass::Function, ty);
        self.op(Op::AccessChain, pointer, &[array, index])
    }
}
