//! The arrays, structs and pointers of one source.

use std::fmt;
use std::ops::Index;

use rustc_hash::FxHashMap;
use spirea_arena::Arena;
use spirea_wgsl_spec::{Extent, StructLayout, round_up};

use super::{Array, ArrayId, Length, Numeric, Pointer, PointerId, Scalar, Space, StructId, Type};

bitflags::bitflags! {
    /// What a type is, or has at any depth.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Has: u16 {
        const BOOL = 1;
        const F16 = 1 << 1;
        const ABSTRACT = 1 << 2;
        const ARRAY = 1 << 3;
        const ATOMIC = 1 << 4;
        /// An `atomic<vec2u>`.
        const WIDE_ATOMIC = 1 << 5;
        const RUNTIME_LENGTH = 1 << 6;
        const OVERRIDE_LENGTH = 1 << 7;
        const BUFFER = 1 << 8;
        /// A pointer, a texture, a sampler, or no value at all.
        const OPAQUE = 1 << 9;
        /// An array of more elements than any address space but `storage` takes.
        const LONG_ARRAY = 1 << 10;
        /// An array or a struct that breaks the old rule that in `uniform` they go by 16 bytes.
        const CLOSE_PACKING = 1 << 11;
        /// A matrix whose columns are less than 16 bytes apart.
        const CLOSE_COLUMNS = 1 << 12;
    }
}

#[derive(Clone, Copy, Debug)]
struct Facts {
    /// An array without a fixed length counts one element.
    extent: Extent,
    has: Has,
    depth: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub offset: u32,
}

/// The struct that a built-in function gives for an argument of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Record {
    Frexp,
    Modf,
    Exchange,
}

#[derive(Debug)]
pub(crate) struct Struct<'a> {
    pub name: &'a str,
    pub members: Vec<Member<'a>>,
    record: Option<(Record, Numeric)>,
    /// Only for the members after the first [`Self::SEARCHED`].
    by_name: FxHashMap<&'a str, u32>,
}

impl<'a> Struct<'a> {
    const SEARCHED: usize = 32;

    pub(crate) fn new(name: &'a str, members: usize) -> Self {
        Self { name, members: Vec::with_capacity(members), record: None, by_name: FxHashMap::default() }
    }

    pub(crate) fn add(&mut self, member: Member<'a>) {
        if self.members.len() >= Self::SEARCHED {
            self.by_name.insert(member.name, self.members.len() as u32);
        }
        self.members.push(member);
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        let early = self.members.iter().take(Self::SEARCHED).position(|member| member.name == name);
        early.map(|index| index as u32).or_else(|| self.by_name.get(name).copied())
    }
}

#[derive(Default)]
pub(crate) struct Types<'a> {
    arrays: Arena<ArrayId, (Array, Facts)>,
    structs: Arena<StructId, (Struct<'a>, Facts)>,
    pointers: Arena<PointerId, Pointer>,
    array_ids: FxHashMap<Array, ArrayId>,
    pointer_ids: FxHashMap<Pointer, PointerId>,
    record_ids: FxHashMap<(Record, Numeric), StructId>,
}

impl<'a> Types<'a> {
    pub(crate) fn array(&mut self, element: Type, length: Length) -> Type {
        let array = Array { element, length };
        let Facts { extent, has, depth } = self.facts(element);
        let (count, mut own) = match length {
            Length::Fixed(count) if count > crate::limits::ARRAY_ELEMENTS => (count, Has::LONG_ARRAY),
            Length::Fixed(count) => (count, Has::empty()),
            Length::Override(_) => (1, Has::OVERRIDE_LENGTH),
            Length::Runtime => (1, Has::RUNTIME_LENGTH),
        };
        own.set(Has::CLOSE_PACKING, !extent.stride().is_multiple_of(16));
        let facts = Facts { extent: extent.repeated(count.into()), has: has | own | Has::ARRAY, depth: depth + 1 };
        Type::Array(*self.array_ids.entry(array).or_insert_with(|| self.arrays.push((array, facts))))
    }

    pub(crate) fn pointer(&mut self, pointer: Pointer) -> Type {
        Type::Pointer(*self.pointer_ids.entry(pointer).or_insert_with(|| self.pointers.push(pointer)))
    }

    pub(crate) fn add_struct(&mut self, declared: Struct<'a>, extent: Extent) -> StructId {
        let mut facts = Facts { extent, has: Has::empty(), depth: 1 };
        let mut aggregate_end = 0;
        for member in &declared.members {
            let (Facts { extent, has, depth }, offset) = (self.facts(member.ty), u64::from(member.offset));
            let is_aggregate = matches!(member.ty, Type::Array(_) | Type::Struct(_));
            facts.has |= has;
            facts.depth = facts.depth.max(depth + 1);
            if offset < aggregate_end || is_aggregate && !offset.is_multiple_of(16) {
                facts.has |= Has::CLOSE_PACKING;
            }
            aggregate_end = if is_aggregate { offset + round_up(extent.size, 16) } else { 0 };
        }
        self.structs.push((declared, facts))
    }

    pub(crate) fn record(&mut self, record: Record, of: Numeric) -> Type {
        if let Some(&id) = self.record_ids.get(&(record, of)) {
            return Type::Struct(id);
        }
        let exponent = of.of(if of.scalar.is_abstract() { Scalar::AbstractInt } else { Scalar::I32 });
        let (name, members) = match record {
            Record::Frexp => ("frexp_result", [("fract", of), ("exp", exponent)]),
            Record::Modf => ("modf_result", [("fract", of), ("whole", of)]),
            Record::Exchange => ("exchange_result", [("old_value", of), ("exchanged", Numeric::BOOL)]),
        };
        let mut declared = Struct { record: Some((record, of)), ..Struct::new(name, members.len()) };
        let mut layout = StructLayout::default();
        for (name, ty) in members {
            declared.add(Member { name, ty: ty.into(), offset: layout.place(ty.extent()) as u32 });
        }
        let id = self.add_struct(declared, layout.finish());
        self.record_ids.insert((record, of), id);
        Type::Struct(id)
    }

    fn facts(&self, ty: Type) -> Facts {
        match ty {
            Type::Array(id) => self.arrays[id].1,
            Type::Struct(id) => self.structs[id].1,
            _ => {
                let depth = ty.numeric().map_or(0, |it| u32::from(it.rows > 1) + u32::from(it.is_matrix()));
                Facts { extent: self.extent(ty), has: self.has(ty), depth }
            }
        }
    }

    pub(crate) fn extent(&self, ty: Type) -> Extent {
        match ty {
            Type::Numeric(numeric) | Type::Atomic(numeric) => numeric.extent(),
            Type::Array(id) => self.arrays[id].1.extent,
            Type::Struct(id) => self.structs[id].1.extent,
            _ => Extent { size: 0, alignment: 1 },
        }
    }

    #[inline]
    pub(crate) fn has(&self, ty: Type) -> Has {
        match ty {
            Type::Numeric(Numeric { scalar: Scalar::Bool, .. }) => Has::BOOL,
            Type::Numeric(Numeric { scalar: Scalar::F16, columns: 2.., .. }) => Has::F16 | Has::CLOSE_COLUMNS,
            Type::Numeric(Numeric { scalar: Scalar::F16, .. }) => Has::F16,
            Type::Numeric(Numeric { scalar: Scalar::F32, columns: 2.., rows: 2 }) => Has::CLOSE_COLUMNS,
            Type::Numeric(numeric) if numeric.scalar.is_abstract() => Has::ABSTRACT,
            Type::Numeric(_) => Has::empty(),
            Type::Atomic(numeric) if numeric.is_vector() => Has::ATOMIC | Has::WIDE_ATOMIC,
            Type::Atomic(_) => Has::ATOMIC,
            Type::Array(id) => self.arrays[id].1.has,
            Type::Struct(id) => self.structs[id].1.has,
            Type::Buffer(Length::Fixed(_)) => Has::BUFFER,
            Type::Buffer(Length::Override(_)) => Has::BUFFER | Has::OVERRIDE_LENGTH,
            Type::Buffer(Length::Runtime) => Has::BUFFER | Has::RUNTIME_LENGTH,
            _ => Has::OPAQUE,
        }
    }

    pub(crate) fn depth(&self, ty: Type) -> u32 {
        self.facts(ty).depth
    }

    /// Whether it can be an element or a member, apart from a runtime-sized array at the end of a struct.
    pub(crate) fn has_fixed_footprint(&self, ty: Type) -> bool {
        !self.has(ty).intersects(Has::RUNTIME_LENGTH | Has::OVERRIDE_LENGTH | Has::BUFFER | Has::OPAQUE)
    }

    /// Whether values of it can be made, loaded, stored and passed.
    #[inline]
    pub(crate) fn is_constructible(&self, ty: Type) -> bool {
        matches!(ty, Type::Numeric(_)) || self.has_fixed_footprint(ty) && !self.has(ty).contains(Has::ATOMIC)
    }

    /// The type of the part at `index` of a vector, a matrix, an array or a struct.
    pub(crate) fn part(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Numeric(numeric) => numeric.parts().0.into(),
            Type::Array(id) => self[id].element,
            Type::Struct(id) => self[id].members[index as usize].ty,
            _ => Type::Error,
        }
    }

    /// How many parts it has.
    pub(crate) fn length(&self, ty: Type) -> Length {
        match ty {
            Type::Numeric(numeric) => Length::Fixed(numeric.parts().1),
            Type::Array(id) => self[id].length,
            Type::Struct(id) => Length::Fixed(self[id].members.len() as u32),
            _ => Length::Fixed(0),
        }
    }

    /// The same, for a type whose footprint is fixed.
    pub(crate) fn count(&self, ty: Type) -> u32 {
        if let Length::Fixed(count) = self.length(ty) { count } else { 0 }
    }

    /// The offset and the stride of the runtime-sized array that `ty` is, or ends with.
    pub(crate) fn runtime_tail(&self, ty: Type) -> Option<(u32, u32)> {
        let (offset, tail) = match ty {
            Type::Struct(id) => self[id].members.last().map(|last| (last.offset, last.ty))?,
            _ => (0, ty),
        };
        (self.length(tail) == Length::Runtime).then(|| (offset, self.extent(tail).size as u32))
    }

    /// The scalar that decides which types a value can become automatically.
    pub(crate) fn leaf(&self, mut ty: Type) -> Option<Scalar> {
        loop {
            match ty {
                Type::Numeric(numeric) => return Some(numeric.scalar),
                Type::Array(id) => ty = self[id].element,
                Type::Struct(id) => return self[id].record.map(|(_, of)| of.scalar),
                _ => return None,
            }
        }
    }

    /// `ty` with another [leaf](Self::leaf).
    pub(crate) fn with_leaf(&mut self, ty: Type, leaf: Scalar) -> Type {
        match ty {
            Type::Numeric(numeric) => numeric.of(leaf).into(),
            Type::Array(id) => {
                let element = self.with_leaf(self[id].element, leaf);
                self.array(element, self[id].length)
            }
            Type::Struct(id) if let Some((record, of)) = self[id].record => self.record(record, of.of(leaf)),
            _ => ty,
        }
    }

    #[inline]
    pub(crate) fn concrete(&mut self, ty: Type) -> Type {
        match ty {
            Type::Numeric(numeric) => numeric.of(numeric.scalar.concrete()).into(),
            _ if !self.has(ty).contains(Has::ABSTRACT) => ty,
            _ => self.leaf(ty).map_or(ty, |leaf| self.with_leaf(ty, leaf.concrete())),
        }
    }

    /// Whether a value of `from` is, or automatically becomes, one of `to`.
    pub(crate) fn converts(&mut self, from: Type, to: Type) -> bool {
        from == to
            || match (self.leaf(from), self.leaf(to)) {
                (Some(old), Some(new)) => old.conversions().has(new) && self.with_leaf(from, new) == to,
                _ => false,
            }
    }

    /// As a source would spell it.
    pub(crate) fn show(&self, ty: Type) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, ty))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, ty: Type) -> fmt::Result {
        let length = |length| match length {
            Length::Fixed(count) => count.to_string(),
            _ => "{override}".to_owned(),
        };
        match ty {
            Type::Error | Type::Void => f.write_str("nothing"),
            Type::Numeric(numeric) => write!(f, "{numeric}"),
            Type::Atomic(numeric) => write!(f, "atomic<{numeric}>"),
            Type::Array(id) if self[id].length == Length::Runtime => {
                write!(f, "array<{}>", self.show(self[id].element))
            }
            Type::Array(id) => write!(f, "array<{}, {}>", self.show(self[id].element), length(self[id].length)),
            Type::Struct(id) if let Some((_, of)) = self[id].record => write!(f, "{}<{of}>", self[id].name),
            Type::Struct(id) => f.write_str(self[id].name),
            Type::Pointer(id) => {
                let Pointer { memory, target } = self[id];
                write!(f, "ptr<{}, {}", memory.space, self.show(target))?;
                if memory.space == Space::Storage { write!(f, ", {}>", memory.access) } else { f.write_str(">") }
            }
            Type::Buffer(Length::Runtime) => f.write_str("buffer"),
            Type::Buffer(bytes) => write!(f, "buffer<{}>", length(bytes)),
            Type::Texture(texture) => write!(f, "{texture}"),
            Type::Sampler { compares } => f.write_str(if compares { "sampler_comparison" } else { "sampler" }),
        }
    }
}

impl Index<ArrayId> for Types<'_> {
    type Output = Array;

    fn index(&self, id: ArrayId) -> &Array {
        &self.arrays[id].0
    }
}

impl<'a> Index<StructId> for Types<'a> {
    type Output = Struct<'a>;

    fn index(&self, id: StructId) -> &Struct<'a> {
        &self.structs[id].0
    }
}

impl Index<PointerId> for Types<'_> {
    type Output = Pointer;

    fn index(&self, id: PointerId) -> &Pointer {
        &self.pointers[id]
    }
}
