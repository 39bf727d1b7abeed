//! Lets the host go on setting the lengths of arrays.
//!
//! Every target allows that for the array that ends a storage buffer, and some for the arrays that a workgroup variable
//! consists of. Any other array keeps the room that its default needs, and a length that does not fit fails the pipeline.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use spirea_ir::analysis::{OverrideValues, Usage};
use spirea_ir::{Binary, Edit, GlobalId, Kind, Length, Module, Op, Space, Type, Value, Values};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WorkgroupLengths {
    /// An override may be the length of a workgroup variable's outermost array.
    Overridable,
    Fixed,
}

pub fn lower_specialized_lengths(m: &mut Module, workgroup: WorkgroupLengths) {
    if !m.types.arrays.values().iter().any(|array| matches!(array.length, Length::Specialized { .. })) {
        return;
    }
    let defaults = OverrideValues::defaults(m);
    resize_variables(m, workgroup, &defaults);
    require_lengths_to_fit(m, &defaults);
    for id in m.types.arrays.handles() {
        if let Length::Specialized { room, .. } = m.types.arrays[id].length {
            m.types.set_length(id, Length::Fixed(room));
        }
    }
}

/// The length of `ty` and the room that it has, if it is a specialized array.
fn specialized(m: &Module, ty: Type) -> Option<(Value, u32)> {
    match m.types.as_array(ty)?.length {
        Length::Specialized { value, room } => Some((m.resolve(value), room)),
        _ => None,
    }
}

/// `ty`, and each element type below it that is an array too.
fn array_levels(m: &Module, ty: Type) -> Vec<Type> {
    let inner = |&ty: &Type| Some(m.types.as_array(ty)?.element);
    std::iter::successors(Some(ty), inner).filter(|ty| matches!(ty, Type::Array(_))).collect()
}

fn resize_variables(m: &mut Module, workgroup: WorkgroupLengths, defaults: &OverrideValues) {
    let mut accesses = BTreeMap::<GlobalId, Vec<Value>>::new();
    m.visit_all(|_, value| {
        if let Some(global) = m.global_of(m.arg(value, 0)) {
            accesses.entry(global).or_default().push(value);
        }
    });
    let mut inner_lengths = FxHashMap::default();
    for (global, accesses) in accesses {
        match m.globals[global].space {
            Space::Workgroup if workgroup == WorkgroupLengths::Overridable => {
                inner_lengths.insert(global, resize_workgroup_array(m, global, &accesses, defaults));
            }
            Space::Storage => free_last_member(m, global, &accesses),
            _ => {}
        }
    }
    inner_lengths.retain(|_, lengths| !lengths.is_empty());
    m.rewrite_all(|m, value| {
        let place = m.arg(value, 0);
        if let Some(lengths) = m.global_of(place).and_then(|global| inner_lengths.get(&global)) {
            let flat = flatten_place(m, place, lengths);
            m.set_arg(value, 0, flat);
        }
        Edit::Keep
    });
}

/// Only the outermost array can have an override's length, so the levels down to the last specialized one become one.
/// Returns their lengths, but for the first.
fn resize_workgroup_array(m: &mut Module, global: GlobalId, accesses: &[Value], defaults: &OverrideValues) -> Values {
    let variable = m.globals[global].place;
    let mut levels = array_levels(m, m.ty(variable));
    // An array that is copied whole must keep its type.
    levels.truncate(accesses.iter().map(|&access| m.path(m.arg(access, 0)).len()).min().unwrap_or(0));
    let Some(last) = levels.iter().rposition(|&level| specialized(m, level).is_some()) else { return Values::new() };
    m.origin = m[variable].origin;
    let mut lengths = Values::new();
    m.append(m.overrides, |m| {
        for &level in &levels[..=last] {
            let length = nonzero_length(m, level, defaults);
            lengths.push(if last > 0 { unsigned_word(m, length) } else { length });
        }
        let outermost = lengths.remove(0);
        let total = lengths.iter().fold(outermost, |total, &length| m.binary(Binary::Multiply, total, length));
        m[variable].ty = m.types.array(m.types.part(levels[last], 0), Length::Override(total));
    });
    lengths
}

fn unsigned_word(m: &mut Module, length: Value) -> Value {
    let unsigned = m.with_kind(length, Kind::Unsigned);
    m.convert(unsigned, Type::U32)
}

/// No target has an empty array, and a pipeline that leaves a length below 1 cannot be using its array.
fn nonzero_length(m: &mut Module, array: Type, defaults: &OverrideValues) -> Value {
    let Some((length, _)) = specialized(m, array) else { return m.u32(m.types.part_count(array).unwrap_or(1)) };
    if has_real_default(m, length, defaults) {
        return length;
    }
    let signed = m.with_kind(length, Kind::Signed);
    let is_empty = m.binary_with(Binary::Less, signed, 1);
    let one = m.number(m.ty(length), 1.0);
    m.select(is_empty, one, length)
}

/// A default that is 0 or negative is a placeholder.
fn has_real_default(m: &Module, length: Value, defaults: &OverrideValues) -> bool {
    defaults.get(m, length).is_some_and(|default| (1..=i32::MAX as u64).contains(&default))
}

fn flatten_place(m: &mut Module, place: Value, inner_lengths: &[Value]) -> Value {
    let mut path: Values = m.path(place).collect();
    let mut flat = m.with_kind(path[0], Kind::Unsigned);
    for (index, &length) in path.drain(1..=inner_lengths.len()).zip(inner_lengths) {
        let index = m.with_kind(index, Kind::Unsigned);
        if m.constant_index(flat) == Some(0) {
            flat = index;
        } else {
            let start = m.binary(Binary::Multiply, flat, length);
            flat = m.binary(Binary::Add, start, index);
        }
    }
    path[0] = flat;
    m.access(m.root(place), &path)
}

/// Lets the buffer's size give the length of an array that ends it, unless that is copied whole.
fn free_last_member(m: &mut Module, global: GlobalId, accesses: &[Value]) {
    let variable = m.globals[global].place;
    let descriptors = array_levels(m, m.ty(variable));
    let Type::Struct(block) = m.types.without_arrays(m.ty(variable)) else { return };
    let members = &m.types.structs[block].members;
    let last = (0..members.len()).max_by_key(|&index| members[index].layout.as_ref().map(|layout| layout.offset));
    let Some(last) = last.filter(|&last| specialized(m, members[last].ty).is_some()) else { return };
    let is_whole = |&access: &Value| match m.path(m.arg(access, 0)).skip(descriptors.len()).collect::<Values>()[..] {
        [] => true,
        [member] => m.constant_index(member) == Some(last as u32),
        _ => false,
    };
    if accesses.iter().any(is_whole) {
        return;
    }
    let mut members = members.clone();
    members[last].ty = m.types.array(m.types.part(members[last].ty, 0), Length::Runtime);
    let mut ty = m.types.add_struct(m.types.structs[block].name, members);
    for level in descriptors.into_iter().rev().filter_map(|level| m.types.as_array(level)).collect::<Vec<_>>() {
        ty = m.types.array(ty, level.length);
    }
    m[variable].ty = ty;
}

/// What a length must be for the code that uses its array to be right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Fit {
    AtMost(u32),
    /// A store of the whole array to a buffer would write past the end of a shorter one.
    Exactly(u32),
}

type Fits = BTreeMap<Value, Fit>;

fn add_fit(fits: &mut Fits, length: Value, fit: Fit) {
    let strictest = fits.entry(length).or_insert(fit);
    *strictest = fit.max(*strictest);
}

fn require_lengths_to_fit(m: &mut Module, defaults: &OverrideValues) {
    let mut of_functions = m.functions.side_table::<Fits>();
    m.visit_all(|function, value| find_fits(m, value, &mut of_functions[function]));
    let usage = Usage::of(m);
    let mut conditions = FxHashMap::default();
    for index in 0..m.entry_points.len() {
        let entry = m.entry_points[index].function;
        let mut fits = Fits::new();
        for function in usage.functions_of(m, entry) {
            of_functions[function].iter().for_each(|(&length, &fit)| add_fit(&mut fits, length, fit));
        }
        let mut condition =
            |(length, fit)| *conditions.entry((length, fit)).or_insert_with(|| fit_condition(m, length, fit, defaults));
        let required: Vec<Value> = fits.into_iter().map(&mut condition).collect();
        m.prepend(m.functions[entry].body, |m| required.into_iter().for_each(|it| m.statement(Op::Require, &[it])));
    }
}

/// The length of an array matters where it is indexed, and where it is given to the host or to another stage.
fn find_fits(m: &Module, value: Value, fits: &mut Fits) {
    let mut need = |ty: Type, fit: fn(u32) -> Fit| {
        if let Some((length, room)) = specialized(m, ty) {
            add_fit(fits, length, fit(room));
        }
    };
    let first = m.arg(value, 0);
    for arg in m.args(value) {
        let (texture, sampler) = m.texture_and_sampler(arg);
        m.steps(texture).chain(m.steps(sampler)).for_each(|(ty, _)| need(ty, Fit::AtMost));
    }
    let fit = match (m.op(value), m.global_of(first).map(|global| m.globals[global].space)) {
        (Op::Extract, _) => return need(m.ty(first), Fit::AtMost),
        (Op::Store, Some(Space::Storage)) => Fit::Exactly,
        (Op::Store, Some(Space::Output)) => Fit::AtMost,
        _ => return,
    };
    m.types.find(m.ty(first), |ty| {
        need(ty, fit);
        false
    });
}

fn fit_condition(m: &mut Module, length: Value, fit: Fit, defaults: &OverrideValues) -> Value {
    m.origin = m[length].origin;
    let mut condition = Value::NONE;
    m.append(m.overrides, |m| {
        condition = match fit {
            Fit::AtMost(room) if !has_real_default(m, length, defaults) => {
                let signed = m.with_kind(length, Kind::Signed);
                m.binary_with(Binary::LessEqual, signed, room)
            }
            Fit::Exactly(room) | Fit::AtMost(room @ 1) => m.binary_with(Binary::Equal, length, room),
            Fit::AtMost(room) => {
                let is_enough = m.binary_with(Binary::GreaterEqual, length, 1);
                let has_room = m.binary_with(Binary::LessEqual, length, room);
                m.binary(Binary::And, is_enough, has_room)
            }
        };
    });
    condition
}
