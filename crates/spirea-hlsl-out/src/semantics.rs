//! The semantics of inputs and outputs.

use spirea_back::signature::Varying;
use spirea_ir::{Space, Stage};

use crate::context::POINT_COORD;

/// Its name, and its index if that is not part of the name.
pub(crate) fn semantic(varying: &Varying, stage: Stage, space: Space) -> (&'static str, Option<u32>) {
    match (varying.built_in, varying.io.location.unwrap_or(0)) {
        (Some(system_value), _) => (system_value, None),
        (None, location) if (stage, space) == (Stage::Fragment, Space::Output) => {
            ("SV_Target", Some(location + u32::from(varying.io.blend_source)))
        }
        (None, POINT_COORD) => ("POINTCOORD", None),
        (None, location) => ("TEXCOORD", Some(location)),
    }
}
