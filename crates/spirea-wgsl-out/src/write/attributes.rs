//! Attributes.

use spirea_back::signature::Varying;
use spirea_ir::{EntryPoint, Io, Stage};

use super::Writer;

#[inline]
pub(super) fn attribute(w: &mut Writer<'_, '_>, name: &str, value: u32) {
    w.put("@");
    w.put(name);
    attribute_value(w, value);
}

fn attribute_value(w: &mut Writer<'_, '_>, value: u32) {
    w.put("(");
    w.number(value);
    w.put_short(if i32::try_from(value).is_ok() { "" } else { "u" });
    w.put(") ");
}

pub(super) fn varying_attributes(w: &mut Writer<'_, '_>, varying: &Varying) {
    let Io { location, blend_source, interpolation, sampling, is_invariant, .. } = varying.io;
    if let Some(name) = varying.built_in {
        return w.out.extend(["@builtin(", name, if is_invariant { ") @invariant " } else { ") " }]);
    }
    attribute(w, "location", location.unwrap_or(0));
    if varying.is_blend_source {
        attribute(w, "blend_src", blend_source.into());
    }
    if (interpolation, sampling) != Default::default() {
        let kind = ["perspective", "linear", "flat"][interpolation as usize];
        w.out.extend(["@interpolate(", kind, ["", ", centroid", ", sample"][sampling as usize], ") "]);
    }
}

pub(super) fn stage_attributes(w: &mut Writer<'_, '_>, entry: &EntryPoint) {
    w.put(match entry.stage {
        Stage::Vertex => "@vertex",
        Stage::Fragment => "@fragment",
        _ => "@compute @workgroup_size(",
    });
    if entry.stage == Stage::Compute {
        let size = entry.workgroup_size.map(|it| w.m.resolve(it));
        let count = size.iter().rposition(|&it| w.m.constant_index(it) != Some(1)).unwrap_or(0) + 1;
        w.separated(&size[..count], |w, &it| w.index(it));
        w.put(")");
    }
    w.out.end_line();
}
