//! The arrays, structs and other types that one shader declares.

use std::fmt;

use bitflags::bitflags;
use rustc_hash::FxHashMap;
use spirea_arena::{Key, Pool, SmallMap};
use spirea_spirv::grammar::Op;

use super::members::Memo;
use super::{Packing, Scalar, Size, StructId, Type};
use crate::ids::ExprId;
use crate::qualifiers::{Flags, Qualifiers, SpirvNeeds, Storage, Vendor};
use crate::source::Span;

bitflags! {
    /// What a type is or holds, at any depth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Contents: u32 {
        const BOOL = 1 << 0;
        const INTEGER = 1 << 1;
        const INT8 = 1 << 2;
        const INT16 = 1 << 3;
        const FLOAT16 = 1 << 4;
        const BFLOAT16 = 1 << 5;
        /// An encoded float of 8 bits.
        const FLOAT8 = 1 << 6;
        const SUB_BYTE = 1 << 7;
        const WIDE = 1 << 8;
        const MATRIX = 1 << 9;
        const ARRAY = 1 << 10;
        const STRUCT = 1 << 11;
        const OPAQUE = 1 << 12;
        const REFERENCE = 1 << 13;
        const UNSIZED = 1 << 14;
        /// A size given by a specialization constant.
        const SPECIALIZED = 1 << 15;
        /// A cooperative matrix or vector, or the layout or view of a tensor.
        const COOPERATIVE = 1 << 16;
        const SPIRV = 1 << 17;
        const SPECIALIZED_ARRAY = 1 << 18;
        /// What the 8- and 16-bit storage extensions can store without computing with it.
        const NARROW = Self::INT8.bits() | Self::INT16.bits() | Self::FLOAT16.bits();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Array {
    pub element: Type,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CooperativeMatrix {
    pub scope: Size,
    pub rows: Size,
    pub columns: Size,
    /// Those of `GL_NV_cooperative_matrix` have none.
    pub usage: Option<Size>,
}

/// What describes a tensor in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tensor {
    Layout,
    View,
}

/// A `spirv_type(...)`, or the type of a tensor's layout or view.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SpirvType<'a> {
    pub op: Op,
    pub operands: Vec<SpirvOperand>,
    pub needs: SpirvNeeds<'a>,
    pub tensor: Option<Tensor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SpirvOperand {
    Literal(u32),
    Constant(ExprId),
    Size(Size),
    Bool(bool),
    Type(Type),
}

#[derive(Clone, Debug)]
pub(crate) struct Member<'a> {
    pub name: &'a str,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub span: Span,
}

/// What makes a struct an interface block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub storage: Storage,
    pub packing: Packing,
    /// What the address of a `buffer_reference` block is a multiple of.
    pub alignment: u32,
}

#[derive(Debug)]
pub(crate) struct Struct<'a> {
    pub name: &'a str,
    pub members: Vec<Member<'a>>,
    pub block: Option<Block>,
}

/// Facts about a type that would otherwise take a walk over all of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub contents: Contents,
    /// How many scalars a value has, saturating.
    pub scalars: u32,
    /// How many types a walk visits, saturating.
    pub nodes: u32,
    pub depth: u32,
}

impl Summary {
    fn with_member(self, member: Self) -> Self {
        Self {
            contents: self.contents | member.contents,
            scalars: self.scalars.saturating_add(member.scalars),
            nodes: self.nodes.saturating_add(member.nodes),
            depth: self.depth.max(member.depth + 1),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Types<'a> {
    arrays: Vec<(Array, Summary)>,
    structs: Vec<(Struct<'a>, Summary, Memo)>,
    pub cooperative: Pool<CooperativeMatrix>,
    /// Each with its depth.
    spirv: Vec<(SpirvType<'a>, u32)>,
    /// Find the items of `arrays`, `cooperative` and `spirv`.
    array_index: SmallMap<Array, usize, 4>,
    cooperative_index: FxHashMap<CooperativeMatrix, Key<CooperativeMatrix>>,
    spirv_index: FxHashMap<SpirvType<'a>, usize>,
    /// Each specialized size's expression, and its value when nothing is specialized.
    specialized: Vec<(ExprId, u32)>,
}

impl<'a> Types<'a> {
    pub(crate) fn array_of(&mut self, element: Type, size: Size) -> Type {
        if element.is_error() {
            return element;
        }
        let array = Array { element, size };
        let index = *self.array_index.get_or_insert(array, self.arrays.len());
        if index == self.arrays.len() {
            let inner = self.summary(element);
            let mut own = Contents::ARRAY | size_contents(size);
            own.set(Contents::SPECIALIZED_ARRAY, own.contains(Contents::SPECIALIZED));
            let summary = Summary {
                contents: inner.contents | own,
                scalars: inner.scalars.saturating_mul(self.default_size(size)),
                nodes: inner.nodes.saturating_add(1),
                depth: inner.depth + 1,
            };
            self.arrays.push((array, summary));
        }
        Type::Array(Key::new(index))
    }

    pub(crate) fn array(&self, ty: Type) -> Option<Array> {
        match ty {
            Type::Array(id) => Some(self[id]),
            _ => None,
        }
    }

    pub(crate) fn is_unsized(&self, ty: Type) -> bool {
        self.array(ty).is_some_and(|array| array.size == Size::UNSIZED)
    }

    /// The type under all array dimensions.
    #[inline]
    pub(crate) fn innermost(&self, ty: Type) -> Type {
        if let Type::Array(_) = ty { self.innermost_element(ty) } else { ty }
    }

    #[cold]
    #[inline(never)]
    fn innermost_element(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self[id].element;
        }
        ty
    }

    /// What indexing gives.
    pub(crate) fn element(&self, ty: Type) -> Option<Type> {
        match ty {
            Type::Vector(scalar, _) | Type::CooperativeMatrix(scalar, _) | Type::CooperativeVector(scalar, _) => {
                Some(Type::Scalar(scalar))
            }
            Type::Matrix { scalar, rows, .. } => Some(Type::vector(scalar, rows.into())),
            Type::Array(id) => Some(self[id].element),
            _ => None,
        }
    }

    /// How many elements, columns, components or members there are.
    pub(crate) fn length(&self, ty: Type) -> Option<Size> {
        match ty {
            Type::Vector(_, size) | Type::CooperativeVector(_, size) => Some(size),
            Type::Matrix { columns, .. } => Some(Size::new(columns.into())),
            Type::Array(id) => Some(self[id].size),
            Type::Struct(id) => Some(Size::new(self[id].members.len() as u32)),
            _ => None,
        }
    }

    /// The type of an element or of a member.
    #[inline]
    pub(crate) fn part(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Struct(id) => self[id].members[index as usize].ty,
            _ => self.element(ty).unwrap_or(ty),
        }
    }

    pub(crate) fn add_struct(&mut self, definition: Struct<'a>) -> StructId {
        let summary = self.summarize(&definition.members);
        self.structs.push((definition, summary, Memo::default()));
        Key::new(self.structs.len() - 1)
    }

    /// Changes a struct that no other type holds by value yet, or only the sizes of its members.
    pub(crate) fn edit_struct(&mut self, id: StructId, edit: impl FnOnce(&mut Struct<'a>)) {
        edit(&mut self.structs[id.index()].0);
        self.structs[id.index()].1 = self.summarize(&self[id].members);
        self.structs[id.index()].2 = Memo::default();
    }

    /// Adds a member to a struct that no other type holds by value.
    pub(crate) fn add_member(&mut self, id: StructId, member: Member<'a>) {
        let added = self.summary(member.ty);
        let (definition, summary, memo) = &mut self.structs[id.index()];
        definition.members.push(member);
        *summary = summary.with_member(added);
        *memo = Memo::default();
    }

    /// A member's flags, to change those that have no bearing on its layout.
    pub(crate) fn member_flags(&mut self, id: StructId, member: u32) -> &mut Flags {
        &mut self.structs[id.index()].0.members[member as usize].qualifiers.flags
    }

    pub(super) fn memo(&self, id: StructId) -> &Memo {
        &self.structs[id.index()].2
    }

    fn summarize(&self, members: &[Member]) -> Summary {
        let empty = Summary { contents: Contents::STRUCT, scalars: 0, nodes: 1, depth: 1 };
        members.iter().map(|member| self.summary(member.ty)).fold(empty, Summary::with_member)
    }

    /// The block that this is, or is an array of.
    pub(crate) fn block(&self, ty: Type) -> Option<(StructId, Block)> {
        match self.innermost(ty) {
            Type::Struct(id) => Some((id, self[id].block?)),
            _ => None,
        }
    }

    pub(crate) fn cooperative_matrix(&mut self, scalar: Scalar, shape: CooperativeMatrix) -> Type {
        let key = *self.cooperative_index.entry(shape).or_insert_with(|| self.cooperative.push(shape));
        Type::CooperativeMatrix(scalar, key)
    }

    pub(crate) fn add_spirv(&mut self, ty: SpirvType<'a>) -> Type {
        let index = *self.spirv_index.entry(ty.clone()).or_insert(self.spirv.len());
        if index == self.spirv.len() {
            let depth = |it: &SpirvOperand| if let SpirvOperand::Type(ty) = *it { self.summary(ty).depth } else { 0 };
            let deepest = ty.operands.iter().map(depth).max().unwrap_or(0);
            self.spirv.push((ty, deepest + 1));
        }
        Type::Spirv(Key::new(index))
    }

    pub(crate) fn spirv(&self, id: Key<SpirvType<'static>>) -> &SpirvType<'a> {
        &self.spirv[id.index()].0
    }

    /// What a type describes of a tensor, and how many dimensions that has when nothing is specialized.
    pub(crate) fn tensor(&self, ty: Type) -> Option<(Tensor, u32)> {
        let Type::Spirv(id) = ty else { return None };
        let &SpirvOperand::Size(dimensions) = self.spirv(id).operands.first()? else { return None };
        Some((self.spirv(id).tensor?, self.default_size(dimensions)))
    }

    /// A new size that a specialization constant expression gives.
    pub(crate) fn add_specialized_size(&mut self, expr: ExprId, default: u32) -> Size {
        self.specialized.push((expr, default));
        Size(Size::FIRST_SPECIALIZED + self.specialized.len() as u32 - 1)
    }

    /// The expression of a specialized size.
    pub(crate) fn size_expr(&self, size: Size) -> Option<ExprId> {
        self.specialization(size).map(|(expr, _)| expr)
    }

    /// The size when nothing is specialized; 0 if it is missing.
    pub(crate) fn default_size(&self, size: Size) -> u32 {
        size.fixed().or_else(|| self.specialization(size).map(|(_, default)| default)).unwrap_or(0)
    }

    fn specialization(&self, size: Size) -> Option<(ExprId, u32)> {
        self.specialized.get(size.0.checked_sub(Size::FIRST_SPECIALIZED)? as usize).copied()
    }

    #[inline]
    pub(crate) fn contents(&self, ty: Type) -> Contents {
        match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, Size(..=4)) => scalar_contents(scalar),
            _ => self.other_contents(ty),
        }
    }

    #[inline(never)]
    fn other_contents(&self, ty: Type) -> Contents {
        match ty {
            Type::Array(id) => self.arrays[id.index()].1.contents,
            Type::Struct(id) => self.structs[id.index()].1.contents,
            Type::Matrix { scalar, .. } => scalar_contents(scalar) | Contents::MATRIX,
            _ => self.summary(ty).contents,
        }
    }

    pub(crate) fn summary(&self, ty: Type) -> Summary {
        let (contents, scalars) = match ty {
            Type::Array(id) => return self.arrays[id.index()].1,
            Type::Struct(id) => return self.structs[id.index()].1,
            Type::Scalar(scalar) => (scalar_contents(scalar), 1),
            Type::Vector(scalar, size) => (scalar_contents(scalar) | size_contents(size), self.default_size(size)),
            Type::Matrix { scalar, columns, rows } => {
                (scalar_contents(scalar) | Contents::MATRIX, (columns * rows).into())
            }
            Type::CooperativeMatrix(scalar, _) | Type::CooperativeVector(scalar, _) => {
                (scalar_contents(scalar) | Contents::COOPERATIVE, 1)
            }
            Type::Reference(_) => (Contents::REFERENCE, 1),
            Type::Spirv(id) if self.spirv(id).tensor.is_some() => (Contents::COOPERATIVE, 1),
            Type::Spirv(id) => {
                return Summary { contents: Contents::SPIRV, scalars: 1, nodes: 1, depth: self.spirv[id.index()].1 };
            }
            Type::Image(_)
            | Type::Sampler { .. }
            | Type::AccelerationStructure
            | Type::RayQuery
            | Type::HitObject(_)
            | Type::StorageTensor(..)
            | Type::Descriptor(_) => (Contents::OPAQUE, 1),
            Type::Error | Type::Void | Type::Function(_) | Type::String => (Contents::empty(), 0),
        };
        Summary { contents, scalars, nodes: 1, depth: 0 }
    }

    /// A type as GLSL spells it.
    pub(crate) fn show(&self, ty: Type) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(f, ty))
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, mut ty: Type) -> fmt::Result {
        let size = |size: Size| match size.fixed() {
            Some(size) => size.to_string(),
            None if size == Size::UNSIZED => String::new(),
            None => format!("specialized {}", self.default_size(size)),
        };
        match ty {
            Type::Error => f.write_str("?"),
            Type::Void => f.write_str("void"),
            Type::Scalar(scalar) => f.write_str(scalar.name()),
            Type::Vector(scalar, Size(count @ 2..=4)) => write!(f, "{}vec{count}", scalar.prefix()),
            Type::Vector(scalar, count) => write!(f, "vector<{}, {}>", scalar.name(), size(count)),
            Type::Matrix { scalar, columns, rows } if columns == rows => write!(f, "{}mat{rows}", scalar.prefix()),
            Type::Matrix { scalar, columns, rows } => write!(f, "{}mat{columns}x{rows}", scalar.prefix()),
            Type::Array(_) => {
                self.write(f, self.innermost(ty))?;
                while let Some(array) = self.array(ty) {
                    write!(f, "[{}]", size(array.size))?;
                    ty = array.element;
                }
                Ok(())
            }
            Type::Struct(id) | Type::Reference(id) | Type::Descriptor(id) => f.write_str(self[id].name),
            Type::Image(image) => write!(f, "{image}"),
            Type::Sampler { is_shadow } => f.write_str(if is_shadow { "samplerShadow" } else { "sampler" }),
            Type::AccelerationStructure => f.write_str("accelerationStructureEXT"),
            Type::RayQuery => f.write_str("rayQueryEXT"),
            Type::CooperativeMatrix(scalar, id) => {
                let CooperativeMatrix { scope, rows, columns, usage } = self.cooperative[id];
                let shape = [scope, rows, columns].map(size).join(", ");
                match usage {
                    Some(usage) => write!(f, "coopmat<{}, {shape}, {}>", scalar.name(), size(usage)),
                    None => write!(
                        f,
                        "{}coopmatNV<{}, {shape}>",
                        scalar.prefix().get(..1).filter(|_| scalar.is_integer()).unwrap_or("f"),
                        scalar.bits()
                    ),
                }
            }
            Type::CooperativeVector(scalar, count) => write!(f, "coopvecNV<{}, {}>", scalar.name(), size(count)),
            Type::StorageTensor(scalar, rank) => write!(f, "tensorARM<{}, {}>", scalar.name(), size(rank)),
            Type::HitObject(Vendor::Ext) => f.write_str("hitObjectEXT"),
            Type::HitObject(Vendor::Nv) => f.write_str("hitObjectNV"),
            Type::Spirv(id) if let Some(tensor) = self.spirv(id).tensor => {
                let name = if tensor == Tensor::Layout { "tensorLayoutNV" } else { "tensorViewNV" };
                let parameter = |operand: &SpirvOperand| match *operand {
                    SpirvOperand::Size(value) => size(value),
                    flag => (flag == SpirvOperand::Bool(true)).to_string(),
                };
                write!(f, "{name}<{}>", self.spirv(id).operands.iter().map(parameter).collect::<Vec<_>>().join(", "))
            }
            Type::Function(_) => f.write_str("function"),
            Type::Spirv(id) => write!(f, "spirv_type(id = {})", self.spirv(id).op.word()),
            Type::String => f.write_str("string"),
        }
    }
}

fn scalar_contents(scalar: Scalar) -> Contents {
    use Scalar::*;
    match scalar {
        Bool => Contents::BOOL,
        I8 | U8 => Contents::INTEGER | Contents::INT8,
        I16 | U16 => Contents::INTEGER | Contents::INT16,
        I32 | U32 => Contents::INTEGER,
        I64 | U64 => Contents::INTEGER | Contents::WIDE,
        F16 => Contents::FLOAT16,
        F32 => Contents::empty(),
        F64 => Contents::WIDE,
        BF16 => Contents::BFLOAT16,
        E5M2 | E4M3 | UE8M0 | MxInt8 => Contents::FLOAT8,
        E3M2 | E2M3 | E2M1 => Contents::SUB_BYTE,
    }
}

fn size_contents(size: Size) -> Contents {
    match size.fixed() {
        Some(_) => Contents::empty(),
        None if size == Size::UNSIZED => Contents::UNSIZED,
        None => Contents::SPECIALIZED,
    }
}

impl std::ops::Index<Key<Array>> for Types<'_> {
    type Output = Array;

    fn index(&self, id: Key<Array>) -> &Array {
        &self.arrays[id.index()].0
    }
}

impl<'a> std::ops::Index<StructId> for Types<'a> {
    type Output = Struct<'a>;

    fn index(&self, id: StructId) -> &Struct<'a> {
        &self.structs[id.index()].0
    }
}
