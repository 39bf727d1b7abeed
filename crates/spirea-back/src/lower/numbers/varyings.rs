//! Gives the 32-bit types to inputs and outputs of 8 and 16 bits, each of which takes a whole component anyway.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_ir::{Edit, Global, GlobalId, Member, Module, Op, Result, Space, Type, Value, Values};

use super::{NumberRules, widened};

pub fn widen_varyings(m: &mut Module, rules: NumberRules) -> Result {
    let mut wide_types = FxHashMap::default();
    let mut changed = FxHashSet::default();
    for id in m.globals.handles() {
        let Global { place, space: Space::Input | Space::Output, .. } = m.globals[id] else { continue };
        let wide = wide_type(m, rules, m.ty(place), &mut wide_types);
        if wide != m.ty(place) {
            store_initializer(m, id);
            m[place].ty = wide;
            changed.insert(id);
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    m.try_rewrite_all(|m, value| {
        let [place, stored] = m.first_args(value);
        if !m.global_of(place).is_some_and(|global| changed.contains(&global)) {
            return Ok(Edit::Keep);
        }
        let path: Values = m.path(place).collect();
        let place = m.access(m.root(place), &path);
        m.set_arg(value, 0, place);
        match m.op(value) {
            Op::Load => {
                let wide = m.load(place);
                return Ok(Edit::Replace(convert(m, wide, m.ty(value))));
            }
            Op::Store => {
                let wide = convert(m, stored, m.ty(place));
                m.set_arg(value, 1, wide);
            }
            _ => {}
        }
        Ok(Edit::Keep)
    })
}

fn wide_type(m: &mut Module, rules: NumberRules, ty: Type, known: &mut FxHashMap<Type, Type>) -> Type {
    let is_lacking = |ty| rules.narrow(ty).is_some() || rules.is_half(ty);
    if let Some(&wide) = known.get(&ty) {
        return wide;
    }
    let wide = match ty {
        _ if m.types.find(ty, is_lacking).is_none() => ty,
        Type::Array(id) => {
            let element = wide_type(m, rules, m.types.arrays[id].element, known);
            m.types.array(element, m.types.arrays[id].length)
        }
        Type::Struct(id) => {
            let members = m.types.members(ty).to_vec();
            let members =
                members.into_iter().map(|it| Member { ty: wide_type(m, rules, it.ty, known), ..it }).collect();
            m.types.add_struct(m.types.structs[id].name, members)
        }
        _ => widened(ty),
    };
    *known.entry(ty).or_insert(wide)
}

/// Makes a store of it, which is then converted like any other.
fn store_initializer(m: &mut Module, output: GlobalId) {
    let Some(initializer) = std::mem::take(&mut m.globals[output].initializer).get() else { return };
    for index in 0..m.entry_points.len() {
        if m.entry_points[index].outputs.contains(&output) {
            let body = m.functions[m.entry_points[index].function].body;
            m.prepend(body, |m| m.store(m.globals[output].place, initializer));
        }
    }
}

/// Converts each number in `value`.
fn convert(m: &mut Module, value: Value, ty: Type) -> Value {
    if ty.is_scalar_or_vector() || m.ty(value) == ty {
        return m.convert(value, ty);
    }
    m.construct_with(ty, |m, index| {
        let part = m.extract(value, index);
        convert(m, part, m.part_type(ty, index))
    })
}
