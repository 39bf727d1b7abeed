//! Where a variable or a member is in the interface of a stage.

use spirea_spirv::analysis::Applied;
use spirea_spirv::grammar::{BuiltIn, Decoration};

use crate::data::Slot;

const QUALIFIERS: &[Decoration] = &[
    Decoration::Flat,
    Decoration::NoPerspective,
    Decoration::Centroid,
    Decoration::Sample,
    Decoration::Invariant,
    Decoration::Patch,
    Decoration::PerVertexKHR,
    Decoration::PerPrimitiveEXT,
    Decoration::PerViewNV,
    Decoration::PerTaskNV,
];

/// What the decorations of a variable or a member say of its place in the interface, if anything.
pub(crate) fn slot(decorations: &[Applied]) -> Option<Slot> {
    let value = |kind| decorations.iter().find(|it| it.kind == kind).map(|it| it.value);
    let slot = Slot {
        location: value(Decoration::Location),
        component: value(Decoration::Component),
        index: value(Decoration::Index),
        built_in: value(Decoration::BuiltIn).and_then(BuiltIn::from_word).map(|built_in| built_in.info().name()),
        qualifiers: QUALIFIERS.iter().filter(|&&kind| value(kind).is_some()).map(|kind| kind.info().name()).collect(),
    };
    let is_placed = slot.location.or(slot.component).or(slot.index).is_some() || slot.built_in.is_some();
    (is_placed || !slot.qualifiers.is_empty()).then_some(slot)
}
