//! For a target whose host cannot set specialization constants.

use spirea_ir::analysis::OverrideValues;
use spirea_ir::{Edit, Length, Module, Name, Op};

/// Works out all that depends on the overrides' defaults. Each `Override` stays, to be written as a named constant.
pub fn fix_overrides(m: &mut Module) {
    if m.blocks[m.overrides].is_empty() {
        return;
    }
    let defaults = OverrideValues::defaults(m);
    for id in m.types.arrays.handles() {
        if let Length::Specialized { room, .. } = m.types.arrays[id].length {
            m.types.set_length(id, Length::Fixed(room));
        }
    }
    for index in 0..m.entry_points.len() {
        let size = m.entry_points[index].workgroup_size;
        m.entry_points[index].workgroup_size = size.map(|it| defaults.literal(m, it).unwrap_or(it));
    }
    m.rewrite(m.overrides, |m, value| {
        let is_derived = !matches!(m.op(value), Op::Override(_));
        match is_derived.then(|| defaults.literal(m, value)).flatten() {
            Some(literal) if m[value].name == Name::NONE => Edit::Replace(literal),
            Some(literal) => Edit::Replace(m.emit(Op::Let, m.ty(literal), &[literal])),
            None => Edit::Keep,
        }
    });
}
