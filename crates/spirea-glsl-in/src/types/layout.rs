//! Where the parts of a type lie in a buffer, and how many locations it takes.

use std::cell::OnceCell;

use super::{Member, Scalar, StructId, Type, Types};
use crate::qualifiers::{Flags, Slot};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    /// Memory that the host does not see.
    #[default]
    None,
    /// The types of a buffer, where a `bool` is a `uint`, with no offsets or strides.
    Bare,
    Std140,
    Std430,
    /// That of transform feedback: like `Scalar`, with each aggregate padded to the size of its largest component.
    Captured,
    Scalar,
}

/// The rules that lay out a type at one place in a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub packing: Packing,
    pub is_row_major: bool,
}

impl Layout {
    pub(crate) const NONE: Self = Self::new(Packing::None);

    pub(crate) const fn new(packing: Packing) -> Self {
        Self { packing, is_row_major: false }
    }

    fn least_alignment(self) -> u32 {
        if self.packing == Packing::Std140 { 16 } else { 1 }
    }

    /// The layout of a member of a struct that has this one.
    pub(crate) fn of_member(self, member: &Member) -> Self {
        let flags = member.qualifiers.flags;
        let inherits = self.is_row_major && !flags.contains(Flags::COLUMN_MAJOR);
        Self {
            is_row_major: !matches!(self.packing, Packing::None | Packing::Bare)
                && (inherits || flags.contains(Flags::ROW_MAJOR)),
            ..self
        }
    }
}

/// Sizes are in bytes, and saturate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub size: u32,
    pub alignment: u32,
    /// From one element, or one vector of a matrix, to the next.
    pub stride: u32,
}

/// Where a struct's members lie.
#[derive(Debug)]
pub(super) struct Placement {
    layout: Layout,
    whole: Extent,
    members: Vec<(u32, Extent)>,
    /// The same for another layout.
    next: OnceCell<Box<Placement>>,
}

fn round_up(value: u32, multiple: u32) -> u32 {
    value.checked_next_multiple_of(multiple).unwrap_or(u32::MAX)
}

impl Types<'_> {
    pub(crate) fn extent(&self, ty: Type, layout: Layout) -> Extent {
        let is_scalar = layout.packing == Packing::Scalar;
        let repeated = |element: Type, count: u32| {
            let element = self.extent(element, layout);
            let alignment = element.alignment.max(layout.least_alignment());
            let stride = round_up(element.size, alignment);
            let last = if is_scalar { element.size } else { stride };
            Extent { size: stride.saturating_mul(count.saturating_sub(1)).saturating_add(last), alignment, stride }
        };
        let vector = |scalar: Scalar, count: u32| {
            let stride = scalar.bits().div_ceil(8);
            let alignment = if is_scalar || layout.packing == Packing::Captured {
                stride
            } else {
                stride * count.clamp(1, 4).next_power_of_two()
            };
            Extent { size: stride.saturating_mul(count), alignment, stride }
        };
        match ty {
            Type::Scalar(scalar) => vector(scalar, 1),
            Type::Vector(scalar, size) => vector(scalar, self.default_size(size)),
            Type::Matrix { scalar, columns, rows } => {
                let (count, length) = if layout.is_row_major { (rows, columns) } else { (columns, rows) };
                repeated(Type::vector(scalar, length.into()), count.into())
            }
            Type::Array(id) => repeated(self[id].element, self.default_size(self[id].size)),
            Type::Struct(id) => self.placement(id, layout).whole,
            _ => vector(Scalar::U64, 1),
        }
    }

    /// Each member's offset and extent.
    pub(crate) fn place_members(&self, id: StructId, layout: Layout) -> &[(u32, Extent)] {
        &self.placement(id, layout).members
    }

    /// How far a reference to this block moves when 1 is added to it, if the block has been defined.
    pub(crate) fn referent_size(&self, id: StructId) -> Option<i64> {
        let block = self[id].block?;
        let &(offset, last) = self.place_members(id, Layout::new(block.packing)).last()?;
        let end = u64::from(offset) + u64::from(last.size);
        Some(end.next_multiple_of(block.alignment.into()) as i64)
    }

    fn placement(&self, id: StructId, layout: Layout) -> &Placement {
        let mut placement = self.memo(id).placement.get_or_init(|| self.place(id, layout));
        while placement.layout != layout {
            placement = placement.next.get_or_init(|| Box::new(self.place(id, layout)));
        }
        placement
    }

    fn place(&self, id: StructId, layout: Layout) -> Placement {
        let mut next = 0;
        let mut size = 0;
        let mut alignment = layout.least_alignment();
        let place = |member: &Member| {
            let extent = self.extent(member.ty, layout.of_member(member));
            let start = member.qualifiers.get(Slot::Offset).unwrap_or_else(|| round_up(next, extent.alignment));
            let offset = member.qualifiers.get(Slot::Align).map_or(start, |align| round_up(start, align));
            next = offset.saturating_add(extent.size);
            size = size.max(next);
            alignment = alignment.max(extent.alignment);
            (offset, extent)
        };
        let members = self[id].members.iter().map(place).collect();
        let size = if layout.packing == Packing::Scalar { size } else { round_up(size, alignment) };
        Placement { layout, whole: Extent { size, alignment, stride: 0 }, members, next: OnceCell::new() }
    }

    /// The type that takes locations. The views of a `perviewNV` output share theirs.
    pub(crate) fn in_one_view(&self, ty: Type, flags: Flags) -> Type {
        if flags.contains(Flags::PER_VIEW) && ty.is_array() { self.part(ty, 0) } else { ty }
    }

    /// How many locations an input or an output of this type takes.
    pub(crate) fn locations(&self, ty: Type) -> u32 {
        match ty {
            Type::Vector(scalar, size) => (scalar.bits().max(32) / 32 * self.default_size(size)).div_ceil(4),
            Type::Matrix { scalar, columns, rows } => {
                u32::from(columns) * self.locations(Type::vector(scalar, rows.into()))
            }
            Type::Array(id) => self.default_size(self[id].size).max(1).saturating_mul(self.locations(self[id].element)),
            Type::Struct(id) => *self.memo(id).locations.get_or_init(|| {
                self[id]
                    .members
                    .iter()
                    .fold(0, |sum, it| sum.saturating_add(self.locations(self.in_one_view(it.ty, it.qualifiers.flags))))
            }),
            _ => 1,
        }
    }
}
