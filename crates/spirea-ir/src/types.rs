//! Types. Only arrays and structs need a table; the rest say everything in a few bytes.

use smallvec::SmallVec;

use crate::{Arena, ArrayId, Dim, ImageFormat, Io, Marks, Name, SmallMap, StructId, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub kind: Kind,
    pub bits: u8,
}

impl Scalar {
    pub const BOOL: Self = Self { kind: Kind::Bool, bits: 1 };
    pub const I32: Self = Self { kind: Kind::Signed, bits: 32 };
    pub const U32: Self = Self { kind: Kind::Unsigned, bits: 32 };
    pub const F16: Self = Self { kind: Kind::Float, bits: 16 };
    pub const F32: Self = Self { kind: Kind::Float, bits: 32 };

    pub fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Signed | Kind::Unsigned)
    }

    pub fn bytes(self) -> u32 {
        u32::from(self.bits / 8)
    }

    /// The bits of the least and of the greatest integer of this type.
    pub fn limits(self) -> [u64; 2] {
        let all = u64::MAX >> (64 - self.bits);
        if self.kind == Kind::Signed { [all / 2 + 1, all / 2] } else { [0, all] }
    }

    /// This scalar, or a vector of it.
    pub const fn times(self, count: u32) -> Type {
        if count == 1 { Type::Scalar(self) } else { Type::Vector(self, count as u8) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Type {
    #[default]
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    Matrix {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Array(ArrayId),
    Struct(StructId),
    /// Of the device's memory, in 64 bits.
    Address,
    /// A scalar in memory that atomic operations touch.
    Atomic(Scalar),
    /// A vector in memory that has no padding, and is aligned as its scalar is.
    Packed(Scalar, u8),
    Texture(Texture),
    Sampler {
        compares: bool,
    },
    /// A texture with its sampler.
    Combined(Texture),
    AccelerationStructure,
    /// Of a variable that only [`Op::RayQuery`](crate::Op::RayQuery) and calls use. It has no first value.
    RayQuery,
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::BOOL);
    pub const I32: Self = Self::Scalar(Scalar::I32);
    pub const U32: Self = Self::Scalar(Scalar::U32);
    pub const F32: Self = Self::Scalar(Scalar::F32);

    /// What a scalar, a vector or a matrix is made of.
    #[inline]
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix { scalar, .. } | Self::Atomic(scalar) => {
                Some(scalar)
            }
            _ => None,
        }
    }

    #[inline]
    pub fn kind(self) -> Option<Kind> {
        self.scalar().map(|scalar| scalar.kind)
    }

    pub fn is_integer(self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    pub fn is_scalar_or_vector(self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Vector(..))
    }

    /// A vector's number of components, and 1 for anything else.
    pub fn components(self) -> u32 {
        if let Self::Vector(_, count) = self { count.into() } else { 1 }
    }

    /// A scalar or a vector of this one's size, made of `scalar`.
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        scalar.times(self.components())
    }

    /// A scalar or a vector of this one's size and width, of another kind.
    pub fn with_kind(self, kind: Kind) -> Self {
        self.scalar().map_or(self, |scalar| self.with_scalar(Scalar { kind, ..scalar }))
    }

    /// The type of the value in a place of this type.
    #[inline]
    pub fn held(self) -> Self {
        match self {
            Self::Atomic(scalar) => Self::Scalar(scalar),
            Self::Packed(scalar, count) => Self::Vector(scalar, count),
            _ => self,
        }
    }

    pub fn is_handle(self) -> bool {
        matches!(self, Self::Texture(_) | Self::Sampler { .. } | Self::Combined(_) | Self::AccelerationStructure)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_depth: bool,
    pub texel: Scalar,
    /// The format of a storage texture. A sampled one has none.
    pub storage: Option<ImageFormat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// Set when the pipeline is made. Whatever needs a number takes `room`, which is enough for the default.
    Specialized {
        value: Value,
        room: u32,
    },
    /// Set when the pipeline is made, with no bound. Only a target's own passes make these.
    Override(Value),
    /// Set by the size of the buffer.
    Runtime,
}

/// Structs are told apart by identity, not by their members.
#[derive(Clone, Debug, Default)]
pub struct Struct {
    pub name: Name,
    pub members: Vec<Member>,
    /// Whether the target language declares it, as the result of one of its own functions.
    pub is_predeclared: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    pub io: Io,
    pub marks: Marks,
    /// Where the host puts it in a buffer.
    pub layout: Option<Layout>,
    /// The bytes that the target must set aside for it, where that is more than its type takes.
    pub padded_size: Option<u32>,
}

impl Member {
    pub fn new(name: Name, ty: Type) -> Self {
        Self { name, ty, ..Self::default() }
    }
}

/// Strides and majorness belong to the member, so that arrays and matrices have one type in and out of buffers.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub offset: u32,
    /// The stride of each array level, outermost first, then that of the matrix inside them, if there is one.
    pub strides: SmallVec<[u32; 2]>,
    pub is_row_major: bool,
}

#[derive(Debug, Default)]
pub struct Types {
    pub structs: Arena<StructId, Struct>,
    pub arrays: Arena<ArrayId, Array>,
    /// An entry counts only while its array is still the same.
    array_ids: SmallMap<Array, ArrayId, 4>,
    /// Of all the structs.
    pub(crate) member_count: usize,
}

impl Types {
    pub fn array(&mut self, element: Type, length: Length) -> Type {
        let array = Array { element, length };
        Type::Array(self.known_array(array).unwrap_or_else(|| {
            let id = self.arrays.push(array);
            self.array_ids.insert(array, id);
            id
        }))
    }

    /// Changes an array type wherever it is used.
    pub fn set_length(&mut self, id: ArrayId, length: Length) {
        self.set_array(id, Array { length, ..self.arrays[id] });
    }

    /// Changes the type of each array's elements and of each struct's members, wherever those are used.
    pub fn map_parts(&mut self, map: &dyn Fn(&mut Self, Type) -> Type) {
        for id in self.arrays.handles() {
            let element = map(self, self.arrays[id].element);
            if element != self.arrays[id].element {
                self.set_array(id, Array { element, ..self.arrays[id] });
            }
        }
        for id in self.structs.handles() {
            for index in 0..self.structs[id].members.len() {
                self.structs[id].members[index].ty = map(self, self.structs[id].members[index].ty);
            }
        }
    }

    fn known_array(&self, array: Array) -> Option<ArrayId> {
        self.array_ids.get(array).copied().filter(|&id| self.arrays[id] == array)
    }

    fn set_array(&mut self, id: ArrayId, array: Array) {
        self.arrays[id] = array;
        if self.known_array(array).is_none() {
            self.array_ids.insert(array, id);
        }
    }

    pub fn add_struct(&mut self, name: Name, members: Vec<Member>) -> Type {
        self.member_count += members.len();
        Type::Struct(self.structs.push(Struct { name, members, is_predeclared: false }))
    }

    pub fn as_array(&self, ty: Type) -> Option<Array> {
        if let Type::Array(id) = ty { Some(self.arrays[id]) } else { None }
    }

    /// A struct's members. Any other type has none.
    pub fn members(&self, ty: Type) -> &[Member] {
        if let Type::Struct(id) = ty { &self.structs[id].members } else { &[] }
    }

    /// How many components, columns, elements or members `ty` has, if that is known.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Vector(_, count) | Type::Matrix { columns: count, .. } => Some(count.into()),
            Type::Struct(id) => Some(self.structs[id].members.len() as u32),
            Type::Array(id) => match self.arrays[id].length {
                Length::Fixed(length) | Length::Specialized { room: length, .. } => Some(length),
                _ => None,
            },
            _ => None,
        }
    }

    /// The type of part `index` of `ty`. Only a struct looks at the index.
    #[inline(always)]
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Vector(scalar, _) | Type::Packed(scalar, _) => Type::Scalar(scalar),
            Type::Matrix { scalar, rows, .. } => Type::Vector(scalar, rows),
            Type::Array(id) => self.arrays[id].element,
            Type::Struct(id) => self.structs[id].members[index as usize].ty,
            _ => Type::Void,
        }
    }

    #[inline]
    pub fn without_arrays(&self, ty: Type) -> Type {
        if let Type::Array(_) = ty { self.innermost_element(ty) } else { ty }
    }

    #[cold]
    #[inline(never)]
    fn innermost_element(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self.arrays[id].element;
        }
        ty
    }

    /// The first of `ty` and the types inside it for which `test` holds. Each struct is searched once.
    pub fn find(&self, ty: Type, mut test: impl FnMut(Type) -> bool) -> Option<Type> {
        if !matches!(ty, Type::Array(_) | Type::Struct(_)) {
            return test(ty).then_some(ty);
        }
        self.find_in_composite(ty, &mut test)
    }

    fn find_in_composite(&self, ty: Type, test: &mut dyn FnMut(Type) -> bool) -> Option<Type> {
        let mut pending = SmallVec::<[Type; 16]>::new();
        pending.push(ty);
        let mut searched = SmallMap::<_, _>::default();
        while let Some(ty) = pending.pop() {
            match ty {
                _ if test(ty) => return Some(ty),
                Type::Array(id) => pending.push(self.arrays[id].element),
                Type::Struct(id) if searched.insert(id, ()).is_none() => {
                    self.members(ty).iter().for_each(|member| pending.push(member.ty));
                }
                _ => {}
            }
        }
        None
    }
}
