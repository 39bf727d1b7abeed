//! Lays the scalars and vectors inside a variable out over locations.

use smallvec::SmallVec;
use spirea_ir::{
    Global, GlobalId, Interpolation, Io, Member, Module, Name, Result, Sampling, Scalar, Type, Value, Values,
};

use crate::refusal::UNSUPPORTED_INTERFACE;
use crate::signature::Varying;

/// More locations than any device has.
const MAX_LEAVES: usize = 256;

pub type Leaves = SmallVec<[Varying; 8]>;

/// Adds the scalars and vectors of a variable to `leaves`, in the order of its parts, each with its location.
pub fn flatten(m: &mut Module, global: GlobalId, leaves: &mut Leaves) -> Result {
    let Global { place, io, .. } = m.globals[global];
    m.origin = m[place].origin;
    flatten_part(
        m,
        Varying { name: m[place].name, ty: m.ty(place), built_in: None, io, is_blend_source: false, origin: m.origin },
        &mut 0,
        leaves,
    )
}

fn flatten_part(m: &mut Module, whole: Varying, next_location: &mut u32, leaves: &mut Leaves) -> Result {
    *next_location = whole.io.location.unwrap_or(*next_location);
    if whole.ty.is_scalar_or_vector() {
        if leaves.len() == MAX_LEAVES {
            return Err(m
                .refuse(UNSUPPORTED_INTERFACE, format_args!("a stage has more than {MAX_LEAVES} locations"))
                .help("pass the data in a buffer"));
        }
        leaves.push(Varying { io: Io { location: Some(*next_location), ..whole.io }, ..whole });
        *next_location = next_location.saturating_add(1);
        return Ok(());
    }
    // Nothing bounds the time that an array of empty structs would take.
    if m.types.find(whole.ty, |part| part.scalar().is_some()).is_none() {
        return Ok(());
    }
    for index in 0..m.types.part_count(whole.ty).unwrap_or(0) {
        let numbered = |m: &mut Module| m.derive_name(whole.name, itoa::Buffer::new().format(index));
        let (name, io) = match m.types.members(whole.ty).get(index as usize) {
            Some(&Member { name, io, .. }) => {
                let name = if name == Name::NONE { numbered(m) } else { name };
                (name, inherit(io, whole.io))
            }
            None => (numbered(m), Io { location: None, ..whole.io }),
        };
        flatten_part(m, Varying { name, ty: m.types.part(whole.ty, index), io, ..whole }, next_location, leaves)?;
    }
    Ok(())
}

pub fn inherit(member: Io, parent: Io) -> Io {
    Io {
        interpolation: member.interpolation.max(parent.interpolation),
        sampling: member.sampling.max(parent.sampling),
        is_invariant: member.is_invariant || parent.is_invariant,
        blend_source: parent.blend_source,
        ..member
    }
}

pub fn share_slot(a: &Varying, b: &Varying) -> bool {
    (a.io.location, a.io.blend_source) == (b.io.location, b.io.blend_source)
}

/// The type of a slot that holds `leaf` too, if they can share one. The leaf at component 0 gives the kind of number,
/// so that two stages agree whatever order they list their variables in.
pub fn with_room_for(slot: Type, leaf: &Varying) -> Option<Type> {
    let (held, added) = slot.scalar().zip(leaf.ty.scalar())?;
    let end = u32::from(leaf.io.component) + leaf.ty.components();
    let scalar = if leaf.io.component == 0 { added } else { held };
    (held.bits == added.bits && end <= 4).then(|| scalar.times(end.max(slot.components())))
}

/// One varying for each location, wide enough for the leaves that share it.
pub fn pack(m: &Module, leaves: &[Varying], is_interpolated: bool) -> Result<Vec<Varying>> {
    if leaves.is_empty() {
        return Ok(Vec::new());
    }
    let mut slots: Vec<Varying> = Vec::with_capacity(leaves.len() + 1);
    for leaf in leaves {
        let end = u32::from(leaf.io.component) + leaf.ty.components();
        let Some(scalar) = leaf.ty.scalar().filter(|&it| it != Scalar::BOOL && end <= 4) else {
            return Err(m
                .refuse(UNSUPPORTED_INTERFACE, "a location can hold only up to four numbers")
                .help("pass a Boolean as an integer, and give a longer vector two locations"));
        };
        let mut io = Io { component: 0, is_invariant: false, ..leaf.io };
        if !is_interpolated {
            (io.interpolation, io.sampling) = Default::default();
        } else if scalar.is_integer() || io.interpolation == Interpolation::Flat {
            io.interpolation = Interpolation::Flat;
            io.sampling = Sampling::Center;
        }
        match slots.iter_mut().find(|slot| share_slot(slot, leaf)) {
            None => slots.push(Varying { ty: scalar.times(end), io, ..*leaf }),
            Some(slot)
                if slot.io == io
                    && let Some(ty) = with_room_for(slot.ty, leaf) =>
            {
                slot.ty = ty;
            }
            Some(_) => {
                let message = "variables that share a location differ in width or interpolation";
                return Err(m.refuse(UNSUPPORTED_INTERFACE, message).help("give each a location of its own"));
            }
        }
    }
    slots.sort_by_key(|slot| (slot.io.location, slot.io.blend_source));
    Ok(slots)
}

/// A value of type `ty` from its leaves.
pub fn assemble(m: &mut Module, ty: Type, leaves: &mut impl Iterator<Item = Value>) -> Value {
    if ty.is_scalar_or_vector() {
        return leaves.next().unwrap_or_default();
    }
    let part_count = m.types.part_count(ty).unwrap_or(0);
    let parts: Values = (0..part_count).map(|index| assemble(m, m.types.part(ty, index), leaves)).collect();
    m.construct(ty, &parts)
}

/// Adds the leaves of `value` to `leaves`.
pub fn take_apart(m: &mut Module, value: Value, leaves: &mut Values) {
    if m.ty(value).is_scalar_or_vector() {
        return leaves.push(value);
    }
    for index in 0..m.types.part_count(m.ty(value)).unwrap_or(0) {
        let part = m.part(value, index);
        take_apart(m, part, leaves);
    }
}
