//! For a target whose host cannot set specialization constants.

use spirea_ir::analysis::OverrideValues;
use spirea_ir::refusal::UNSUPPORTED_TYPE;
use spirea_ir::{Edit, Length, Module, Name, Op, Result, Space, Type};

/// Works out all that depends on the overrides' defaults. Each `Override` stays, to be written as a named constant.
pub fn fix_overrides(m: &mut Module) -> Result {
    if m.blocks[m.overrides].is_empty() {
        return Ok(());
    }
    check_default_lengths(m)?;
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
    Ok(())
}

/// Refuses the use of an array whose default length is no length, and so only says that the host will set another.
pub fn check_default_lengths(m: &mut Module) -> Result {
    if m.blocks[m.overrides].is_empty() {
        return Ok(());
    }
    let defaults = OverrideValues::defaults(m);
    let is_unset = |ty: Type| match m.types.as_array(ty).map(|array| array.length) {
        Some(Length::Specialized { value, room }) => defaults.get(m, value) != Some(room.into()),
        _ => false,
    };
    if !m.types.arrays.handles().map(Type::Array).any(is_unset) {
        return Ok(());
    }
    let mut first_use = None;
    m.visit_all(|_, value| {
        m.inputs(value, &mut |input| {
            // The host gives a buffer its size.
            let is_buffer = m.global_of(input).is_some_and(|global| m.globals[global].space == Space::Storage);
            if first_use.is_none() && !is_buffer && m.types.find(m.ty(input), is_unset).is_some() {
                first_use = Some(m[value].origin);
            }
        });
    });
    let Some(origin) = first_use else { return Ok(()) };
    m.origin = origin;
    let error =
        m.refuse(UNSUPPORTED_TYPE, "the array's length is fixed here, and its default is not from 1 to 2147483647");
    Err(error.help("give the specialization constant its value with --spec-const"))
}
