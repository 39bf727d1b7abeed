//! Finds whether one of GLSL's rules of layout puts each byte of a block where the host does.

use smallvec::SmallVec;
use spirea_ir::{Length, Member, Module, Scalar, SmallMap, Type, few};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    Std140,
    Std430,
    Scalar,
}

/// How to declare a block.
#[derive(Clone, Debug)]
pub(crate) struct BlockLayout {
    pub packing: Packing,
    /// In the order of their offsets.
    pub fields: SmallVec<[Field; 8]>,
    /// The bytes that the host must bind. An array of unknown length counts one element.
    pub size: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    /// Of its member.
    pub index: u32,
    pub offset: u32,
    /// Where the one before it ends, if the packing alone would leave this one too near to that.
    pub gap_from: Option<u32>,
    pub is_row_major: bool,
}

#[derive(Clone, Copy)]
struct Extent {
    size: u32,
    alignment: u32,
}

/// The extent of a struct, and whether its matrices are row-major.
type Fit = (Extent, Option<bool>);

/// The structs inside the blocks so far, with `None` for those that do not fit.
#[derive(Default)]
pub(crate) struct Measured(SmallMap<(Type, Packing), Option<Fit>, 4>);

impl Packing {
    pub(crate) fn name(self) -> &'static str {
        ["std140", "std430", "scalar"][self as usize]
    }

    /// Only a block's own members can be moved, or choose the order of the matrices inside them.
    pub(crate) fn fit(
        self,
        m: &Module,
        block: Type,
        has_scalar: fn(Scalar) -> bool,
        measured: &mut Measured,
    ) -> Option<BlockLayout> {
        let members = m.types.members(block);
        let mut order: SmallVec<[usize; 16]> = few(0..members.len());
        order.sort_by_key(|&index| members[index].layout.as_ref().map(|layout| layout.offset));
        let mut fields = SmallVec::new();
        let mut end = 0_u32;
        let mut is_endless = false;
        for index in order {
            let member = &members[index];
            let mut search = Search { m, packing: self, has_scalar, measured, is_row_major: None };
            let (offset, extent) = search.member(member).filter(|_| !is_endless)?;
            if offset < end || !offset.is_multiple_of(extent.alignment) {
                return None;
            }
            let gap_from = (end.checked_next_multiple_of(extent.alignment)? != offset).then_some(end);
            fields.push(Field {
                index: index as u32,
                offset,
                gap_from,
                is_row_major: search.is_row_major == Some(true),
            });
            end = offset.checked_add(extent.size).filter(|&end| i32::try_from(end).is_ok())?;
            is_endless = m.types.as_array(member.ty).is_some_and(|array| array.length == Length::Runtime);
        }
        let size = if self == Self::Std140 { end.next_multiple_of(16) } else { end };
        (!fields.is_empty()).then_some(BlockLayout { packing: self, fields, size })
    }
}

/// Goes through one member of a block.
struct Search<'a> {
    m: &'a Module,
    packing: Packing,
    has_scalar: fn(Scalar) -> bool,
    measured: &'a mut Measured,
    /// Of the matrices so far.
    is_row_major: Option<bool>,
}

impl Search<'_> {
    fn member(&mut self, member: &Member) -> Option<(u32, Extent)> {
        let layout = member.layout.as_ref()?;
        Some((layout.offset, self.measure(member.ty, &layout.strides, layout.is_row_major)?))
    }

    fn measure(&mut self, ty: Type, strides: &[u32], is_row_major: bool) -> Option<Extent> {
        match ty {
            Type::Scalar(scalar) | Type::Vector(scalar, _) => self.vector(scalar, ty.components()),
            Type::Address => self.vector(Scalar::U32, 2),
            Type::Matrix { scalar, columns, rows } => {
                let (count, length) = if is_row_major { (rows, columns) } else { (columns, rows) };
                let is_consistent = self.agrees(is_row_major);
                let vector = self.vector(scalar, length.into()).filter(|_| is_consistent)?;
                self.repeat(vector, count.into(), *strides.first()?)
            }
            Type::Array(_) => {
                let (&stride, inner) = strides.split_first()?;
                let element = self.measure(self.m.types.part(ty, 0), inner, is_row_major)?;
                self.repeat(element, self.m.types.part_count(ty).unwrap_or(1), stride)
            }
            Type::Struct(_) => self.known_structure(ty),
            _ => None,
        }
    }

    fn vector(&self, scalar: Scalar, count: u32) -> Option<Extent> {
        let aligned_count = if self.packing == Packing::Scalar { 1 } else { count.next_power_of_two() };
        let extent = Extent { size: scalar.bytes() * count, alignment: scalar.bytes() * aligned_count };
        (scalar != Scalar::BOOL && (self.has_scalar)(scalar)).then_some(extent)
    }

    fn repeat(&self, element: Extent, count: u32, stride: u32) -> Option<Extent> {
        let padded = self.rounded(element)?;
        let size = stride.checked_mul(count - 1)?.checked_add(padded.size)?;
        (padded.size.checked_next_multiple_of(padded.alignment)? == stride).then_some(Extent { size, ..padded })
    }

    /// One qualifier gives the order of all the matrices in a member.
    fn agrees(&mut self, is_row_major: bool) -> bool {
        *self.is_row_major.get_or_insert(is_row_major) == is_row_major
    }

    fn known_structure(&mut self, ty: Type) -> Option<Extent> {
        let key = (ty, self.packing);
        let found = self.measured.0.get(key).copied().unwrap_or_else(|| {
            let mut inside = Search { measured: self.measured, is_row_major: None, ..*self };
            inside.structure(ty).map(|extent| (extent, inside.is_row_major))
        });
        let (extent, is_row_major) = (*self.measured.0.get_or_insert(key, found))?;
        is_row_major.is_none_or(|it| self.agrees(it)).then_some(extent)
    }

    fn structure(&mut self, ty: Type) -> Option<Extent> {
        let mut whole = Extent { size: 0, alignment: 1 };
        for member in self.m.types.members(ty) {
            let (offset, extent) = self.member(member)?;
            if whole.size.checked_next_multiple_of(extent.alignment)? != offset {
                return None;
            }
            whole = Extent { size: offset.checked_add(extent.size)?, alignment: whole.alignment.max(extent.alignment) };
        }
        self.rounded(whole).filter(|whole| whole.size > 0)
    }

    /// With the padding that ends a struct or an element.
    fn rounded(&self, extent: Extent) -> Option<Extent> {
        let alignment = match self.packing {
            Packing::Std140 => extent.alignment.max(16),
            Packing::Std430 => extent.alignment,
            Packing::Scalar => return Some(extent),
        };
        Some(Extent { size: extent.size.checked_next_multiple_of(alignment)?, alignment })
    }
}
