//! Types, with what rules ask of them most often worked out once.

use std::fmt;

use super::Program;
use crate::grammar::{AccessQualifier, Dim, FPEncoding, ImageFormat, Op, StorageClass};
use crate::{Id, IdMap, Inst, Module};

/// The outermost structure of a type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// The id is not a type.
    #[default]
    None,
    Void,
    Scalar,
    /// `OpTypeVector`, or `OpTypeVectorIdEXT`, whose length is an id.
    Vector,
    Matrix,
    /// The KHR or the NV kind.
    CooperativeMatrix,
    Tensor,
    Array,
    RuntimeArray,
    Struct,
    /// Typed or untyped.
    Pointer,
    Function,
    Image,
    Sampler,
    SampledImage,
    /// Any other: see [`Type::op`].
    Other,
}

/// What a scalar is, or what a vector, a matrix, a cooperative matrix or a tensor is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scalar {
    #[default]
    None,
    Bool,
    Int,
    Float,
}

bitflags::bitflags! {
    /// What a type is or holds at any depth, not looking through pointers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contains: u32 {
        const BOOL = 1 << 0;
        const INT8 = 1 << 1;
        const INT16 = 1 << 2;
        const INT32 = 1 << 3;
        const INT64 = 1 << 4;
        /// Of IEEE 754, as the next two are.
        const FLOAT16 = 1 << 5;
        const FLOAT32 = 1 << 6;
        const FLOAT64 = 1 << 7;
        const BFLOAT16 = 1 << 8;
        /// A float of eight bits or fewer.
        const SMALL_FLOAT = 1 << 9;
        const MATRIX = 1 << 10;
        const ARRAY = 1 << 11;
        const RUNTIME_ARRAY = 1 << 12;
        /// An array whose length is a specialization constant.
        const SPEC_ARRAY = 1 << 13;
        const STRUCT = 1 << 14;
        const LOGICAL_POINTER = 1 << 15;
        /// A pointer to `PhysicalStorageBuffer`.
        const PHYSICAL_POINTER = 1 << 16;
        const IMAGE = 1 << 18;
        const SAMPLER = 1 << 19;
        const SAMPLED_IMAGE = 1 << 20;
        const COOPERATIVE_MATRIX = 1 << 21;
        /// An `OpTypeVectorIdEXT`, also known as a cooperative vector.
        const ID_VECTOR = 1 << 22;
        const TENSOR = 1 << 23;
        /// A type of [`Form::Other`].
        const OTHER = 1 << 24;
        /// A type that `OpConstantNull` cannot have.
        const NO_NULL = 1 << 31;
        /// A vector of more than four components.
        const LONG_VECTOR = 1 << 25;
        /// A vector whose size is a specialization constant.
        const SPEC_VECTOR = 1 << 26;
        /// A float of fewer than eight bits.
        const SUB_BYTE_FLOAT = 1 << 27;
        const WORKGROUP_POINTER = 1 << 28;
        /// A logical pointer that cannot be a variable pointer: one into neither `StorageBuffer` nor `Workgroup`.
        const FIXED_POINTER = 1 << 29;

        const POINTER = Self::LOGICAL_POINTER.bits() | Self::PHYSICAL_POINTER.bits();
        const HANDLE = Self::IMAGE.bits() | Self::SAMPLER.bits() | Self::SAMPLED_IMAGE.bits();
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Shape {
    id: Id,
    op: Option<Op>,
    form: Form,
    scalar: Scalar,
    is_signed: bool,
    encoding: Option<FPEncoding>,
    storage_class: Option<StorageClass>,
    bits: u32,
    count: u32,
    element: Id,
    scalar_type: Id,
    depth: u32,
    contains: Contains,
    /// Its index in [`Shapes::all`].
    ordinal: u32,
}

#[derive(Debug)]
pub(super) struct Shapes {
    /// The first is that of every id that is not a type.
    all: Vec<Shape>,
    index: IdMap<u32>,
}

impl Shapes {
    pub(super) fn new(module: &Module<'_>) -> Self {
        let mut all = Vec::with_capacity((module.instruction_count() as usize / 6).clamp(23, 96));
        all.push(Shape::default());
        let highest = || module.instructions().filter(|inst| inst.op().is_type()).map(Inst::result).max();
        Self { all, index: module.short_id_map(highest) }
    }

    #[inline]
    fn get(&self, id: Id) -> &Shape {
        &self.all[self.index[id] as usize]
    }

    #[inline]
    pub(super) fn record(&mut self, inst: Inst<'_>) {
        let ordinal = self.all.len() as u32;
        let mut shape = Shape { ordinal, id: inst.result(), op: Some(inst.op()), ..self.shape(inst) };
        if !has_null(inst, &shape) {
            shape.contains |= Contains::NO_NULL;
        }
        self.index[shape.id] = ordinal;
        self.all.push(shape);
    }

    /// Only earlier types have shapes yet, so no walk through elements can loop, even in an invalid module.
    #[inline]
    fn shape(&self, inst: Inst<'_>) -> Shape {
        let plain = |form, contains| Shape { form, contains, ..Shape::default() };
        let scalar = |scalar, contains| Shape {
            scalar,
            bits: inst.word(0),
            count: 1,
            scalar_type: inst.result(),
            ..plain(Form::Scalar, contains)
        };
        if matches!(inst.op(), Op::TypePointer | Op::TypeUntypedPointerKHR) {
            return Shape {
                storage_class: inst.get(0),
                element: inst.id(1),
                ..plain(Form::Pointer, pointer_flags(inst))
            };
        }
        let inner = self.part(inst, inst.id(0));
        let made_of = |form, count, contains| Shape {
            form,
            count,
            element: inner.id,
            contains: inner.contains | contains,
            storage_class: None,
            ..inner
        };
        let holding = |form, contains| Shape { element: inner.id, depth: inner.depth, ..plain(form, contains) };
        let constant = |position| inst.module().def(inst.id(position)).filter(|def| def.op() == Op::Constant);
        match inst.op() {
            Op::TypeVoid => plain(Form::Void, Contains::empty()),
            Op::TypeBool => scalar(Scalar::Bool, Contains::BOOL),
            Op::TypeInt => Shape { is_signed: inst.word(1) != 0, ..scalar(Scalar::Int, int_flag(inst.word(0))) },
            Op::TypeFloat => Shape { encoding: inst.get(1), ..scalar(Scalar::Float, float_flag(inst)) },
            Op::TypeVector => made_of(Form::Vector, inst.word(1), vector_flag(inst.word(1))),
            Op::TypeVectorIdEXT => {
                let count = constant(1).map_or(0, |it| it.word(0));
                made_of(Form::Vector, count, Contains::ID_VECTOR | vector_flag(count))
            }
            Op::TypeMatrix => made_of(Form::Matrix, inst.word(1), Contains::MATRIX),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                made_of(Form::CooperativeMatrix, 0, Contains::COOPERATIVE_MATRIX)
            }
            Op::TypeTensorARM => made_of(Form::Tensor, 0, Contains::TENSOR),
            Op::TypeArray => {
                let specialized = if constant(1).is_some() { Contains::empty() } else { Contains::SPEC_ARRAY };
                holding(Form::Array, inner.contains | Contains::ARRAY | specialized)
            }
            Op::TypeRuntimeArray => holding(Form::RuntimeArray, inner.contains | Contains::RUNTIME_ARRAY),
            Op::TypeNodePayloadArrayAMDX => holding(Form::Other, inner.contains | Contains::OTHER),
            Op::TypeStruct => self.struct_shape(inst),
            Op::TypeFunction => holding(Form::Function, Contains::empty()),
            Op::TypeImage => holding(Form::Image, Contains::IMAGE),
            Op::TypeSampler => plain(Form::Sampler, Contains::SAMPLER),
            Op::TypeSampledImage => holding(Form::SampledImage, Contains::SAMPLED_IMAGE),
            _ => plain(Form::Other, Contains::OTHER),
        }
    }

    /// `OpTypeForwardPointer` lets a type hold a pointer that is declared later, and has no shape yet.
    #[inline]
    fn part(&self, user: Inst<'_>, id: Id) -> Shape {
        match self.get(id) {
            Shape { form: Form::None, .. } if user.module().op_of(id) == Op::TypePointer => {
                later_pointer(user.module(), id)
            }
            shape => *shape,
        }
    }

    fn struct_shape(&self, inst: Inst<'_>) -> Shape {
        let mut contains = Contains::STRUCT;
        let mut depth = 0;
        for member in inst.ids_from(0) {
            let shape = self.part(inst, member);
            depth = depth.max(shape.depth);
            contains |= shape.contains;
        }
        Shape { form: Form::Struct, count: inst.args().len() as u32, depth: depth + 1, contains, ..Shape::default() }
    }
}

#[cold]
fn later_pointer(module: &Module<'_>, id: Id) -> Shape {
    Shape { id, contains: module.def(id).map(pointer_flags).unwrap_or_default(), ..Shape::default() }
}

/// Whether a type has a null value, given that its parts do.
fn has_null(declaration: Inst<'_>, shape: &Shape) -> bool {
    match shape.form {
        Form::Scalar | Form::Vector | Form::Matrix | Form::CooperativeMatrix | Form::Array | Form::Struct => {
            !shape.contains.intersects(Contains::PHYSICAL_POINTER)
        }
        Form::Pointer => shape.storage_class != Some(StorageClass::PhysicalStorageBuffer),
        Form::Tensor => declaration.has(2),
        _ => matches!(declaration.op(), Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue),
    }
}

fn int_flag(bits: u32) -> Contains {
    match bits {
        8 => Contains::INT8,
        16 => Contains::INT16,
        32 => Contains::INT32,
        64 => Contains::INT64,
        _ => Contains::empty(),
    }
}

fn float_flag(declaration: Inst<'_>) -> Contains {
    match declaration.word(0) {
        ..8 => Contains::SMALL_FLOAT | Contains::SUB_BYTE_FLOAT,
        8 => Contains::SMALL_FLOAT,
        16 if declaration.has(1) => Contains::BFLOAT16,
        16 => Contains::FLOAT16,
        32 => Contains::FLOAT32,
        64 => Contains::FLOAT64,
        _ => Contains::empty(),
    }
}

fn vector_flag(count: u32) -> Contains {
    match count {
        0 => Contains::SPEC_VECTOR,
        1..=4 => Contains::empty(),
        _ => Contains::LONG_VECTOR,
    }
}

fn pointer_flags(declaration: Inst<'_>) -> Contains {
    match declaration.get(0) {
        Some(StorageClass::PhysicalStorageBuffer) => Contains::PHYSICAL_POINTER,
        Some(StorageClass::StorageBuffer) => Contains::LOGICAL_POINTER,
        Some(StorageClass::Workgroup) => Contains::LOGICAL_POINTER | Contains::WORKGROUP_POINTER,
        _ => Contains::LOGICAL_POINTER | Contains::FIXED_POINTER,
    }
}

/// A type of a [`Program`]. Asking a type for a part that it lacks gives a type of [`Form::None`].
#[derive(Clone, Copy)]
pub struct Type<'p> {
    program: &'p Program<'p>,
    shape: &'p Shape,
}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy, Debug)]
pub struct ImageType<'p> {
    pub sampled_type: Type<'p>,
    pub dim: Dim,
    /// 0 for colour, 1 for depth, 2 for unknown.
    pub depth: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// 0 for unknown, 1 for use with a sampler, 2 for use without.
    pub sampled: u32,
    pub format: ImageFormat,
    pub access: Option<AccessQualifier>,
}

impl Program<'_> {
    /// The type that `id` declares.
    #[inline]
    pub fn ty(&self, id: Id) -> Type<'_> {
        Type { program: self, shape: self.shapes.get(id) }
    }

    /// The type of the value `id`.
    #[inline]
    pub fn type_of(&self, id: Id) -> Type<'_> {
        self.ty(self.type_id_of(id))
    }

    /// Every type, in the module's order.
    pub fn types(&self) -> impl DoubleEndedIterator<Item = Type<'_>> + ExactSizeIterator {
        self.shapes.all[1..].iter().map(|shape| Type { program: self, shape })
    }
}

impl<'p> Type<'p> {
    #[inline]
    pub fn id(self) -> Id {
        self.shape.id
    }

    /// Its place in [`Program::types`], counted from 1, for tables that have an entry for each type. No type is 0.
    #[inline]
    pub fn ordinal(self) -> usize {
        self.shape.ordinal as usize
    }

    #[inline]
    pub fn program(self) -> &'p Program<'p> {
        self.program
    }

    /// The opcode that declares it, or `Op::Nop`.
    #[inline]
    pub fn op(self) -> Op {
        self.shape.op.unwrap_or(Op::Nop)
    }

    #[inline]
    pub fn def(self) -> Option<Inst<'p>> {
        self.program.def(self.id())
    }

    #[inline]
    pub fn exists(self) -> bool {
        self.form() != Form::None
    }

    #[inline]
    pub fn form(self) -> Form {
        self.shape.form
    }

    #[inline]
    pub fn scalar(self) -> Scalar {
        self.shape.scalar
    }

    /// The type of its scalars, which for a scalar is itself.
    #[inline]
    pub fn scalar_type(self) -> Self {
        self.program.ty(self.shape.scalar_type)
    }

    /// The width of its scalars; 0 for Booleans.
    #[inline]
    pub fn bits(self) -> u32 {
        self.shape.bits
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        self.shape.is_signed
    }

    /// The encoding of its floats, where that is not IEEE 754's.
    #[inline]
    pub fn encoding(self) -> Option<FPEncoding> {
        self.shape.encoding
    }

    /// 1 for a scalar; a vector's components (0 where a specialization constant sets them); a matrix's columns; a
    /// struct's members. Arrays have [`Self::length`].
    #[inline]
    pub fn count(self) -> u32 {
        self.shape.count
    }

    /// The length of an array, unless a specialization constant sets it.
    pub fn length(self) -> Option<u64> {
        self.program.constant_u64(self.length_id())
    }

    /// The id that is an array's length.
    pub fn length_id(self) -> Id {
        self.def().filter(|_| self.form() == Form::Array).map_or(Id::NONE, |def| def.id(1))
    }

    /// A vector's component, a matrix's column, an array's element, an image's sampled type, a sampled image's image
    /// or a function's return type.
    #[inline]
    pub fn element(self) -> Self {
        self.program.ty(if self.form() == Form::Pointer { Id::NONE } else { self.shape.element })
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(self) -> Self {
        self.program.ty(if self.form() == Form::Pointer { self.shape.element } else { Id::NONE })
    }

    #[inline]
    pub fn storage_class(self) -> Option<StorageClass> {
        self.shape.storage_class
    }

    #[inline]
    pub fn is_untyped_pointer(self) -> bool {
        self.op() == Op::TypeUntypedPointerKHR
    }

    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self.form(), Form::Array | Form::RuntimeArray)
    }

    /// The type inside any number of arrays.
    #[inline]
    pub fn without_arrays(mut self) -> Self {
        while self.is_array() {
            std::hint::cold_path();
            self = self.element();
        }
        self
    }

    /// A struct's members, or a function's parameters.
    #[inline]
    pub fn members(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.member_ids().iter().map(move |&id| self.part(Id(id)))
    }

    #[inline]
    pub fn member(self, index: u32) -> Self {
        self.part(self.member_ids().get(index as usize).map_or(Id::NONE, |&id| Id(id)))
    }

    #[inline]
    fn member_ids(self) -> &'p [u32] {
        match (self.form(), self.def()) {
            (Form::Struct, Some(def)) => def.args(),
            (Form::Function, Some(def)) => def.words_from(1),
            _ => &[],
        }
    }

    /// Only a pointer may be declared after a type that holds it. Hiding any other keeps walks through members finite.
    #[inline]
    fn part(self, id: Id) -> Self {
        let part = self.program.ty(id);
        let is_allowed = part.ordinal() < self.ordinal() || part.form() == Form::Pointer;
        if is_allowed { part } else { self.program.ty(Id::NONE) }
    }

    /// How many structs deep it is.
    pub fn struct_depth(self) -> u32 {
        self.shape.depth
    }

    /// Whether it is or holds any of `what`.
    #[inline]
    pub fn contains(self, what: Contains) -> bool {
        self.shape.contains.intersects(what)
    }

    /// The operands of an image type, or of a sampled image's image.
    pub fn image(self) -> Option<ImageType<'p>> {
        let image = if self.form() == Form::SampledImage { self.element() } else { self };
        let def = image.def().filter(|_| image.form() == Form::Image)?;
        Some(ImageType {
            sampled_type: image.element(),
            dim: def.get(1)?,
            depth: def.word(2),
            is_arrayed: def.word(3) != 0,
            is_multisampled: def.word(4) != 0,
            sampled: def.word(5),
            format: def.get(6)?,
            access: def.get(7),
        })
    }
}

impl PartialEq for Type<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.shape, other.shape)
    }
}

impl Eq for Type<'_> {}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.exists() { self.id().fmt(f) } else { f.write_str("no type") }
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shape.fmt(f)
    }
}
