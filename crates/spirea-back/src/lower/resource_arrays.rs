//! Splits each array of textures, samplers or buffers into one binding for each element.
//!
//! Where the index is not a literal, the instruction goes into a switch with a case for each element.

use rustc_hash::FxHashMap;
use spirea_ir::analysis::Usage;
use spirea_ir::{Binding, Edit, Global, GlobalId, Inst, Module, Op, Result, Type, Value, Values};

use crate::descriptor::{Descriptor, Part, Source};
use crate::refusal::UNSUPPORTED_RESOURCE;
use crate::report::Target;
use crate::resource::Resource;

/// More than any device binds to one stage.
const MAX_ELEMENTS: u32 = 256;

/// `chosen_length` gives the length of an array that has none in the module.
pub fn split_resource_arrays(
    m: &mut Module,
    resources: &mut Vec<Resource>,
    target: Target,
    chosen_length: impl Fn(Descriptor) -> Option<u32>,
) -> Result {
    let is_array = |m: &Module, it: &Resource| matches!(m.ty(m.globals[it.global].place), Type::Array(_));
    if m.types.arrays.is_empty() || !resources.iter().any(|it| is_array(m, it)) {
        return Ok(());
    }
    let usage = Usage::of(m);
    let mut elements = Elements::default();
    for array in std::mem::take(resources) {
        if !is_array(m, &array) {
            resources.push(array);
            continue;
        }
        m.origin = usage.globals[array.global].first_use.unwrap_or_default();
        match length(m, &array, target, array.descriptor().and_then(&chosen_length)) {
            Ok(length) => _ = elements.insert(array.global, split(m, resources, array, length)),
            Err(error) if usage.is_used(array.global) => return Err(error),
            Err(_) => {}
        }
        m.check_growth()?;
    }
    m.try_rewrite_all(|m, value| {
        let Some((array, index)) = indexed_array(m, m.arg(value, 0), &elements) else { return Ok(Edit::Keep) };
        if index == Value::NONE {
            return Err(m
                .refuse(UNSUPPORTED_RESOURCE, "a whole array of buffers is read or written at once")
                .help("access one buffer at a time"));
        }
        check_chosen_lengths(m, m.arg(value, 0), &elements)?;
        Ok(Edit::Replace(dispatch(m, value, array, index, &elements)))
    })
}

/// Refuses a length from the options that leaves out an element which `place` names.
fn check_chosen_lengths(m: &Module, place: Value, elements: &Elements) -> Result {
    let (texture, sampler) = m.texture_and_sampler(place);
    for (array, index) in [texture, sampler].into_iter().filter_map(|half| indexed_array(m, half, elements)) {
        let global = &m.globals[array];
        let length = elements[&array].len() as u32;
        let is_chosen = m.types.part_count(m.ty(global.place)).is_none();
        if let Some(index) = m.constant_index(index).filter(|&index| is_chosen && index >= length) {
            let Binding { set, binding } = global.binding.unwrap_or_default();
            let message =
                format_args!("`--array-length {set}:{binding}={length}` leaves out element {index}, which is used");
            return Err(m.refuse(UNSUPPORTED_RESOURCE, message).help(format_args!("give it a length above {index}")));
        }
    }
    Ok(())
}

type Elements = FxHashMap<GlobalId, Values>;

fn length(m: &Module, array: &Resource, Target { api, .. }: Target, chosen: Option<u32>) -> Result<u32> {
    let ty = m.ty(m.globals[array.global].place);
    let descriptor = array.descriptor().map(|it| format!("{}:{}", it.set, it.binding)).unwrap_or_default();
    match m.types.part_count(ty).or(chosen) {
        _ if matches!(m.types.part(ty, 0), Type::Array(_)) => Err(m
            .refuse(UNSUPPORTED_RESOURCE, format_args!("{api} has no arrays of arrays of descriptors"))
            .help("flatten it to one array")),
        Some(length @ 1..=MAX_ELEMENTS) => Ok(length),
        Some(length) => Err(m
            .refuse(UNSUPPORTED_RESOURCE, format_args!("an array of {length} descriptors would need as many bindings"))
            .help(format_args!("use at most {MAX_ELEMENTS}, or the layers of one array texture"))),
        None => Err(m
            .refuse(UNSUPPORTED_RESOURCE, format_args!("{api} has no arrays of descriptors of unknown length"))
            .help(format_args!("`--array-length {descriptor}=N` gives it N bindings"))),
    }
}

fn split(m: &mut Module, resources: &mut Vec<Resource>, array: Resource, length: u32) -> Values {
    let whole = m.globals[array.global];
    let Inst { ty, name, origin, marks, .. } = m[whole.place];
    m.origin = origin;
    let add_element = |element: u32| {
        let name = m.derive_name(name, itoa::Buffer::new().format(element));
        let global = m.add_global(name, m.types.part(ty, 0), whole.space);
        let place = m.globals[global].place;
        m[place].marks = marks;
        m.globals[global] = Global { place, ..whole };
        let source = array.descriptor().map(|descriptor| Source::Descriptor { descriptor, element, part: Part::Main });
        resources.push(Resource::new(global, source.unwrap_or(array.source)));
        place
    };
    (0..length).map(add_element).collect()
}

/// The first array that `place` goes through, with the index into it.
fn indexed_array(m: &Module, place: Value, elements: &Elements) -> Option<(GlobalId, Value)> {
    if matches!(m.op(place), Op::Combine | Op::Texel) {
        return m.args(place).find_map(|half| indexed_array(m, half, elements));
    }
    let array = m.global_of(place).filter(|global| elements.contains_key(global))?;
    Some((array, m.path(place).next().unwrap_or_default()))
}

/// Emits `original` for the element that `index` picks. An index out of range picks the last.
fn dispatch(m: &mut Module, original: Value, array: GlobalId, index: Value, elements: &Elements) -> Value {
    let emit = |m: &mut Module, element: u32| {
        let copy = m.copy(original);
        let place = choose(m, m.arg(original, 0), index, element, elements);
        m.set_arg(copy, 0, place);
        match indexed_array(m, place, elements) {
            Some((array, index)) => dispatch(m, copy, array, index, elements),
            None => {
                m.place(copy);
                copy
            }
        }
    };
    let last = elements[&array].len() as u32 - 1;
    if let Some(element) = m.constant_index(index).or((last == 0).then_some(0)) {
        return emit(m, element);
    }
    m.pick(index, last + 1, m.ty(original), emit)
}

/// `place`, given that `index` is `element`.
fn choose(m: &mut Module, place: Value, index: Value, element: u32, elements: &Elements) -> Value {
    if let op @ (Op::Combine | Op::Texel) = m.op(place) {
        let parts: Values =
            m.arg_list(place).into_iter().map(|part| choose(m, part, index, element, elements)).collect();
        return m.make(op, m.ty(place), &parts);
    }
    let path: Values = m.path(place).collect();
    match m.global_of(place).and_then(|global| elements.get(&global)) {
        Some(all) if path.first() == Some(&index) => m.access(all[(element as usize).min(all.len() - 1)], &path[1..]),
        _ => place,
    }
}
